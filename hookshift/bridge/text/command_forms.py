"""The commands that a shell line runs, in the spellings that a pattern such as `git push *` is tested on."""

from __future__ import annotations

from .patterns import wildcard
from .shell import parse, rough_parts, rough_words
from .wrappers import program_starts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .shell import Script

_MOST_WRAPPERS = 16  # beyond these only the innermost command counts, which keeps the time linear
LONGEST_VALUE = 4096
_OPERATORS = "|;&"


class Run:
    """One command, with the variables filled in whose values are known."""

    def __init__(self, words: Sequence[str], redirections: Sequence[tuple[str, str]] = ()) -> None:
        starts = program_starts(words)
        starts = starts[:_MOST_WRAPPERS] + starts[_MOST_WRAPPERS:][-1:]
        self.layers = [list(words[at:]) for at in starts]  # its words, then those left as each wrapper is taken off
        self.redirections = redirections
        self.spellings = [" ".join(layer) for layer in self.layers]


def runs_in(script: Script, known: dict[str, str]) -> list[Run]:
    """`known` holds the variables that are set before the script starts."""
    runs, variables = [], dict(known)
    for command in script.commands:
        redirections = [(operator, _filled(target, variables)) for operator, target in command.redirections]
        run = Run([_filled(word, variables) for word in command.words], redirections)
        run.spellings += [command.text, *Run([word.written for word in command.words]).spellings]
        runs.append(run)
        if len(run.layers) > 1 and " " in run.layers[-1][0]:  # as in `watch 'a; b'`
            runs += [Run(inner.words) for inner in parse(run.layers[-1][0]).commands]
        for assignment in command.words[1:] if command.words[:1] == ["export"] else command.assignments:
            name, _, value = _filled(assignment, variables).partition("=")
            variables[name] = value[:LONGEST_VALUE]
    return runs


def rough_runs(line: str) -> list[Run]:
    """For a line that the splitter is unsure of."""
    return [Run(rough_words(part)) for part in rough_parts(line)]


def fits(pattern: str, text: str) -> bool:
    """`*` stands for any text. A final ` *` also fits the bare command."""
    return wildcard(pattern, text) or (pattern.endswith(" *") and wildcard(pattern[:-2], text))


def fits_whole_line(pattern: str, line: str) -> bool:
    """For a pattern that spans commands, such as `curl * | sh`. The blanks around an operator do not count."""
    return any(operator in pattern for operator in _OPERATORS) and fits(_tight(pattern), _tight(line))


def _tight(text: str) -> str:
    text = " ".join(text.split())
    for operator in _OPERATORS:
        text = operator.join(part.strip() for part in text.split(operator))
    return text


def _filled(word: str, variables: dict[str, str]) -> str:
    first, *rest = word.split("${")
    pieces = [first]
    for piece in rest:
        name, _, after = piece.partition("}")
        pieces.append(variables[name] + after if name in variables else "${" + piece)
    return "".join(pieces)
