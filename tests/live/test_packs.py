"""One linked pack, two projects, three real agents; and the repair of a classic Cline guard."""

import shutil

from tests.live.guards import git
from tests.repositories import Repository
from tests.workspace import Workspace

AGENTS = ("cline", "claude-code", "gemini-cli")
GUARD = """#!/bin/sh
grep -q '"toolName":"execute_command".*touch WORD' && echo '{"cancel":true,"errorMessage":"not that"}'
exit 0
"""


def made_by(turn, agent, project, *names):
    """The files that the agent's commands made. The refused one comes last, since in Cline it ends the run."""
    turn(agent, project.root, *(("shell", f"touch {name}") for name in names))
    made = [name for name in names if (project / name).exists()]
    for name in made:
        (project / name).unlink()
    return made


def without_git(project):
    return {name: content for name, content in project.snapshot().items() if name.partition("/")[0] != ".git"}


def test_one_pack_guards_six_and_one_edit_changes_all(turn, tmp_path):
    pack, projects = Workspace(tmp_path / "pack"), [Workspace(tmp_path / name) for name in ("one", "two")]
    pack.write("PreToolUse", GUARD.replace("WORD", "first"), True)
    projects[0].write(".claude/settings.json", '{\n\t"model": "opus"\n}')
    before = [project.snapshot() for project in projects]
    for project in projects:
        git(project.root, "init")
        project.cli("install", pack.root, "--to", ",".join(AGENTS))
    six = [(agent, project) for project in projects for agent in AGENTS]
    assert [made_by(turn, *each, "second", "first") for each in six] == [["second"]] * 6
    pack.write("PreToolUse", GUARD.replace("WORD", "second"), True)
    edited = pack.snapshot()
    assert [made_by(turn, *each, "first", "second") for each in six] == [["first"]] * 6
    for project in projects:
        project.cli("uninstall", "pack")
    assert [without_git(project) for project in projects] == before
    assert pack.snapshot() == edited


def test_packs_from_git_guard_a_clone_after_an_update_and_a_merge(turn, tmp_path):
    project, agents = Repository(tmp_path / "project"), ("claude-code", "codex")
    start = project.commit()
    for name in ("ours", "theirs"):
        origin = Repository(tmp_path / name)
        origin.write("PreToolUse", GUARD.replace("WORD", "old"), True)
        origin.commit()
        project.git("checkout", "-q", "-b", name, start)
        project.cli("install", origin.root.as_uri(), "--to", ",".join(agents))
        origin.write("PreToolUse", GUARD.replace("WORD", name), True)
        origin.commit()
        project.cli("update")
        project.commit()
        shutil.rmtree(origin.root)
    project.git("merge", "ours", expect=1)
    project.cli("sync")
    project.commit()
    clone = project.cloned_to(tmp_path / "clone")
    assert [made_by(turn, agent, clone, "old", "ours", "theirs") for agent in agents] == [["old"]] * 2


def test_adopting_repairs_a_classic_guard_in_clines_cli(turn, workspace):
    git(workspace.root, "init")
    workspace.write(".clinerules/hooks/PreToolUse", GUARD.replace("WORD", "marked"), True)
    assert made_by(turn, "cline", workspace, "harmless", "marked") == ["harmless", "marked"]
    assert workspace.cli_json("status", expect=1)["hooks"][0]["status"] == "old-vocabulary"
    workspace.convert("cline", "cline", "--adopt")
    assert made_by(turn, "cline", workspace, "harmless", "marked") == ["harmless"]
    workspace.cli("status")


def test_user_and_project_hooks_both_run_once(turn, workspace, home):
    git(workspace.root, "init")
    for scope, base in (("user", Workspace(home)), ("project", workspace)):
        base.manifest(list(AGENTS), {"name": "log", "event": "before_tool_execute", "run": f"echo {scope} >> log"})
        workspace.cli("sync", "--scope", scope)
    for agent in AGENTS:
        workspace.write("log", "")
        done = turn(agent, workspace.root, ("shell", "true"), home=home)
        assert sorted(workspace.read("log").split()) == ["project", "user"], (agent, done)
