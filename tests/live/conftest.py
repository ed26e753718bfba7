"""Every test here is marked `live`. `turn` runs a real agent:

    def test_guard(turn, tmp_path):
        done = turn("codex", tmp_path, ("shell", "touch marked"), ("write", "a.txt", "text"))
        assert not (tmp_path / "marked").exists() and done.saw("the reason"), done

Its steps and options are those of `hookshift.live.turn.run_turn`. The agent can be one of `OTHER_RELEASES` too.
"""

import os
import sys
from pathlib import Path

import pytest

from hookshift.live.turn import run_turn, version
from hookshift.providers.catalogue import RUNNABLE

pytest.register_assert_rewrite("tests.live.guards")

HERE = Path(__file__).parent
# Read on import, before a fixture moves HOME.
AGENTS = Path(os.environ.get("HOOKSHIFT_AGENTS") or HERE.parents[1] / ".cache/agents").expanduser().absolute()
# Its python3 is the one behind the virtual environment, in which hookshift is not installed.
SEARCH_PATH = f"{AGENTS}/bin:{AGENTS}/node/bin:{sys.base_prefix}/bin:/usr/local/bin:/usr/bin:/bin"
# Each has the same command as the usual release of its agent, so its folder goes first on the PATH.
OTHER_RELEASES = {
    "cline/classic": AGENTS / "cline-classic/node_modules/.bin",
    "opencode/2": AGENTS / "opencode-2/node_modules/@opencode/cli-linux-x64/bin",
}


def agent_of(release):
    return release.partition("/")[0]


def search_path_of(release):
    return f"{OTHER_RELEASES[release]}:{SEARCH_PATH}" if release in OTHER_RELEASES else SEARCH_PATH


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
        return run_turn(agent_of(agent), project, steps, **{"search_path": search_path_of(agent), **options})

    return run


@pytest.fixture(autouse=True)
def pinned_node(search_path, monkeypatch, home):
    """A conversion's notes depend on the Node that it finds."""
    monkeypatch.setenv("PATH", f"{AGENTS}/node/bin:{os.environ['PATH']}")


def pytest_terminal_summary(terminalreporter):
    """The matrix as a grid."""
    marks = {
        dict(report.user_properties)["pair"]: mark
        for outcome, mark in (("passed", "ok"), ("failed", "FAIL"))
        for report in terminalreporter.stats.get(outcome, ())
        if "pair" in dict(report.user_properties)
    }
    if not marks:
        return
    terminalreporter.section("guard matrix: a row is a target, a column a source")
    terminalreporter.line(" " * 28 + "".join(f"{number:>5}" for number in range(1, len(RUNNABLE) + 1)))
    for number, target in enumerate(RUNNABLE, 1):
        cells = "".join(f"{marks.get(f'{source} {target}', '.'):>5}" for source in RUNNABLE)
        terminalreporter.line(f"{number:>2} {target:<15}{version(target, SEARCH_PATH):<10}{cells}")
    terminalreporter.line(f"{list(marks.values()).count('ok')} of {len(marks)} ordered pairs keep both guards.")
