"""Plugins written for OpenCode 2, read and then run in another agent; and the upgrade of a plugin for 1 alone."""

import pytest

from hookshift.bridge.wire.lookup import wire_for
from hookshift.canonical import event as ev
from hookshift.canonical.tool import ToolCall
from hookshift.providers.registry import provider
from tests.plugins import install_jiti
from tests.providers.recordings import ROOT, recording
from tests.workspace import notes_with

FILE = ".opencode/plugins/guard.ts"
GENERATED = ".opencode/plugins/hookshift-project.js"
REFUSES = (
    'await ctx.tool.hook("execute.before", (e) => { if (e.input.command.includes("MARK")) throw new Error("no"); });'
)
SERVER = 'server: async () => ({ "%s": async () => { throw new Error("from 1"); } })'


def plugin(body, more=""):
    return f'export default {{ id: "guard", async setup(ctx) {{ {body} }}, {more} }};\n'


def converted(workspace, text, file=FILE, expect=0):
    workspace.write(file, text)
    install_jiti(workspace)
    return workspace.convert("opencode", "claude-code", expect=expect)


def listed(workspace):
    return [(hook["event"], hook["speaks"]) for hook in workspace.cli_json("list")["hooks"]]


@pytest.mark.parametrize(
    "text",
    [
        plugin(REFUSES),
        "\ufeff" + plugin(REFUSES).replace("\n", "\r\n"),
        f'import {{ Plugin }} from "@opencode/plugin";\n'
        f'export default Plugin.define({{ id: "g", setup: async (ctx) => {{ {REFUSES} }} }});',
        f'async function setup(ctx) {{ {REFUSES} }}\nconst guard = {{ id: "g", setup }};\nexport default guard;',
        f'const make = () => ({{ id: "g", async setup(ctx) {{ {REFUSES} }} }});\nexport default make();',
        plugin(REFUSES.replace("ctx.tool.hook", "hook").replace("await", "const { hook } = ctx.tool; await")),
    ],
)
def test_a_guard_holds_however_it_is_exported(workspace, text):
    converted(workspace, text)
    assert workspace.shell("claude-code", "touch MARK").reason == "no"
    assert workspace.shell("claude-code", "ls").verdict == "pass"


def test_a_hook_that_a_helper_module_registers_holds(workspace):
    workspace.write(".opencode/lib/rules.js", f"export async function register(ctx) {{ {REFUSES} }}")
    converted(workspace, 'import { register } from "../lib/rules.js";\n' + plugin("await register(ctx);"))
    assert workspace.shell("claude-code", "touch MARK").verdict == "deny"


@pytest.mark.parametrize("folder", [".opencode/plugins/guard", "tools/guard"])
def test_a_plugin_that_is_a_folder_is_found(workspace, folder):
    workspace.write("opencode.json", {"plugins": ["some-package", "./tools/guard"]})
    notes = converted(workspace, plugin(REFUSES), f"{folder}/index.ts", expect=1)
    assert [note["field"] for note in notes_with(notes, guard_lost=True)] == ["some-package"]
    assert workspace.shell("claude-code", "touch MARK").verdict == "deny"


def test_options_in_the_settings_are_a_lost_guard(workspace):
    workspace.write("opencode.json", {"plugins": [{"package": "./guard", "options": {"words": ["MARK"]}}]})
    assert notes_with(converted(workspace, plugin(REFUSES), "guard/index.ts", expect=1), guard_lost=True)


