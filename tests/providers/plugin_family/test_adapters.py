"""What an unchanged plugin returns and does becomes a decision, here in Claude Code and Gemini CLI."""

import json
import shutil

import pytest

from hookshift.canonical import event as ev
from hookshift.canonical.tool import ToolCall
from tests.plugins import EXAMPLES, cline_plugin, install_jiti

NEW = {"command": "pwd"}
# Each handler returns or does one thing: (its event, the code, the decision's fields).
CLINE = [
    ("beforeTool", '({ skip: true, reason: "why" })', {"verdict": "deny", "reason": "why", "stop": False}),
    ("beforeTool", '({ skip: true, reason: "" })', {"verdict": "deny"}),
    ("beforeTool", "({ stop: true })", {"verdict": "deny", "stop": True}),
    ("beforeTool", '({ input: { commands: ["pwd"] } })', {"verdict": "pass", "rewrite": NEW}),
    ("beforeTool", "({ policy: { autoApprove: false } })", {"verdict": "ask"}),
    ("beforeTool", "({ policy: { autoApprove: true } })", {"verdict": "allow"}),
    ("beforeTool", "({ policy: { enabled: false } })", {"verdict": "deny"}),
    ("beforeTool", "({ appendContext: given.input.commands[0] })", {"verdict": "pass", "context": "ls"}),
    ("beforeTool", "({ cancel: true })", {"verdict": "pass"}),
    ("afterTool", '({ result: { output: given.result.output[0].result + "!" } })', {"result": "out!"}),
    ("afterTool", "({ result: given.result })", {"result": None}),
    ("beforeRun", '({ stop: true, reason: "why" })', {"verdict": "deny", "reason": "why"}),
    ("afterRun", '__clinePluginHost.emitEvent("queue_message", { prompt: "more" })', {"follow_up": "more"}),
]
OPENCODE = [
    ("tool.execute.before", 'throw new Error("why")', {"verdict": "deny", "reason": "why"}),
    ("tool.execute.before", 'output.args.command = "pwd"', {"rewrite": NEW}),
    ("tool.execute.before", 'output.args = { command: "pwd" }', {"rewrite": None}),
    ("tool.execute.before", "await client.session.abort({}); throw 1", {"verdict": "deny", "stop": True}),
    (
        "tool.execute.before",
        'const v = "\'; $(x) `y`\\""; throw await $`printf %s ${v} "<${v}>" \'<${v}>\'`.text()',
        {"reason": "'; $(x) `y`\"" + "<'; $(x) `y`\">" * 2},
    ),
    ("tool.execute.after", 'output.output += "\\nnote"', {"context": "note", "result": None}),
    ("tool.execute.after", 'output.output = "hidden"', {"result": "hidden"}),
    ("chat.message", 'throw new Error("why")', {"verdict": "deny", "reason": "why"}),
    ("chat.message", 'output.parts.push({ type: "text", text: "c", synthetic: true })', {"context": "c"}),
    ("chat.message", 'output.parts.push({ type: "text", text: "c" })', {"verdict": "pass", "context": "c"}),
    (
        "event",
        'if (input.event.type === "session.idle") await client.session.prompt({ body: { parts: [{ text: "m" }] } })',
        {"follow_up": "m"},
    ),
]
PI = [
    ("tool_call", 'return { block: true, reason: "why" }', {"verdict": "deny", "reason": "why"}),
    ("tool_call", 'throw new Error("why")', {"verdict": "deny", "reason": "why"}),
    ("tool_call", 'event.input.command = "pwd"', {"rewrite": NEW}),
    ("tool_call", 'if (!(await ctx.ui.confirm("?"))) return { block: true }', {"verdict": "deny"}),
    ("tool_call", "ctx.abort()", {"verdict": "deny", "stop": True}),
    ("tool_call", 'pi.sendMessage({ content: (await pi.exec("printf", ["c"])).stdout })', {"context": "c"}),
    ("tool_result", 'return { content: [...event.content, { type: "text", text: "c" }] }', {"context": "c"}),
    ("tool_result", 'return { content: [{ type: "text", text: "hidden" }] }', {"result": "hidden"}),
    ("input", 'ctx.ui.notify("why"); return { action: "handled" }', {"verdict": "deny", "reason": "why"}),
    ("before_agent_start", 'return { systemPrompt: event.systemPrompt + "\\nc" }', {"context": "c"}),
    ("agent_end", 'pi.sendUserMessage("more", { deliverAs: "followUp" })', {"follow_up": "more"}),
    ("agent_before_settle", 'return { entries: [{ content: "more" }], continue: true }', {"follow_up": "more"}),
]
FIRED_BY = {
    ev.BEFORE_TOOL: ("beforeTool", "tool.execute.before", "tool_call"),
    ev.AFTER_TOOL: ("afterTool", "tool.execute.after", "tool_result"),
    ev.BEFORE_PROMPT: ("beforeRun", "chat.message", "input", "before_agent_start"),
    ev.AGENT_STOP: ("afterRun", "event", "agent_end", "agent_before_settle"),
}


