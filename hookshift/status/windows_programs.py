"""Whether this Windows machine has the programs that a hook starts with."""

from __future__ import annotations

import os
from collections.abc import Iterator

from ..bridge.handler import PACK_VARIABLE
from ..bridge.windows.launch import POSIX_SHELLS, argv_of_line, with_interpreter
from ..bridge.windows.programs import git_shell, git_tools, on_path, powershell
from ..bridge.wire.lookup import wire_for
from ..canonical.hook import Hook
from ..canonical.note import Note
from ..convert.scripts.command_words import INTERPRETER
from ..convert.scripts.hook_code import HookCode
from ..formats.text import one_line
from ..providers.base.provider import Provider, fault
from ..providers.registry import provider


def missing(hook: Hook, hook_code: HookCode, named: list[str], starter: Provider | None) -> Iterator[Note]:
    """`named` are the programs that its command looks up. `starter` is its agent, or None for the bridge."""
    if hook.type != "command":
        return
    if hook.shell == "powershell" or "windows" in hook.run_on:
        programs = powershell()[:1]
    elif starter is None or provider(hook.agent).script(hook):
        # The bridge has a Python in place of python3, and so has an agent that reads shebangs itself.
        programs = [name for name in _for_the_bridge(hook, hook_code, named) if name != "python3"]
    elif starter.wire.windows_shell == "git" and git_shell():
        programs = ["bash", *named, *_interpreters(hook_code)]
    else:  # what else it names may be a part of PowerShell or of cmd
        programs = [name for name in named if INTERPRETER.fullmatch(name)]
    needs_shell = any(name in POSIX_SHELLS for name in programs)
    shell = git_shell() if needs_shell else None
    if needs_shell and not shell:
        yield fault("interpreter-missing", "It needs a POSIX shell, and there is none.", "Install Git for Windows.")
        return
    search_path = os.pathsep.join([*(git_tools(shell) if shell else ()), hook.env.get("PATH", os.environ["PATH"])])
    for name in dict.fromkeys(programs):
        if name not in POSIX_SHELLS and not os.path.dirname(name) and not on_path(name, search_path):
            yield fault("interpreter-missing", f"{one_line(name)} is not installed.", "Install it, or put it on PATH.")


def _for_the_bridge(hook: Hook, hook_code: HookCode, named: list[str]) -> list[str]:
    if provider(hook.agent).script(hook):
        return _interpreters(hook_code, of_all=True)
    source = wire_for(hook.speaks)
    folders = dict.fromkeys((*source.project_variables, *source.plugin_variables, PACK_VARIABLE), ".")
    argv = [hook.run] if hook.args is not None else argv_of_line(hook.run, source, {**os.environ, **folders})
    started = with_interpreter(argv, ".")[:1] if argv else ["bash", *named]
    return [*started, *_interpreters(hook_code)]


def _interpreters(hook_code: HookCode, of_all: bool = False) -> list[str]:
    """Of the scripts that are started by their own names."""
    scripts = [script for script in hook_code.scripts if of_all or script.is_program]
    return [with_interpreter([str(script.path)], ".")[0] for script in scripts]
