"""Notes on a hook that hold whatever the target."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import replace

from ...bridge.handler import SYSTEM
from ...bridge.text.redaction import holds_a_secret
from ...bridge.windows.command_line import in_posix_form
from ...bridge.wire.lookup import wire_for
from ...canonical.event import TOOL_EVENTS
from ...canonical.hook import Hook
from ...canonical.note import ACTION, APPROXIMATED, Note
from ...formats import conflicts
from ...providers.base.layout import pack_holding
from ...providers.base.project import PROJECT, Project
from ...providers.base.provider import fault, native_of
from ...providers.registry import provider
from ..place.matched_tools import borrowed_tools, matched_tools, matches_nothing, misspelt_tools
from ..scripts.hook_code import HookCode
from ..scripts.places import ELSEWHERE
from ..scripts.script_files import script_text
from ..sources.anchoring import is_brought_in, script_code
from .dead_guards import input_variables, why_dead

_USES_FOLDER = re.compile(r"""\bgit\b["',\s]+\w|\bpwd\b|\bPWD\b|getcwd|\bcwd\(\)""")
# ~ and $HOME are each teammate's own, so they matter only where a script is expected there.
_HOME = re.compile(r"(?<![\w.$})/*~-])(/(home|Users)/[^/\s]+|/root/|[A-Z]:\\+Users\\)")


def text_notes(project: Project, hook: Hook, hook_code: HookCode) -> list[Note]:
    """What its text shows. These are the same on every machine."""
    source = provider(hook.agent)
    speaks, dialect = source.dialect(hook_code.text)
    dead = why_dead(hook, hook_code)
    notes = [
        *([dialect] if dialect and speaks == hook.speaks else []),
        *source.script_notes(hook, hook_code.text),
        *_dead_matcher(hook),
        *_input_variables(hook),
        *([dead] if dead else []),
        *(() if hook.within else _moved_folders(hook, hook_code)),
    ]
    if project.scope == PROJECT or project.package:
        notes += [*_outside_paths(project, hook, hook_code), *_secrets(hook)]
    return [replace(note, hook=hook.name) for note in notes]


def missing_scripts(hook: Hook, hook_code: HookCode) -> Iterator[Note]:
    for script in hook_code.scripts:
        if not script.path.exists():
            is_link = any(path.is_symlink() and not path.exists() for path in (script.path, *script.path.parents))
            problem, remedy = "is a dangling link" if is_link else "does not exist", "Restore it, or correct the path."
        elif script.is_program and not os.access(script.path, os.X_OK):
            problem, remedy = "is not executable", "Make it executable, or start it with its interpreter."
        else:
            continue
        yield Note("script-missing", ACTION, f"{script.word} {problem}.", "run", hook.name, remedy=remedy)
    if os.name != "nt" and hook_code.scripts and _is_a_line_for_windows(hook):
        message = "Its command names a script in a way that only Windows reads, so it does not start on this system."
        remedy = "Write the path with forward slashes, and a variable as $NAME."
        yield Note("script-missing", ACTION, message, "run", hook.name, remedy=remedy)
    if conflicts.first_line(hook_code.text):
        marked = (each.word for each in hook_code.scripts if conflicts.first_line(script_text(each.path) or ""))
        message = f"{next(marked, 'A file that its script loads')} holds a merge conflict, so it cannot be relied on."
        yield Note("merge-conflict", ACTION, message, "run", hook.name, remedy="Resolve the conflict.")


def _is_a_line_for_windows(hook: Hook) -> bool:
    is_shell_line = hook.args is None and hook.shell != "powershell" and SYSTEM not in hook.run_on
    return is_shell_line and in_posix_form(hook.run) != hook.run


def _dead_matcher(hook: Hook) -> Iterator[Note]:
    source, wire = provider(hook.agent), wire_for(hook.speaks)
    native = native_of(wire, hook)
    if hook.event in TOOL_EVENTS and matches_nothing(hook, native):
        kinds = [borrowed_tools(hook.speaks).get(name) for name in matched_tools(hook, native, wire).other_names]
        meant = misspelt_tools(hook) or dict.fromkeys(tool.name for tool in wire.tools if tool.kind in kinds)
        remedy = f"Write {'|'.join(meant)}." if meant else "A matcher names tools; test their arguments in the script."
        yield fault("dead-matcher", f"No tool of {source.title} can match {hook.matcher}.", remedy, "matcher")


def _input_variables(hook: Hook) -> Iterator[Note]:
    source = provider(hook.agent)
    for name in input_variables(hook):
        message = f"The command expects ${name}, which {source.title} does not set."
        yield fault("input-variable", message, "Read the JSON on standard input.", name)


def _moved_folders(hook: Hook, hook_code: HookCode) -> Iterator[Note]:
    in_scripts = script_code(hook, hook_code)
    if hook.project_dir and is_brought_in(hook.project_dir):
        remedy = "Let the script find the pack's files from its own path."
        for name in (name for name in wire_for(hook.speaks).project_variables if name in in_scripts):
            message = f"It reaches its own files through {name}, so that holds {hook.project_dir}, not the project."
            yield Note("moved-folder", APPROXIMATED, message, name, remedy=remedy)
    if hook.cwd and is_brought_in(hook.cwd) and _USES_FOLDER.search(hook_code.uncommented):
        message = f"It starts in {hook.cwd}, where its script is, so git and relative paths do not see the project."
        yield Note("moved-folder", APPROXIMATED, message, "cwd", remedy="Name the script by a project variable.")


def _commands_and_folders(hook: Hook) -> str:
    return " ".join([hook.run, *(hook.args or ()), *hook.run_on.values(), hook.cwd or "", hook.plugin_root or ""])


def _outside_paths(project: Project, hook: Hook, hook_code: HookCode) -> Iterator[Note]:
    remedy = "Move it into the project, or convert with --scope user."
    remedy = "Move it into the folder that you package." if project.package else remedy
    in_pack = hook.origin and pack_holding(hook.origin.file)
    outside = [
        script.word
        for script in hook_code.scripts
        if not os.path.normpath(script.path).startswith((f"{project.root}{os.sep}", "/usr/", "/bin/"))
        and (script.anchor == ELSEWHERE or not in_pack)
    ]
    in_home = [word for word in outside if word.startswith(("~", "${HOME}"))]
    in_home += [folder for folder in (hook.cwd, hook.plugin_root) if folder and folder.startswith("~")]
    in_home += [found[0] for found in _HOME.finditer(" ".join([_commands_and_folders(hook), *hook.env.values()]))]
    if in_home:
        yield fault(
            "not-shareable", f"{in_home[0]} is a path in someone's home, which a teammate lacks.", remedy, "run"
        )
    elif outside:
        lack = "the package, so its users lack it" if project.package else "the project, so a teammate lacks it"
        yield fault("not-shareable", f"{outside[0]} lies outside {lack}.", remedy, "run")


def _secrets(hook: Hook) -> Iterator[Note]:
    settings = {"run": _commands_and_folders(hook), "url": hook.url or ""}
    for key, pairs in (("env", hook.env), ("headers", hook.headers)):
        settings[key] = " ".join(f"{name}={value}" for name, value in pairs.items())
    for key in (key for key, text in settings.items() if holds_a_secret(text)):
        message = f"Its {'command' if key == 'run' else key} seems to hold a secret, which a commit would give away."
        yield fault("not-shareable", message, "Take the secret from an environment variable.", key)
