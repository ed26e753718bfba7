"""Every test here is marked `live`. `turn` runs a real agent:

    def test_guard(turn, tmp_path):
        done = turn("codex", tmp_path, ("shell", "touch marked"), ("write", "a.txt", "text"))
        assert not (tmp_path / "marked").exists() and done.saw("the reason"), done

Its steps and options are those of `hookshift.live.turn.run_turn`. The agent can be one of `OTHER_RELEASES` too.
"""

import os
from dataclasses import replace
from pathlib import Path

import pytest

from hookshift.live.turn import run_turn, version
from hookshift.providers.base.driver import Call
from tests.live.releases import AGENTS, OTHER_RELEASES, RELEASES, SEARCH_PATH, agent_of, search_path_of
from tests.scopes import USER_SCOPE_ONLY

pytest.register_assert_rewrite("tests.live.guards")

HERE = Path(__file__).parent
# Letta Code refuses a command that sleeps, and has no need of the pause that some steps make for Qwen Code.
REFUSES_TO_SLEEP, PAUSE = ("letta-code",), "; sleep 0.3"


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
        if agent in USER_SCOPE_ONLY:
            options.setdefault("home", Path.home())  # the test's own, which holds the hooks
        if agent in REFUSES_TO_SLEEP:
            steps = [without_pause(step) for step in steps]
        return run_turn(agent_of(agent), project, steps, **{"search_path": search_path_of(agent), **options})

    return run


def without_pause(step):
    if isinstance(step, tuple) and step[0] == "shell":
        return ("shell", step[1].replace(PAUSE, ""))
    if isinstance(step, Call) and "command" in step.arguments:
        return replace(step, arguments={**step.arguments, "command": step.arguments["command"].replace(PAUSE, "")})
    return step


@pytest.fixture(autouse=True)
def pinned_node(search_path, monkeypatch, home):
    """A conversion's notes depend on the Node that it finds."""
    monkeypatch.setenv("PATH", f"{AGENTS}/node/bin:{os.environ['PATH']}")


def pytest_terminal_summary(terminalreporter):
    print_grid(terminalreporter)
    print_changes(terminalreporter)


def print_changes(terminalreporter):
    reports = [report for outcome in ("passed", "failed") for report in terminalreporter.stats.get(outcome, ())]
    found = [dict(report.user_properties) for report in reports if "release" in dict(report.user_properties)]
    if found:
        terminalreporter.section("what has changed in the agents")
    for each in sorted(found, key=lambda each: each["release"]):
        release, pinned, installed = each["release"]
        versions = f"{installed}, as pinned" if installed == pinned else f"{pinned} is now {installed or 'unknown'}"
        terminalreporter.line(f"{release:<15}{versions}")
        for change in each.get("changes", ["it could not be compared; see its failure above"]):
            terminalreporter.line(f"    {change}")


def print_grid(terminalreporter):
    marks = {
        dict(report.user_properties)["pair"]: mark
        for outcome, mark in (("passed", "ok"), ("failed", "FAIL"))
        for report in terminalreporter.stats.get(outcome, ())
        if "pair" in dict(report.user_properties)
    }
    if not marks:
        return
    terminalreporter.section("guard matrix: a row is a target, a column a source")
    terminalreporter.line(" " * 28 + "".join(f"{number:>5}" for number in range(1, len(RELEASES) + 1)))
    for number, target in enumerate(RELEASES, 1):
        cells = "".join(f"{marks.get(f'{source} {target}', '.'):>5}" for source in RELEASES)
        if not cells.strip(" ."):
            continue  # asking for its version would start the agent
        installed = version(agent_of(target), search_path_of(target))
        terminalreporter.line(f"{number:>2} {target:<15}{installed:<10}{cells}")
    usual = [mark for pair, mark in marks.items() if OTHER_RELEASES.keys().isdisjoint(pair.split())]
    others = [mark for pair, mark in marks.items() if not OTHER_RELEASES.keys().isdisjoint(pair.split())]
    terminalreporter.line(
        f"{usual.count('ok')} of {len(usual)} ordered pairs of providers keep both guards, "
        f"and {others.count('ok')} of {len(others)} with {' or '.join(OTHER_RELEASES)}."
    )
