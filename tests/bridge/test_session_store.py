import os
import time
from pathlib import Path

from hookshift.bridge.session_store import SessionStore


def test_each_session_of_each_project_has_its_own_texts():
    SessionStore("/a", "../one").write("name", "käse")
    assert SessionStore("/a", "../one").read("name") == "käse"
    assert SessionStore("/a", "two").read("name") == SessionStore("/b", "../one").read("name") == ""


def test_what_was_appended_is_taken_once():
    store = SessionStore("/a", "one")
    store.append("queue", "first\n")
    store.append("queue", "second\n")
    assert [store.take("queue"), store.take("queue")] == ["first\nsecond\n", ""]


def test_a_session_is_private_and_can_be_removed():
    store = SessionStore("/a", "one")
    store.write("name", "text")
    folder = Path(store.path("name")).parent
    assert folder.stat().st_mode & 0o077 == 0
    store.remove()
    assert store.read("name") == "" and not folder.exists()


def test_a_new_session_removes_those_that_were_idle_for_a_week():
    idle, busy = SessionStore("/a", "idle"), SessionStore("/a", "busy")
    long_ago = time.time() - 8 * 86_400
    for store in (idle, busy):
        store.write("name", "text")
        for path in (store.path("name"), os.path.dirname(store.path("name"))):
            os.utime(path, (long_ago, long_ago))
    busy.append("name", " and more")
    SessionStore("/a", "new").write("name", "text")
    assert (idle.read("name"), busy.read("name")) == ("", "text and more")
