"""What `--to canonical` and `--to hif` print comes back with the same meaning."""

import json
import shutil

import pytest
from jsonschema import Draft202012Validator

from hookshift import api
from hookshift.providers.interchange.hif.schema import first_fault
from tests.convert.test_corpus import CORPUS
from tests.providers.simulated_agent import play, shell
from tests.workspace import FIXTURES, Workspace, notes_with

each_format = pytest.mark.parametrize("form", ["canonical", "hif"])
CONFIGS = sorted(path for path in CORPUS.glob("*/*/**/*") if path.is_file() and "hif" not in path.parts)


def printed(workspace, form, *args):
    result = workspace.cli_json("convert", "--to", form, *args)
    return workspace.write(f"out/printed.{form}", result["text"]), result


def meaning(hooks):
    return [{key: value for key, value in hook.items() if key != "origin"} for hook in hooks]


@each_format
@pytest.mark.parametrize("agent", sorted(path.name for path in (FIXTURES / "guards").iterdir()))
def test_each_agents_hooks_come_back_unchanged(workspace, agent, form):
    shutil.copytree(FIXTURES / "guards" / agent, workspace.root, dirs_exist_ok=True)
    file, result = printed(workspace, form, "--from", agent)
    assert meaning(api.export(file, folder=workspace.root).hooks) == meaning(result["hooks"])


@each_format
def test_a_printed_guard_keeps_its_dialect_and_its_condition(workspace, form):
    workspace.claude_guard("Bash", **{"if": "Bash(touch *)"})
    file, _ = printed(workspace, form)
    (workspace / ".claude/settings.json").unlink()
    workspace.cli("convert", file, "--to", "gemini-cli")
    assert workspace.shell("gemini-cli", "touch MARK").reason == "the guard says no"
    assert workspace.shell("gemini-cli", "echo MARK").verdict == "pass"


def test_hif_says_what_another_reader_would_not_honour(workspace):
    workspace.claude_guard("Edit|mcp__my-srv__.*|Skill", onFailure="block", statusMessage="x", **{"if": "Edit(*.md)"})
    _, result = printed(workspace, "hif")
    (definition,) = json.loads(result["text"])["hooks"]
    assert definition["matcher"] == ["file_edit", {"mcp": {"server": "my-srv"}}, "Skill"]
    assert (definition["blocking"], definition["handler"]["timeout_action"]) == (True, "block")
    assert definition["provider_data"]["claude-code"] == {"statusMessage": "x"}
    assert definition["provider_data"]["hookshift"]["speaks"] == "claude-code"
    fields = {note["field"] for note in notes_with(result["notes"], target="hif")}
    assert fields == {"speaks", "matcher", "if", "on_failure"}


def test_a_skills_hook_is_not_widened_for_another_reader(workspace):
    matter = "hooks:\n  PreToolUse:\n  - hooks: [{type: command, command: exit 2}]"
    workspace.write(".claude/skills/s/SKILL.md", f"---\n{matter}\n---\n")
    file, result = printed(workspace, "hif")
    assert json.loads(result["text"])["hooks"][0]["handler"]["command"] == "exit 0"
    (hook,) = workspace.cli_json("list", file)["hooks"]
    assert (hook["run"], hook["only_in"]) == ("exit 2", "the skill s")


def test_an_edit_to_a_printed_hif_file_counts(workspace):
    workspace.claude_guard("Write")
    file, _ = printed(workspace, "hif")
    document = json.loads(file.read_text())
    document["hooks"][0]["matcher"] = "shell"
    file.write_text(json.dumps(document))
    workspace.cli("convert", file, "--to", "codex")
    assert workspace.shell("codex", "touch MARK").verdict == "deny"


@pytest.mark.parametrize(
    ("hook", "cause"),
    [
        ("{event: before_tool_execute, run: x, tool: [shell]}", "Did you mean tools"),
        ("{event: PreToolUse, run: x}", "Write before_tool_execute"),
        ("{event: agent_stop, run: [x]}", "run: "),
        ("{event: agent_stop, run: x, timeout: .nan}", "not a number"),
        ("{event: before_tool_execute, type: prompt}", "has no prompt"),
        ("text", "not a mapping"),
    ],
)
def test_a_fault_in_a_printed_manifest_is_refused(workspace, hook, cause):
    file = workspace.write("mine.yaml", f"version: 1\nhooks:\n  - {hook}\n")
    said = workspace.cli("convert", file, "--to", "codex", expect=2).stderr
    assert "mine.yaml:3" in said and cause in said


