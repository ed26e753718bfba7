"""What a hook's command names, and the text of its scripts. Nothing is run."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ...bridge.windows.command_line import in_posix_form
from ...canonical.hook import Hook
from ...providers.base.project import Project
from ...providers.registry import provider
from . import refusal, silence
from .channels import Channels
from .following import Caller, Trail
from .places import PROJECT_ROOT, Script, pack_root
from .script_files import SHELL, script_text, without_comments
from .shell_values import Shell

_ENDS_WELL = re.compile(r"(\|\||;)\s*(true|:|exit 0)\s*\Z")
_LEAVES_EARLY = re.compile(r"\bexit\b(?!\s+0)|\bexec\b|\bset -\w*e")


@dataclass
class HookCode:
    text: str  # the command, its scripts, and the files that those hand their work to
    uncommented: str  # `text` without comments
    opaque: bool  # some of what it runs could not be read
    unread: Channels  # by which a program whose text is not here may answer
    scripts: list[Script]  # those that the command itself names
    programs: list[str]  # looked up on PATH
    hides_exit: bool  # the command exits 0 whatever its script does
    _trail: Trail

    @cached_property
    def cannot_refuse(self) -> bool:
        """Whether its text shows that it at most gives context, a message or an approval. In doubt it is False."""
        return refusal.cannot_refuse(self._trail, self.uncommented)

    @cached_property
    def writes_no_errors(self) -> bool:
        """Whether its text shows that it leaves standard error empty. In doubt it is False."""
        return silence.writes_no_errors(self._trail, self.uncommented)


def code_of(project: Project, hook: Hook) -> HookCode:
    trail = _followed(project, hook)
    command = "\n".join([hook.run, *(hook.args or ()), *hook.run_on.values()])
    files = [part for part in trail.parts if part.text]
    texts = [part.text for part in (files[:1] if hook.type == "plugin" else files)]  # a plugin is parsed as one module
    line = _line_of(hook) if hook.type == "command" and not provider(hook.agent).script(hook) else ""
    return HookCode(
        "\n".join([command, *texts]),
        "\n".join([without_comments(command, SHELL), *(part.code for part in files)]),
        trail.opaque,
        trail.unread,
        trail.scripts,
        trail.programs,
        bool(_ENDS_WELL.search(line)) and not _LEAVES_EARLY.search(line),
        trail,
    )


class HookCodes:
    """Follows each hook of a project once. It does not notice when a file changes, so keep it for one reading only."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._known: dict[tuple[str, str | None], HookCode] = {}

    def of(self, hook: Hook) -> HookCode:
        # A hook is given its name and its origin after it has first been read.
        key = repr(vars(hook) | {"name": "", "origin": None}), pack_root(hook)
        if key not in self._known:
            self._known[key] = code_of(self._project, hook)
        return self._known[key]


def _followed(project: Project, hook: Hook) -> Trail:
    trail, source = Trail(project, hook), provider(hook.agent)
    if main_file := source.script(hook):
        for file in (main_file, *source.scripts_by_system(hook).values()):
            script = Script(file, _own_file(project, file, source.aside(file)), PROJECT_ROOT)
            trail.scripts.append(script)
            trail.follow_file(script.path, "", Caller(Shell()))
    elif hook.type == "command" and hook.args is None:
        line = _line_of(hook) if hook.shell == "powershell" or not hook.run else in_posix_form(hook.run)
        trail.follow_text(line, SHELL, Caller(Shell()))
    elif hook.type == "command":
        trail.follow_command([_line_of(hook), *(hook.args or ())], Caller(Shell()))
    elif hook.type == "http":
        trail.give_up(Caller(Shell()))
    trail.finish()
    return trail


def _line_of(hook: Hook) -> str:
    return hook.run or next(iter(hook.run_on.values()), "")


def _own_file(project: Project, file: str, aside: str | None) -> Path:
    """The user's file, also when it has made way for ours."""
    text = script_text(project.path(file))
    has_moved = aside and (text is None or ".hookshift/run.py" in text) and project.path(aside).exists()
    return project.path(aside if aside and has_moved else file)
