"""What one simple shell command starts, told from its words."""

from __future__ import annotations

import os
import re
from itertools import pairwise

from ...bridge.text.wrappers import only_looks_up, program_starts

INTERPRETER = re.compile(r"(ba|z|da)?sh|python[\d.]*|node|bun|deno|ruby|perl|php|pwsh|powershell|uv|tsx|source|\.")
_RUNNERS = ("npx", "bunx", "uvx", "pnpx")
# Programs that give no answer of their own beyond what the command line shows.
_TRANSPARENT = {
    *("echo", "printf", "cat", "jq", "grep", "sed", "awk", "tee", "head", "tail", "tr", "cut", "wc", "date", "sleep"),
    *("exit", "true", "false", ":", "test", "[", "cd", "read", "set", "touch", "mkdir", "dirname", "pwd", "git"),
    *("basename", "ls", "rm", "cp", "mv", "sort", "uniq", "find", "chmod", "which", "return", "trap", "logger"),
    *("prettier", "eslint", "biome", "ruff", "black", "gofmt", "rustfmt", "shfmt"),
    *("osascript", "notify-send", "terminal-notifier", "afplay", "paplay", "say"),
}
_SCRIPT_SUFFIX = re.compile(r"\.(sh|bash|zsh|py|[mc]?[jt]s|rb|pl|php|ps1)$")


def unwrapped(words: list[str]) -> list[str]:
    words = words[program_starts(words)[-1] :]
    return ["test"] if only_looks_up(words) else words


def inline_text(words: list[str]) -> str | None:
    """The program text that an interpreter is given on its command line."""
    if not INTERPRETER.fullmatch(os.path.basename(words[0])):
        return None
    for word, following in pairwise(words):
        if word in ("-c", "-lc") or (word == "-e" and not words[0].endswith("sh")):
            return following
        if _SCRIPT_SUFFIX.search(following):
            break
    return None


def scripts_in(words: list[str]) -> tuple[list[str], bool]:
    """The script that one command starts, if any, and whether that or the command line shows all that it does."""
    if words[0] in _TRANSPARENT:
        return [], True
    program, name = words[0], os.path.basename(words[0])
    if inline_text(words) is not None:
        return [], True
    if INTERPRETER.fullmatch(name) or program in _RUNNERS:
        given = [word for word in words[1:] if not word.startswith("-") and word not in ("run", "tsx", "ts-node")]
        if given and given[0] in _TRANSPARENT:
            return [], True
        is_package = program in _RUNNERS and not {"tsx", "ts-node"} & set(words)
        files = [word for word in given if _SCRIPT_SUFFIX.search(word)] or [word for word in given if "/" in word]
        if is_package or "-m" in words[:2] or not files:
            return [], words[1:2] == ["-"]  # a program on standard input stands in the command line
        return files[:1], True
    if name in _TRANSPARENT and re.search(r"/\.?bin/[^/]+$", program):
        return [], True
    if "/" in program:
        return [program], True
    return [], False


def is_launcher(program: str) -> bool:
    return program in _RUNNERS or program.startswith("$") or bool(INTERPRETER.fullmatch(os.path.basename(program)))
