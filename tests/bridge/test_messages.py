"""An agent that shows a message on some events only is not trusted to show one on the others."""

import pytest

from hookshift.bridge import late_delivery
from hookshift.bridge.fit import fit
from hookshift.canonical import event as ev
from hookshift.canonical.decision import Decision
from hookshift.providers.registry import provider

DROID = provider("factory-droid").wire
PROMPT = ev.Event(ev.BEFORE_PROMPT, native="UserPromptSubmit", session="s")
RESULT = ev.Event(ev.AFTER_TOOL, native="PostToolUse", session="s")


@pytest.mark.parametrize(("event", "is_shown"), [("PreToolUse", False), ("Stop", False), ("PostToolUse", True)])
def test_audit_promises_a_message_only_where_it_is_shown(workspace, event, is_shown):
    workspace.claude_hooks("""echo '{"systemMessage": "hello"}'""", event=event)
    (hook,) = workspace.cli_json("audit", "--to", "factory-droid", expect=None)["hooks"]
    notes = [note for note in hook["targets"]["factory-droid"]["notes"] if note["field"] == "systemMessage"]
    assert any(note["status"] == "not-portable" for note in notes) != is_shown


def test_a_failure_goes_to_the_model_where_no_message_is_shown():
    assert [fit(DROID, event, Decision(failure="broken")).context for event in (PROMPT, RESULT)] == ["broken", ""]


def test_a_late_message_waits_for_an_event_that_shows_it(workspace):
    base = str(workspace.root)
    late_delivery.keep(PROMPT, Decision(message="late"), base)
    delivered = [late_delivery.exchanged(DROID, event, Decision(), base).message for event in (PROMPT, RESULT)]
    assert delivered == ["", "late"]
