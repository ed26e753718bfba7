"""What each reader makes of its agent's files, and the faults that it sees in them."""

import json
from pathlib import Path

import pytest

from hookshift.providers.base.project import Project
from hookshift.providers.registry import open_project, provider
from tests.providers.recordings import AGENTS
from tests.workspace import Workspace

CORPUS = Path(__file__).parents[3] / "shared" / "corpus"
COPILOT, DROID, VIBE, KIRO = ".github/hooks/a.json", ".factory/hooks.json", ".vibe/hooks.toml", ".kiro/hooks/a.json"
HANDLER = {"type": "command", "command": "g"}
GROUPS = {"PreToolUse": [{"hooks": [HANDLER]}]}


def flat(native="preToolUse", **handler):
    return {"hooks": {native: [handler]}}


def grouped(group=None, **handler):
    return {"hooks": {"PreToolUse": [{**(group or {}), "hooks": [{**HANDLER, **handler}]}]}}


def vibe(more="", name="a"):
    return f'[[hooks]]\nname = "{name}"\ntype = "pre_tool"\ncommand = "g"\n{more}\n'


def kiro(**hook):
    return {"version": "v1", "hooks": [{"name": "a", "trigger": "PreToolUse", "action": HANDLER, **hook}]}


def read(workspace, agent, file, content):
    workspace.write(file, content)
    project = Project(workspace.root)
    assert file in provider(agent).files(project)
    return provider(agent).read(project, file)


def codes(reading):
    return {note.code for note in reading.notes + [note for each in reading.found for note in each.notes]}


@pytest.mark.parametrize(
    ("agent", "file", "content", "expected"),
    [
        ("copilot-cli", COPILOT, flat(bash="g", command="other", powershell="p"), {"run_on": {"windows": "p"}}),
        ("copilot-cli", COPILOT, flat(exec="g", args=["a b"]), {"args": ["a b"]}),
        ("copilot-cli", COPILOT, flat(command="g", args=["a"]), {"extra": {"args": ["a"]}}),
        (
            "copilot-cli",
            COPILOT,
            flat(bash="g", cwd="s", env={"A": "1"}, timeoutSec=2.5),
            {"cwd": "s", "env": {"A": "1"}, "timeout": 2.5},
        ),
        ("copilot-cli", ".github/hooks/deep/a.json", grouped(), {"source_event": "PreToolUse"}),
        ("qwen-code", ".qwen/settings.json", grouped(timeout=999), {"timeout": 999}),
        ("qwen-code", ".qwen/settings.json", grouped(timeout=1500, **{"async": True}), {"timeout": 1.5, "async": True}),
        ("factory-droid", DROID, GROUPS, {}),
        ("factory-droid", ".factory/settings.json", grouped({"commandRegex": "^git"}), {"if": "^git"}),
        ("mistral-vibe", VIBE, vibe('match = "bash"\nstrict = true'), {"matcher": "bash", "on_failure": "block"}),
        (
            "cursor",
            ".cursor/hooks.json",
            flat(command="g", failClosed=True),
            {"on_failure": "block", "speaks": "cursor/fail-closed"},
        ),
        (
            "cursor",
            ".cursor/hooks.json",
            flat("beforeShellExecution", command="g", matcher="rm "),
            {"source_event": "beforeShellExecution", "if": "rm "},
        ),
        (
            "cursor",
            ".cursor/hooks.json",
            flat("stop", command="g", loop_limit=2),
            {"event": "agent_stop", "loop_limit": 2},
        ),
        (
            "cursor",
            ".cursor/hooks.json",
            flat("stop", command="g", loop_limit=None),
            {"event": "agent_stop", "loop_limit": 8},
        ),
        (
            "vs-code-copilot",
            COPILOT,
            flat("PreToolUse", bash="g", osx="m", windows="w"),
            {"run_on": {"macos": "m", "windows": "w"}},
        ),
        (
            "windsurf",
            ".devin/hooks.json",
            flat("pre_write_code", command="g", working_directory="s"),
            {"source_event": "pre_write_code", "cwd": "s"},
        ),
        ("devin", ".devin/hooks.v1.json", GROUPS, {}),
        ("devin", ".devin/config.json", "// mine\n" + json.dumps(grouped()), {}),
        ("kiro", KIRO, kiro(matcher="shell", timeout=0, enabled=False), {"matcher": "shell", "enabled": False}),
        (
            "kiro",
            KIRO,
            kiro(trigger="PostFileSave", matcher=r"\.ts$"),
            {"event": "after_tool_execute", "source_event": "PostFileSave", "if": r"\.ts$"},
        ),
        (
            "antigravity",
            ".agents/hooks.json",
            {"mine": {"enabled": False, **GROUPS}},
            {"cwd": ".agents", "enabled": False},
        ),
        ("augment", ".augment/settings.json", grouped(command="a | b"), {"run": "a | b"}),
        ("augment", ".augment/settings.json", grouped(timeout=5000, args=["a"]), {"timeout": 5, "args": ["a"]}),
    ],
)
def test_a_sound_handler_is_read_with_its_fields_and_no_alarm(workspace, agent, file, content, expected):
    reading = read(workspace, agent, file, content)
    (found,) = reading.found
    fields = {key: value for key, value in found.hook.to_dict().items() if key != "name"}
    assert fields == {"event": "before_tool_execute", "run": "g", "speaks": agent, **expected}
    assert codes(reading) == set()