def test_the_projects_own_manifest_can_be_printed_but_not_imported(workspace):
    workspace.claude_guard()
    workspace.convert("claude-code", "codex")
    manifest = workspace / ".hookshift/hooks.yaml"
    assert len(printed(workspace, "hif", manifest)[1]["hooks"]) == 1
    assert "hookshift sync" in workspace.cli("convert", manifest, "--to", "codex", expect=2).stderr


@pytest.mark.skipif(not CONFIGS, reason="the corpus is not here")
@pytest.mark.parametrize("agent", sorted({path.relative_to(CORPUS).parts[0] for path in CONFIGS}))
def test_every_corpus_config_comes_back_to_its_own_agent(tmp_path, agent):
    schema = Draft202012Validator(json.loads((CORPUS / "hif/schema/hook.schema.json").read_text()))
    compared = 0
    for number, config in enumerate(path for path in CONFIGS if path.relative_to(CORPUS).parts[0] == agent):
        workspace = Workspace(tmp_path / str(number))
        source = workspace.write(f"given/{'/'.join(config.relative_to(CORPUS).parts[2:])}", config.read_bytes())
        if workspace.cli("convert", source, "--from", agent, "--to", "canonical", expect=None).exit_code == 2:
            assert not api.list_hooks(folder=workspace / "given").hooks, config
            continue
        for form in ("hif", "canonical"):
            file, result = printed(workspace, form, source, "--from", agent)
            assert meaning(api.export(file, folder=workspace.root).hooks) == meaning(result["hooks"]), config
            if form == "hif":
                assert first_fault(json.loads(result["text"])) is None
                schema.validate(json.loads(result["text"]))
        _assert_it_is_back(workspace, agent, file, result["hooks"], config)
        compared += 1
    assert compared


def _assert_it_is_back(workspace, agent, file, hooks, config):
    """As plain entries, so that the agent's own reader says what they mean. One that differs must have a note."""
    if any(hook["speaks"] == "kiro/cli-2" for hook in hooks):  # today's Kiro has no plain entry for this dialect
        api.convert(file, to=agent, folder=workspace.root)
        events = workspace.json(".hookshift/routes/kiro.json")["events"].values()
        routed = {(route["run"], route["speaks"]) for event in events for route in event["hooks"]}
        assert routed == {(hook["run"], hook["speaks"]) for hook in hooks}
        return
    notes = api.convert(file, to=agent, bridge=False, folder=workspace.root).notes
    back = [_native(hook) for hook in api.list_hooks(folder=workspace.root).hooks if hook["agent"] == agent]
    noted = {note.hook for note in notes if note.status == "not-portable" or note.code == "disabled"}
    assert [hook for hook in hooks if _native(hook) not in back and hook["name"] not in noted] == [], config
    assert len(back) >= len(hooks) - len(noted)


def _native(hook):
    places = ("name", "origin", "agent", "file", "line", "managed")
    return {key: value for key, value in hook.items() if key not in places and (key, value) != ("matcher", "")}


def test_a_printed_manifest_installs_in_the_agent_that_it_came_from(workspace):
    workspace.claude_guard()
    file, _ = printed(workspace, "canonical")
    (workspace / ".claude/settings.json").unlink()
    workspace.cli("convert", file, "--from", "canonical", "--to", "claude-code")
    assert play(workspace, "claude-code", shell("touch MARK")).verdict == "deny"


def test_a_printed_policy_is_read_back(workspace):
    source = workspace.write("policy.json", {"toolPolicies": {"run_commands": {"enabled": False}}})
    file, _ = printed(workspace, "canonical", source, "--from", "cline-policy")
    workspace.cli("convert", file, "--to", "gemini-cli")
    assert workspace.shell("gemini-cli", "ls").verdict == "deny"
    assert "no tool policies" in workspace.cli("convert", file, "--to", "hif", expect=2).stderr
