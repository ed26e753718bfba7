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


def _covers_command(pattern: str, line: str) -> bool:
    from ....bridge.text.command_forms import fits, forms
    from ....bridge.text.shell import parse

    script = parse(line)
    if not script.is_sure or any(word.expands for command in script.commands for word in command.words):
        return True
    if any(mark in line for mark in ("$(", "`", "<(", "<<", "\\")):
        return True
    return any(fits(pattern, form) for command in script.commands for form in forms(command))


def _covers_path(pattern: str, path: str, root: str) -> bool:
    if pattern.startswith(("//", "~/")):
        return glob(absolute(os.path.expanduser(pattern), root), path)
    anchored = "/" in pattern.rstrip("/")
    pattern = pattern.removeprefix("./").strip("/")
    return glob(f"{pattern}/**" if anchored else f"**/{pattern}/**", relative(path, root))
