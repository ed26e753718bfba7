"""Windows neither replaces nor renames a file that another program has open."""

import pytest

pytestmark = pytest.mark.wine

SETUP = """import threading
from hookshift.bridge.session_store import SessionStore
store = SessionStore("base", "session")
def hold(name, seconds):
    closing = threading.Timer(seconds, open(store.path(name), "rb").close)
    closing.daemon = True
    closing.start()
"""


def test_writing_and_taking_wait_for_a_reader(windows):
    code = """
store.write("name", "old")
hold("name", 0.1)
store.write("name", "new")
hold("name", 0.1)
print([store.take("name"), store.take("name")])
"""
    assert windows.python(SETUP + code).strip() == "['new', '']"


def test_a_stop_at_the_start_holds_while_a_reader_keeps_its_file_open(windows):
    code = """
from hookshift.bridge.stopping import upheld
from hookshift.bridge.wire.lookup import wire_for
from hookshift.canonical.decision import Decision
from hookshift.canonical.event import Event
def decided(name, native, decision):
    return upheld(wire_for("claude-code"), Event(name, native=native, session="session"), decision, "base")
decided("session_start", "SessionStart", Decision(stop=True, reason="halt"))
hold("stopped-start", 60)
print(decided("before_prompt", "UserPromptSubmit", Decision()).verdict)
print(repr(decided("agent_stop", "Stop", Decision(follow_up="go on")).follow_up))
"""
    assert windows.python(SETUP + code).split() == ["deny", "''"]
