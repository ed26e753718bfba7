"""How the answers of the Claude family show in a script's text."""

from ..provider import EXIT_2, PLAIN_TEXT, Word


def own(members: str) -> str:
    return '{"hookSpecificOutput":{"hookEventName":"EVENT",' + members + "}}"


def verdict(name: str) -> Word:
    sample = own(f'"permissionDecision":"{name}","permissionDecisionReason":"why"')
    return Word(name, ("permissionDecision", rf"\b{name}\b"), sample)


def behavior(name: str) -> Word:
    return Word(name, (r"\bbehavior\b", rf"\b{name}\b"), own(f'"decision":{{"behavior":"{name}","message":"why"}}'))


def decision(name: str) -> Word:
    return Word(name, (r"\bdecision\b", rf"\b{name}\b"), f'{{"decision":"{name}","reason":"why"}}')


CONTEXT = Word("additionalContext", ("additionalContext",), own('"additionalContext":"text"'))
HALT = Word("continue: false", (r"\bcontinue\W{0,4}[:=]\W{0,2}[fF]alse",), '{"continue":false,"stopReason":"why"}')
MESSAGE = Word("systemMessage", ("systemMessage",), '{"systemMessage":"text"}')
REWRITE = Word("updatedInput", ("updatedInput",), own('"updatedInput":{"command":"x"}'))

WORDS = (
    EXIT_2,
    PLAIN_TEXT,
    CONTEXT,
    HALT,
    MESSAGE,
    *map(verdict, ("deny", "ask", "allow")),
    *map(behavior, ("deny", "allow")),
    *map(decision, ("block", "deny", "approve")),
)
