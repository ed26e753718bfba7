"""The life of the Node process that runs a session's plugins."""

import os
import signal
import socket
import stat
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from hookshift.bridge import state
from hookshift.bridge.plugin_host import client, connection, start
from hookshift.bridge.text.fastjson import loads
from hookshift.canonical import event as ev
from tests.plugins import cline_plugin, install_jiti
from tests.workspace import notes_with

FILE = ".cline/plugins/p.js"
# It refuses each call with its process and how many it has seen, after doing what the command says.
COUNTER = "let calls = 0;\n" + cline_plugin(
    "async beforeTool({ input }) { await eval(input.commands[0]); "
    "return { skip: true, reason: `${process.pid} ${++calls}` } }"
)


def is_gone(pid, seconds=10):
    def is_running():
        try:
            return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
        except OSError:
            return False

    deadline = time.monotonic() + seconds
    while is_running() and time.monotonic() < deadline:
        time.sleep(0.02)
    return not is_running()


def converted(workspace, text=COUNTER, *flags):
    workspace.write(FILE, text)
    return workspace.convert("cline-plugin", "claude-code", *flags)


def count(workspace, code="0"):
    decision = workspace.shell("claude-code", code)
    assert decision.reason, vars(decision)
    return tuple(map(int, decision.reason.split()))


def direct(workspace, code="0", session="s", seconds=30, file=FILE):
    """Without the rest of the bridge, and in this process."""
    root = str(workspace.root)
    place = {"session": session, "root": root, "cwd": root, "file": f"{root}/{file}"}
    request = {"agent": "cline-plugin", "event": "beforeTool", "payload": {"input": {"commands": [code]}}, **place}
    answer = client.call(root, session, request, seconds)
    return tuple(map(int, loads(answer.stdout)["reason"].split())) if answer.code == 0 else answer


@pytest.fixture(params=["socket", "port"])
def transport(request, workspace, monkeypatch):
    workspace.write(FILE, COUNTER)
    monkeypatch.setattr(connection, "has_unix_sockets", lambda: request.param == "socket")


def test_module_variables_last_for_one_session(workspace, transport):
    pid, _ = direct(workspace)
    other, calls = direct(workspace, session="other")
    assert direct(workspace) == (pid, 2) and other != pid and calls == 1
    connection.end(str(workspace.root), "s")
    assert is_gone(pid) and direct(workspace, session="other") == (other, 2)


def test_a_crashed_host_is_started_again(workspace, transport):
    pid, _ = direct(workspace)
    assert "without an answer" in direct(workspace, 'process.kill(process.pid, "SIGKILL")').stderr
    assert is_gone(pid) and direct(workspace)[1] == 1


def test_racing_events_share_one_host(workspace):
    converted(workspace)
    with ThreadPoolExecutor(6) as pool:
        said = list(pool.map(lambda _: count(type(workspace)(workspace.root)), range(6)))
    assert sorted(said) == [(said[0][0], calls) for calls in range(1, 7)]


def test_the_sessions_end_disposes_and_ends_the_host(workspace):
    setup = 'setup(api, ctx) { ctx["on" + "Dispose"](() => writeFileSync(`${ctx.workspaceInfo.rootPath}/bye`, "")) }'
    converted(
        workspace, 'import { writeFileSync } from "node:fs";\n' + COUNTER.replace("hooks: {", f"{setup}, hooks: {{")
    )
    pid, _ = count(workspace)
    workspace.fire("claude-code", ev.SESSION_END)
    assert is_gone(pid) and (workspace / "bye").exists()
    assert not any(each.is_socket() for each in Path(state.folder()).iterdir())


def test_an_idle_host_ends_but_not_during_a_call(workspace, monkeypatch):
    workspace.write(FILE, COUNTER)
    monkeypatch.setattr(start, "IDLE_SECONDS", 0.4)
    pid, _ = direct(workspace, "new Promise((resolve) => setTimeout(resolve, 1100))")
    assert is_gone(pid)


@pytest.mark.parametrize("how", ["signal", "address removed"])
def test_a_host_can_be_ended_from_outside(workspace, how):
    workspace.write(FILE, COUNTER)
    pid, _ = direct(workspace)
    if how == "signal":
        os.kill(pid, signal.SIGTERM)
    else:
        for file in Path(state.folder()).iterdir():
            file.unlink()
    assert is_gone(pid)


def test_an_edit_of_the_plugin_or_of_a_sibling_reloads_it(workspace):
    workspace.write(".cline/start.js", "export const start = 10;")
    workspace.write(FILE, COUNTER.replace("let calls = 0", 'import { start } from "../start.js"; let calls = start'))
    assert direct(workspace)[1] == 11
    workspace.write(".cline/start.js", "export const start = 20;")
    assert direct(workspace)[1] == 21
    workspace.write(FILE, COUNTER)
    assert direct(workspace)[1] == 1


