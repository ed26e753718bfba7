"""A plugin that was adopted lies under another name, which is no cause for an alarm."""

import pytest

from tests.plugins import cline_plugin
from tests.status.test_status import codes

PLUGINS = {
    "cline-plugin": (".cline/plugins/guard.js", cline_plugin("beforeTool: () => ({ skip: true })")),
    "opencode": (".opencode/plugins/guard.js", 'export default async () => ({ "tool.execute.before": () => {} });'),
    "pi": (".pi/extensions/guard.js", 'export default (pi) => { pi.on("tool_call", () => ({ block: true })); };'),
}


def adopt(workspace, agent):
    workspace.write(*PLUGINS[agent])
    workspace.convert(agent, agent, "--adopt")


@pytest.mark.parametrize("agent", PLUGINS)
def test_it_needs_no_more_than_before(workspace, agent):
    adopt(workspace, agent)
    assert "interpreter-missing" not in codes(workspace, expect=None)


@pytest.mark.parametrize("agent", PLUGINS)
def test_its_hooks_are_not_new(workspace, agent):
    adopt(workspace, agent)
    workspace.cli("sync", "--check", expect=0)


def test_a_handler_that_it_gains_is_new(workspace):
    adopt(workspace, "pi")
    aside = ".pi/extensions/guard.original.mjs"
    workspace.write(aside, workspace.read(aside).replace("pi.on(", 'pi.on("input", () => {}); pi.on('))
    (note,) = workspace.cli_json("sync", "--check", expect=1)["notes"]
    assert note["code"] == "source-changed" and "input" in note["hook"]
