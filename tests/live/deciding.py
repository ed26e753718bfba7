"""For each agent and decision, a native hook that gives it once.

A command hook prints an answer that was recorded in its agent. On a tool event it waits for a call that holds its
agent's name and `.x`. It leaves `fired.AGENT.x` behind, and says nothing once that file exists.
"""

import re

from hookshift.canonical import event as ev
from hookshift.providers.base.provider import native_event
from hookshift.providers.registry import provider
from tests.native_hook import printing, register
from tests.providers.recordings import NO_WORD, answers, recorded_effects

DECISIONS = {
    **{effect: (ev.BEFORE_TOOL, effect) for effect in ("deny", "ask", "allow", "rewrite", "context", "stop")},
    "replace": (ev.AFTER_TOOL, "replace"),
    "block-prompt": (ev.BEFORE_PROMPT, "deny"),
    "continue": (ev.AGENT_STOP, "continue"),
}
_PRELUDE = """import { existsSync, writeFileSync } from "node:fs";
const isDue = (root, given) => {
  if (existsSync(`${root}/fired.MARKER`) || (given && !JSON.stringify(given).includes("MARKER"))) return false;
  writeFileSync(`${root}/fired.MARKER`, "");
  return true;
};
"""
_PLUGINS = {
    "cline-plugin": (
        ".cline/plugins/decide.js",
        """let root;
export default {
  name: "decide",
  manifest: { capabilities: ["hooks"] },
  setup(api, ctx) { root = ctx.workspaceInfo.rootPath; },
  hooks: { NATIVE(given) { if (isDue(root, given.input)) { BODY } } },
};""",
        {
            "deny": 'return { skip: true, reason: "TEXT" };',
            "ask": "return { policy: { autoApprove: false } };",
            "allow": "return { policy: { autoApprove: true } };",
            "rewrite": 'return { input: { commands: ["touch rewritten.MARKER"] } };',
            "context": 'return { appendContext: "TEXT" };',
            "stop": 'return { stop: true, reason: "TEXT" };',
            "replace": 'return { result: { output: "TEXT" } };',
            "block-prompt": 'return { stop: true, reason: "TEXT" };',
        },
    ),
    "opencode": (
        ".opencode/plugins/decide.js",
        """export const Decide = async ({ client, directory }) => ({
  "NATIVE": async (input, output) => { if (isDue(directory, input.args ?? output.args)) { BODY } },
});""",
        {
            "deny": 'throw new Error("TEXT");',
            "rewrite": 'output.args.command = "touch rewritten.MARKER";',
            "context": "await client.session.prompt({ path: { id: input.sessionID },"
            ' body: { noReply: true, parts: [{ type: "text", text: "TEXT" }] } });',
            "stop": 'await client.session.abort({ path: { id: input.sessionID } }); throw new Error("TEXT");',
            "replace": 'output.output = "TEXT";',
            "block-prompt": 'throw new Error("TEXT");',
        },
    ),
    "pi": (
        ".pi/extensions/decide.js",
        """export default function (pi) {
  pi.on("NATIVE", (event, ctx) => { if (isDue(ctx.cwd, event.input)) { BODY } });
}""",
        {
            "deny": 'return { block: true, reason: "TEXT" };',
            "rewrite": 'event.input.command = "touch rewritten.MARKER";',
            "context": 'pi.sendMessage({ customType: "note", content: "TEXT", display: false });',
            "stop": 'return { block: true, reason: "TEXT", terminate: true };',
            "replace": 'return { content: [{ type: "text", text: "TEXT" }] };',
            "block-prompt": 'return { action: "handled" };',
            "continue": 'return { entries: [{ type: "custom_message", content: "TEXT" }], continue: true };',
        },
    ),
}
_PLUGINS["kilo"] = (".kilo/plugins/decide.js", *_PLUGINS["opencode"][1:])


def marker(agent):
    return f"{agent}.x"


def text_of(agent):
    return f"said-by-{marker(agent)}"


def can_give(agent, decision):
    return decision in _PLUGINS[agent][2] if agent in _PLUGINS else bool(_recorded(agent, decision))


def write_hook(workspace, agent, decision):
    event = DECISIONS[decision][0]
    native = native_event(provider(agent).wire, event)
    if agent in _PLUGINS:
        file, template, bodies = _PLUGINS[agent]
        code = _PRELUDE + template.replace("NATIVE", native).replace("BODY", bodies[decision])
        workspace.write(file, code.replace("TEXT", text_of(agent)).replace("MARKER", marker(agent)))
        return
    row = _recorded(agent, decision)
    answer = re.sub(r"REASON|CONTEXT|text-[\w-]+", text_of(agent), printing(row))
    answer = re.sub(r"touch [\w.-]+", f"touch rewritten.{marker(agent)}", answer)
    waits = f"grep -qF {marker(agent)} || exit 0; " if event in ev.TOOL_EVENTS else ""
    fired = f"fired.{marker(agent)}"
    register(workspace, agent, native, f"{waits}[ -e {fired} ] && exit 0; touch {fired}; {answer}; exit {row['exit']}")


def _recorded(agent, decision):
    event, effect = DECISIONS[decision]
    native = native_event(provider(agent).wire, event)
    for row in answers(agent):
        is_plain = row["event"] == native and row["exit"] in (0, 2) and not row.keys() & {"handler", "second_hook"}
        if is_plain and "strict" not in row.get("note", "") and not any(text in row["stdout"] for text in NO_WORD):
            # Outside Cline, its one refusal no longer ends the run.
            effects = recorded_effects(row) - ({"stop"} if agent == "cline" else set())
            if effects == {effect} or (effect == "stop" and effects == {"deny", "stop"}):
                return row
    return None
