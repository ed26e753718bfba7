import json

import pytest

from hookshift.canonical import event as ev
from hookshift.canonical.tool import ToolCall
from tests.convert.test_corpus import CORPUS
from tests.providers.hif.documents import guard, hif, hook
from tests.providers.simulated_agent import mcp, play, shell
from tests.workspace import Workspace, notes_with

VECTORS = CORPUS / "hif/test-vectors"
needs_corpus = pytest.mark.skipif(not VECTORS.is_dir(), reason="the corpus is not here")


def says(**answer):
    return f"echo '{json.dumps(answer)}'"


@pytest.mark.parametrize(
    ("blocking", "command", "verdict", "fails"),
    [
        (True, "true", "pass", False),
        (True, says(decision="allow"), "pass", False),
        (True, says(decision="deny", reason="no"), "deny", False),
        (True, says(decision="ask"), "ask", False),
        (True, says(decision="allow") + "; exit 2", "deny", False),
        (True, says(decision="deny") + "; exit 1", "pass", True),
        (True, "echo words", "pass", True),
        (False, "exit 2", "pass", True),
        (False, says(decision="deny"), "deny", False),
    ],
)
def test_the_exit_code_contract(workspace, blocking, command, verdict, fails):
    hif(workspace, hook(command, blocking=blocking))
    workspace.convert("hif", "claude-code")
    decision = workspace.shell("claude-code", "ls")
    assert (decision.verdict, "hookshift: the hook" in decision.message) == (verdict, fails)


def test_context_a_rewrite_and_a_stop_arrive(workspace):
    answer = says(context="mind this", updated_input={"command": "ls -a"})
    hif(workspace, hook(answer), hook(says(**{"continue": False}), "after_tool_execute", blocking=False))
    workspace.convert("hif", "claude-code")
    decision = workspace.shell("claude-code", "ls")
    assert (decision.context, decision.rewrite) == ("mind this", {"command": "ls -a"})
    assert workspace.fire("claude-code", ev.AFTER_TOOL, shell("ls")).stop


@pytest.mark.parametrize(
    ("blocking", "action", "verdict"), [(True, "block", "deny"), (True, "warn", "pass"), (False, "block", "pass")]
)
def test_timeout_action(workspace, blocking, action, verdict):
    hif(workspace, hook("sleep 9", handler={"timeout": 0.1, "timeout_action": action}, blocking=blocking))
    workspace.convert("hif", "codex")
    assert workspace.shell("codex", "ls").verdict == verdict


def test_yaml_gives_the_same_hooks_as_json(workspace):
    hif(workspace, hook("exit 2", matcher=["shell", {"mcp": {"server": "on"}}], future={"x": 1}))
    workspace.write(
        "other.yaml",
        "\ufeffspec: hooks/0.1\r\nhooks:\r\n- event: before_tool_execute\r\n  matcher: [shell, mcp: {server: on}]\r\n"
        "  blocking: true\r\n  handler: {type: command, command: exit 2}\r\n",
    )
    (one,), (other,) = (workspace.cli_json("list", workspace / name)["hooks"] for name in ("hooks.json", "other.yaml"))
    assert one["tools"] == ["shell", "mcp:on"]
    assert {**one, "file": "", "line": 0} == {**other, "file": "", "line": 0}


@pytest.mark.parametrize(
    ("matcher", "refused"),
    [
        ("shell", {"shell"}),
        ("Bash", {"shell"}),
        (["file_write", {"mcp": {"server": "my-srv"}}], {"write", "add", "drop"}),
        ({"mcp": {"server": "my-srv", "tool": "add"}}, {"add"}),
        ({"pattern": "(?i)^FILE_(write|edit)"}, {"write"}),
        ({"pattern": "^my-srv/d"}, {"drop"}),
        (["shell", {"pattern": "^Write$"}, {"mcp": {"server": "my-srv", "tool": "add"}}], {"shell", "write", "add"}),
    ],
)
def test_matchers(workspace, matcher, refused):
    hif(workspace, hook("exit 2", matcher=matcher))
    workspace.convert("hif", "gemini-cli")
    write = ToolCall("file_write", {"path": str(workspace / "a"), "content": ""})
    calls = {"shell": shell("ls"), "write": write, "add": mcp("my-srv", "add"), "drop": mcp("my-srv", "drop")}
    assert {name for name, call in calls.items() if play(workspace, "gemini-cli", call).verdict == "deny"} == refused


