"""`status` says when the installed release of an agent skips a hook that another release would run."""

from typing import NamedTuple

import pytest

from tests.status.installs import npm_install


class Plugin(NamedTuple):
    text: str
    fires_in: tuple[str, ...]  # the majors in which a live test sees it fire


IMPORT = 'import { writeFileSync } from "node:fs";\n'
CALLBACK = 'async () => { writeFileSync("MARK", ""); }'
FOR_1 = f'async () => ({{ "tool.execute.before": {CALLBACK} }})'
FOR_2 = f'async (ctx) => {{ await ctx.tool.hook("execute.before", {CALLBACK}); }}'


def default_export(name, members):
    return f'{IMPORT}export default {{ id: "{name}", {members} }};\n'


PLUGINS = {
    ".opencode/plugins/named.js": Plugin(f"{IMPORT}export const Guard = {FOR_1};\n", ("1",)),
    ".opencode/plugins/default.js": Plugin(f"{IMPORT}export default {FOR_1};\n", ("1",)),
    ".opencode/plugins/server.js": Plugin(default_export("server", f"server: {FOR_1}"), ("1",)),
    ".opencode/plugins/setup.js": Plugin(default_export("setup", f"setup: {FOR_2}"), ("2",)),
    ".opencode/plugins/both.js": Plugin(default_export("both", f"server: {FOR_1}, setup: {FOR_2}"), ("1", "2")),
    ".opencode/plugins/beside.js": Plugin(
        default_export("beside", f"setup: {FOR_2}") + f"export const Guard = {FOR_1};\n", ("2",)
    ),
    ".opencode/plugins/folder/index.js": Plugin(default_export("folder", f"server: {FOR_1}, setup: {FOR_2}"), ("2",)),
}


def write_plugins(workspace):
    """Each leaves a file `.fired` beside itself when it fires."""
    for file, plugin in PLUGINS.items():
        workspace.write(file, plugin.text.replace("MARK", str(workspace / f"{file}.fired")))


def not_firing(workspace):
    hooks = workspace.cli_json("status", expect=None)["hooks"]
    assert {hook["file"] for hook in hooks} == set(PLUGINS)
    return {hook["file"] for hook in hooks if hook["problems"]}


@pytest.mark.parametrize(("package", "version"), [("opencode-ai", "1.19.5"), ("@opencode/cli", "2.2.5")])
def test_a_plugin_for_the_other_release_of_opencode_will_not_fire(workspace, machine, package, version):
    npm_install(machine, "opencode", package, version)
    write_plugins(workspace)
    assert not_firing(workspace) == {file for file, plugin in PLUGINS.items() if version[0] not in plugin.fires_in}


def test_nothing_is_said_where_the_release_cannot_be_told(workspace, machine):
    npm_install(machine, "opencode", "opencode-ai", "0.0.0-dev-202612")
    write_plugins(workspace)
    assert not_firing(workspace) == set()


@pytest.mark.parametrize(
    ("agent", "command", "package", "version", "standing"),
    [
        ("opencode", "opencode", "opencode-ai", "1.19.5", "ok"),
        ("opencode", "opencode", "@opencode/cli", "2.2.5", "ok"),
        ("cline-plugin", "cline", "cline", "3.0.76", "ok"),
        ("cline-plugin", "cline", "cline", "2.18.0", "never-loaded"),
    ],
)
def test_the_plugin_that_hookshift_writes(workspace, machine, agent, command, package, version, standing):
    npm_install(machine, command, package, version)
    workspace.manifest([agent], policy={"default": "deny"})
    workspace.cli("sync")
    assert {hook["status"] for hook in workspace.cli_json("status", expect=None)["hooks"]} == {standing}
