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


@pytest.mark.parametrize(
    "arguments", [(), ("--from", "pi", "--to", "codex"), ("--from", "pi", "--to", "codex", "--adopt")]
)
def test_a_guard_that_it_gains_is_converted_and_runs_once(workspace, arguments):
    workspace.write(".pi/extensions/guard.js", 'export default (pi) => { pi.on("input", () => {}); };')
    workspace.convert("pi", "pi,codex", "--adopt")
    aside = ".pi/extensions/guard.original.mjs"
    guard = 'pi.on("tool_call", () => ({ block: true, reason: "no" }));'
    workspace.write(aside, workspace.read(aside).replace("pi.on(", f"{guard} pi.on("))
    workspace.cli("convert", *arguments)
    for agent in ("pi", "codex"):
        assert workspace.cli("try", "--as", agent, "--shell", "ls").stdout.startswith("deny")
    assert workspace.read(".hookshift/hooks.yaml").count("type: plugin") == 2
    workspace.cli("sync", "--check")
    workspace.cli("uninstall")
    assert guard in workspace.read(".pi/extensions/guard.js")


def test_it_does_not_compete_with_another_source(workspace):
    adopt(workspace, "pi")
    workspace.claude_guard()
    workspace.cli("convert", "--to", "codex")
    assert "speaks: claude-code" in workspace.read(".hookshift/hooks.yaml")
