import os
import shutil
from pathlib import Path

import pytest

_CACHED = Path(__file__).parent.parent / ".cache/powershell/bin"


@pytest.fixture
def pwsh(monkeypatch, tmp_path):
    """Puts PowerShell alone on PATH, and returns its path."""
    found = shutil.which("pwsh", path=os.pathsep.join([str(_CACHED), os.environ["PATH"]]))
    assert found, "PowerShell is missing: run make test-platforms"
    folder = tmp_path / "pwsh"
    folder.mkdir()
    (folder / "pwsh").write_text(f'#!/bin/sh\nexec "{found}" "$@"\n')
    (folder / "pwsh").chmod(0o755)
    monkeypatch.setenv("PATH", os.pathsep.join([str(folder), os.environ["PATH"]]))
    monkeypatch.setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")
    monkeypatch.setenv("POWERSHELL_UPDATECHECK", "Off")
    return found
