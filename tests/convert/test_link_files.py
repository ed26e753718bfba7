"""A linked pack, in a clone that has no symbolic links."""

import pytest

from tests.repositories import Repository
from tests.workspace import GUARD, Workspace

CLAUDE_PLUGIN = {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "${CLAUDE_PLUGIN_ROOT}/g.py"}]}]}}
OWN = {"name": "g", "event": "before_tool_execute", "speaks": "claude-code", "run": "python3 g.py"}
LAYOUTS = {
    "plugin": {"hooks/hooks.json": CLAUDE_PLUGIN, ".claude-plugin/plugin.json": {"name": "pack"}},
    "manifest": {"hooks.yaml": {"version": 1, "hooks": [OWN]}},
    "cline": {".clinerules/hooks/PreToolUse": "#!/bin/sh\ngrep -q MARK && echo '{\"cancel\": true}'; exit 0\n"},
}


def cloned(workspace, tmp_path, layout):
    for name, content in {"g.py": GUARD, **LAYOUTS[layout]}.items():
        workspace.write(f"tools/pack/{name}", content, executable=True)
    workspace.cli("install", workspace / "tools/pack", "--to", "qwen-code")
    repository = Repository(workspace.root)
    repository.commit()
    repository.git("clone", "-c", "core.symlinks=false", ".", tmp_path / "clone")
    assert (tmp_path / "clone/.hookshift/packs/pack").is_file()
    return Workspace(tmp_path / "clone")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_it_guards_and_is_in_step(workspace, tmp_path, layout):
    clone = cloned(workspace, tmp_path, layout)
    assert [clone.shell("qwen-code", command).verdict for command in ("echo MARK", "ls")] == ["deny", "pass"]
    clone.cli("status")
    clone.cli("sync", "--check")
    assert clone.cli_json("install", clone / "tools/pack", "--to", "qwen-code")["files"] == []
    clone.cli("uninstall", "pack")
    assert not (clone / ".hookshift").exists()
    assert clone.read("tools/pack/g.py") == GUARD


@pytest.mark.parametrize("text", ["../../../project/tools/pack", "../../gone", "not a path", "../../\0"])
def test_a_file_that_names_no_folder_of_the_project_is_a_missing_pack(workspace, tmp_path, text):
    clone = cloned(workspace, tmp_path, "manifest")
    clone.write(".hookshift/packs/pack", text)
    clone.shell("qwen-code", "echo MARK")
    assert "pack-missing" in clone.answers[0].stdout + clone.answers[0].stderr
    assert "not on this machine" in clone.cli("status", expect=1).output
