import os
import subprocess
from pathlib import Path

import pytest

from tests.windows.machine import INSTALLED, Machine, on_z
from tests.workspace import Workspace

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def wine():
    """One start of Wine serves every test."""
    assert (INSTALLED / "installed").exists(), "Windows Python is missing: run make test-platforms"
    assert "PYTEST_XDIST_WORKER" not in os.environ, "two workers would wait for each other at the one Wine prefix"
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([HERE / "on-wine", "python", on_z(HERE / "inside.py")], text=True, **pipes) as process:
        yield process


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "my proj's $x é")


@pytest.fixture
def windows(wine, workspace, home):
    return Machine(wine, workspace, home)