@pytest.mark.parametrize(
    ("agent", "file", "content", "expected"),
    [
        ("copilot-cli", COPILOT, "// mine\n" + json.dumps(flat(bash="g")), "file-dropped"),
        ("copilot-cli", COPILOT, {"version": 2, **flat(bash="g")}, "file-dropped"),
        ("copilot-cli", COPILOT, {"disableAllHooks": True, **flat(bash="g")}, "hooks-off"),
        ("copilot-cli", COPILOT, flat(bash="g", matcher="*"), "dead-matcher"),
        ("copilot-cli", COPILOT, flat(bash="g", matcher=""), "bad-entry"),
        ("copilot-cli", ".github/copilot/settings.json", flat(bash="g", matcher=""), "bad-entry file-dropped"),
        ("copilot-cli", COPILOT, flat(powershell="p"), "bad-entry"),
        ("copilot-cli", COPILOT, flat(bash="g", timeoutSec=30000), "timeout-unit"),
        ("qwen-code", ".qwen/settings.json", json.dumps(grouped())[:-1] + ",}", "file-dropped"),
        ("qwen-code", ".qwen/settings.json", flat("PreToolUse", **HANDLER), "bad-entry"),
        (
            "qwen-code",
            ".qwen/settings.json",
            {"hooks": {"Stop": [{"hooks": [{**HANDLER, "name": "a"}] * 2}]}},
            "bad-entry",
        ),
        ("factory-droid", DROID, {"hooks": GROUPS}, "never-loaded"),
        ("factory-droid", DROID, "\ufeff" + json.dumps(GROUPS), "file-dropped"),
        ("factory-droid", DROID, {**GROUPS, "Stop": [{"hooks": [{"type": "prompt"}]}]}, "bad-entry file-dropped"),
        ("factory-droid", DROID, {**GROUPS, "hooksDisabled": True}, "hooks-off"),
        ("mistral-vibe", VIBE, vibe() + vibe(), "bad-entry"),
        ("mistral-vibe", VIBE, vibe().replace("pre_tool", "before_tool"), "unknown-event"),
        ("mistral-vibe", VIBE, vibe('match = "*"').replace("pre_tool", "post_agent"), "bad-entry"),
        ("cursor", ".cursor/hooks.json", {"hooks": {"preToolUse": [{"hooks": [HANDLER]}]}}, "bad-entry"),
        ("vs-code-copilot", COPILOT, {"hooks": {"Stop": [HANDLER], "sessionEnd": [HANDLER]}}, "unknown-event"),
        ("windsurf", ".windsurf/hooks.json", flat("after_tool_use", command="g"), "unknown-event"),
        (
            "kiro",
            ".kiro/hooks/a.kiro.hook",
            {"when": {"type": "agentStop"}, "then": {"type": "runCommand", "command": "g"}},
            "never-loaded",
        ),
        ("kiro", ".kiro/agents/a.json", flat(command="g", timeout_ms=500), "scoped"),
        ("augment", ".augment/settings.json", grouped(timeout=30), "timeout-unit"),
    ],
)
def test_a_fault_is_named_and_the_hook_is_still_read(workspace, agent, file, content, expected):
    reading = read(workspace, agent, file, content)
    assert codes(reading) == set(expected.split())
    assert reading.found


