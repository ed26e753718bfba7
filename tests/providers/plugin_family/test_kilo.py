"""Where Kilo differs from OpenCode."""

import json

import pytest

from hookshift.canonical.tool import ToolCall
from tests.plugins import install_jiti, run_module
from tests.providers.plugin_family.test_target import HOSTS
from tests.workspace import notes_with

GUARD = """export const Guard = async () => ({
  "tool.execute.before": async (input, output) => {
    if (input.tool === "bash" && output.args.command.includes("MARK")) throw new Error("no");
  },
});
"""
START = {"action": "start", "command": "touch MARK"}
HOMES = {"project": (".kilo", ".kilocode"), "user": (".config/kilo", ".kilo", ".kilocode")}


def run(workspace, script, **env):
    plugin = ".kilo/plugins/hookshift-project.js"
    return run_module(workspace, plugin, f"const told = [];{HOSTS['opencode']}{script}", **env)


def refusals(workspace, *calls, **env):
    """Why the generated plugin refuses each call, or None."""
    script = "".join(f"report(await call({json.dumps(tool)}, {json.dumps(args)}));" for tool, args in calls)
    return run(workspace, script, **env)


def agents_listed(workspace, *arguments):
    return [hook["agent"] for hook in workspace.cli_json("list", *arguments)["hooks"]]


def test_a_shell_guard_sees_what_starts_in_the_background(workspace):
    workspace.claude_guard("Bash")
    workspace.convert("claude-code", "kilo")
    given = [START, {"command": "touch MARK"}, {**START, "command": "ls"}, {"action": "list"}, {"action": "start"}]
    marked, without_action, harmless, listing, unreadable = refusals(
        workspace, *(("background_process", each) for each in given)
    )
    assert marked == without_action == "the guard says no"
    assert harmless is listing is None
    assert unreadable


def test_a_guard_that_names_only_the_usual_shell_tool_sees_it_too(workspace):
    """Qwen Code has a second shell tool of its own, which this guard does not name."""
    group = {"matcher": "^run_shell_command$", "hooks": [{"type": "command", "command": "echo no >&2; exit 2"}]}
    workspace.write(".qwen/settings.json", {"hooks": {"PreToolUse": [group]}})
    workspace.convert("qwen-code", "kilo")
    assert refusals(workspace, ("background_process", START)) == ["no"]


def test_a_hook_is_told_that_the_command_runs_in_the_background_and_can_rewrite_it(workspace):
    answer = {"hookEventName": "PreToolUse", "updatedInput": {"command": "ls", "run_in_background": True}}
    workspace.claude_hooks(f"cat > seen; echo '{json.dumps({'hookSpecificOutput': answer})}'", matcher="Bash")
    workspace.convert("claude-code", "kilo")
    script = f'const args = {json.dumps(START | {"persistent": True})}; await call("background_process", args);'
    (args,) = run(workspace, f"{script} report(args);")
    assert args == {"action": "start", "command": "ls", "persistent": True}
    assert workspace.json("seen")["tool_input"]["run_in_background"] is True


@pytest.mark.parametrize(("status", "key"), [("completed", "output"), ("error", "error")])
def test_a_calls_context_goes_with_its_result_once(workspace, status, key):
    answer = {"hookSpecificOutput": {"hookEventName": "PreToolUse", "additionalContext": "mind it"}}
    workspace.claude_hooks(f"echo '{json.dumps(answer)}'")
    workspace.convert("claude-code", "kilo")
    parts = [{"sessionID": "s", "callID": each, "state": {"status": status, key: "text"}} for each in ("c", "other")]
    script = f"""const parts = {json.dumps([*parts, {"sessionID": "s", "type": "text"}])};
        const input = {{ tool: "bash", sessionID: "s", callID: "c" }}, messages = [{{ parts }}];
        await hooks["tool.execute.before"](input, {{ args: {{ command: "ls" }} }});
        for (const _ of [1, 2]) await hooks["experimental.chat.messages.transform"]({{}}, {{ messages }});
        report(parts.slice(0, 2).map(({{ state }}) => state.{key}));"""
    assert run(workspace, script) == [["text\n\nmind it", "text"]]


