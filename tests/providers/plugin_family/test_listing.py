"""The plugins that the settings of OpenCode 1 and Kilo list, in each form that the agents load."""

import pytest

from tests.plugins import LISTED_FORMS, list_guard
from tests.workspace import notes_with

pytestmark = pytest.mark.parametrize("agent", ["opencode", "kilo"])


@pytest.mark.parametrize("form", LISTED_FORMS)
def test_a_listed_guard_holds_elsewhere(workspace, agent, form):
    workspace.write(f"{agent}.json", {"plugin": [list_guard(workspace, form)]})
    workspace.convert(agent, "codex")
    assert workspace.shell("codex", f"touch {form}.ran").reason == "no"


@pytest.mark.parametrize("form", ["file", "folder"])
def test_options_in_the_settings_are_a_lost_guard(workspace, agent, form):
    workspace.write(f"{agent}.json", {"plugin": [[list_guard(workspace, form), {"words": ["MARK"]}]]})
    (lost,) = notes_with(workspace.convert(agent, "codex", expect=1), guard_lost=True)
    assert "options" in lost["message"]
