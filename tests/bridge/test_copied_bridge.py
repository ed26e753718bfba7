"""The bridge as it lies in a project: what it needs, what it loads, and its limits."""

import ast
import json
import os
import subprocess
import sys

import pytest

from hookshift.bridge.main import MAX_PAYLOAD
from hookshift.convert.plan.bundle import bridge_files, packed
from tests.bridge.calls import modules_loaded
from tests.names import AGENTS, NAMES

CALL = {"tool_name": "run_shell_command", "tool_input": {"command": "touch MARK"}}
# `make test-platforms` names 3.9 and 3.15 here.
PYTHONS = os.environ.get("HOOKSHIFT_PYTHONS", sys.executable).split(os.pathsep)


def start(workspace, given, python=sys.executable):
    argv = [python, "-I", "-S", ".hookshift/run.py", "gemini-cli", "BeforeTool"]
    return subprocess.run(argv, input=given, cwd=workspace.root, capture_output=True)


@pytest.fixture
def installed(workspace):
    workspace.claude_hooks("grep -q MARK && exit 2; exit 0", matcher="Bash")
    workspace.convert("claude-code", "gemini-cli")
    return workspace


def test_it_imports_only_the_standard_library():
    files = bridge_files(NAMES, NAMES)
    modules = [ast.parse(text, feature_version=(3, 9)) for path, text in files.items() if path.endswith(".py")]
    nodes = [node for module in modules for node in ast.walk(module)]
    imported = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    imported |= {node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level}
    assert "os" in imported and {name.partition(".")[0] for name in imported} <= {"hookshift", *sys.stdlib_module_names}


@pytest.mark.parametrize("python", PYTHONS)
def test_every_module_loads_and_a_guard_denies(installed, python):
    files = bridge_files(AGENTS, NAMES)
    modules = [path.removesuffix(".py").replace("/", ".") for path in list(files)[1:] if path.endswith(".py")]
    files["hookshift/bridge/main.py"] += f"import {', '.join(modules)}\n"
    installed.write(".hookshift/bridge.bundle", packed(files))
    for _ in ("compiling", "from the cache"):
        assert json.loads(start(installed, json.dumps(CALL).encode(), python=python).stdout)["decision"] == "deny"


@pytest.mark.parametrize("python", PYTHONS)
def test_a_plain_call_loads_nothing_slow(installed, python):
    loaded = modules_loaded(installed, "gemini-cli", "BeforeTool", CALL, python=python)
    assert "hookshift.bridge.dispatch" in loaded
    assert not loaded & {"re", "json", "typing", "dataclasses", "subprocess", "collections", "enum", "pathlib"}
    assert "_collections_abc" not in loaded, "a name of os that lazy_os lacks has imported the real module"
    wires = {name.split(".")[-2] for name in loaded if ".providers." in name and name.endswith(".wire")}
    assert wires == {"claude_code", "gemini_cli"}


@pytest.mark.parametrize(
    "saved", [lambda text: "\ufeff" + text, lambda text: text.replace("\n", "\r\n") + "\r\n"], ids=["bom", "crlf"]
)
def test_a_payload_as_windows_pipes_it(installed, saved):
    harmless = json.dumps(CALL, indent=1).replace("MARK", "é")
    assert start(installed, saved(harmless).encode()).stdout == b"{}"
    assert b"deny" in start(installed, saved(json.dumps(CALL, indent=1)).encode()).stdout


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (lambda: b"", "not a JSON object"),
        (lambda: b'{"tool_name": "run_sh', "not a JSON object"),
        (lambda: b'{"a":' + b"[" * 100_000, "not a JSON object"),
        (lambda: b"{}", "names no tool"),
        (lambda: b'{"tool_name": "run_shell_command", "tool_input": 7}', "could not read"),
        (lambda: b" " * (MAX_PAYLOAD + 1), "larger than 64 MB"),
    ],
)
def test_an_event_that_a_guard_cannot_be_shown_is_denied(installed, given, cause):
    answer = json.loads(start(installed, given()).stdout)
    assert answer["decision"] == "deny" and cause in answer["reason"]


def test_endless_output_is_cut_off(workspace):
    workspace.claude_hooks("yes", onFailure="block")
    workspace.convert("claude-code", "gemini-cli")
    assert "more than 64 MB" in workspace.shell("gemini-cli", "ls").reason


def test_newer_routes_are_refused_by_name(installed):
    installed.write(".hookshift/routes/gemini-cli.json", {"version": 2})
    done = start(installed, json.dumps(CALL).encode())
    assert done.returncode == 1 and b"format version 2" in done.stderr


@pytest.mark.parametrize("size", [(1 << 14) - 1, 1 << 14, (1 << 14) + 1, 1 << 20])
def test_a_payload_of_any_size_is_read_to_its_end(installed, size):
    given = json.dumps(CALL).rjust(size).encode()
    assert start(installed, given.replace(b"MARK", b"fine")).stdout == b"{}"
    assert b"deny" in start(installed, given).stdout
