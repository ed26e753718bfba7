"""Plugins are found and read from their text, and never run."""

import shutil

import pytest

from hookshift.providers.registry import open_project, provider
from tests.plugins import EXAMPLES, cline_plugin, install_jiti
from tests.workspace import FIXTURES, notes_with

CLINE, OPENCODE, PI = ".cline/plugins/p.ts", ".opencode/plugins/p.ts", ".pi/extensions/p.ts"
AGENT = {CLINE: "cline-plugin", OPENCODE: "opencode", PI: "pi"}
HEAD = 'name: "p", manifest: { capabilities: ["hooks"] }'


def events_of(workspace, file, text):
    workspace.write(file, text)
    reading = provider(AGENT[file]).read(open_project(workspace.root), file)
    return [found.hook.source_event or found.hook.event for found in reading.found]


def listed_files(workspace, *path):
    return sorted({hook["run"] for hook in workspace.cli_json("list", *path)["hooks"]})


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (CLINE, f"export default {{ {HEAD}, hooks: {{ async beforeTool() {{}} }} }};"),
        (CLINE, f"const hooks = {{ beforeTool: f }}; export const plugin: AgentPlugin = {{ {HEAD}, hooks }};"),
        (CLINE, f"// afterRun\r\nmodule.exports = {{ {HEAD}, hooks: {{ 'beforeTool': () => {{}} }} }};"),
        (
            OPENCODE,
            'export const P = async () => { const f = () => { return 1 }; return { "tool.execute.before": f } }',
        ),
        (OPENCODE, 'export default { id: "p", server: async () => ({ "tool.execute.before"() {} }) };'),
        (PI, 'export default function (api: ExtensionAPI) { api.on("tool_call", f); process.on(signal, g); }'),
        (PI, 'const main = pi => { pi.on("tool_call", f) }; export default main;'),
    ],
)
def test_a_plugin_has_the_hooks_that_its_text_shows(workspace, file, text):
    assert events_of(workspace, file, text) == ["before_tool_execute"]
    assert not notes_with(workspace.convert(AGENT[file], "claude-code"), field="hooks")


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (CLINE, "export default makePlugin();"),
        (CLINE, f"export default {{ {HEAD}, hooks: {{ ...shared, afterRun() {{}} }} }};"),
        (CLINE, f"const p = {{ {HEAD}, hooks: {{}} }}; p.hooks[name] = f; export default p;"),
        (CLINE, f"const p = {{ {HEAD}, hooks: {{}} }}; addGuards(p); export default p;"),
        (CLINE, 'export { default } from "../../src/plugin";'),
        (CLINE, "export default { hooks: {"),
        (OPENCODE, "export const P = async (context) => guards(context);"),
        (OPENCODE, "export const P = async () => { const hooks = {}; addGuards(hooks); return hooks; };"),
        (OPENCODE, 'export * from "../../src/plugin";'),
        (PI, "export default function (pi) { addGuards(pi); }"),
        (PI, "export default function (pi) { const { on } = pi; }"),
        (PI, "export default function (pi) { for (const name of names) pi.on(name, f); }"),
    ],
)
def test_when_the_text_does_not_settle_it_every_event_is_registered(workspace, file, text):
    assert {"before_tool_execute", "after_tool_execute", "before_prompt"} <= set(events_of(workspace, file, text))
    notes = workspace.convert(AGENT[file], "claude-code", "--allow-loss")
    assert "does not settle" in notes_with(notes, field="hooks")[0]["message"]


def test_reading_never_runs_a_plugin(workspace):
    trap = f'import {{ writeFileSync }} from "node:fs"; writeFileSync("{workspace / "ran"}", "");\n'
    workspace.write(".cline/plugins/p.js", trap + cline_plugin("beforeTool() {}"))
    workspace.cli("list")
    workspace.convert("cline-plugin", "claude-code")
    assert not (workspace / "ran").exists()
    workspace.shell("claude-code", "ls")
    assert (workspace / "ran").exists()


def test_cline_plugins_are_found_as_cline_finds_them(workspace):
    shutil.copytree(FIXTURES / "plugins/full-typescript", workspace / ".cline/plugins/full")
    for name in ("deep/er/a.js", ".hidden.ts", "b.mjs", "node_modules/c/index.js"):
        workspace.write(f".cline/plugins/{name}", cline_plugin("beforeTool() {}"))
    workspace.write(".cline/plugins/helper.ts", "export const help = 1;")
    assert listed_files(workspace) == [".cline/plugins/deep/er/a.js", ".cline/plugins/full/main.ts"]
    assert "helper.ts exports no plugin" in workspace.cli_json("list")["notes"][0]["message"]


def test_a_plugin_or_package_named_on_the_command_line_is_recognised_and_runs(workspace):
    shutil.copytree(FIXTURES / "plugins/full-typescript", workspace / "vendor/full")
    shutil.copytree(EXAMPLES, workspace / "examples")
    assert listed_files(workspace, workspace / "examples/run-journal.ts") == ["examples/run-journal.ts"]
    assert listed_files(workspace, workspace / "examples") == ["examples/command-guard.ts", "examples/run-journal.ts"]
    workspace.cli("convert", workspace / "vendor/full", "--to", "codex")
    install_jiti(workspace)
    assert workspace.shell("codex", "touch MARK").reason == "High: marked"


