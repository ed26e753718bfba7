"""What a hook wants done, and how several such wishes combine."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PASS = "pass"
ALLOW = "allow"
ASK = "ask"
DENY = "deny"
STRICTNESS = (PASS, ALLOW, ASK, DENY)

CONTEXT = "context"
REWRITE = "rewrite"
REPLACE = "replace"
STOP = "stop"
CONTINUE = "continue"
EFFECTS = (DENY, ASK, ALLOW, CONTEXT, REWRITE, REPLACE, STOP, CONTINUE)
MESSAGE = "message"  # text for the user: no effect on the run, and not every agent shows it


class Answer:
    """What a hook process left behind. `code` is None when it ran out of time."""

    exports = ""  # what it wrote to its file of variables

    def __init__(self, stdout: str = "", stderr: str = "", code: int | None = 0, exports: str = "") -> None:
        self.stdout = stdout
        self.stderr = stderr
        self.code = code
        if exports:  # a trace shows every field that is set
            self.exports = exports


class Decision:
    reason = ""
    context = ""  # for the model
    message = ""  # for the user
    rewrite: Any = None  # the new tool input, prompt or model messages, by event
    result: str | None = None
    stop = False
    follow_up = ""  # go on with this text instead of ending the turn
    exports = ""  # a shell script that sets variables for the session's later shell calls
    failure = ""  # why the hook gave no usable answer
    hook = ""  # the hook that decided

    def __init__(self, verdict: str = PASS, **fields: Any) -> None:
        self.verdict = verdict
        self.__dict__.update(fields)

    def but(self, **changes: Any) -> Decision:
        return Decision(**{**self.__dict__, **changes})

    def effects(self) -> set[str]:
        present = {
            self.verdict: self.verdict != PASS,
            CONTEXT: self.context,
            REWRITE: self.rewrite is not None,
            REPLACE: self.result is not None,
            STOP: self.stop,
            CONTINUE: self.follow_up,
        }
        return {effect for effect, there in present.items() if there}

    def only(self, effects: frozenset[str]) -> Decision:
        """The part of this decision that an agent with these effects honours."""
        return self.but(
            verdict=self.verdict if self.verdict in effects else PASS,
            context=self.context if CONTEXT in effects else "",
            rewrite=self.rewrite if REWRITE in effects else None,
            result=self.result if REPLACE in effects else None,
            stop=self.stop and STOP in effects,
            follow_up=self.follow_up if CONTINUE in effects else "",
        )


def lines(*texts: str) -> str:
    """Joins the texts that say something, each once."""
    return "\n".join(dict.fromkeys(text for text in texts if text.strip()))


def combine(decisions: list[Decision]) -> Decision:
    """The strictest verdict wins, texts are joined, and the last rewrite or result stands."""
    verdict = max((each.verdict for each in decisions), key=STRICTNESS.index, default=PASS)
    deciding = [each for each in decisions if each.stop or (each.verdict == verdict != PASS)]
    combined = Decision(
        verdict,
        reason=lines(*(each.reason for each in deciding)),
        context=lines(*(each.context for each in decisions)),
        message=lines(*(each.message for each in decisions)),
        follow_up=lines(*(each.follow_up for each in decisions)),
        failure=lines(*(each.failure for each in decisions)),
        exports="\n".join(each.exports for each in decisions if each.exports.strip()),
        stop=any(each.stop for each in decisions),
        hook=next((each.hook for each in deciding + decisions if each.effects()), ""),
    )
    for each in decisions:
        if each.rewrite is not None:
            combined.rewrite = each.rewrite
        if each.result is not None:
            combined.result = each.result
    return combined