def test_a_guard_on_writes_sees_a_deletion(workspace):
    hif(workspace, guard(workspace, matcher="file_write"))
    workspace.convert("hif", "codex")
    assert workspace.file("codex", "file_delete", "a.lock").verdict == "deny"


@pytest.mark.parametrize("command", ["./guard.py", "python3 -u guard.py", "'./guard.py' && touch ran"])
def test_a_script_is_found_beside_the_file_and_runs_in_the_project(workspace, command):
    guard(workspace, "my $hooks")
    file = hif(workspace, hook(command), file="my $hooks/hook.json")
    notes = workspace.cli_json("convert", file, "--to", "codex")["notes"]
    assert not notes_with(notes, code="script-missing")
    assert workspace.shell("codex", "touch MARK").reason == "the guard says no"
    assert workspace.shell("codex", "ls").verdict == "pass"
    assert (workspace / "ran").exists() == ("touch" in command)


def test_a_folder_installs_as_a_pack_with_its_own_cwd_and_env(workspace, tmp_path):
    pack = Workspace(tmp_path / "pack")
    pack.write("where.sh", '#!/bin/sh\necho "$WHO in ${PWD##*/}" >&2; exit 2\n', executable=True)
    hif(pack, hook("./where.sh", handler={"cwd": "sub", "env": {"WHO": "me"}}), file="hooks.yaml")
    workspace.write("sub/file", "")
    workspace.cli("install", pack.root, "--to", "codex")
    assert workspace.shell("codex", "ls").reason == "me in sub"


@pytest.mark.parametrize(
    ("definition", "cause"),
    [
        ({"event": "session_start"}, "'handler' is a required"),
        (hook("x", degradation={"input_rewrite": "ignore"}), "'ignore' is not one of"),
        (hook("x", blocking="yes"), "blocking: 'yes' is not"),
        (hook("x", matcher={"tool": "shell"}), "'pattern' is a required"),
        (hook("x", matcher={"pattern": "(?!a)"}), "looks around"),
        (hook("x", matcher={"pattern": "("}), "cannot be read"),
        (hook(" "), "nothing to run"),
        (hook("x", provider_data={"hookshift": {"speeks": "codex"}}), "Did you mean speaks"),
        (hook("x", provider_data={"hookshift": {"speaks": "nobody"}}), "unknown agent"),
    ],
)
def test_bad_input_is_refused_with_its_place(workspace, definition, cause):
    hif(workspace, definition)
    before = workspace.snapshot()
    said = workspace.cli("convert", "--from", "hif", "--to", "codex", expect=2).stderr
    assert cause in said and "hooks.json:" in said
    assert workspace.snapshot() == before


@pytest.mark.parametrize("wrong", [hook("x", "before_tool"), hook("x", handler={"type": "comand"})])
def test_a_guard_with_an_unknown_event_or_type_is_lost_aloud(workspace, wrong):
    hif(workspace, wrong, hook("true"))
    (note,) = notes_with(workspace.convert("hif", "codex", expect=1), guard_lost=True)
    assert note["remedy"].startswith("Did you mean")


def test_a_script_that_expects_an_agents_tool_names_is_lost_aloud(workspace):
    workspace.write("g.sh", '[ "$(jq -r .tool_name)" != "Bash" ] || exit 2\n')
    hif(workspace, hook("sh g.sh"))
    assert notes_with(workspace.convert("hif", "codex", expect=1), code="dialect", guard_lost=True)


@needs_corpus
@pytest.mark.parametrize("name", ["simple-blocking", "multi-event", "full-featured", "degradation-input-rewrite"])
def test_the_formats_own_vectors_load_and_are_printed_as_they_came(workspace, name):
    given = json.loads((VECTORS / f"canonical/{name}.json").read_text())
    workspace.write("hooks.json", given)
    printed = json.loads(workspace.cli("convert", "--to", "hif").stdout)
    informational = ("name", "capabilities")
    trimmed = [[{k: v for k, v in h.items() if k not in informational} for h in d["hooks"]] for d in (given, printed)]
    assert trimmed[0] == trimmed[1]


@needs_corpus
def test_the_formats_invalid_vectors_are_refused(workspace):
    files = sorted(VECTORS.glob("invalid/*.json"))
    assert len(files) == 6
    for file in files:
        assert "not valid HIF" in workspace.cli("convert", file, "--from", "hif", "--to", "codex", expect=2).stderr
