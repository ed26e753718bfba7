import os
import time

import pytest

from hookshift.bridge import process


@pytest.fixture
def run(monkeypatch, tmp_path):
    """The bridge's own way to run a hook, on a system without posix_spawn."""
    monkeypatch.delattr(os, "posix_spawnp")
    return lambda text, stdin=b"", seconds=20, linger=0.2: process.run(
        ["sh", "-c", text], stdin, str(tmp_path), {**os.environ, "WHO": "é"}, seconds, linger
    )


def test_input_folder_variables_and_exit_code(run, tmp_path):
    answer = run('cat; echo "$WHO ${PWD##*/}" >&2; exit 2', b"given")
    assert (answer.stdout, answer.stderr, answer.code) == ("given", f"é {tmp_path.name}\n", 2)


def test_unread_input_and_a_background_child_hold_nothing_up(run, tmp_path):
    assert run("(sleep 3; touch late) & exit 2", b"x" * (1 << 20)).code == 2
    assert not (tmp_path / "late").exists()


def test_output_that_comes_after_the_exit_is_awaited(run):
    assert run("(sleep 0.3; echo late) & exit 0", linger=10).stdout == "late\n"


def test_a_timeout_ends_the_hooks_children_too(run, tmp_path):
    assert run("(sleep 0.6; touch late) & wait", seconds=0.1).code is None
    time.sleep(0.8)
    assert not (tmp_path / "late").exists()
