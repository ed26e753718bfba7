"""Every agent's unchanged guards, converted to every other agent, hold in a fresh clone."""

import os
import shutil
import subprocess
from functools import partial
from itertools import permutations
from pathlib import Path

import pytest

from hookshift import api
from tests.live.guards import (
    CONTEXT_ONLY_WITH_A_PROMPT,
    REFUSAL_ENDS_THE_RUN,
    assert_guarded,
    fresh_clone,
    native_project,
    retire,
)
from tests.live.offered_tools import assert_tools_are_classed
from tests.live.releases import RELEASES, agent_of
from tests.scopes import USER_SCOPE_ONLY

# Each release is a source once and a target once. Three places on, the list has come to another agent.
SMOKE = set(zip(RELEASES, RELEASES[3:] + RELEASES[:3], strict=True))
PAIRS = [
    pytest.param(*pair, id="{}-to-{}".format(*pair), marks=[pytest.mark.smoke] if pair in SMOKE else [])
    for pair in permutations(RELEASES, 2)
    if agent_of(pair[0]) != agent_of(pair[1])
]


@pytest.mark.matrix
@pytest.mark.parametrize(("source", "target"), PAIRS)
def test_converted_guards_hold(source, target, turn, search_path, tmp_path, record_property):
    record_property("pair", f"{source} {target}")
    project = native_project(source, tmp_path / "project")
    result, project, home = moved(source, target, project)
    assert not result.guard_lost, result.notes
    says_so = any("never reads the reason" in note.message for note in result.notes)
    assert says_so == (target in REFUSAL_ENDS_THE_RUN)
    assert not has_hookshift(search_path, project)
    reminds = {source, target}.isdisjoint(CONTEXT_ONLY_WITH_A_PROMPT)
    # The agent has to find the user's folders where the conversion did.
    env = {"XDG_DOCUMENTS_DIR": os.environ["XDG_DOCUMENTS_DIR"]} if home else {}
    done = assert_guarded(partial(turn, home=home, env=env), target, project, reminds)
    if (source, target) in SMOKE:  # the turn shows the target's tools at no further cost
        assert_tools_are_classed(target, done)


def moved(source, target, project):
    """Takes the guards across as their user would. It returns the result, the project and the home to run in."""
    between = {"source": agent_of(source), "to": agent_of(target)}
    if source in USER_SCOPE_ONLY:
        return api.convert(**between, folder=project, scope="user"), project, Path.home()
    if target in USER_SCOPE_ONLY:
        clone = fresh_clone(project)
        return api.install(clone, **between, only_inside=True, folder=clone, scope="user"), clone, Path.home()
    result = api.convert(**between, folder=project)
    retire(source, project)
    return result, fresh_clone(project), None


@pytest.mark.smoke
def test_the_smoke_pairs_hold_each_release_as_a_source_and_as_a_target():
    sources, targets = zip(*(pair.values for pair in PAIRS if pair.marks), strict=True)
    assert sorted(sources) == sorted(targets) == list(RELEASES)


def has_hookshift(search_path, folder):
    argv = [shutil.which("python3", path=search_path), "-c", "import hookshift"]
    return subprocess.run(argv, cwd=folder, env={}, capture_output=True).returncode == 0
