"""Notes on a hook that hold whatever the target."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import replace

from ..canonical.event import TOOL_EVENTS
from ..canonical.hook import Hook
from ..canonical.note import ACTION, Note
from ..providers.project import PROJECT, Project
from ..providers.provider import fault, native_event
from ..providers.registry import agents, provider
from ..providers.wire import wire_for
from .layout import pack_holding
from .usage import ELSEWHERE, Usage
from .watching import watched_tools

_INPUT_VARIABLE = re.compile(r"\$\{?((?:[A-Z]+_)?(?:TOOL_INPUT|TOOL_NAME|FILE_PATHS?)\w*)")
_HOME = re.compile(r"(?<![\w.$})/])(~/|\$\{?HOME\b|/(home|Users)/[^/\s]+|/root/|[A-Z]:\\Users\\)")
_SECRET_NAME = r"\w*(?:TOKEN|SECRET|PASSWORD|PASSWD|API_?KEY|AUTHORIZATION)\w*"
_SECRET = re.compile(
    rf"""(?i:{_SECRET_NAME}["']?[=:]\s*["']?(?:bearer\s+)?[\w./+-]{{8,}}|bearer\s+[\w./+-]{{12,}})"""
    r"|\b(?:sk-|gh[pousr]_|github_pat_|xox[abp]-|AKIA)[\w-]{12,}|://[^/\s:@]+:[^/\s@$]+@|hooks\.slack\.com/services/\w"
)


def text_notes(project: Project, hook: Hook, usage: Usage) -> list[Note]:
    """What its text shows. These are the same on every machine."""
    source = provider(hook.agent)
    speaks, dialect = source.dialect(usage.text)
    notes = [
        *([dialect] if dialect and speaks == hook.speaks else []),
        *source.script_notes(hook, usage.text),
        *_dead_matcher(hook),
        *_input_variables(hook),
        *(_unshareable(project, hook, usage) if project.scope == PROJECT else ()),
    ]
    return [replace(note, hook=hook.name) for note in notes]


def missing_scripts(hook: Hook, usage: Usage) -> Iterator[Note]:
    for script in usage.scripts:
        if not script.path.exists():
            is_link = any(path.is_symlink() and not path.exists() for path in (script.path, *script.path.parents))
            problem, remedy = "is a dangling link" if is_link else "does not exist", "Restore it, or correct the path."
        elif script.is_program and not os.access(script.path, os.X_OK):
            problem, remedy = "is not executable", "Make it executable, or start it with its interpreter."
        else:
            continue
        yield Note("script-missing", ACTION, f"{script.word} {problem}.", "run", hook.name, remedy=remedy)


def _dead_matcher(hook: Hook) -> Iterator[Note]:
    if hook.event not in TOOL_EVENTS or not hook.matcher:
        return
    source, wire = provider(hook.agent), wire_for(hook.speaks)
    watch = watched_tools(hook, hook.source_event or native_event(wire, hook.event) or "", wire)
    if watch.tools or watch.own_kinds or watch.names_mcp:
        return
    # An unlisted name may be a real tool of this agent, unless it is a built-in one of another.
    kinds = {tool.name: tool.kind for each in agents() for tool in each.wire.tools if not wire.tool_named(tool.name)}
    borrowed = [kinds[name] for name in watch.other_names if name in kinds]
    is_expression = re.search(r"==|&&|\w\([^|?]*[:* /][^|]*\)$", hook.matcher)
    if borrowed or is_expression:
        meant = dict.fromkeys(tool.name for tool in wire.tools if tool.kind in borrowed)
        remedy = f"Write {'|'.join(meant)}." if meant else "A matcher names tools; test their arguments in the script."
        yield fault("dead-matcher", f"No tool of {source.title} can match {hook.matcher}.", remedy, "matcher")


def _input_variables(hook: Hook) -> Iterator[Note]:
    source = provider(hook.agent)
    for name in dict.fromkeys(_INPUT_VARIABLE.findall(hook.run)):
        if not re.search(rf"\b{name}=|\bread\b[^;|]*\b{name}\b", hook.run) and name not in hook.env:
            message = f"The command expects ${name}, which {source.title} does not set."
            yield fault("input-variable", message, "Read the JSON on standard input.", name)


def _unshareable(project: Project, hook: Hook, usage: Usage) -> Iterator[Note]:
    commands = " ".join([hook.run, *(hook.args or ()), *hook.run_on.values(), hook.cwd or "", hook.plugin_root or ""])
    remedy = "Move it into the project, or convert with --scope user."
    in_pack = hook.origin and pack_holding(hook.origin.file)
    outside = [
        script.word
        for script in usage.scripts
        if not os.path.normpath(script.path).startswith((f"{project.root}{os.sep}", "/usr/", "/bin/"))
        and (script.anchor == ELSEWHERE or not in_pack)
    ]
    if _HOME.search(commands):
        yield fault("not-shareable", "It names a path in someone's home, which a teammate lacks.", remedy, "run")
    elif outside:
        yield fault("not-shareable", f"{outside[0]} lies outside the project, so a teammate lacks it.", remedy, "run")
    settings = {"run": commands, "url": hook.url or ""}
    settings |= {
        key: " ".join(map("=".join, pairs.items())) for key, pairs in (("env", hook.env), ("headers", hook.headers))
    }
    for key in (key for key, text in settings.items() if _SECRET.search(text)):
        message = f"Its {key} seems to hold a secret, which would be committed with the manifest."
        yield fault("not-shareable", message, "Take the secret from an environment variable.", key)
