"""The spellings of a command that a pattern such as `git push *` is tested on."""

from __future__ import annotations

from .patterns import wildcard
from .wrappers import program_starts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .shell import Command, Word

MOST_WRAPPERS = 16


def fits(pattern: str, text: str) -> bool:
    """`*` stands for any text. A final ` *` also fits the bare command."""
    return wildcard(pattern, text) or (pattern.endswith(" *") and wildcard(pattern[:-2], text))


def layers(command: Command) -> list[list[Word]]:
    """Its words, and then those that are left as each wrapper is taken off."""
    starts = program_starts(command.words)
    return [command.words[at:] for at in starts[:MOST_WRAPPERS] + starts[MOST_WRAPPERS:][-1:]]


def forms(command: Command) -> list[str]:
    found = [command.text]
    for words in layers(command):
        found += [" ".join(words), " ".join(word.written for word in words)]
    return found
