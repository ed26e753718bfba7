import os
import shutil

import pytest

from tests.repositories import Repository
from tests.workspace import GUARD, Workspace, notes_with

AGENTS = ("cline", "claude-code", "codex")
CLINE_HOOK = (
    '#!/bin/sh\n. "$(dirname "$0")/words"\ngrep -q "$WORD" && echo \'{"cancel":true,"errorMessage":"no"}\'\nexit 0\n'
)


@pytest.fixture
def pack(tmp_path):
    pack = Workspace(tmp_path / "team's hooks")
    pack.write("PreToolUse", CLINE_HOOK)
    pack.write("words", "WORD=MARK\n")
    return pack


def install(workspace, pack, *flags, to=AGENTS, expect=0):
    return workspace.cli("install", pack.root, "--to", ",".join(to), *flags, expect=expect)


def verdicts(workspace, command, agents=AGENTS):
    return {workspace.shell(agent, command).verdict for agent in agents}


def test_one_edit_reaches_every_project_and_uninstall_leaves_no_trace(pack, tmp_path):
    projects = [Workspace(tmp_path / name) for name in ("one", "two")]
    projects[0].claude_hooks("true")
    before = [each.snapshot() for each in projects]
    for each in projects:
        install(each, pack)
        assert verdicts(each, "touch MARK") == {"deny"} and verdicts(each, "touch OTHER") == {"pass"}
    pack.write("words", "WORD=OTHER\n")
    edited = pack.snapshot()
    for each in projects:
        assert verdicts(each, "touch MARK") == {"pass"} and verdicts(each, "touch OTHER") == {"deny"}
        each.cli("uninstall", pack.root)
    assert [each.snapshot() for each in projects] == before
    assert pack.snapshot() == edited


@pytest.mark.parametrize("layout", ["claude project", "cline project", "hooks.yaml"])
def test_a_pack_in_each_layout(workspace, tmp_path, layout):
    pack = Workspace(tmp_path / "pack")
    if layout == "claude project":
        pack.claude_guard()
    elif layout == "cline project":
        pack.write(".clinerules/hooks/PreToolUse", CLINE_HOOK)
        pack.write(".clinerules/hooks/words", "WORD=MARK\n")
    else:
        pack.write("guard.sh", "#!/bin/sh\ngrep -q MARK && exit 2\nexit 0\n", True)
        pack.write("hooks.yaml", "hooks:\n  - {name: g, event: before_tool_execute, tools: [shell], run: ./guard.sh}\n")
    install(workspace, pack)
    assert verdicts(workspace, "touch MARK") == {"deny"} and verdicts(workspace, "ls") == {"pass"}
    workspace.cli("status")
    workspace.cli("sync", "--check")


def test_a_clone_lacks_an_outside_pack_visibly(workspace, pack, tmp_path):
    install(workspace, pack, "--fail-closed")
    repository = Repository(workspace.root)
    repository.commit()
    clone = repository.cloned_to(tmp_path / "clone")
    repository.git("grep", "-qF", tmp_path, expect=1)
    assert {hook["status"] for hook in clone.cli_json("status", expect=1)["hooks"]} == {"pack-missing"}
    assert notes_with(clone.cli_json("sync")["notes"], code="pack-missing")
    refused = clone.shell("codex", "ls")
    assert refused.verdict == "deny" and "pack-missing" in refused.reason
    install(clone, pack)
    assert verdicts(clone, "ls") == {"pass"}


@pytest.mark.parametrize("copy", [True, False])
def test_a_copied_or_inside_pack_travels(workspace, pack, tmp_path, copy):
    (pack / "words").chmod(0o750)
    if not copy:
        pack = Workspace(shutil.move(pack.root, workspace / "hooks"))
    install(workspace, pack, *["--copy"] * copy)
    shutil.rmtree(tmp_path / "team's hooks", ignore_errors=True)
    moved = Workspace(shutil.move(workspace.root, tmp_path / "moved"))
    assert verdicts(moved, "touch MARK") == {"deny"}
    assert next(moved.root.glob(".hookshift/packs/*")).joinpath("words").stat().st_mode & 0o777 == 0o750


def test_an_edited_copy_is_removed_only_with_force(workspace, pack):
    install(workspace, pack, "--copy")
    workspace.write(".hookshift/packs/team-s-hooks/words", "WORD=MINE\n")
    workspace.cli("sync")
    assert "+WORD=MINE" in workspace.cli("uninstall", "team-s-hooks", expect=2).stderr
    workspace.cli("uninstall", "team-s-hooks", "--force")
    assert workspace.snapshot() == {}


def test_hooks_run_in_the_stated_order_and_leave_one_by_one(workspace, tmp_path):
    workspace.write(".clinerules/hooks/PreToolUse", "#!/bin/sh\necho own >> log\n", True)
    for name in ("b", "a"):
        pack = Workspace(tmp_path / name)
        pack.write("PreToolUse", f"#!/bin/sh\necho {name} >> log\n")
        install(workspace, pack, to=["cline", "codex"])
    workspace.claude_hooks("echo converted >> log")
    workspace.convert("claude-code", "cline")

    def order(agent):
        workspace.write("log", "")
        workspace.shell(agent, "ls")
        return workspace.read("log").split()

    assert (order("cline"), order("codex")) == (["own", "converted", "b", "a"], ["b", "a"])
    workspace.cli("uninstall", "b")
    assert (order("cline"), order("codex")) == (["own", "converted", "a"], ["a"])
    workspace.cli("uninstall", "--agent", "cline")
    assert (order("cline"), order("codex")) == (["own"], ["a"])


def test_sync_picks_up_a_new_hook_in_the_pack(workspace, pack):
    install(workspace, pack)
    pack.write("TaskStart", '#!/bin/sh\necho \'{"contextModification":"hello"}\'\n')
    workspace.cli("sync", "--check", expect=1)
    workspace.cli("sync")
    assert workspace.fire("codex", "session_start", cause="start").context == "hello"


def test_what_cannot_be_a_pack(workspace, pack, tmp_path):
    assert "no hooks" in install(workspace, Workspace(tmp_path / "empty"), expect=2).stderr
    workspace.write(".clinerules/hooks/PreToolUse", GUARD)
    assert "holds the project" in install(workspace, workspace, expect=2).stderr
    assert "linked pack" in install(workspace, Workspace(workspace / ".clinerules/hooks"), expect=2).stderr
    install(workspace, pack)
    namesake = Workspace(shutil.copytree(pack.root, tmp_path / "other" / os.path.basename(pack.root)))
    assert "another pack" in install(workspace, namesake, expect=2).stderr
    assert "no pack named" in workspace.cli("uninstall", "nope", expect=2).stderr


def test_a_pack_that_has_lost_its_hooks_is_noted(workspace, pack):
    install(workspace, pack)
    (pack / "PreToolUse").unlink()
    assert notes_with(workspace.cli_json("sync")["notes"], code="source-vanished", field="team-s-hooks")
