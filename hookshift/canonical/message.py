"""One step of a session's conversation, in no agent's format."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

PROMPT, REPLY, RESULT = "prompt", "reply", "result"


class Message:
    """A prompt, a reply of the model, or a tool's result. Its fields are plain JSON values.

    A call is `id`, `name` and `input`, in the words of the agent in which it was made.
    """

    text = ""
    time = ""  # in ISO form
    from_hook = False  # a prompt with which a hook made the agent go on
    only_from_hook = False  # text that the user did not type, which is a prompt only if a hook made it one
    reply_id = ""  # some agents tell a reply in parts, which share this and the usage
    model = ""
    usage: dict[str, int] | None = None
    calls: Sequence[dict[str, Any]] = ()  # those that a reply makes, or the one that a result answers
    call_id = ""
    failed = False
    exit_code = 0
    items: Sequence[dict[str, Any]] = ()  # `text`, `failed` and `exit_code` for each item of a batch

    def __init__(self, role: str, **fields: Any) -> None:
        self.role = role
        self.__dict__.update(fields)


def call(call_id: str, name: str, given: Any) -> dict[str, Any]:
    return {"id": call_id, "name": name, "input": given}
