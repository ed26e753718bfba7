"""Skills and subagents, whose Markdown frontmatter can hold hooks that run only there."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import PurePosixPath

from ....canonical import event as ev
from ....canonical.hook import Hook
from ...base.glance import glance
from ...base.project import Project
from ...families.packages.folder import PluginFolder
from ...families.packages.system import CLAUDE_CODE

SKILL = "SKILL.md"
IN_PROJECT = (f".claude/skills/*/{SKILL}", ".claude/commands/**/*.md", ".claude/agents/**/*.md")
IN_PLUGIN = (f"skills/*/{SKILL}", "commands/**/*.md")
_HAS_HOOKS = re.compile(r"""\ufeff?---.*\n((?!---).*\n)*?["']?hooks["']?[ \t]*:""")


def has_hooks(project: Project, file: str) -> bool:
    return file.endswith(".md") and bool(_HAS_HOOKS.match(glance(project, file)))


def files(project: Project, patterns: tuple[str, ...], folder: str = ".") -> list[str]:
    return [file for pattern in patterns for file in project.matching(pattern, folder) if has_hooks(project, file)]


def confined(project: Project, file: str, hook: Hook) -> Hook:
    """The hook as it runs in this file's skill or subagent."""
    path = PurePosixPath(file)
    kind = next((part for part in reversed(path.parts) if part in ("commands", "agents")), "agents")
    if path.name != SKILL and kind == "agents":
        event = ev.SUBAGENT_STOP if hook.event == ev.AGENT_STOP else hook.event
        return replace(hook, event=event, only_in=f"the subagent {path.stem}")
    owner = next((str(each) for each in path.parents if file in files_of_plugin(project, str(each))), None)
    name, folder = (path.parent.name, path.parent.as_posix()) if path.name == SKILL else (path.stem, None)
    return replace(
        hook,
        only_in=f"the skill {name or project.root.name}",
        plugin_root=owner or folder,
        once=hook.extra.get("once") is True,
        extra={key: value for key, value in hook.extra.items() if key != "once"},
    )


def files_of_plugin(project: Project, folder: str) -> list[str]:
    return files(project, IN_PLUGIN, folder) if PluginFolder(project, CLAUDE_CODE, folder).is_recognised else []
