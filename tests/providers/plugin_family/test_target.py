"""The generated plugins, run on Node under a stand-in for their host. tests/live has the real hosts."""

import json

import pytest

from tests.plugins import run_module, scripted_hook, seen_events
from tests.workspace import notes_with

# Each defines `shell(command)`, which gives the reason for a refusal or else null, and `told`, the model's context.
HOSTS = {
    "cline-plugin": """
        const { hooks, setup } = plugin.default;
        await setup({}, { emitEvent() {} });
        await setup({}, { session: { sessionId: "s" }, workspaceInfo: { rootPath: process.cwd() } });
        const call = async (toolName, input) => {
          const answer = await hooks.beforeTool({ snapshot: { messages: [] }, toolCall: { toolName }, input });
          if (answer?.appendContext) told.push(answer.appendContext);
          return answer?.skip ? answer.reason : null;
        };
        const shell = (command) => call("run_commands", { commands: [command] });
        const read = (path) => call("read_files", { path });""",
    "opencode": """
        const client = { session: { prompt: async ({ body }) => told.push(body.parts[0].text) } };
        const hooks = await plugin.hookshift_project({ client, directory: process.cwd(), worktree: "/" });
        const call = (tool, args) =>
          hooks["tool.execute.before"]({ tool, sessionID: "s" }, { args }).then(() => null, (error) => error.message);
        const shell = (command) => call("bash", { command });
        const read = (filePath) => call("read", { filePath });""",
    "pi": """
        const handlers = {};
        plugin.default({ on: (name, f) => (handlers[name] = f), sendMessage: ({ content }) => told.push(content) });
        const ctx = { cwd: process.cwd(), sessionManager: { getSessionId: () => "s", getSessionFile() {} } };
        const call = async (toolName, input) => (await handlers.tool_call({ toolName, input }, ctx))?.reason ?? null;
        const shell = (command) => call("bash", { command });
        const read = (path) => call("read", { path });""",
    "amp": """
        const handlers = {};
        const helpers = {
          filePathFromURI: (uri) => new URL(uri).pathname,
          shellCommandFromToolCall: ({ tool, input }) => (tool === "shell_command" ? { command: input.x } : null),
          filesModifiedByToolCall: ({ tool, input }) => (tool === "create_file" ? [`file://${input.x}`] : null),
        };
        plugin.default({ on: (name, f) => (handlers[name] = f), helpers, system: {} });
        const ctx = { ui: { confirm() { throw new Error("no UI"); } }, thread: { cancel: () => told.push("cancel") } };
        const fire = (name, event) => handlers[name]({ thread: { id: "T" }, ...event }, ctx);
        const call = async (tool, input) => {
          const { action, message } = await fire("tool.call", { tool, input });
          return action === "reject-and-continue" ? message : null;
        };
        const shell = (x) => call("shell_command", { x });""",
}
FOLDERS = {
    "cline-plugin": ".cline/plugins",
    "opencode": ".opencode/plugins",
    "pi": ".pi/extensions",
    "amp": ".amp/plugins",
}
each_host = pytest.mark.parametrize("host", HOSTS)


def run(workspace, host, script, **env):
    return run_module(
        workspace, f"{FOLDERS[host]}/hookshift-project.js", f"const told = [];{HOSTS[host]}{script}", **env
    )


@each_host
def test_a_guard_holds_in_a_folder_with_an_awkward_name(workspace, host):
    workspace.claude_guard()
    workspace.convert("claude-code", host)
    workspace.root = workspace.root.rename(workspace.root.with_name("my proj's $x é"))
    assert run(workspace, host, 'report([await shell("touch MARK"), await shell("ls")]);') == [
        ["the guard says no", None]
    ]
    assert "hookshift" in {hook["name"] for hook in workspace.cli_json("list")["hooks"]} or host == "amp"


@each_host
@pytest.mark.parametrize("missing", ["bridge", "python"])
@pytest.mark.parametrize("closed", [False, True])
def test_without_the_bridge_it_follows_on_failure_and_never_throws(workspace, host, missing, closed):
    workspace.claude_guard()
    workspace.convert("claude-code", host, *["--fail-closed"] * closed)
    if missing == "bridge":
        (workspace / ".hookshift/run.py").unlink()
    env = {"PATH": "/nowhere"} if missing == "python" else {}
    reason, told = run(workspace, host, 'report(await shell("ls")); report(told);', **env)
    assert ("the bridge did not run" in (reason or "")) == closed
    assert bool(told) == (not closed and host != "amp")


