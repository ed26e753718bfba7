"""The files that well-known commands name. A script or any other program can reach a file unseen."""

from __future__ import annotations

import os

from .paths import absolute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .command_forms import Run

READ, WRITE = "read", "write"
_READERS = (
    *("cat", "tac", "head", "tail", "nl", "rev", "fold", "fmt", "pr", "expand", "unexpand", "column", "paste"),
    *("cut", "sort", "uniq", "comm", "diff", "cmp", "wc", "od", "hexdump", "strings", "base64", "file", "stat"),
    *("md5sum", "sha1sum", "sha256sum", "ls", "cd"),
)
_PATTERN_FIRST = ("grep", "egrep", "fgrep", "rg", "sed", "awk", "jq")  # the first operand is no file
_WRITERS = ("tee", "touch", "mkdir", "rm", "rmdir")


def files_named(runs: list[Run], cwd: str) -> dict[str, set[str]]:
    """Absolute paths, under READ and WRITE."""
    files: dict[str, set[str]] = {READ: set(), WRITE: set()}
    moved_to = cwd
    for run in runs:
        words = run.layers[-1] if run.layers else [""]
        for use, name in [*_redirected(run), *_uses(words[0].rpartition("/")[2], words[1:])]:
            # A `cd` may have failed, or have ended with its subshell.
            files[use] |= {_path(name, folder) for folder in (cwd, moved_to)}
        if words[0] in ("cd", "pushd"):
            moved_to = _path(next(iter(_operands(words[1:])), "~"), moved_to)
    return files


def _path(name: str, folder: str) -> str:
    return absolute(os.path.expanduser(name.replace("\0", "")), folder)


def _redirected(run: Run) -> Iterator[tuple[str, str]]:
    for operator, target in run.redirections:
        if operator in ("<", "<>"):
            yield READ, target
        if ">" in operator and not (operator == ">&" and (target.isdigit() or target == "-")):
            yield WRITE, target


def _uses(program: str, arguments: list[str]) -> list[tuple[str, str]]:
    operands = _operands(arguments)
    read, written = [], []
    if program == "git" and arguments[:1] in (["diff"], ["grep"]):
        return _uses(arguments[0], arguments[1:])
    if program in _READERS:
        read = operands
    elif program in _WRITERS:
        written = operands
    elif program in _PATTERN_FIRST:
        read = _after_the_pattern(arguments)
        if program == "sed" and any(_edits_in_place(word) for word in arguments):
            written = read
    elif program == "find":
        read = _operands(arguments[: next((at for at, word in enumerate(arguments) if _opens_a_test(word)), None)])
    elif program in ("cp", "mv") and operands:
        read, target = _sources_and_target(arguments, operands)
        written = [target, *(f"{target}/{source.rstrip('/').rpartition('/')[2]}" for source in read)]
        if program == "mv":
            written += read
    return [(READ, name) for name in read] + [(WRITE, name) for name in written]


def _operands(arguments: list[str]) -> list[str]:
    """An option's value counts too, since it may be a file."""
    end = arguments.index("--") if "--" in arguments else len(arguments)
    return [word for word in arguments[:end] if not word.startswith("-")] + arguments[end + 1 :]


def _sources_and_target(arguments: list[str], operands: list[str]) -> tuple[list[str], str]:
    """The target of `cp` and `mv` stands last, unless an option names it."""
    for word, following in zip(arguments, [*arguments[1:], ""]):
        if word.startswith("--target-directory="):
            return operands, word.partition("=")[2]
        is_short = word.startswith("-") and not word.startswith("--") and "t" in word
        if is_short or word == "--target-directory":
            target = (word.partition("t")[2] if is_short else "") or following
            return [operand for operand in operands if operand != target], target
    return operands[:-1], operands[-1]


def _after_the_pattern(arguments: list[str]) -> list[str]:
    operands = _operands(arguments)
    pattern_files = [word.partition("=")[2] for word in arguments if word.startswith("--file=")]
    has_option_for_it = any(word.startswith(("-e", "-f", "--regexp", "--expression", "--file")) for word in arguments)
    return pattern_files + (operands if has_option_for_it else operands[1:])


def _edits_in_place(word: str) -> bool:
    return word.startswith("--in-place") or (word.startswith("-") and word[1:].lstrip("nErsuz").startswith("i"))


def _opens_a_test(word: str) -> bool:
    return word in ("!", "(") or (word.startswith("-") and word not in ("-H", "-L", "-P"))
