import os
import shutil
import sys
import tempfile

import pytest
from hypothesis import HealthCheck, settings

from hookshift.providers.catalogue import agents
from tests.workspace import Workspace

_SEEDED = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=60, derandomize=True, **_SEEDED)
settings.register_profile("long", max_examples=20_000, **_SEEDED)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test sees the real home, or the state of another test."""
    folder = tmp_path_factory.mktemp("home")
    state = tempfile.mkdtemp(prefix="hs-", dir="/tmp")  # short, as a socket's path must be
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("XDG_DOCUMENTS_DIR", str(folder / "Documents"))
    monkeypatch.setenv("TMPDIR", state)
    # A version manager's shim would be slow, and would look for its settings in the home.
    monkeypatch.setenv("PATH", os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]]))
    monkeypatch.delenv("HOOKSHIFT_DEBUG", raising=False)
    for agent in agents():
        for name in (*agent.wire.project_variables, *(name for name, _ in agent.home_variables.values())):
            monkeypatch.delenv(name, raising=False)
    yield folder
    shutil.rmtree(state, ignore_errors=True)


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "project")