@pytest.mark.parametrize("agent", [agent for agent in AGENTS if agent not in ("cline", "kimi-code", "mistral-vibe")])
@pytest.mark.parametrize(
    "junk", [None, 1, "x", [], [1], {}, {"type": []}, [{"hooks": [{"command": 1}]}], [{"trigger": "Stop", "action": 1}]]
)
def test_a_value_of_any_shape_is_no_hook_and_no_crash(workspace, agent, junk):
    owner = provider(agent)
    file, native = owner.target_file(Project(workspace.root), ""), next(iter(owner.wire.events))
    for content in (junk, {"hooks": junk}, {native: junk}, {"hooks": {native: junk}}, {"hooks": {native: [junk]}}):
        assert owner.read(Project(workspace.root), file, json.dumps(content)).found == []


def test_a_users_cursor_hooks_run_in_cursors_folder(home):
    Workspace(home).write(".cursor/hooks.json", flat(command="./hooks/g"))
    assert provider("cursor").read(open_project(scope="user"), ".cursor/hooks.json").found[0].hook.cwd == "~/.cursor"


def obstacles(workspace, agent):
    owner, project = provider(agent), Project(workspace.root)
    found = [each for file in owner.files(project) for each in owner.read(project, file).found]
    return [note.code for note in owner.obstacles(project, found)]


@pytest.mark.parametrize(
    ("agent", "file", "trusting"),
    [
        ("copilot-cli", ".copilot/config.json", '// managed\n{"trustedFolders": ["WHERE"]}'),
        ("gemini-cli", ".gemini/trustedFolders.json", '{"WHERE": "TRUST_FOLDER"}'),
        ("qwen-code", ".qwen/trustedFolders.json", '{"WHERE/child": "TRUST_PARENT"}'),
        ("mistral-vibe", ".vibe/trusted_folders.toml", 'trusted = ["WHERE"]\nuntrusted = ["/"]'),
        ("codex", ".codex/config.toml", '[projects."WHERE"]\ntrust_level = "trusted"'),
    ],
)
def test_trust_is_read_from_the_agents_own_files(workspace, home, agent, file, trusting):
    mine = Workspace(home)
    mine.write(".qwen/settings.json", {"security": {"folderTrust": {"enabled": True}}})
    assert obstacles(workspace, agent) == []
    mine.write(file, trusting.replace("WHERE", "/elsewhere"))
    assert obstacles(workspace, agent) == ["untrusted"]
    mine.write(file, trusting.replace("WHERE", str(workspace.root)))
    assert obstacles(workspace, agent) == []


def test_copilot_does_not_look_into_a_project_inside_a_bigger_repository(workspace):
    (workspace.root.parent / ".git").mkdir()
    assert obstacles(workspace, "copilot-cli") == ["nested-project"]
    (workspace / ".git").mkdir()
    assert obstacles(workspace, "copilot-cli") == []


@pytest.mark.parametrize(
    ("hidden", "content"),
    [(".factory/settings.json", {"hooks": GROUPS}), (".factory/hooks/hooks.json", GROUPS)],
)
def test_droids_hooks_file_hides_the_others(workspace, hidden, content):
    workspace.write(hidden, content)
    assert obstacles(workspace, "factory-droid") == []
    workspace.write(DROID, GROUPS)
    assert obstacles(workspace, "factory-droid") == ["never-loaded"]


def commands_in(value):
    """How many objects in a file name a command."""
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    is_handler = isinstance(value, dict) and any(isinstance(value.get(key), str) for key in ("command", "bash"))
    return is_handler + sum(map(commands_in, inner))


@pytest.mark.skipif(not CORPUS.exists(), reason="needs the corpus of other people's configs")
@pytest.mark.parametrize("agent", ["copilot-cli", "cursor", "factory-droid", "kiro", "qwen-code", "windsurf"])
def test_every_command_in_the_corpus_is_read(agent):
    files = [path for path in (CORPUS / agent).rglob("*") if path.is_file()]
    assert files
    for path in files:
        data = json.loads(path.read_text("utf-8"))
        found = provider(agent).read(Project(CORPUS), path.relative_to(CORPUS).as_posix()).found
        assert sum(each.hook.type == "command" for each in found) == commands_in(data.get("hooks", data)), path
