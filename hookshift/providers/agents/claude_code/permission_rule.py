"""Claude Code's `if`: one permission rule, such as `Bash(git push *)` or `Write(*.md)`."""

from __future__ import annotations

import os

from ....bridge.text.paths import absolute, relative
from ....bridge.text.patterns import glob, wildcard
from ....canonical.event import Event
from ....canonical.tool import SHELL


def covers(rule: str, event: Event) -> bool:
    """Where the call cannot be analysed the hook runs, as in Claude Code."""
    name, _, rest = rule.strip().partition("(")
    pattern = rest.removesuffix(")")
    if not wildcard(name, event.tool_name) and not event.tool_name.startswith(name + "__"):
        return False
    call = event.calls[0]
    if pattern in ("", "*") or not call.readable:
        return True
    if call.kind == SHELL:
        return _covers_command(pattern.replace(":*", " *"), call.args["command"])
    if pattern.startswith("domain:") and "url" in call.args:
        return wildcard(pattern[7:], call.args["url"].partition("://")[2].partition("/")[0].partition(":")[0])
    if "path" in call.args:
        return _covers_path(pattern, call.args["path"], event.root)
    return True


def _covers_command(pattern: str, command: str) -> bool:
    if any(mark in command for mark in ("$(", "`", "<(", "<<", "\\")):
        return True
    for separator in "&|;(){}":
        command = command.replace(separator, "\n")
    for part in command.split("\n"):
        words = part.split()
        while words:
            text = " ".join(words)
            if any(wildcard(pattern, form + end) for form in (text, _unquoted(text)) for end in ("", " ")):
                return True
            is_prefix = "=" in words[0] or words[0] in ("if", "then", "else", "elif", "do", "while", "time", "!")
            words = words[1:] if is_prefix else []
    return False


def _unquoted(text: str) -> str:
    return text.replace('"', "").replace("'", "")


def _covers_path(pattern: str, path: str, root: str) -> bool:
    if pattern.startswith(("//", "~/")):
        return glob(absolute(os.path.expanduser(pattern), root), path)
    anchored = "/" in pattern.rstrip("/")
    pattern = pattern.removeprefix("./").strip("/")
    return glob(f"{pattern}/**" if anchored else f"**/{pattern}/**", relative(path, root))
