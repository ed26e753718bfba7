"""No damage to a pack makes `sync` take a guard away."""

import shutil

import pytest

from tests.workspace import GUARD, Workspace, notes_with

COMMAND = {"type": "command", "command": "./guard.py"}
GREETING = {"type": "command", "command": "echo hello"}
# For each layout: the file that lists the guard, and the guard's event there.
LAYOUTS = {
    "claude-code": (".claude/settings.json", "PreToolUse"),
    "codex": (".codex/hooks.json", "PreToolUse"),
    "gemini-cli": (".gemini/settings.json", "BeforeTool"),
    "manifest": ("hooks.yaml", "before_tool_execute"),
}


def make_pack(folder, layout):
    pack, (file, event) = Workspace(folder), LAYOUTS[layout]
    pack.write("guard.py", GUARD, True)
    if layout == "manifest":
        pack.write(file, {"hooks": [{"name": "guard", "event": event, "speaks": "claude-code", "run": "./guard.py"}]})
    else:
        pack.write(file, {"hooks": {event: [{"hooks": [COMMAND]}], "SessionStart": [{"hooks": [GREETING]}]}})
    return pack


def installed(workspace, layout, *flags):
    pack = make_pack(workspace / "vendor/team", layout)
    workspace.cli("install", pack.root, "--to", "qwen-code", "--allow-loss", *flags)
    return pack


def is_guarded(workspace):
    return [workspace.shell("qwen-code", command).verdict for command in ("touch MARK", "ls")] == ["deny", "pass"]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_submodule_that_is_not_checked_out(workspace, layout):
    pack = installed(workspace, layout)
    shutil.rmtree(pack.root)
    pack.root.mkdir()
    assert notes_with(workspace.cli_json("sync", "--allow-loss")["notes"], code="pack-missing")
    assert {hook["status"] for hook in workspace.cli_json("status", expect=1)["hooks"]} == {"pack-missing"}
    workspace.shell("qwen-code", "ls")
    assert "pack-missing" in workspace.answers[0].stderr
    make_pack(pack.root, layout)
    assert is_guarded(workspace)


@pytest.mark.parametrize("damage", ["typo", "empty", "cut short", "no command"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_damaged_file_stops_the_sync(workspace, layout, damage):
    pack, (file, event) = installed(workspace, layout), LAYOUTS[layout]
    text = pack.read(file)
    damaged = {
        "typo": text.replace(event, event[:-1]),
        "empty": "",
        "cut short": text[:60],
        "no command": text.replace("./guard.py", ""),
    }
    pack.write(file, damaged[damage])
    before = workspace.snapshot()
    assert file in workspace.cli("sync", "--force", expect=2).stderr
    workspace.cli("status", expect=1)
    assert workspace.snapshot() == before and is_guarded(workspace)
    workspace.cli("uninstall", "team")


@pytest.mark.parametrize("missing", ["list", "script"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_guard_works_again_once_its_missing_file_is_back(workspace, layout, missing):
    pack = installed(workspace, layout)
    (pack / (LAYOUTS[layout][0] if missing == "list" else "guard.py")).unlink()
    notes = workspace.cli_json("sync", "--allow-loss")["notes"]
    assert notes_with(notes, code="source-vanished" if missing == "list" else "script-missing")
    make_pack(pack.root, layout)
    assert is_guarded(workspace)


def test_a_typo_in_a_matcher_stops_the_sync(workspace):
    pack = Workspace(workspace / "team")
    pack.claude_guard(matcher="Bash")
    workspace.cli("install", pack.root, "--to", "qwen-code")
    pack.claude_guard(matcher="BASH")
    assert "Write Bash" in workspace.cli("sync", expect=2).stderr
    assert is_guarded(workspace)
    workspace.cli("install", pack.root, "--to", "qwen-code", "--allow-loss")
    workspace.cli("sync", "--allow-loss")


def test_a_guard_that_is_a_file_goes_only_when_the_pack_is_installed_again(workspace):
    pack = Workspace(workspace / "team")
    guard = pack.write("PreToolUse", "#!/bin/sh\nexit 0\n", True)
    pack.write("TaskStart", "#!/bin/sh\nexit 0\n", True)
    workspace.cli("install", pack.root, "--to", "codex")
    guard.rename(pack / "PreToolUs")
    assert notes_with(workspace.cli_json("sync")["notes"], code="source-vanished")
    assert "PreToolUse" in workspace.json(".codex/hooks.json")["hooks"]
    workspace.cli("install", pack.root, "--to", "codex")
    assert "PreToolUse" not in workspace.json(".codex/hooks.json")["hooks"]


@pytest.mark.parametrize("change", ["edited", "deleted"])
def test_status_names_a_changed_file_of_a_copy(workspace, change):
    make_pack(workspace / "vendor/team", "claude-code").write("lib/words", "MARK\n")
    installed(workspace, "claude-code", "--copy")
    workspace.cli("status")
    file = ".hookshift/packs/team/" + ("guard.py" if change == "edited" else "lib/words")
    if change == "edited":
        workspace.write(file, "#!/bin/sh\n")
    else:
        (workspace / file).unlink()
    workspace.cli("sync")
    assert file in workspace.cli("status", expect=1).stdout
    installed(workspace, "claude-code", "--copy", "--force")
    workspace.cli("status")


@pytest.mark.parametrize("place", ["private/key", "private", "nowhere", "pack/.git/config"])
def test_a_copy_takes_nothing_from_outside_the_pack(workspace, tmp_path, place):
    pack = make_pack(tmp_path / "pack", "claude-code")
    for file in ("private/key", "pack/.git/config"):
        Workspace(tmp_path).write(file, "private")
    (pack / "inner").symlink_to("guard.py")
    (pack / "notes").symlink_to(tmp_path / place)
    assert str(pack / "notes") in workspace.cli("install", pack.root, "--to", "codex", "--copy", expect=2).stderr
    assert workspace.snapshot() == {}
    (pack / "notes").unlink()
    workspace.cli("install", pack.root, "--to", "codex", "--copy")
    assert workspace.snapshot()[".hookshift/packs/pack/inner"] == "guard.py"