@pytest.mark.parametrize("host", ["cline-plugin", "opencode", "pi"])
def test_an_unwatched_tool_does_not_start_the_bridge(workspace, host):
    workspace.claude_guard("Bash")
    workspace.convert("claude-code", host, "--fail-closed")
    read, shell = run(workspace, host, 'report(await read("a")); report(await shell("ls"));', PATH="/nowhere")
    assert read is None and shell


def test_a_bridge_that_hangs_is_a_denial_in_cline(workspace):
    workspace.claude_guard()
    workspace.convert("claude-code", "cline-plugin")
    workspace.write(".hookshift/run.py", "import time; time.sleep(60)")
    assert "time limit" in run(workspace, "cline-plugin", 'report(await shell("ls"));')[0]


def test_a_deletion_in_an_opencode_patch_is_guarded(workspace):
    hook = {"name": "keep", "event": "before_tool_execute", "tools": ["file_delete"], "run": "echo kept >&2; exit 2"}
    workspace.manifest(["opencode"], hook)
    workspace.cli("sync")
    patch = json.dumps("*** Begin Patch\n*** Delete File: a\n*** End Patch")
    assert run(workspace, "opencode", f'report(await call("apply_patch", {{ patchText: {patch} }}));') == ["kept"]


def test_an_index_file_that_hides_our_pi_extension_is_a_lost_guard(workspace):
    workspace.claude_guard()
    workspace.write(".pi/extensions/index.ts", "export default () => {};")
    assert notes_with(workspace.convert("claude-code", "pi", expect=1), code="never-loaded", guard_lost=True)


def test_amp_guards_see_what_its_helpers_say_and_refuse_what_they_cannot_read(workspace):
    workspace.claude_guard()
    notes = workspace.convert("claude-code", "amp")
    assert any("from documentation, not run" in note["message"] for note in notes)
    calls = [
        ("Bash", {"cmd": "touch MARK"}),
        ("create_file", {"x": "/a.lock"}),
        ("create_file", {"x": "/a.txt"}),
        ("async_shell_command", {"x": "ls"}),
    ]
    said = run(workspace, "amp", f"for (const each of {json.dumps(calls)}) report(await call(...each));")
    assert said[:3] == ["the guard says no", "the guard says no", None] and "could not read" in said[3]


TOOL = {"tool": "Bash", "input": {"cmd": "ls"}}


@pytest.mark.parametrize(
    ("event", "answer", "native", "fields", "returned"),
    [
        ("before_tool_execute", {}, "tool.call", TOOL, {"action": "allow"}),
        ("before_tool_execute", {"decision": "ask"}, "tool.call", TOOL, {"action": "reject-and-continue"}),
        ("before_tool_execute", {"stop": True}, "tool.call", TOOL, {"action": "error"}),
        ("before_tool_execute", {"input": {"command": "pwd"}}, "tool.call", TOOL, {"input": {"cmd": "pwd"}}),
        ("after_tool_execute", {"result": "new"}, "tool.result", TOOL | {"status": "done"}, {"output": "new"}),
        ("before_prompt", {"context": "c"}, "agent.start", {}, {"message": {"content": "c", "display": False}}),
        ("before_prompt", {"decision": "deny"}, "agent.start", {}, {"told": ["cancel"]}),
        ("agent_stop", {"continue": "more"}, "agent.end", {}, {"action": "continue", "userMessage": "more"}),
    ],
)
def test_amp_gets_its_documented_answers(workspace, event, answer, native, fields, returned):
    workspace.manifest(["amp"], scripted_hook(workspace, "hook", answer, event=event))
    workspace.cli("sync")
    (said,) = run(workspace, "amp", f'report({{ ...(await fire("{native}", {json.dumps(fields)})), told }});')
    assert {key: said.get(key) for key in returned} == returned
    assert seen_events(workspace)["hook"][0]["session"] == "T"
