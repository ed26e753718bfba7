"""On Windows, the agents do not all start a hook in one shell."""

from __future__ import annotations

from typing import Any

from ..bridge.handler import Runner
from ..bridge.windows import command_line
from ..bridge.windows.programs import CMD, git_shell, powershell_argv
from ..bridge.wire.base import Wire


class AgentRunner(Runner):
    """Starts a hook as the agent does, without the help that the bridge gives to one."""

    def on_windows(
        self, route: dict[str, Any], source: Wire, argv: list[str], cwd: str, env: dict[str, str]
    ) -> tuple[list[str], dict[str, str]]:
        if "script" in route or route.get("run", "").endswith(".ps1"):  # the agent finds a file's interpreter itself
            return super().on_windows(route, source, argv, cwd, env)
        if argv[:-1] != [source.shell, "-c"]:
            return argv, env
        line, names = route["run"], source.project_variables
        if source.windows_shell in ("git", "") and (shell := git_shell()):
            return [shell, "-c", line], env
        if source.windows_shell in ("git", "powershell"):
            return powershell_argv(command_line.for_powershell(line, names)), env
        return [*CMD, command_line.for_cmd(line, names)], env
