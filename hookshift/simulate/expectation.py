"""What a case says must come of it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..canonical.decision import Decision


@dataclass(frozen=True)
class Expectation:
    """Each field is a key of a case. `expect` is a verdict, and the others are texts that the result must contain."""

    expect: str | None = None
    reason: str | None = None
    context: str | None = None
    rewrite: str | None = None

    @property
    def texts(self) -> dict[str, str]:
        texts = {"reason": self.reason, "context": self.context, "rewrite": self.rewrite}
        return {key: text for key, text in texts.items() if text is not None}

    def __str__(self) -> str:
        return ", ".join(filter(None, (self.expect, *(f"{key} with {text!r}" for key, text in self.texts.items()))))

    def missing_from(self, decision: Decision) -> list[str]:
        """A sentence for each text that the decision lacks."""
        sentences = []
        for key, wanted in self.texts.items():
            found = "\n".join(_texts_in(getattr(decision, key)))
            if wanted not in found:
                sentences.append(
                    f"Expected {wanted!r} in the {key}, " + (f"not {found!r}." if found else "and got none.")
                )
        return sentences


def _texts_in(value: Any) -> Iterator[str]:
    """A rewritten input has other keys in each agent, so only its values count."""
    if isinstance(value, dict):
        yield from _texts_in(list(value.values()))
    elif isinstance(value, list):
        for item in value:
            yield from _texts_in(item)
    elif value is not None:
        yield str(value)
