"""What `status` tells of a real agent: its version, when it last called the bridge, and whether its hooks are off."""

import pytest

from hookshift.providers.registry import provider
from hookshift.status.newer_agent import versions_of
from tests.live.guards import git
from tests.live.releases import OTHER_RELEASES, RUNNABLE, agent_of, search_path_of
from tests.status import test_switched_off as switches
from tests.status.test_last_calls import agents, called, install
from tests.workspace import Workspace


@pytest.mark.smoke
@pytest.mark.parametrize("release", [*RUNNABLE, *OTHER_RELEASES])
def test_each_install_shows_a_version_that_its_provider_states(monkeypatch, release):
    monkeypatch.setenv("PATH", search_path_of(release))
    agent = provider(agent_of(release))
    found = versions_of(agent)
    assert found.installed in agent.versions_run and not found.is_newer
    assert (found.installed == agent.capabilities.version) == (release in RUNNABLE)


@pytest.mark.parametrize("agent", ["codex", "cline-plugin", "opencode", "pi"])
def test_a_turn_is_a_call(turn, workspace, agent):
    install(workspace, agent, "gemini-cli")
    assert called(workspace) == set()
    done = turn(agent, workspace.root, ("shell", "touch ok"))
    assert called(workspace) == {agent}, done


def test_copilot_gets_the_credit_for_its_calls_through_claude_codes_entry(turn, workspace):
    install(workspace, "claude-code", "copilot-cli")
    done = turn("copilot-cli", workspace.root, ("shell", "touch ok"))
    assert called(workspace) == {"copilot-cli"}, done
    assert agents(workspace)["copilot-cli"]["last_called_through"].keys() == {"copilot-cli", "claude-code"}


@pytest.mark.parametrize("is_on_in_project", [False, True])
@pytest.mark.parametrize(("agent", "file", "key", "off"), [row[:4] for row in (*switches.SWITCHES, switches.COPILOTS)])
def test_a_guard_is_called_off_just_where_the_users_switch_opens_it(
    turn, workspace, home, agent, file, key, off, is_on_in_project
):
    git(workspace.root, "init")
    switches.install(workspace, agent)
    switches.set_key(Workspace(home), file, key, off)
    if is_on_in_project:
        switches.set_key(workspace, file, key, not off)
    is_called_off = switches.is_called_off(workspace)
    done = turn(agent, workspace.root, ("shell", "touch MARK"), home=home)
    assert done.unreached == 0 and (workspace / "MARK").exists() == is_called_off, done
