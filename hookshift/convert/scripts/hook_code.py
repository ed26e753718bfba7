"""What a hook's command names, and the text of its scripts. Nothing is run."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ...bridge.handler import PACK_VARIABLE
from ...bridge.surroundings.placeholders import pasted
from ...bridge.wire.lookup import wire_for
from ...canonical.hook import Hook
from ...formats import shell
from ...providers.base.project import USER, Project
from ...providers.registry import provider
from .command_words import inline_text, scripts_in, unwrapped
from .script_files import JAVASCRIPT, PYTHON, SHELL, language_of, modules, started_scripts, without_comments
from .script_files import script_text as script_text

_MOST_FILES = 20
_ENDS_WELL = re.compile(r"(\|\||;)\s*(true|:|exit 0)\s*\Z")
_LEAVES_EARLY = re.compile(r"\bexit\b(?!\s+0)|\bexec\b|\bset -\w*e")
PROJECT_ROOT, WORKING_FOLDER, PLUGIN_ROOT, ELSEWHERE = "project", "cwd", "plugin", "elsewhere"


class Script(NamedTuple):
    word: str  # as the command spells it
    path: Path
    anchor: str  # what the path starts from
    is_program: bool  # it is started directly, so it needs the executable bit


@dataclass
class HookCode:
    text: str = ""  # the command, its scripts, and the files that those hand their work to
    opaque: bool = False  # some of what it runs could not be read
    scripts: list[Script] = field(default_factory=list)  # those that the command itself names
    programs: list[str] = field(default_factory=list)  # looked up on PATH
    uncommented: str = ""  # `text` without comments
    hides_exit: bool = False  # the command exits 0 whatever its script does


def code_of(project: Project, hook: Hook) -> HookCode:
    text = "\n".join([hook.run, *(hook.args or ()), *hook.run_on.values()])
    hook_code = HookCode(text, opaque=hook.type == "http", uncommented=without_comments(text, SHELL))
    source = provider(hook.agent)
    if main_file := source.script(hook):
        for file in (main_file, *source.scripts_by_system(hook).values()):
            hook_code.scripts.append(Script(file, _own_file(project, file, source.aside(file)), PROJECT_ROOT, False))
    elif hook.type == "command":
        line = hook.run or next(iter(hook.run_on.values()), "")
        if hook.args is None:
            _follow_line(project, hook, hook_code, line)
        else:
            _follow(project, hook, hook_code, [[line, *hook.args]])
        hook_code.hides_exit = bool(_ENDS_WELL.search(line)) and not _LEAVES_EARLY.search(line)
    _read_scripts(project, hook, hook_code)
    return hook_code


def _read_scripts(project: Project, hook: Hook, hook_code: HookCode) -> None:
    paths: list[Path | None] = list(dict.fromkeys(script.path for script in hook_code.scripts))
    for position, path in enumerate(paths):  # it grows on the way
        text = script_text(path) if path and position < _MOST_FILES else None
        if path is None or text is None:
            hook_code.opaque = True
            continue
        language = language_of(path, text)
        code = without_comments(text, language)
        hook_code.uncommented += f"\n{code}"
        if hook.type != "plugin" or position == 0:  # a plugin's text is parsed as one module
            hook_code.text += f"\n{text}"
        further = _started_by(project, hook, path, code) if language == SHELL else modules(path, code, language)
        for found in further:
            normal = Path(os.path.normpath(found)) if found else None
            if normal not in paths:
                paths.append(normal)


def _started_by(project: Project, hook: Hook, path: Path, code: str) -> Iterator[Path | None]:
    for started in started_scripts(code):
        if started and started.is_beside:
            yield path.parent / started.word
        else:
            script = started and _located(project, hook, started.word, False)
            yield script.path if script else None


def _own_file(project: Project, file: str, aside: str | None) -> Path:
    """The user's file, also when it has made way for ours."""
    text = script_text(project.path(file))
    has_moved = aside and (text is None or ".hookshift/run.py" in text) and project.path(aside).exists()
    return project.path(aside if aside and has_moved else file)


def _follow_line(project: Project, hook: Hook, hook_code: HookCode, line: str) -> None:
    hook_code.opaque = hook_code.opaque or not shell.is_understood(line)
    _follow(project, hook, hook_code, shell.commands(line))


def _follow(project: Project, hook: Hook, hook_code: HookCode, commands: list[list[str]]) -> None:
    has_moved = False
    for words in map(unwrapped, commands):
        program, inline = words[0], inline_text(words)
        has_moved = has_moved or program == "cd"
        if inline and program.endswith("sh"):
            _follow_line(project, hook, hook_code, inline)
        elif inline:
            language = PYTHON if "python" in program else JAVASCRIPT
            hook_code.opaque = hook_code.opaque or bool(list(modules(project.root / "inline", inline, language)))
        named, is_readable = scripts_in(words)
        hook_code.opaque = hook_code.opaque or not is_readable
        if re.fullmatch(r"\w[\w.+-]*", program):
            hook_code.programs.append(program)
        for word in named:
            script = _located(project, hook, word, word == program)
            if script and not (has_moved and script.anchor == WORKING_FOLDER and not script.path.exists()):
                hook_code.scripts.append(script)
            else:
                hook_code.opaque = True


def _located(project: Project, hook: Hook, word: str, is_program: bool) -> Script | None:
    wire = wire_for(hook.speaks)
    word = pasted(word, wire.other_placeholders(".")).replace(os.sep, "/") if hook.plugin_root else word
    in_plugin, in_project = (*wire.plugin_variables, *wire.plugin_placeholders), hook.scripts_dir or hook.project_dir
    pack = hook.origin and re.match(r"\.hookshift/packs/[^/]+", hook.origin.file)
    anchors = {
        "${" + PACK_VARIABLE + "}": (PLUGIN_ROOT, pack[0] if pack else None),
        "$(git rev-parse --show-toplevel)": (PROJECT_ROOT, "."),
        **{"${" + name + "}": (PROJECT_ROOT, in_project or ".") for name in wire.project_variables},
        **{"${" + name + "}": (PLUGIN_ROOT, hook.plugin_root) for name in in_plugin},
        **dict.fromkeys(("~", "${HOME}"), (ELSEWHERE, "~")),
        "": (ELSEWHERE, "/"),
    }
    head, _, rest = word.partition("/")
    anchor, folder = anchors.get(head, (WORKING_FOLDER, hook.cwd or "."))
    rest = rest if head in anchors else word
    # A user's hook runs in whichever project the agent is in.
    if folder is None or re.search(r"[$*`\0]|://", rest) or (project.scope == USER and folder == "."):
        return None
    return Script(word, project.path(os.path.normpath(os.path.join(folder, rest))), anchor, is_program)
