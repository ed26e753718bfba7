"""Every test here is marked `live`. `turn` runs a real agent:

    def test_guard(turn, tmp_path):
        done = turn("codex", tmp_path, ("shell", "touch marked"), ("write", "a.txt", "text"))
        assert not (tmp_path / "marked").exists() and done.saw("the reason"), done

Its steps and options are those of `hookshift.audit.live.turn.run_turn`.
"""

import os
import sys
from pathlib import Path

import pytest

from hookshift.audit.live.turn import run_turn

pytest.register_assert_rewrite("tests.live.guards")

HERE = Path(__file__).parent
# Read on import, before a fixture moves HOME.
AGENTS = Path(os.environ.get("HOOKSHIFT_AGENTS") or HERE.parents[1] / ".cache/agents").expanduser().absolute()
# Its python3 is the one behind the virtual environment, in which hookshift is not installed.
SEARCH_PATH = f"{AGENTS}/bin:{AGENTS}/node/bin:{sys.base_prefix}/bin:/usr/local/bin:/usr/bin:/bin"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(HERE):
            item.add_marker(pytest.mark.live)


@pytest.fixture(scope="session")
def search_path():
    """The PATH that has the pinned agents and Node 24."""
    if not (AGENTS / "bin").exists():
        pytest.fail(f"There are no agents in {AGENTS}. Run tests/live/install-agents.", pytrace=False)
    return SEARCH_PATH


@pytest.fixture(scope="session")
def turn(search_path):
    def run(agent, project, *steps, **options):
        return run_turn(agent, project, steps, **{"search_path": search_path, **options})

    return run