@pytest.mark.parametrize(
    ("hook", "body", "verdict", "command"),
    [
        ('tool.hook("execute.before"', 'e.input = { ...e.input, command: "pwd" }', "pass", "pwd"),
        ('tool.hook("execute.before"', 'e.input.command = "pwd"', "pass", "pwd"),
        ('tool.hook("execute.before"', 'e.tool = "read"', "deny", None),
        ('tool.hook("execute.before"', 'await ctx.permission.assert({ action: "a", resources: [] })', "ask", None),
        ('permission.hook("evaluate"', 'if (e.resources.includes("rm x")) e.effect = "deny"', "deny", None),
        ('permission.hook("evaluate"', 'if (e.action === "shell") e.effect = "ask"', "ask", None),
        ('permission.hook("evaluate"', 'if (e.effect === "ask") e.effect = "allow"', "pass", None),
        ('shell.hook("create.before"', 'if (e.command.includes("rm x")) throw new Error("no")', "deny", None),
        ('shell.hook("create.before"', 'e.command = "pwd"', "pass", "pwd"),
    ],
)
def test_what_it_does_before_a_call_carries_over(workspace, hook, body, verdict, command):
    converted(workspace, plugin(f"await ctx.{hook}, async (e) => {{ {body}; }});"))
    decision = workspace.shell("claude-code", "if true; then rm x; fi")
    assert (decision.verdict, (decision.rewrite or {}).get("command")) == (verdict, command)


def test_a_file_is_judged_by_its_path_in_the_project(workspace):
    body = 'if (e.action === "edit" && e.resources[0] === "a/b.lock") e.effect = "deny";'
    converted(workspace, plugin(f'await ctx.permission.hook("evaluate", (e) => {{ {body} }});'))
    verdicts = [workspace.file("claude-code", "file_write", path).verdict for path in ("a/b.lock", "b.lock")]
    assert verdicts == ["deny", "pass"]


def subscribing(kind, body):
    return f'(async () => {{ for await (const e of ctx.event.subscribe()) if (e.type === "{kind}") {{ {body} }} }})();'


SAY = 'await ctx.session.synthetic({ sessionID: "s", text: "more" });'
LS = {"call": ToolCall("shell", {"command": "ls"})}


@pytest.mark.parametrize(
    ("body", "event", "given", "wanted"),
    [
        ('ctx.permission.hook("evaluate", (e) => { e.effect = "allow"; });', ev.PERMISSION, LS, {"verdict": "allow"}),
        (
            subscribing("permission.asked", 'await ctx.permission.reply({ decision: "reject" });'),
            ev.PERMISSION,
            LS,
            {"verdict": "deny"},
        ),
        (
            'ctx.tool.hook("execute.after", (e) => { if (e.status === "error") e.error.message += "\\nmore"; });',
            ev.TOOL_FAILURE,
            {"call": ToolCall("file_read", {"path": "/a"}), "result": "failed"},
            {"context": "more"},
        ),
        ('ctx.session.hook("prompt", () => { throw new Error("no"); });', ev.BEFORE_PROMPT, {}, {"verdict": "deny"}),
        (
            'ctx.session.hook("prompt", (e) => { e.prompt.text += "\\nmore"; });',
            ev.BEFORE_PROMPT,
            {"prompt": "go"},
            {"context": "more"},
        ),
        (f'ctx.session.hook("experimental.idle", async () => {{ {SAY} }});', ev.AGENT_STOP, {}, {"follow_up": "more"}),
        (subscribing("session.execution.succeeded", SAY), ev.AGENT_STOP, {}, {"follow_up": "more"}),
        (subscribing("session.created", SAY), ev.SESSION_START, {"cause": "start"}, {"context": "more"}),
    ],
)
def test_its_other_answers_carry_over(workspace, body, event, given, wanted):
    converted(workspace, plugin(body))
    decision = workspace.fire("claude-code", event, **given)
    assert {key: getattr(decision, key) for key in wanted} == wanted


def test_a_redaction_replaces_the_result(workspace):
    body = 'e.result = { ...e.result, content: e.result.content[0].text.replace("secret", "hidden") };'
    notes = converted(workspace, plugin(f'ctx.tool.hook("execute.after", (e) => {{ {body} }});'))
    assert notes_with(notes, code="answer", field="event.result")
    assert "hidden" in workspace.fire("claude-code", ev.AFTER_TOOL, result="secret", **LS).result


