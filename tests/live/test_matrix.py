"""Every agent's unchanged guards, converted to every other agent, hold in a fresh clone."""

import shutil
import subprocess
from itertools import permutations

import pytest

from hookshift import api
from hookshift.providers.catalogue import RUNNABLE
from tests.live.guards import REFUSAL_ENDS_THE_RUN, assert_guarded, fresh_clone, native_project, retire
from tests.live.offered_tools import assert_tools_are_classed

# Each agent is a source once and a target once.
SMOKE = set(zip(RUNNABLE, RUNNABLE[3:] + RUNNABLE[:3], strict=True))
PAIRS = [
    pytest.param(*pair, id="{}-to-{}".format(*pair), marks=[pytest.mark.smoke] if pair in SMOKE else [])
    for pair in permutations(RUNNABLE, 2)
]


@pytest.mark.matrix
@pytest.mark.parametrize(("source", "target"), PAIRS)
def test_converted_guards_hold(source, target, turn, search_path, tmp_path, record_property):
    record_property("pair", f"{source} {target}")
    project = native_project(source, tmp_path / "project")
    result = api.convert(source=source, to=target, folder=project)
    assert not result.guard_lost, result.notes
    says_so = any("never reads the reason" in note.message for note in result.notes)
    assert says_so == (target in REFUSAL_ENDS_THE_RUN)
    retire(source, project)
    clone = fresh_clone(project)
    assert not has_hookshift(search_path, clone)
    done = assert_guarded(turn, target, clone)
    if (source, target) in SMOKE:  # the turn shows the target's tools at no further cost
        assert_tools_are_classed(target, done)


def has_hookshift(search_path, folder):
    argv = [shutil.which("python3", path=search_path), "-c", "import hookshift"]
    return subprocess.run(argv, cwd=folder, env={}, capture_output=True).returncode == 0
