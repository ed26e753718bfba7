"""What a hook's command names, and the text of its scripts. Nothing is run."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from ..canonical.hook import Hook
from ..formats import shell
from ..providers.project import USER, Project
from ..providers.registry import provider
from ..providers.wire import wire_for

MAX_SCRIPT = 1 << 20
_INTERPRETER = re.compile(r"(ba|z|da)?sh|python[\d.]*|node|bun|deno|ruby|perl|php|pwsh|powershell|uv|tsx|source|\.")
_WRAPPERS = ("env", "exec", "command", "nohup", "time")
# Programs that give no answer of their own beyond what the command line shows.
_TRANSPARENT = {
    *("echo", "printf", "cat", "jq", "grep", "sed", "awk", "tee", "head", "tail", "tr", "cut", "wc", "date", "sleep"),
    *("exit", "true", "false", ":", "test", "[", "cd", "read", "set", "touch", "mkdir", "dirname", "pwd", "git"),
}
_SCRIPT_SUFFIX = re.compile(r"\.(sh|bash|zsh|py|[mc]?[jt]s|rb|pl|php|ps1)$")
_DELEGATES = re.compile(
    r"""(?m)^\s*(source|\.|exec)\s+["'$./\w]|^\s*from\s+\.|sys\.path|runpy|(from|require\(|import\()\s*["']\.\.?/"""
    r"""|(^|[|;&])\s*((ba)?sh|python3?|node)?\s*"?(\$\(dirname|\$\{?\w*(DIR|ROOT)\w*\}?"?/|\./)"""
)
PROJECT_ROOT, WORKING_FOLDER, PLUGIN_ROOT, ELSEWHERE = "project", "cwd", "plugin", "elsewhere"


@dataclass(frozen=True)
class Script:
    word: str  # as the command spells it
    path: Path
    anchor: str  # what the path starts from
    is_program: bool  # it is started directly, so it needs the executable bit


@dataclass
class Usage:
    text: str = ""  # the command and its scripts
    opaque: bool = False  # some of what it runs could not be read
    scripts: list[Script] = field(default_factory=list)
    programs: list[str] = field(default_factory=list)  # looked up on PATH


def usage_of(project: Project, hook: Hook) -> Usage:
    usage = Usage("\n".join([hook.run, *(hook.args or ()), *hook.run_on.values()]), opaque=hook.type == "http")
    source = provider(hook.agent)
    if file := source.script(hook):
        usage.scripts.append(Script(file, _own_file(project, file, source.aside(file)), PROJECT_ROOT, False))
    elif hook.type == "command":
        line = hook.run or next(iter(hook.run_on.values()), "")
        _follow(project, hook, usage, [[line, *hook.args]] if hook.args is not None else shell.commands(line))
    for script in usage.scripts:
        text = script_text(script.path)
        usage.text += f"\n{text or ''}"
        usage.opaque = usage.opaque or text is None or bool(_DELEGATES.search(text))
    return usage


def script_text(path: Path) -> str | None:
    try:
        data = path.read_bytes() if path.is_file() and path.stat().st_size <= MAX_SCRIPT else b"\0"
    except (OSError, ValueError):
        return None
    return None if b"\0" in data else data.decode("utf-8-sig", "replace")


def _own_file(project: Project, file: str, aside: str | None) -> Path:
    """The user's file, also when it has made way for ours."""
    text = script_text(project.path(file))
    has_moved = aside and (text is None or ".hookshift/run.py" in text) and project.path(aside).exists()
    return project.path(aside if aside and has_moved else file)


def _follow(project: Project, hook: Hook, usage: Usage, commands: list[list[str]]) -> None:
    has_moved = False
    for words in commands:
        while len(words) > 1 and (words[0] in _WRAPPERS or re.match(r"\w+=", words[0])):
            words = words[1:]
        program, name = words[0], os.path.basename(words[0])
        has_moved = has_moved or program == "cd"
        if _INTERPRETER.fullmatch(name):
            inline = next((words[at + 1] for at, word in enumerate(words[:-1]) if word in ("-c", "-lc", "-e")), None)
            if inline is not None and name.endswith("sh"):
                _follow(project, hook, usage, shell.commands(inline))
            files = [word for word in words[1:] if "/" in word or _SCRIPT_SUFFIX.search(word)]
            named = [] if inline is not None else files[:1]
            usage.opaque = usage.opaque or not (named or inline)
        else:
            named = [program] if "/" in program else []
            usage.opaque = usage.opaque or not (named or program in _TRANSPARENT)
        if re.fullmatch(r"\w[\w.+-]*", program):
            usage.programs.append(program)
        for word in named:
            script = _located(project, hook, word, word == program)
            if script and not (has_moved and script.anchor == WORKING_FOLDER and not script.path.exists()):
                usage.scripts.append(script)
            else:
                usage.opaque = True


def _located(project: Project, hook: Hook, word: str, is_program: bool) -> Script | None:
    wire = wire_for(hook.speaks)
    anchors = {
        "$(git rev-parse --show-toplevel)": (PROJECT_ROOT, "."),
        **{"${" + name + "}": (PROJECT_ROOT, hook.project_dir or ".") for name in wire.project_variables},
        **{"${" + name + "}": (PLUGIN_ROOT, hook.plugin_root) for name in wire.plugin_variables},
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


def suggested_name(hook: Hook, usage: Usage) -> str:
    stems = [Path(script.word).stem for script in usage.scripts]
    programs = [name for name in usage.programs if not _INTERPRETER.fullmatch(name)]
    first = next(iter(stems + programs), hook.type if hook.type != "command" else hook.event)
    return re.sub(r"[^\w.-]+", "-", first).strip("-.")[:40] or "hook"