def check(workspace, source, native, expected):
    workspace.convert(source, "claude-code", "--allow-loss")
    name = next(name for name, natives in FIRED_BY.items() if native in natives)
    call = ToolCall("shell", {"command": "ls"}) if name in ev.TOOL_EVENTS else None
    decision = workspace.fire("claude-code", name, call, result="out", prompt="do it")
    assert {field: getattr(decision, field) for field in expected} == expected, vars(decision)
    assert "hookshift" not in decision.message


@pytest.mark.parametrize(("native", "code", "expected"), CLINE)
def test_a_cline_plugin(workspace, native, code, expected):
    workspace.write(".cline/plugins/p.js", cline_plugin(f"{native}: async (given) => {code}"))
    check(workspace, "cline-plugin", native, expected)


@pytest.mark.parametrize(("native", "code", "expected"), OPENCODE)
def test_an_opencode_plugin(workspace, native, code, expected):
    callbacks = f'{{ "{native}": async (input, output) => {{ {code} }} }}'
    workspace.write(".opencode/plugins/p.js", f"export const P = async ({{ client, $ }}) => ({callbacks});")
    check(workspace, "opencode", native, expected)


@pytest.mark.parametrize(("native", "code", "expected"), PI)
def test_a_pi_extension(workspace, native, code, expected):
    workspace.write(
        ".pi/extensions/p.js", f'export default (pi) => pi.on("{native}", async (event, ctx) => {{ {code} }})'
    )
    check(workspace, "pi", native, expected)


def test_a_cline_plugin_redacts_geminis_model_request(workspace):
    hook = (
        'beforeModel: ({ request }) => ({ messages: JSON.parse(JSON.stringify(request.messages).replace("key", "X")) })'
    )
    workspace.write(".cline/plugins/p.js", cline_plugin(hook))
    workspace.convert("cline-plugin", "gemini-cli")
    messages = ({"role": "user", "content": "my key"}, {"role": "model", "content": "yes"})
    decision = workspace.fire("gemini-cli", ev.BEFORE_MODEL, messages=messages)
    assert decision.rewrite == [{"role": "user", "content": "my X"}, messages[1]]


def test_on_event_hears_runs_and_tool_calls(workspace):
    hook = 'onEvent: (event) => appendFileSync("heard", `${event.type} ${event.toolCall?.toolName}\\n`)'
    workspace.write(".cline/plugins/p.js", 'import { appendFileSync } from "node:fs";\n' + cline_plugin(hook))
    workspace.convert("cline-plugin", "claude-code")
    workspace.shell("claude-code", "ls")
    workspace.fire("claude-code", ev.AGENT_STOP)
    assert workspace.read("heard") == "tool-started run_commands\nrun-finished undefined\n"


def test_pis_helpers_work_without_pi(workspace):
    text = """import { isToolCallEventType, type ExtensionAPI } from "@earendil-works/pi-coding-agent";
        import { Type } from "typebox";
        export default (pi: ExtensionAPI) => {
          pi.registerTool({ parameters: Type.Object({ a: Type.String() }) });
          pi.on("tool_call", (event) => ({ block: isToolCallEventType("bash", event), reason: "why" }));
        };"""
    workspace.write(".pi/extensions/p/index.ts", text)
    workspace.convert("pi", "claude-code")
    install_jiti(workspace)
    assert workspace.shell("claude-code", "ls").reason == "why"
    assert workspace.file("claude-code", "file_read", "a").verdict == "pass"


def test_an_opencode_plugin_that_also_declares_a_tool_still_guards(workspace):
    text = """import { type Plugin, tool } from "@opencode-ai/plugin";
        export const P: Plugin = async () => ({
          tool: { mine: tool({ args: { a: tool.schema.string().optional() } }) },
          "tool.execute.before": async () => { throw new Error("why") },
        });"""
    workspace.write(".opencode/plugins/p.ts", text)
    assert [note["status"] for note in workspace.convert("opencode", "codex") if note["field"] == "tool"] == [
        "not-portable"
    ]
    install_jiti(workspace)
    assert workspace.shell("codex", "ls").reason == "why"


def test_the_example_plugins(workspace):
    shutil.copytree(EXAMPLES, workspace / ".cline/plugins")
    workspace.convert("cline-plugin", "codex")
    install_jiti(workspace)
    workspace.fire("codex", ev.BEFORE_PROMPT, prompt="go")
    refused = ["rm -rf x", "cd a && rm -f -r x", "git push origin --force", "git reset --hard", "git clean -fd"]
    allowed = ["rm my-report", "git push --force-with-lease", "git reset a", "rm a; ls -r"]
    assert [each for each in refused + allowed if workspace.shell("codex", each).verdict == "deny"] == refused
    workspace.fire("codex", ev.AGENT_STOP)
    line = json.loads(workspace.read("runs.jsonl"))
    assert line["status"] == "completed" and line["durationMs"] > 0
