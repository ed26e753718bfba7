from __future__ import annotations

from ...canonical.capability import Capabilities
from ..provider import EXIT_2, Provider, Word


def _key(name: str, sample: str) -> Word:
    return Word(name, (rf"""["']{name}\\?["']\s*:|[{{,]\s*{name}\s*:""",), f'{{"{name}":{sample}}}')


class Canonical(Provider):
    name = "canonical"
    title = "hookshift"
    capabilities = Capabilities("1")
    is_source = is_target = False
    words = (
        EXIT_2,
        *(Word(name, ("decision", rf"\b{name}\b"), f'{{"decision":"{name}"}}') for name in ("deny", "ask", "allow")),
        *(_key(name, '"text"') for name in ("context", "result", "prompt", "continue")),
        _key("input", "{}"),
        _key("messages", "[]"),
        _key("stop", "true"),
    )


PROVIDER = Canonical()
