"""Every recorded or documented payload decodes to the event and the calls that its file name says."""

import re

import pytest

from hookshift.canonical import event as ev
from hookshift.providers.registry import provider
from tests.providers.recordings import AGENTS, ROOT, recording, recordings

# Patterns over `AGENT/FOLDER/EVENT.what`, without case. The first that fits counts.
EVENTS = {
    r"(posttooluse|aftertool|post_tool)\..*(failure|-error|skipped|invalid-input)|toolusefailure": ev.TOOL_FAILURE,
    r"(copilot|gemini)-cli/.*exit3|cline/payloads/posttooluse\.web": ev.TOOL_FAILURE,
    r"subagentstart|taskstart\.subagent": ev.SUBAGENT_START,
    r"subagentstop|taskcomplete\.subagent": ev.SUBAGENT_STOP,
    r"/permissionrequest": ev.PERMISSION,
    r"prompt|/beforeagent": ev.BEFORE_PROMPT,
    r"/(sessionstart|agentspawn|taskstart|taskresume)": ev.SESSION_START,
    r"/sessionend": ev.SESSION_END,
    r"/(stop|agentstop|afteragent|post_agent|taskcomplete|post_cascade)": ev.AGENT_STOP,
    r"/(interrupt|taskcancel|sessionshutdown)": ev.AGENT_CANCEL,
    r"/taskerror": ev.ERROR,
    r"/precomp": ev.BEFORE_COMPACT,
    r"/postcomp": ev.AFTER_COMPACT,
    r"/(pre|before)(model|invocation)": ev.BEFORE_MODEL,
    r"/(post|after)(model|invocation)": ev.AFTER_MODEL,
    r"/notification": ev.NOTIFICATION,
    r"/(pre|before)[^/]*$": ev.BEFORE_TOOL,
    r"/(post|after)[^/]*$": ev.AFTER_TOOL,
}
# Patterns over the file's name.
KINDS = {
    r"patch\.multi": "file_write file_edit file_delete file_write file_delete",
    r"two-commands": "shell shell",
    r"multi_replace": "file_edit file_edit",
    r"mcp|add_note": "mcp",
    r"skill|view_image|submit|^posttooluse$": "other",
    r"patch\.update|vs-code.*patch|_code\.edit|str_?-?replace": "file_edit",
    r"bash\.patch": "shell",
    r"patch|create|write|copilot-cli.*request\.edit": "file_write",
    r"edit|replace|insert|append|filesave": "file_edit",
    r"delete": "file_delete",
    r"bash|shell|exec|command|terminal|process": "shell",
    r"websearch": "web_search",
    r"web|fetch|url": "web_fetch",
    r"glob|list_|\.ls$|file_search": "find",
    r"grep|search|\.rg$": "search",
    r"read|view": "file_read",
    r"agent|task": "agent",
}
EXTRA_FIRING = (
    r"(prompt\w*|agentstop)\.(in-subagent|after-tool)|cline/payloads/userprompt|cursor.*failure|/posttooluse$"
)
ALL = recordings()
PORTABLE = [each for each in ALL if each.is_portable]
each_of = lambda chosen: pytest.mark.parametrize("recorded", chosen, ids=lambda each: each.id)  # noqa: E731


def first_fit(table, *texts):
    return next(value for pattern, value in table.items() if any(re.search(pattern, text.lower()) for text in texts))


@each_of(PORTABLE)
def test_a_payload_decodes_to_its_event_and_calls(recorded):
    event = recorded.event()
    assert event.name == first_fit(EVENTS, recorded.id)
    assert event.extra_firing == bool(re.search(EXTRA_FIRING, recorded.id.lower()))
    assert event.session and event.cwd.startswith(ROOT)
    if event.name == ev.BEFORE_PROMPT and not event.extra_firing:
        assert event.prompt
    if event.name not in ev.TOOL_EVENTS:
        return
    name = recorded.id.rpartition("/")[2]
    assert " ".join(call.kind for call in event.calls) == first_fit(KINDS, name, f"{recorded.agent} {name}")
    for call in event.calls:
        assert call.readable == ("invalid-input" not in name)
        if call.kind.startswith("file_"):
            assert call.args["path"].startswith(f"{ROOT}/")
        if call.kind == "mcp":
            is_nameless = recorded.agent == "cursor" and recorded.native != "beforeMCPExecution"
            assert (call.server, call.name) in (
                [("", "greet")] if is_nameless else [("notes", "add_note"), ("demo", "greet")]
            )
            assert call.args.keys() in ({"text"}, {"name"})


def test_every_other_payload_is_an_event_that_its_agent_declares_as_its_own():
    own = [each for each in ALL if not each.is_portable]
    assert own
    assert [each.id for each in own if each.native not in provider(each.agent).own_events] == []


def test_every_agent_has_payloads():
    assert {each.agent for each in PORTABLE} == set(AGENTS)


def calls_of(event):
    return [(call.kind, call.server, call.args) for call in event.calls]


# Cline's own wire hears three engines; what its scripts are sent is tested with its dialects.
@each_of([each for each in PORTABLE if each.agent != "cline" and not each.event().extra_firing])
def test_a_hook_is_sent_no_key_that_its_agent_would_not_send(recorded):
    event = recorded.event()
    sent = recorded.wire.write_event(event)
    siblings = [each for each in PORTABLE if each.speaks == recorded.speaks]
    optional = {"conversation"} if recorded.agent == "augment" else set()
    assert set(sent) <= {key for each in siblings for key in each.payload} | optional
    again = recorded.wire.parse_event(recorded.native, sent, ROOT)[-1]
    assert (again.name, calls_of(again), again.prompt) == (event.name, calls_of(event), event.prompt)


@pytest.mark.parametrize(
    ("name", "result", "code"),
    [
        ("claude-code/payloads/PostToolUse.Bash", "hello", 0),
        ("copilot-cli/payloads/postToolUse.bash-exit3", "out", 3),
        ("copilot-cli/payloads/pascal/PostToolUse.Bash-exit3", "out", 3),
        ("qwen-code/payloads/PostToolUseFailure.run_shell_command", "out", 3),
        ("qwen-code/payloads/PostToolUse.run_shell_command", "", 0),
        ("gemini-cli/payloads/AfterTool.run_shell_command-exit3", "out\nerr", 3),
        ("gemini-cli/payloads/AfterTool.run_shell_command", "", 0),
        ("factory-droid/payloads/PostToolUse.Execute", "hi\n", 0),
        ("mistral-vibe/payloads/post_tool.file_system.bash", "hi\n", 0),
        ("cursor/documented/postToolUse.Shell", "hello\n", 0),
        ("kiro/documented/PostToolUse.execute_bash", "hello\n", 0),
        ("devin/documented/PostToolUse.exec", "hello\n", 0),
        ("augment/documented/PostToolUse.launch-process", "hello\n", 0),
    ],
)
def test_a_commands_result_is_its_bare_output(name, result, code):
    event = recording(name).event()
    assert (event.result, event.exit_code) == (result, code)