def test_plugins_that_settings_or_a_package_name_are_found(workspace):
    workspace.write("opencode.jsonc", '{ /* ours */ "plugin": ["./tools/p.js", "from-npm"] }')
    workspace.write("tools/p.js", 'export const P = () => ({ "tool.execute.before"() {} });')
    workspace.write(".pi/extensions/pack/package.json", {"pi": {"extensions": ["./src/main.ts"]}})
    workspace.write(".pi/extensions/pack/src/main.ts", 'export default (pi) => pi.on("tool_call", f);')
    assert listed_files(workspace) == [".pi/extensions/pack/src/main.ts", "tools/p.js"]


def test_each_part_that_no_hook_can_carry_gets_a_note(workspace):
    methods = ("registerTool", "registerProvider", "registerRule", "registerMessageBuilder")
    setup = (
        "setup(api) { " + "".join(f"api.{method}(x); " for method in (*methods, "registerAutomationEventType")) + "}"
    )
    hooks = "afterRun({ result }) { log(result.usage.totalCost) }, afterModel() {}, onEvent(e) {}"
    workspace.write(CLINE, cline_plugin(hooks, setup))
    notes = [note for note in workspace.convert("cline-plugin", "claude-code") if note["status"] != "translated"]
    wanted = [*methods, "registerAutomationEventType", "usage", "totalCost", "after_model", "onEvent"]
    assert [field for field in wanted if not notes_with(notes, field=field)] == []


def test_a_redaction_that_cannot_move_is_a_lost_guard(workspace):
    workspace.write(CLINE, cline_plugin("beforeModel: ({ request }) => ({ messages: redact(request) }), afterRun() {}"))
    assert notes_with(workspace.convert("cline-plugin", "codex", expect=1), guard_lost=True, field="messages")
    workspace.write(PI, 'export default (pi) => { pi.on("context", redact); pi.on("tool_call", f) };')
    assert notes_with(workspace.convert("pi", "codex", expect=1), guard_lost=True, field="context")


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        (CLINE, 'export default { name: "p", hooks: { beforeTool() {} } };', "no manifest"),
        (CLINE, "export default { manifest: { capabilities: [] }, hooks: { beforeTool() {} } };", "fails every"),
        (OPENCODE, 'export const N = 1; export const P = () => ({ "tool.execute.before"() {} });', "drops all of it"),
        (PI, 'export default (pi) => {\n  pi.on("tool_call", f;\n};', "p.ts:2 does not parse"),
    ],
)
def test_a_plugin_that_its_own_agent_drops_is_reported(workspace, file, text, cause):
    workspace.write(file, text)
    assert cause in notes_with(workspace.cli_json("list")["notes"], code="file-dropped")[0]["message"]


def test_an_adopted_plugin_still_guards_and_returns_on_uninstall(workspace):
    workspace.write(".cline/plugins/p.ts", 'import { why } from "../why";\n' + cline_plugin("beforeTool: () => why"))
    workspace.write(".cline/why.ts", 'export const why: object = { skip: true, reason: "adopted" };')
    before = workspace.read(CLINE)
    workspace.convert("cline-plugin", "claude-code", "--adopt")
    install_jiti(workspace)
    assert provider("cline-plugin").files(open_project(workspace.root)) == [".cline/plugins/hookshift-project.js"]
    assert workspace.shell("claude-code", "ls").reason == "adopted"
    workspace.cli("uninstall")
    assert workspace.read(CLINE) == before


@pytest.mark.parametrize(("content", "lost"), [("[...event.content, note]", False), ("[redacted]", True)])
def test_only_a_replaced_pi_result_is_a_guard(workspace, content, lost):
    workspace.write(PI, f'export default (pi) => pi.on("tool_result", (event) => ({{ content: {content} }}));')
    assert bool(notes_with(workspace.convert("pi", "cline", "--allow-loss"), guard_lost=True)) == lost


@pytest.mark.parametrize(
    ("helper", "before", "after", "lost"),
    [("", "throw 1", "", False), ("", "", "throw 1", True), ("throw 1", "", "check()", True)],
)
def test_an_opencode_throw_counts_for_the_callback_that_it_can_be_in(workspace, helper, before, after, lost):
    callbacks = f'"tool.execute.before"() {{ {before} }}, "tool.execute.after": async () => {{ {after} }}'
    workspace.write(OPENCODE, f"function check() {{ {helper} }}\nexport const P = () => ({{ {callbacks} }});")
    notes = workspace.convert("opencode", "cline", "--allow-loss")
    assert bool(notes_with(notes, guard_lost=True)) == lost
    assert bool(notes_with(notes, hook="p-tool-execute-before", status="approximated")) == bool(helper or before)
