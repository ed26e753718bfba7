"""The comparison behind `make test-newest`, on recordings that are changed as a new release might change them."""

import json
import re

import pytest

from hookshift.canonical import event as ev
from hookshift.canonical import tool as kind
from hookshift.providers.catalogue import RUNNABLE
from tests.live.changes import Change, arguments_by_tool, of_payload, of_tools, of_unheard_calls
from tests.providers.contract.evidence import payloads
from tests.providers.recordings import recording

BASH = recording("claude-code/payloads/PreToolUse.Bash").payload


def changes_with(**changed):
    return of_payload("claude-code", "PreToolUse", BASH | changed)


@pytest.mark.parametrize("agent", RUNNABLE)
def test_in_every_agent_a_shell_call_that_hides_its_command_could_open_a_guard(agent):
    recorded = [each for each in payloads(agent) if each.is_portable and "/payloads/" in each.id]
    before = [each for each in recorded if each.event().name == ev.BEFORE_TOOL]
    shell = next(each for each in before if [call.kind for call in each.event().calls] == [kind.SHELL])
    assert of_payload(agent, shell.native, shell.payload) == []
    renamed = json.loads(re.sub(r'"(commands?|cmd)":', '"script":', json.dumps(shell.payload)))
    assert any(each.may_open_a_guard for each in of_payload(agent, shell.native, renamed))


def test_another_value_is_no_change():
    assert changes_with(session_id="another") == []


def test_a_new_key_and_a_lost_one_that_no_guard_needs_are_only_told():
    assert changes_with(mood="good", transcript_path=None) == [
        Change("PreToolUse Bash: mood is new"),
        Change("PreToolUse Bash: transcript_path is gone"),
    ]


def test_another_type_could_open_a_guard():
    found = changes_with(tool_input=BASH["tool_input"] | {"command": 1})
    assert found[0] == Change("PreToolUse Bash: tool_input.command was text and is now number", True)


def test_a_payload_without_a_tool_could_open_a_guard():
    assert changes_with(tool_name=None) == [Change("PreToolUse: the bridge cannot read the payload", True)]


@pytest.mark.parametrize(("name", "is_heard"), [("Bash", True), ("Shell", False)])
def test_a_renamed_tool_goes_unheard(name, is_heard):
    received, made = [("PreToolUse", BASH | {"tool_name": name})], [(kind.SHELL, BASH["tool_input"]["command"])]
    assert [each.may_open_a_guard for each in of_unheard_calls("claude-code", received, made)] == [True] * (
        not is_heard
    )


def offering(**tools):
    declared = [{"name": name, "parameters": {"properties": dict.fromkeys(keys)}} for name, keys in tools.items()]
    return arguments_by_tool("pi", [{"tools": [{"function": each} for each in declared]}])


def test_only_the_arguments_of_a_guarded_tool_could_open_a_guard():
    before = offering(bash=["command"], read=["path"], ls=[])
    after = offering(bash=["command", "stdin"], read=["path", "pages"], tree=[])
    assert of_tools(before, after, {"bash"}) == [
        Change("the tool tree is new"),
        Change("the tool ls is gone"),
        Change("the tool bash has the new argument stdin", True),
        Change("the tool read has the new argument pages"),
    ]
