"""A throw refuses a call in one callback and replaces its result in another, so it matters where it stands."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ....canonical.decision import Answer
from ....formats.typescript import Module, parts, source
from ...base.provider import AnswerPattern

if TYPE_CHECKING:
    from tree_sitter import Node

CALLBACKS = ("tool.execute.before", "tool.execute.after", "chat.message")
# Those of OpenCode 2, by the names that `.hook(...)` takes.
HOOKS = {
    "execute.before": "tool.execute.before",
    "execute.after": "tool.execute.after",
    "prompt": "session.prompt",
    "evaluate": "permission.evaluate",
    "create.before": "shell.create.before",
}


@dataclass(frozen=True)
class Throw(AnswerPattern):
    callback: str = ""

    def occurs_in(self, text: str) -> bool:
        """A throw in a helper counts for every callback."""
        if not super().occurs_in(text):
            return False
        throws = Module(text).of_type("throw_statement")
        return not throws or "Promise.reject" in text or any(_callback(each) in ("", self.callback) for each in throws)

    def sample(self, native: str) -> Answer:
        return super().sample(native) if native == self.callback else Answer("{}")


def _callback(node: Node | None) -> str:
    while node:
        if node.type in ("pair", "method_definition"):
            key = node.child_by_field_name("key") or node.child_by_field_name("name")
            if key and source(key)[1:-1] in CALLBACKS:
                return source(key)[1:-1]
        elif node.type == "call_expression" and source(parts(node)[0]).endswith(".hook"):
            given = parts(node.child_by_field_name("arguments"))
            if given and source(given[0])[1:-1] in HOOKS:
                return HOOKS[source(given[0])[1:-1]]
        node = node.parent
    return ""


def _throw_in(callback: str) -> Throw:
    return Throw("throw", (r"\bthrow\b|Promise\.reject",), '{"throw":"why"}', callback=callback)


THROWS = tuple(map(_throw_in, CALLBACKS))
HOOK_THROWS = tuple(_throw_in(each) for each in HOOKS.values() if each not in CALLBACKS)
