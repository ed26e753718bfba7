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


SETTINGS = {
    "opencode": ("opencode.json", "plugin"),
    "kilo": ("kilo.json", "plugin"),
    "pi": (".pi/settings.json", "packages"),
}
OWN_PLUGINS = {
    "opencode": (".opencode/plugins/own.js", 'export default async () => ({ "tool.execute.after": () => {} });'),
    "kilo": (".kilo/plugins/own.js", 'export default async () => ({ "tool.execute.after": () => {} });'),
    "pi": (".pi/extensions/own.js", 'export default (pi) => { pi.on("tool_result", () => {}); };'),
}


def list_beside_an_own_plugin(workspace, agent, item):
    file, key = SETTINGS[agent]
    workspace.write(file, {key: [item]})
    workspace.write(*OWN_PLUGINS[agent])


@pytest.mark.parametrize("agent", SETTINGS)
@pytest.mark.parametrize("item", ["@team/safety@1.2.0", "file:///opt/safety/", "/opt/safety"])
def test_a_plugin_from_elsewhere_is_a_lost_guard_until_it_is_carried(workspace, agent, item):
    list_beside_an_own_plugin(workspace, agent, item)
    (lost,) = notes_with(workspace.convert(agent, "codex", expect=1), guard_lost=True)
    assert (lost["code"], lost["field"]) == ("left-behind", item)
    workspace.write("vendor/safety/index.js", OWN_PLUGINS[agent][1])
    workspace.cli("convert", workspace / "vendor/safety/index.js", "--from", agent, "--to", "codex")
    assert not notes_with(workspace.convert(agent, "codex"), code="left-behind")


def test_a_folder_that_pis_settings_list_is_a_lost_guard(workspace):
    list_beside_an_own_plugin(workspace, "pi", "../tools/safety")
    workspace.write("tools/safety/index.js", OWN_PLUGINS["pi"][1])
    assert notes_with(workspace.convert("pi", "codex", expect=1), code="left-behind", guard_lost=True)


def test_a_token_in_a_listed_url_is_not_shown(workspace):
    list_beside_an_own_plugin(workspace, "pi", "https://me:hunter2@example.com/team/safety.git")
    assert "hunter2" not in workspace.cli("convert", "--from", "pi", "--to", "codex", "--json", expect=1).output
