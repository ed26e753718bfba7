"""A guard sees every tool that does the guarded thing, and every MCP tool of the guarded server."""

import pytest

from hookshift.canonical.tool import OTHER
from hookshift.providers.catalogue import RUNNABLE
from hookshift.providers.registry import provider
from tests.live.offered_tools import classes, needing_no_guard, unclassed
from tests.providers.recordings import AGENTS
from tests.providers.simulated_agent import UNHOOKED_MCP, firings, mcp, play, shell
from tests.workspace import notes_with

PATCH = "*** Begin Patch\n*** Add File: {}\n+text\n*** End Patch"
TARGETS = [agent for agent in AGENTS if agent != "claude-code"]


def migrate(workspace, target):
    workspace.convert("claude-code", target, "--allow-loss")
    (workspace / ".claude/settings.json").unlink()


def verdict_on(workspace, agent, tool_name, tool_input):
    wire = provider(agent).wire
    event = next(firings(agent, workspace.root, shell(""))).but(tool_name=tool_name, tool_input=tool_input)
    return play(workspace, agent, shell(""), payload=wire.write_event(event), tool_name=tool_name).verdict


@pytest.mark.parametrize(
    ("agent", "tool_name", "key", "form"),
    [
        ("vs-code-copilot", "send_to_terminal", "command", "touch {}"),
        ("mistral-vibe", "process.write", "text", "touch {}\n"),
        ("devin", "write_to_process", "text_input", "touch {}\n"),
        ("augment", "write-process", "input_text", "touch {}\n"),
        ("augment", "setup-script", "script_content", "touch {}\n"),
        ("augment", "bash", "command", "touch {}"),
        ("augment", "apply_patch", "input", PATCH),
        ("augment", "write", "path", "{}"),
        ("augment", "edit", "path", "{}"),
    ],
)
def test_a_guard_sees_another_tool_that_does_the_same(workspace, agent, tool_name, key, form):
    workspace.claude_guard()
    migrate(workspace, agent)
    assert verdict_on(workspace, agent, tool_name, {key: form.format("MARK.lock")}) == "deny"
    assert verdict_on(workspace, agent, tool_name, {key: form.format("fine")}) == "pass"


@pytest.mark.parametrize(
    ("given", "verdict"), [({"control": ["ctrl_c"]}, "pass"), ({"bytesBase64": "dG91Y2ggTUFSSwo="}, "deny")]
)
def test_vibe_may_press_keys_but_not_type_what_a_guard_cannot_read(workspace, given, verdict):
    workspace.claude_guard()
    migrate(workspace, "mistral-vibe")
    assert verdict_on(workspace, "mistral-vibe", "process.write", {"processId": "p", **given}) == verdict


def test_a_tool_that_fires_no_hook_is_named_in_a_note(workspace):
    workspace.claude_guard()
    gaps = notes_with(workspace.convert("claude-code", "codex"), code="target-gap", target="codex")
    assert any("fires no hook for write_stdin" in note["message"] for note in gaps)


@pytest.mark.parametrize("agent", RUNNABLE)
def test_a_tool_is_classed_once_and_a_new_one_not_at_all(agent):
    owner = provider(agent)
    guarded = {tool.name for tool in owner.wire.tools if tool.kind != OTHER}
    assert not needing_no_guard(agent) & {*guarded, *owner.unhooked_tools}
    assert set(classes(agent).get("hooks_see_as", {}).values()) <= guarded
    assert unclassed(agent, [*guarded, "run_anything"]) == ["run_anything"]


@pytest.mark.parametrize("target", [each for each in TARGETS if each not in UNHOOKED_MCP])
@pytest.mark.parametrize(("server", "tool"), [("my_db", "query"), ("my-db", "run_query")])
def test_a_guard_on_an_mcp_server_holds_wherever_the_name_is_split(workspace, target, server, tool):
    workspace.claude_hooks("echo no >&2; exit 2", matcher=f"mcp__{server}__.*")
    migrate(workspace, target)
    assert play(workspace, target, mcp(server, tool)).verdict == "deny"
    assert play(workspace, target, mcp("other", tool)).verdict == "pass"


def test_a_policy_on_an_mcp_server_holds_where_no_server_is_named(workspace):
    rules = [{"tools": ["mcp:my_db"], "decision": "deny"}]
    workspace.manifest(["augment"], policy={"rules": rules})
    workspace.cli("sync")
    assert play(workspace, "augment", mcp("my_db", "query")).verdict == "deny"
    assert play(workspace, "augment", mcp("db", "query")).verdict == "pass"


def test_a_manifest_that_has_an_event_as_augments_own_still_opens(workspace):
    workspace.manifest(["codex"], {"name": "h", "event": "augment:PromptSubmit", "speaks": "augment", "run": "true"})
    assert "event" in [note["code"] for note in workspace.cli_json("sync")["notes"]]