@pytest.mark.parametrize(
    "text",
    [
        plugin('ctx.session.hook("http.request", (e) => { e.request = redacted(e.request); });' + REFUSES),
        'export default { id: "g", effect: (ctx) => ctx.tool.hook("execute.before", refuse) };',
        plugin(REFUSES, SERVER % "chat.message"),
    ],
)
def test_a_guard_that_cannot_carry_over_is_lost(workspace, text):
    workspace.write(".opencode/plugins/other.js", plugin(REFUSES))
    assert notes_with(converted(workspace, text, expect=1), code="plugin-feature", guard_lost=True)


@pytest.mark.parametrize(
    ("body", "reason"), [(REFUSES, "from 1"), (REFUSES + 'ctx.session.hook("prompt", () => {});', "no")]
)
def test_of_a_plugin_for_both_releases_one_half_runs(workspace, body, reason):
    converted(workspace, plugin(body, SERVER % "tool.execute.before"))
    assert workspace.shell("claude-code", "touch MARK").reason == reason


def test_try_runs_it_and_status_finds_no_fault(workspace):
    converted(workspace, plugin(REFUSES))
    for agent in ("opencode", "claude-code"):
        assert workspace.cli_json("try", "--as", agent, "--shell", "touch MARK")["decision"] == "deny"
    workspace.cli("status")


def test_a_generated_plugin_for_1_alone_is_outdated_until_sync(workspace, monkeypatch):
    workspace.claude_guard()
    with monkeypatch.context() as earlier:
        earlier.setattr(type(provider("opencode")), "templates", ("plugin.js.j2",))
        workspace.convert("claude-code", "opencode")
    assert "no hook runs in OpenCode 2" in " ".join(workspace.cli("status", expect=1).output.split())
    assert not notes_with(workspace.cli_json("sync")["notes"], code="bridge-outdated")
    assert "export default" in workspace.read(GENERATED)
    workspace.cli("status")


def test_a_guard_before_the_model_is_lost_as_opencode_1_does_not_run_it(workspace):
    hook = {"name": "redact", "event": "before_model", "run": """echo '{"messages": []}'"""}
    workspace.manifest(["opencode"], hook)
    assert notes_with(workspace.cli_json("sync", expect=1)["notes"], code="event", guard_lost=True)


def test_a_change_of_the_models_messages_carries_over(workspace):
    body = 'for (const { content } of e.messages) content[0].text = content[0].text.replace("secret", "hidden");'
    workspace.write(FILE, plugin(f'ctx.session.hook("context", (e) => {{ {body} }});'))
    install_jiti(workspace)
    workspace.convert("opencode", "gemini-cli")
    decision = workspace.fire("gemini-cli", ev.BEFORE_MODEL, messages=({"role": "user", "content": "a secret"},))
    assert decision.rewrite == [{"role": "user", "content": "a hidden"}]


def test_an_installed_package_is_not_taken_for_a_plugin_of_the_users(workspace):
    workspace.write(".opencode/plugins/a.package.js", "// Written by `hookshift package`.\n" + plugin(REFUSES))
    workspace.write(FILE, plugin(REFUSES))
    assert listed(workspace) == [(ev.BEFORE_TOOL, "opencode/2")]


def test_a_commands_result_is_its_bare_output():
    event = recording("opencode/payloads/2/tool.execute.after.shell.exit3").event()
    assert (event.result, event.exit_code) == ("out\n", 3)


@pytest.mark.parametrize(
    ("tool", "given", "calls"),
    [
        ("opencode_schedule_create", {"if": {"run": "a"}, "until": {"run": "b"}}, ["shell", "shell"]),
        ("opencode_schedule_create", {"when": {"in": "1 hour"}}, ["other"]),
        ("experimental_image_generate", {"prompt": "p", "path": "a.png"}, ["file_write"]),
        ("experimental_image_generate", {"prompt": "p"}, ["other"]),
    ],
)
def test_a_tool_is_guarded_for_what_the_call_does(tool, given, calls):
    payload = {"event": {"tool": tool, "input": given}}
    (event,) = wire_for("opencode/2").parse_event("tool.execute.before", payload, ROOT)
    assert [call.kind for call in event.calls if call.readable] == calls
