"""The texts in which agents describe edits, and the answers that hooks print."""

import json

from hypothesis import given
from hypothesis import strategies as st

from hookshift.bridge.text import patch
from hookshift.canonical.decision import STRICTNESS, Answer
from hookshift.canonical.tool import ToolCall
from hookshift.convert.place.matched_tools import sample_event
from hookshift.providers.agents.cline import diff
from hookshift.providers.catalogue import agents

PATCH_LINES = [
    "*** Add File: a",
    "*** Update File: b",
    "*** Delete File:",
    "*** Move to: c",
    "*** End Patch",
    "@@",
    "+",
    "-x",
    "",
]
LINES = st.lists(
    st.sampled_from(PATCH_LINES) | st.text(st.characters(exclude_characters="\r\n"), max_size=6), max_size=6
)
NAMES = st.text("ab é$'", min_size=1, max_size=4).map(lambda name: f"/p/x{name}x")
CALLS = st.one_of(
    st.builds(
        lambda path, lines: ToolCall("file_write", {"path": path, "content": "".join(f"{line}\n" for line in lines)}),
        NAMES,
        LINES,
    ),
    st.builds(
        lambda path, old, new: ToolCall(
            "file_edit", {"path": path, "old": "\n".join(old), "new": "\n".join(new), "anchor": ""}
        ),
        NAMES,
        LINES,
        LINES,
    ),
    st.builds(lambda path: ToolCall("file_delete", {"path": path}), NAMES),
)


@given(st.lists(CALLS, min_size=1, max_size=4), st.sampled_from(["\n", "\r\n"]))
def test_a_patch_reads_back_as_its_calls_whatever_its_content_holds(calls, newline):
    parsed = patch.parse(patch.render(calls, "/p").replace("\n", newline), "/p")
    assert [(call.kind, call.args) for call in parsed] == [(call.kind, call.args) for call in calls]


@given(LINES)
def test_no_file_of_any_patch_text_goes_unseen(lines):
    calls = patch.parse("\n".join(lines), "/p")
    paths = {call.args.get("path") for call in calls}
    assert calls and all(f"/p/{line[-1]}" in paths for line in lines if line in PATCH_LINES[:2])


@given(LINES.map("\n".join), LINES.map("\n".join))
def test_a_cline_diff_reads_back(old, new):
    assert diff.parse(diff.render(old, new)) == [(old, new)]


@given(
    st.lists(st.sampled_from(["------- SEARCH", "=======", "+++++++ REPLACE", "<<<<<<< SEARCH", "x", ""]), max_size=8)
)
def test_any_cline_diff_gives_a_guard_something_to_see(lines):
    assert diff.parse("\n".join(lines))


KEYS = st.sampled_from(
    [
        *("decision", "reason", "hookSpecificOutput", "hookEventName", "permissionDecision", "updatedInput"),
        *("continue", "additionalContext", "cancel", "errorMessage", "context", "permission", "behavior"),
        *("systemMessage", "result", "llm_request", "messages", "modifiedArgs", "input", "updatedToolOutput"),
        *("skip", "block", "tool_input"),
    ]
)
SCALARS = st.sampled_from([None, True, False, 0, "", "deny", "allow", "block", "ask", "PreToolUse"])
ANSWERS = st.recursive(
    SCALARS, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=4), max_leaves=8
)


@given(ANSWERS.map(json.dumps) | st.text('{}":a\n', max_size=8), st.sampled_from([0, 0, 0, 1, 2, 127, -9]))
def test_every_wire_makes_a_decision_of_any_answer(stdout, code):
    for wire in (each.wire for each in agents() if each.is_source):
        for native in wire.events:
            decision = wire.parse_answer(sample_event(wire, native), Answer(stdout, "", code))
            texts = (decision.reason, decision.context, decision.message, decision.follow_up, decision.result or "")
            assert decision.verdict in STRICTNESS and all(isinstance(text, str) for text in texts), (wire.agent, native)
