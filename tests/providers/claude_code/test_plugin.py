import pytest

from tests.workspace import GUARD, Workspace, notes_with

HANDLER = {"type": "command", "command": 'python3 "${CLAUDE_PLUGIN_ROOT}/scripts/guard.py"'}
EVENTS = {"PreToolUse": [{"matcher": "Bash", "hooks": [HANDLER]}]}
MANIFEST = ".claude-plugin/plugin.json"
LAYOUTS = {
    "usual": {MANIFEST: {"name": "p"}, "hooks/hooks.json": {"description": "d", "hooks": EVENTS}},
    "no manifest": {"hooks/hooks.json": {"hooks": EVENTS}},
    "inline": {MANIFEST: {"name": "p", "hooks": EVENTS}},
    "inline in a list": {MANIFEST: {"name": "p", "hooks": [EVENTS]}},
    "named file": {MANIFEST: {"name": "p", "hooks": "./config/x.json"}, "config/x.json": {"hooks": EVENTS}},
    "usual file named": {MANIFEST: {"hooks": ["./hooks/hooks.json"]}, "hooks/hooks.json": {"hooks": EVENTS}},
}


def plugin_in(folder, layout="usual"):
    plugin = Workspace(folder)
    for name, content in {**LAYOUTS[layout], "scripts/guard.py": GUARD}.items():
        plugin.write(name, content)
    return plugin


def guards(workspace, agent):
    refused = workspace.shell(agent, "touch MARK")
    return "the guard says no" in refused.reason and workspace.shell(agent, "ls").verdict == "pass"


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_plugin_folder_converts_once_and_finds_its_scripts(workspace, layout):
    plugin = plugin_in(workspace / "plugins/my p's $x", layout)
    assert len(workspace.cli_json("convert", plugin.root, "--to", "gemini-cli")["hooks"]) == 1
    assert guards(workspace, "gemini-cli")
    workspace.cli("sync", "--check")


@pytest.mark.parametrize("named", ["hooks/hooks.json", "hooks"])
def test_its_hook_file_or_folder_can_be_named(workspace, named):
    workspace.cli("convert", plugin_in(workspace / "p") / named, "--to", "codex")
    assert guards(workspace, "codex")


@pytest.mark.parametrize("flags", [(), ("--copy",)])
def test_a_plugin_installs_as_a_pack_without_its_authors_own_hooks(workspace, tmp_path, flags):
    plugin = plugin_in(tmp_path / "safety")
    plugin.claude_hooks("exit 2")
    workspace.cli("install", plugin.root, "--to", "cline,claude-code", *flags)
    assert guards(workspace, "cline") and guards(workspace, "claude-code")


def test_claude_code_is_a_target_for_a_plugin_that_it_does_not_load(workspace):
    notes = workspace.cli_json("convert", plugin_in(workspace / "p").root, "--to", "claude-code")["notes"]
    assert not notes_with(notes, code="held")
    assert guards(workspace, "claude-code")


def test_the_root_is_filled_into_args(workspace):
    plugin = plugin_in(workspace / "p")
    handler = {"type": "command", "command": "python3", "args": ["${CLAUDE_PLUGIN_ROOT}/scripts/guard.py"]}
    plugin.write("hooks/hooks.json", {"hooks": {"PreToolUse": [{"hooks": [handler]}]}})
    workspace.cli("convert", plugin.root, "--to", "gemini-cli")
    assert guards(workspace, "gemini-cli")


def test_another_agents_hooks_json_is_not_taken_for_a_plugin(workspace):
    workspace.write(".github/hooks/hooks.json", {"version": 1, "hooks": {"preToolUse": [{"bash": HANDLER["command"]}]}})
    for named in (".github", ".github/hooks", ".github/hooks/hooks.json"):
        assert [hook["agent"] for hook in workspace.cli_json("list", workspace / named)["hooks"]] == ["copilot-cli"]


@pytest.mark.parametrize(
    ("hooks", "code"), [("./gone.json", "bad-entry"), ({"hooks": EVENTS}, "never-loaded"), (7, "bad-entry")]
)
def test_a_fault_in_the_manifest_is_noted(workspace, hooks, code):
    workspace.write(f"p/{MANIFEST}", {"name": "p", "hooks": hooks})
    assert notes_with(workspace.cli_json("list", workspace / "p")["notes"], code=code)


def test_a_project_that_is_itself_a_plugin_needs_no_path(workspace):
    plugin_in(workspace.root)
    workspace.cli("convert", "--to", "claude-code")
    assert guards(workspace, "claude-code")
