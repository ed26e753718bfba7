"""Starts a hook on Windows, which has no POSIX shell, no `python3`, no shebangs and no UTF-8 unless asked."""

from __future__ import annotations

import os
import shlex
import sys
from contextlib import suppress

from .. import state
from . import command_line
from .programs import CMD, NEEDS_GIT, STARTABLE, git_shell, git_tools, on_path, powershell, powershell_argv

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..wire.base import Wire

POSIX_SHELLS = ("sh", "bash")
# These are the same program in every shell. Others, such as find, are not.
_INTERPRETERS = (*POSIX_SHELLS, "python", "python3", "py", "node", "bun", "deno", "uv", "pwsh", "powershell", "cmd")
_OWN_FOLDERS = ("HOOKSHIFT_PACK_DIR", "HOOKSHIFT_SCRIPTS_DIR", "USERPROFILE")
_BY_SUFFIX = {".py": "python3", ".js": "node", ".mjs": "node", ".cjs": "node", ".sh": "bash", "": "bash"}


def adapted(
    argv: list[str], line: str, source: Wire, cwd: str, env: dict[str, str]
) -> tuple[list[str], dict[str, str]]:
    """`argv` is what would run on other systems, and `line` the command that it gives to a shell, if any."""
    env = {**env, "PYTHONUTF8": "1", "PYTHONIOENCODING": "utf-8"}
    if line:
        argv = argv_of_line(line, source, env) or argv
    if argv[:-1] == CMD or env.get("HOOKSHIFT_TARGET") == source.agent:  # these are used to backslashes
        env |= {name: os.path.normpath(env[name]) for name in source.project_variables if name in env}
    name, *arguments = with_interpreter(argv, cwd)
    if name == "python3":  # often only a stub that opens the Microsoft Store
        return [sys.executable, "-X", "utf8", *arguments], env
    if name in ("python", "py") and arguments[:1] in (["-I"], ["-E"]):  # these make it ignore the variables
        return [name, "-X", "utf8", *arguments], env
    if name not in POSIX_SHELLS:
        return [name, *arguments], env
    shell = git_shell(name)
    if not shell:
        raise FileNotFoundError(NEEDS_GIT)
    search_path = [*_python3_folder(), *git_tools(shell), env.get("PATH", "")]
    return [shell, *arguments], {**env, "PATH": os.pathsep.join(search_path)}


def argv_of_line(line: str, source: Wire, env: dict[str, str]) -> list[str] | None:
    """None for a line that goes to a POSIX shell."""
    names = (*source.project_variables, *source.plugin_variables, *_OWN_FOLDERS)
    folders = {name: env[name] for name in names if name in env} | {"HOME": os.path.expanduser("~")}
    is_for_windows = command_line.is_for_windows(line)
    words = command_line.plain_words(line, folders)
    if words and _needs_no_shell(_without_posix_folder(words), is_for_windows, env):
        return words
    if source.windows_shell == "cmd" and is_for_windows:
        return [*CMD, command_line.for_cmd(line, names)]
    if command_line.needs_windows(line) or (is_for_windows and source.windows_shell == "powershell"):
        return powershell_argv(command_line.for_powershell(line, names))
    return None


def _needs_no_shell(words: list[str], is_for_windows: bool, env: dict[str, str]) -> bool:
    if not is_for_windows and any(word.startswith("/") for word in words) and git_shell():
        return False  # only that shell knows where /c/p and /tmp are
    if words[0] in _INTERPRETERS or os.path.dirname(words[0]):
        return True
    return (is_for_windows or not git_shell()) and bool(on_path(words[0], env.get("PATH")))


def with_interpreter(argv: list[str], cwd: str) -> list[str]:
    """A script gets the program that its shebang or its suffix names."""
    argv = _without_posix_folder(argv)
    file = os.path.normpath(os.path.join(cwd, argv[0]))
    suffix = os.path.splitext(file)[1].lower()
    if not (os.path.dirname(argv[0]) and os.path.isfile(file)) or suffix in STARTABLE:
        return argv
    if suffix == ".ps1":
        return powershell("-File", file, *argv[1:])
    with open(file, "rb") as script:
        first = script.readline(1024).decode("utf-8-sig", "replace")
    words = first[2:].split() if first.startswith("#!") else []
    interpreter = _without_posix_folder(words or [_BY_SUFFIX.get(suffix, "bash")])
    return [*interpreter, file.replace("\\", "/"), *argv[1:]]


def _without_posix_folder(words: list[str]) -> list[str]:
    if words[0] in ("/usr/bin/env", "env") and words[1:]:
        rest = words[2:] if words[1] == "-S" else words[1:]
        words = rest if rest and not rest[0].startswith("-") and "=" not in rest[0] else words
    folder, _, name = words[0].rpartition("/")
    return [name, *words[1:]] if folder in ("/bin", "/usr/bin", "/usr/local/bin", "/opt/homebrew/bin") else words


def _python3_folder() -> list[str]:
    """It holds a `python3` for Git's shell, and for every script that this starts."""
    with suppress(OSError):  # a hook that needs none still runs
        folder = state.path_of("python3", sys.executable)
        file = os.path.join(folder, "python3")
        if not os.path.isfile(file):
            os.makedirs(folder, exist_ok=True)
            python = shlex.quote(sys.executable.replace("\\", "/"))
            with open(f"{file}.{os.urandom(4).hex()}", "wb") as draft:
                draft.write(f'#!/bin/sh\nexec {python} -X utf8 "$@"\n'.encode())
            os.chmod(draft.name, 0o700)
            with suppress(FileExistsError):  # another call was quicker
                os.rename(draft.name, file)
        return [folder]
    return []
