"""The plugins that an agent's settings list, beyond those in its own folders."""

import pytest

from tests.plugins import LISTED_FORMS, list_guard, list_pi_guards
from tests.workspace import notes_with

each_agent = pytest.mark.parametrize("agent", ["opencode", "kilo"])


@each_agent
@pytest.mark.parametrize("form", LISTED_FORMS)
def test_a_listed_guard_holds_elsewhere(workspace, agent, form):
    workspace.write(f"{agent}.json", {"plugin": [list_guard(workspace, form)]})
    workspace.convert(agent, "codex")
    assert workspace.shell("codex", f"touch {form}.ran").reason == "no"


@each_agent
@pytest.mark.parametrize("form", ["file", "folder"])
def test_options_in_the_settings_are_a_lost_guard(workspace, agent, form):
    workspace.write(f"{agent}.json", {"plugin": [[list_guard(workspace, form), {"words": ["MARK"]}]]})
    (lost,) = notes_with(workspace.convert(agent, "codex", expect=1), guard_lost=True)
    assert "options" in lost["message"]


def test_a_file_that_pis_settings_list_holds_elsewhere_unless_it_is_switched_off(workspace):
    names = list_pi_guards(workspace)
    workspace.convert("pi", "codex")
    assert [name for name in names if workspace.shell("codex", f"touch {name}.ran").verdict != "deny"] == ["off"]
