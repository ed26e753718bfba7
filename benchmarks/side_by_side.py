"""Five Claude Code hooks of 200 ms on one event in Gemini CLI, against one such hook."""

from measure import bridge_call, claude_project, scratch, side_by_side

from hookshift import api

PAYLOAD = {"session_id": "s", "tool_name": "run_shell_command", "tool_input": {"command": "ls"}}
ROUNDS = 20

with scratch() as folder:
    calls = []
    for count in (1, 5):
        hooks = [("PreToolUse", "Bash", f"sleep 0.2; echo {number} >&2; exit 2") for number in range(count)]
        project = claude_project(folder / str(count), hooks)
        api.convert(to="gemini-cli", folder=project)
        every_reason = "\\n".join(map(str, range(count)))
        calls.append(bridge_call(project, "gemini-cli", "BeforeTool", PAYLOAD, prints=f'"{every_reason}"'))
    side_by_side(calls, ROUNDS)
    one, five = calls
    print(f"one hook: {one.ms:.0f} ms (median of {ROUNDS})")
    print(f"five hooks: {five.ms:.0f} ms, {five.ms / one.ms:.2f} times")
