"""Where Windows keeps the shells and interpreters that hooks name."""

from __future__ import annotations

import os
import sys

CMD = ["cmd.exe", "/d", "/s", "/c"]
NEEDS_GIT = "it needs a POSIX shell; install Git for Windows"
STARTABLE = (".exe", ".com", ".cmd", ".bat")


def on_path(name: str, search_path: str | None = None) -> str | None:
    """Unlike Windows itself, it never looks in the working folder, which for a user's hook may be anyone's."""
    suffixes = ("",) if name.lower().endswith(STARTABLE) else STARTABLE
    folders = (os.environ.get("PATH", "") if search_path is None else search_path).split(os.pathsep)
    files = (os.path.join(folder.strip('"'), name + suffix) for folder in folders if folder for suffix in suffixes)
    return next(filter(os.path.isfile, files), None)


def git_shell(name: str = "bash") -> str | None:
    """Git for Windows keeps its shell off PATH, and the bash that is on it starts another system, WSL."""
    homes = []
    if git := on_path("git"):  # in Git/cmd, Git/bin or Git/mingw64/bin
        above = os.path.dirname(os.path.dirname(git))
        homes += [above, os.path.dirname(above)]
    for variable, below in (("PROGRAMFILES", "Git"), ("LOCALAPPDATA", "Programs/Git")):
        if variable in os.environ:
            homes.append(os.path.join(os.environ[variable], below))
    folders = [os.path.join(home, below) for home in homes for below in ("bin", "usr/bin")]
    if shell := on_path("sh"):
        folders.append(os.path.dirname(shell))
    return on_path(name, os.pathsep.join(folders))


def git_tools(shell: str) -> list[str]:
    """The folders of the programs that come with that shell, such as grep."""
    home = os.path.dirname(os.path.dirname(os.path.normpath(shell))).removesuffix(os.sep + "usr")
    return [os.path.join(home, "mingw64", "bin"), os.path.join(home, "usr", "bin")]


def powershell(*arguments: str) -> list[str]:
    program = "pwsh" if sys.platform != "win32" or on_path("pwsh") else "powershell"
    return [program, "-NoProfile", "-NonInteractive", "-ExecutionPolicy", "Bypass", *arguments]


def powershell_argv(command: str) -> list[str]:
    # Left to itself, -Command turns every failure into exit 1, and with that a refusal into a crash.
    relay = "\nif (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE }; exit 1 }"
    return powershell("-Command", command + relay)


def command_for(argv: list[str], cwd: str, env: dict[str, str]) -> list[str] | str:
    """What `subprocess` is to be given. Windows would look on the bridge's PATH, and from the bridge's folder."""
    name = argv[0]
    if os.path.dirname(name):
        folder, name = os.path.split(os.path.normpath(os.path.join(cwd, name)))
        file = on_path(name, folder)
    else:
        file = on_path(name, env.get("PATH")) or on_path(name)
    if not file:
        raise FileNotFoundError(f"{'PowerShell' if name == 'powershell' else argv[0]} was not found")
    if argv[:-1] == CMD:  # it takes its line as it is, and knows no escaped quotation marks
        return f'"{file}" {" ".join(CMD[1:])} "{argv[-1]}"'
    return [file, *argv[1:]]
