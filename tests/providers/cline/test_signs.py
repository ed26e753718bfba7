"""Cline's file hook stands down only for a call that the plugin has said it will hear."""

import json

import pytest

from hookshift.bridge.main import respond
from tests.providers.recordings import recording

FILE_EVENT = recording("cline/payloads/PreToolUse.shell").payload


def heartbeat(listening, iteration=1, call="call_1", agent=FILE_EVENT["agent_id"]):
    reply = {"content": [{"type": "tool-call", "toolCallId": call, "toolName": "run_commands"}]}
    return {"snapshot": {"agentId": agent, "iteration": iteration}, "assistantMessage": reply, "listening": listening}


def file_hook_denies(workspace, sign, payload=FILE_EVENT):
    folder = str(workspace / ".hookshift")
    if sign:
        assert respond(folder, "cline-plugin", "afterModel", json.dumps(sign).encode()).stdout == "{}"
    return json.loads(respond(folder, "cline", "PreToolUse", json.dumps(payload).encode()).stdout)["cancel"]


@pytest.fixture(autouse=True)
def both_forms(workspace):
    workspace.claude_hooks("exit 2")
    workspace.convert("claude-code", "cline,cline-plugin")


@pytest.mark.parametrize(
    ("sign", "denies"),
    [
        (heartbeat({"beforeTool": {}}), False),
        (heartbeat({"beforeTool": {"tools": ["run_commands"]}}), False),
        (None, True),
        (heartbeat({"beforeTool": {}}, iteration=2), True),
        (heartbeat({"beforeTool": {}}, call="earlier"), True),
        (heartbeat({"beforeTool": {}}, agent="another"), True),
        # A plugin that was loaded before the last sync.
        (heartbeat({"afterTool": {}}), True),
        (heartbeat({"beforeTool": {"tools": ["editor"]}}), True),
    ],
)
def test_the_file_hook_guards_unless_the_plugin_named_this_call(workspace, sign, denies):
    assert file_hook_denies(workspace, sign) == denies


def test_the_extension_never_stands_down(workspace):
    payload = {key: value for key, value in FILE_EVENT.items() if key != "agent_id"}
    assert file_hook_denies(workspace, heartbeat({"beforeTool": {}}, agent=""), payload)
