"""Well-known programs, and how each can answer for a hook without its text showing it."""

from __future__ import annotations

import re
from collections.abc import Sequence

from .channels import BOTH, NEITHER, Channels

# These give no answer of their own beyond what the command line shows.
_TRANSPARENT = {
    *("[", "[[", ":", "break", "cd", "continue", "declare", "disown", "exec", "exit", "export", "false", "getopts"),
    *("hash", "let", "local", "mapfile", "popd", "pushd", "pwd", "read", "readarray", "readonly", "return", "set"),
    *("shift", "shopt", "test", "trap", "true", "type", "typeset", "ulimit", "umask", "unset", "wait"),
    *("echo", "printf", "cat", "jq", "grep", "egrep", "rg", "sed", "awk", "tee", "head", "tail", "tr", "cut", "wc"),
    *("sort", "uniq", "paste", "comm", "diff", "cmp", "nl", "seq", "expr", "bc", "base64", "md5sum", "sha256sum"),
    *("touch", "mkdir", "mktemp", "rm", "rmdir", "cp", "mv", "ln", "chmod", "ls", "find", "stat", "du", "df", "file"),
    *("dirname", "basename", "realpath", "readlink", "which", "date", "sleep", "uname", "hostname", "whoami", "id"),
    *("printenv", "ps", "pgrep", "kill", "uuidgen", "shasum", "tput", "logger", "git"),
    *("prettier", "eslint", "biome", "ruff", "black", "isort", "gofmt", "goimports", "rustfmt", "shfmt", "oxfmt"),
    *("osascript", "notify-send", "terminal-notifier", "afplay", "paplay", "aplay", "say"),
}
# These print a report for people, and some exit 2 when they find fault.
_CHECKERS = {
    *("tsc", "mypy", "pyright", "pytest", "flake8", "pylint", "jest", "vitest", "oxlint", "stylelint", "shellcheck"),
    *("rubocop", "golangci-lint", "markdownlint", "yamllint", "clang-format", "unittest", "py_compile"),
}
_CHECKING_SUBCOMMANDS = {
    "go": ("build", "fmt", "test", "vet", "mod"),
    "cargo": ("build", "check", "clippy", "fmt", "test"),
    "terraform": ("fmt", "validate"),
    "deno": ("check", "fmt", "lint", "test"),
    "bun": ("install", "test"),
    "uv": ("sync", "lock"),
    **dict.fromkeys(("npm", "pnpm", "yarn"), ("ci", "install")),
}
_INSTALLED = re.compile(r"(.*/\.?bin/)?(?P<name>[^/@]+)(@[\w.^~-]+)?")


def answers_of(words: Sequence[str]) -> Channels:
    """BOTH for a program that is not known."""
    installed = _INSTALLED.fullmatch(words[0])
    name = installed["name"] if installed else ""
    if name == "find" and any(word.startswith("-exec") for word in words):
        return Channels(output=True)
    if name in _TRANSPARENT:
        return NEITHER
    is_check = name in _CHECKERS or (len(words) > 1 and words[1] in _CHECKING_SUBCOMMANDS.get(name, ()))
    return Channels(status=True) if is_check else BOTH