def test_its_own_tools_are_not_taken_for_mcp_tools(workspace):
    workspace.claude_hooks("echo no >&2; exit 2", matcher="mcp__.*")
    workspace.convert("claude-code", "kilo")
    calls = [(tool, {"action": "list"}) for tool in ("board_post", "background_process", "notes_add_note")]
    assert refusals(workspace, *calls) == [None, None, "no"]


def test_another_agents_hook_finds_neither_kilos_nor_opencodes_variables(workspace):
    workspace.claude_hooks('echo "[$KILO$KILO_PID$OPENCODE]" >&2; exit 2', matcher="Bash")
    workspace.convert("claude-code", "kilo", "--allow-loss")
    assert refusals(workspace, ("bash", {"command": "ls"}), KILO="1", KILO_PID="7", OPENCODE="1") == ["[]"]


def test_its_plugin_finds_both_variables_and_its_sdk_elsewhere(workspace):
    text = """import { tool } from "@kilocode/plugin";
    export const VERSION = 1;
    export const P = async () => ({
      tool: { mine: tool({ args: { name: tool.schema.string() } }) },
      "tool.execute.before": async () => { throw new Error(`${process.env.KILO} ${process.env.OPENCODE}`); },
    });"""
    workspace.write(".kilo/plugins/p.js", text)
    assert not notes_with(workspace.convert("kilo", "codex"), code="file-dropped")
    install_jiti(workspace)
    assert workspace.shell("codex", "ls").reason == "1 1"


@pytest.mark.parametrize("folder", [f"{home}/{name}" for home in HOMES["project"] for name in ("plugin", "plugins")])
def test_a_guard_in_any_of_its_folders_holds_elsewhere(workspace, folder):
    workspace.write(f"{folder}/guard.js", GUARD)
    assert agents_listed(workspace) == agents_listed(workspace, workspace / folder) == ["kilo"]
    workspace.convert("kilo", "qwen-code")
    watched = ToolCall("shell", {"command": "touch MARK"}, variant="background")
    assert workspace.fire("qwen-code", call=watched).reason == "no"


@pytest.mark.parametrize("folder", [f"{home}/{name}" for home in HOMES["user"] for name in ("plugin", "plugins")])
def test_the_users_folders_are_read(workspace, home, folder):
    (home / folder).mkdir(parents=True)
    (home / folder / "guard.js").write_text(GUARD)
    assert agents_listed(workspace, "--scope", "user") == ["kilo"]


@pytest.mark.parametrize("settings", ["kilo.jsonc", ".kilo/kilo.json", ".kilocode/opencode.json"])
def test_a_plugin_that_its_settings_name_is_read(workspace, settings):
    workspace.write("tools/guard.js", GUARD)
    workspace.write(settings, {"plugin": ["../tools/guard.js" if "/" in settings else "./tools/guard.js"]})
    assert agents_listed(workspace) == ["kilo"]


@pytest.mark.parametrize(("first_line", "agent"), [("", "opencode"), ('import "@kilocode/plugin";\n', "kilo")])
def test_a_loose_plugin_is_kilos_only_if_it_says_so(workspace, first_line, agent):
    assert agents_listed(workspace, workspace.write("tools/guard.js", first_line + GUARD)) == [agent]


def test_a_plugin_that_opencodes_settings_name_fires_twice_unless_it_is_adopted(workspace):
    workspace.write("tools/named.js", GUARD)
    workspace.write("opencode.json", {"plugin": ["./tools/named.js"]})
    workspace.write(".opencode/plugins/unloaded.js", GUARD)
    assert agents_listed(workspace) == ["opencode"] * 2
    (twice,) = notes_with(workspace.convert("opencode", "kilo"), code="fires-twice")
    assert twice["hook"].startswith("named")
    assert not notes_with(workspace.convert("opencode", "kilo", "--adopt"), code="fires-twice")
    assert refusals(workspace, ("background_process", START)) == ["no"]
