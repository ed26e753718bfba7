"""Whether this machine has the programs that a hook starts with."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator
from shutil import which

from ..canonical.hook import Hook
from ..canonical.note import Note
from ..convert.scripts.hook_code import HookCode
from ..convert.scripts.places import Script
from ..convert.scripts.script_files import script_text
from ..formats.text import one_line
from ..providers.base.provider import Provider, fault
from . import windows_programs

_BUILT_INS = {
    *("cd", "echo", "eval", "exec", "exit", "export", "false", "local", "printf", "read", "return", "set", "shift"),
    *("source", "test", "trap", "true", "type", "umask", "unset", "wait", "command", "hash", "declare", "ulimit"),
}
_LOOKS_FIRST = re.compile(r"\b(command -v|which|type|hash) |\(\) *\{|\bPATH=")


def missing_interpreters(hook: Hook, hook_code: HookCode, starter: Provider | None) -> Iterator[Note]:
    """`starter` is the agent that starts it, or None where the bridge does."""
    is_for_sh = hook.run and hook.shell != "powershell" and not _LOOKS_FIRST.search(hook.run)
    programs = [name for name in hook_code.programs if name not in _BUILT_INS] if is_for_sh else []
    if sys.platform == "win32":
        yield from windows_programs.missing(hook, hook_code, programs, starter)
        return
    programs += [name for script in hook_code.scripts if (name := _shebang_program(hook, script))]
    for name in (name for name in dict.fromkeys(programs) if not which(name)):
        if name.endswith("\r"):
            yield fault("interpreter-missing", "Its script has CRLF line ends, so it cannot start.", "Save it with LF.")
        else:
            yield fault("interpreter-missing", f"{one_line(name)} is not installed.", "Install it, or put it on PATH.")


def _shebang_program(hook: Hook, script: Script) -> str | None:
    first = (script_text(script.path) or "").partition("\n")[0]
    words = [word for word in re.split(r"[ \t]+", first[2:]) if word and word != "-S"]
    if not first.startswith("#!") or not words or hook.type != "command":
        return None
    program = words[1] if words[0].endswith("/env") and len(words) > 1 else words[0]
    if script.is_program:
        return program
    # An agent that loads files reads the line itself, and leniently. An interpreter on the command line ignores it.
    return os.path.basename(program.strip()) if not any(hook.run.split()[1:]) else None


def slow_python() -> Iterator[Note]:
    if "shims" in (python := which("python3") or "").split(os.sep):
        message = f"{python} is a version manager's shim, which makes each hook call several times slower."
        yield fault("slow-python", message, "Put a real python3 ahead of it on the agent's PATH.")
