import os
import sys

import pytest

from tests.workspace import Workspace


@pytest.fixture
def machine(tmp_path, monkeypatch, home):
    monkeypatch.setenv("PATH", os.pathsep.join([str(tmp_path / "machine/bin"), os.path.dirname(sys.executable)]))
    yield Workspace(tmp_path / "machine")
    assert not (home / "started").exists()