@pytest.mark.parametrize("code", ["for (;;);", "process.exit(3)"])
def test_a_plugin_that_spins_or_exits_is_replaced_and_the_others_keep_their_state(workspace, code):
    for name in ("p.js", "q.js"):
        workspace.write(f".cline/plugins/{name}", COUNTER)
        pid, _ = direct(workspace, file=f".cline/plugins/{name}")
    assert direct(workspace, code, seconds=0.5).code != 0
    after = direct(workspace)
    assert after == (pid, 1) or ("stuck" in after.stderr and direct(workspace) == (pid, 1))
    assert direct(workspace, file=".cline/plugins/q.js") == (pid, 2)


def test_a_slow_call_or_a_stray_rejection_costs_no_state(workspace):
    workspace.write(FILE, COUNTER)
    direct(workspace, "void Promise.reject(1)")
    assert direct(workspace, "new Promise(() => {})", seconds=0.2).code is None
    assert direct(workspace)[1] == 2


def test_what_a_plugin_prints_never_corrupts_the_answer(workspace):
    converted(
        workspace,
        'console.log("{}"); import * as fs from "node:fs"; import * as cp from "node:child_process";' + COUNTER,
    )
    noise = (
        'console.log("{}"); process.stderr.write("x"); fs.writeSync(1, "{}"); cp.execSync("echo", { stdio: "inherit" })'
    )
    assert count(workspace, noise)[1] == 1


def test_a_large_payload_with_any_text_arrives_whole(workspace, transport):
    text = "é\u2028😀" * 300_000
    assert direct(workspace, f'calls = "{text}".length - 1')[1] == 1_200_000


def test_only_its_owner_can_reach_the_socket_however_long_its_path(workspace, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path / ("long" * 40)))
    workspace.write(FILE, COUNTER)
    pid, _ = direct(workspace)
    folder = Path(state.folder())
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700 and any(each.is_socket() for each in folder.iterdir())
    connection.end(str(workspace.root), "s")
    assert is_gone(pid)


def test_the_port_serves_only_a_caller_with_the_key(workspace, monkeypatch):
    monkeypatch.setattr(connection, "has_unix_sockets", lambda: False)
    workspace.write(FILE, COUNTER)
    pid, _ = direct(workspace)
    (file,) = (each for each in Path(state.folder()).iterdir() if not each.suffix)
    with socket.create_connection(("127.0.0.1", int(file.read_text().split()[0]))) as link:
        assert connection.ask(link, '{"end":true}', time.monotonic() + 10) == ""
    assert direct(workspace) == (pid, 2)


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize(
    ("fault", "says"),
    [
        ("node", "install Node 20"),
        ("jiti", "npm install --prefix .hookshift"),
        ("file", "p.js is missing"),
        ("throw", "the plugin threw: oops"),
        ("setup", "did not load: oops"),
        ("package", "npm install @cline/core"),
    ],
)
def test_a_failure_names_its_fix_and_follows_on_failure(workspace, tmp_path, monkeypatch, fault, says, closed):
    texts = {
        "jiti": 'import { createTool } from "@cline/core";' + COUNTER,
        "package": 'import { isSafe } from "@cline/core";' + cline_plugin("beforeTool: () => ({ skip: !isSafe() })"),
        "throw": cline_plugin('beforeTool() { throw new Error("oops") }'),
        "setup": cline_plugin("beforeTool() {}", 'setup() { throw new Error("oops") }'),
    }
    if fault == "node":
        (tmp_path / "bin").mkdir()
        for name, program in {"python3": sys.executable, "sh": "/bin/sh"}.items():
            (tmp_path / "bin" / name).symlink_to(program)
        monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    notes = converted(workspace, texts.get(fault, COUNTER), *["--fail-closed"] * closed)
    assert [note["field"] for note in notes_with(notes, code="interpreter-missing")] == {
        "node": ["node"],
        "jiti": ["jiti"],
        "package": ["jiti"],
    }.get(fault, [])
    if fault == "file":
        (workspace / FILE).unlink()
    if fault == "package":
        install_jiti(workspace)
    decision = workspace.shell("claude-code", "0")
    assert decision.verdict == ("deny" if closed else "pass")
    assert says in (decision.reason if closed else decision.context)


@pytest.mark.parametrize("use", ["`${HOME}/secrets`", 'join(HOME, "secrets")'])
def test_no_made_up_value_gets_into_a_guard_while_it_loads(workspace, use):
    converted(
        workspace, f'import {{ join }} from "node:path"; import {{ HOME }} from "@cline/shared"; {use};' + COUNTER
    )
    install_jiti(workspace)
    assert "npm install @cline/shared" in workspace.shell("claude-code", "0").context


def test_installing_jiti_takes_effect_within_the_session(workspace):
    converted(workspace, 'import { createTool } from "@cline/core"; createTool({});' + COUNTER)
    assert workspace.shell("claude-code", "0").verdict == "pass"
    install_jiti(workspace)
    assert count(workspace)[1] == 1


def test_an_installed_package_is_used_in_place_of_the_stand_in(workspace):
    workspace.write("node_modules/@cline/core/index.js", 'exports.why = "from the package";')
    converted(
        workspace,
        'import { why } from "@cline/core";' + cline_plugin("beforeTool: () => ({ skip: true, reason: why })"),
    )
    install_jiti(workspace)
    assert workspace.shell("claude-code", "0").reason == "from the package"
