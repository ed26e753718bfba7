"""How the answers of the Claude family show in a script's text."""

from ..base.provider import EXIT_2, PLAIN_TEXT, AnswerPattern


def own(members: str) -> str:
    return '{"hookSpecificOutput":{"hookEventName":"EVENT",' + members + "}}"


def verdict(name: str) -> AnswerPattern:
    sample = own(f'"permissionDecision":"{name}","permissionDecisionReason":"why"')
    return AnswerPattern(name, ("permissionDecision", rf"\b{name}\b"), sample)


def behavior(name: str) -> AnswerPattern:
    return AnswerPattern(
        name, (r"\bbehavior\b", rf"\b{name}\b"), own(f'"decision":{{"behavior":"{name}","message":"why"}}')
    )


def decision(name: str) -> AnswerPattern:
    return AnswerPattern(name, (r"\bdecision\b", rf"\b{name}\b"), f'{{"decision":"{name}","reason":"why"}}')


def top_key(name: str, sample: str = '"text"') -> AnswerPattern:
    return AnswerPattern(name, (name,), f'{{"{name}":{sample}}}')


CONTEXT = AnswerPattern("additionalContext", ("additionalContext",), own('"additionalContext":"text"'))
HALT = AnswerPattern(
    "continue: false", (r"\bcontinue\W{0,4}[:=]\W{0,2}[fF]alse",), '{"continue":false,"stopReason":"why"}'
)
MESSAGE = top_key("systemMessage")
NESTED_BLOCK = AnswerPattern("block", (r"\bdecision\b", r"\bblock\b"), own('"decision":"block","reason":"why"'))
REWRITE = AnswerPattern("updatedInput", ("updatedInput",), own('"updatedInput":{"command":"x"}'))

ANSWER_PATTERNS = (
    EXIT_2,
    PLAIN_TEXT,
    CONTEXT,
    HALT,
    MESSAGE,
    *map(verdict, ("deny", "ask", "allow")),
    *map(behavior, ("deny", "allow")),
    *map(decision, ("block", "deny", "approve")),
)
