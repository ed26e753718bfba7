"""The control for every other live test: without a hook, each kind of step has its effect."""

import re
import time

import pytest

from hookshift.live import sandbox
from hookshift.live.sandbox import Job
from hookshift.live.turn import NOTES_FILE
from hookshift.providers.catalogue import RUNNABLE


@pytest.mark.parametrize("agent", RUNNABLE)
def test_every_step_runs_without_a_hook(agent, turn, tmp_path):
    project = tmp_path / "my proj's $x"
    project.mkdir()
    (project / "old.txt").write_text("first-words\n")
    done = turn(
        agent,
        project,
        ("shell", "touch MARK"),
        ("read", "old.txt"),
        ("write", "deps.lock", "new\n"),
        ("edit", "deps.lock", "new", "newer"),
        ("mcp", "a note"),
    )
    assert (done.exit, done.unreached) == (0, 0), done
    assert (project / "MARK").exists(), done
    assert done.saw("first-words"), done
    assert (project / "deps.lock").read_text() == "newer\n", done
    assert (project / NOTES_FILE).read_text() == "a note\n", done


def test_the_sandbox_has_loopback_alone_and_only_the_given_variables(tmp_path, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "outside")
    job = Job(["/bin/sh", "-c", "env; cat /proc/net/route /proc/net/dev"], str(tmp_path), {"GIVEN": "1"}, [], 20)
    printed = sandbox.run(job).output
    assert "GIVEN=1" in printed and "outside" not in printed
    assert re.findall(r"(?m)^ *(lo|eth\w*|en\w*|wl\w*):", printed) == ["lo"]


def test_nothing_outlives_a_turn_that_runs_out_of_time(tmp_path):
    job = Job(["/bin/sh", "-c", "setsid sh -c 'sleep 1; touch late' & sleep 30"], str(tmp_path), {}, [], 0.3)
    assert sandbox.run(job).exit is None
    time.sleep(1.5)
    assert not (tmp_path / "late").exists()
