"""The time of the last call, on Windows Python."""

import os

import pytest

from tests.status.test_last_calls import marks
from tests.windows.test_hooks import install

pytestmark = pytest.mark.wine


def last_called(windows):
    agents = windows.cli_json("status", expect=None)["agents"]
    return next(each["last_called"] for each in agents if each["name"] == "qwen-code")


def test_each_call_moves_it(workspace, windows):
    install(workspace, "python hooks/g.py")
    assert last_called(windows) is None
    assert windows.bridge("qwen-code", "echo MARK").verdict == "deny"
    [mark] = marks(workspace)
    os.utime(mark, (86_400, 86_400))
    assert last_called(windows).startswith("1970")
    assert windows.bridge("qwen-code", "echo MARK").verdict == "deny"
    assert last_called(windows) > "2025"
