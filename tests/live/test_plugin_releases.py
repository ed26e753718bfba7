"""`status` says of a plugin what the installed release of its agent does with it."""

import pytest

from tests.live.guards import git
from tests.live.releases import search_path_of
from tests.status.test_other_release import PLUGINS, not_firing, write_plugins

BOTH = pytest.mark.parametrize("release", ["opencode", "opencode/2"])


@pytest.fixture
def project(workspace):
    git(workspace.root, "init")
    return workspace


def silent_in_a_turn(turn, release, project):
    done = turn(release, project.root, ("shell", "touch ok"))
    assert (project / "ok").exists(), done
    return {file for file in PLUGINS if not (project / f"{file}.fired").exists()}


@BOTH
def test_the_plugins_that_status_calls_dead_are_those_that_do_not_fire(turn, project, monkeypatch, release):
    write_plugins(project)
    silent = silent_in_a_turn(turn, release, project)
    monkeypatch.setenv("PATH", search_path_of(release))
    assert not_firing(project) == silent


@BOTH
def test_once_adopted_they_all_fire(turn, project, release):
    write_plugins(project)
    project.convert("opencode", "opencode", "--adopt")
    assert silent_in_a_turn(turn, release, project) == set()


def test_classic_cline_loads_no_plugin(turn, project, monkeypatch):
    project.manifest(["cline-plugin"], policy={"default": "deny"})
    project.cli("sync")
    done = turn("cline/classic", project.root, ("shell", "touch ok"))
    assert (project / "ok").exists(), done
    monkeypatch.setenv("PATH", search_path_of("cline/classic"))
    assert "loads no plugins" in project.cli("status", expect=1).stdout
