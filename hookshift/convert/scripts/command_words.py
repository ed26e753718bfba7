"""What one simple shell command starts, told from its words."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from ...bridge.text.wrappers import only_looks_up, program_starts
from .channels import BOTH, NEITHER, Channels
from .programs import answers_of
from .script_files import JAVASCRIPT, OTHER, PYTHON, SHELL

INTERPRETER = re.compile(r"(ba|z|da)?sh|python[\d.]*|node|bun|deno|ruby|perl|php|pwsh|powershell|uv|tsx|source|\.")
# Each language's interpreters, and the options that give them a program's text.
_LANGUAGES = {
    SHELL: (r"(ba|z|da)?sh|source|\.", r"-[a-z]*c[a-z]*"),
    PYTHON: (r"python[\d.]*", r"-[a-zA-Z]*c"),
    JAVASCRIPT: (r"node|bun|deno|tsx|ts-node", r"-e|-p|-pe|--eval|--print"),
    OTHER: (r"ruby|perl|php|pwsh|powershell", r"-c|-[a-z]*e"),
}
# They set up an environment, and start the command that follows their options.
_RUNNERS = (
    *(("npx",), ("bunx",), ("pnpx",), ("uvx",), ("npm", "exec"), ("pnpm", "exec"), ("pnpm", "dlx"), ("yarn", "dlx")),
    *(("uv", "run"), ("poetry", "run"), ("pipenv", "run"), ("pdm", "run"), ("bundle", "exec")),
)
_RUNNER_OPTIONS_WITH_VALUE = (
    *("-p", "--package", "-w", "--with", "--with-requirements", "--with-editable", "--python", "--project", "--from"),
    *("--directory", "--extra", "--group", "--env-file", "--index", "--config-file", "--cache-dir"),
)
_PRELOADING = ("-r", "--require", "--import", "--preload")
_TASK_RUNNERS = ("npm", "pnpm", "yarn", "bun")
_SCRIPT_SUFFIX = re.compile(r"\.(sh|bash|zsh|py|[mc]?[jt]sx?|rb|pl|php|ps1)$")


class Launch(NamedTuple):
    """What a command starts."""

    files: tuple[str, ...] = ()
    inline: str | None = None  # a program's text
    reads_program: bool = False  # from its standard input
    module: str = ""  # of Python
    task: str = ""  # among the scripts of package.json
    language: str = ""  # of the interpreter that is named
    folder: str = ""  # to which it moves first
    unread: Channels = NEITHER  # by which a program that is no script may answer


def unwrapped(words: Sequence[str]) -> list[str]:
    words = words[program_starts(words)[-1] :]
    return ["test"] if only_looks_up(words) else list(words)


def launch_of(words: list[str]) -> Launch:
    """`words` are without their wrappers."""
    name = os.path.basename(words[0])
    if (known := answers_of(words)) != BOTH:
        return Launch(unread=known)
    for runner in _RUNNERS:
        if (name, *words[1 : len(runner)]) == runner:
            return _behind_runner(words[len(runner) :])
    if name in _TASK_RUNNERS and (task := _task_in(name, words[1:])):
        return Launch(task=task)
    if name == "eval":
        return Launch(inline=" ".join(words[1:]), language=SHELL)
    for language, (interpreters, _) in _LANGUAGES.items():
        if re.fullmatch(interpreters, name):
            return _interpreted(language, words[1:])
    return Launch(files=(words[0],)) if "/" in words[0] else Launch(unread=BOTH)


def _behind_runner(arguments: list[str]) -> Launch:
    at, folder = 0, ""
    while at < len(arguments) and arguments[at].startswith("-"):
        option, equals, value = arguments[at].partition("=")
        at += 1
        if option in _RUNNER_OPTIONS_WITH_VALUE and not equals:
            value, at = "".join(arguments[at : at + 1]), at + 1
        folder = value if option == "--directory" else folder
    options, command = arguments[:at], arguments[at:]
    if "-m" in options or "--module" in options:
        command = ["python", "-m", *command]
    if not command or "-c" in options or command[0].startswith("@") or ":" in command[0]:  # a package, or a URL
        return Launch(unread=BOTH)
    command[0] = re.sub(r"@[\w.^~-]+$", "", command[0])  # a version
    is_script = _SCRIPT_SUFFIX.search(command[0])
    return (Launch(files=(command[0],)) if is_script else launch_of(unwrapped(command)))._replace(folder=folder)


def _task_in(runner: str, arguments: list[str]) -> str:
    """Any other option may choose another package."""
    words = [word for word in arguments if word not in ("-s", "--silent", "--if-present")]
    is_spelt_out = words[:1] in (["run"], ["run-script"])
    task, *rest = words[is_spelt_out:] or [""]
    has_options = any(word.startswith("-") for word in rest[: rest.index("--") if "--" in rest else None])
    if has_options or _names_a_file(task) or task.startswith("-"):
        return ""
    return task if is_spelt_out or runner != "npm" or task in ("test", "start") else ""


def _names_a_file(word: str) -> bool:
    return not word.startswith("-") and bool("/" in word or "$" in word or _SCRIPT_SUFFIX.search(word))


def _interpreted(language: str, arguments: list[str]) -> Launch:
    launch = Launch(language=language)
    for at, word in enumerate(arguments):
        following = "".join(arguments[at + 1 : at + 2])
        if re.fullmatch(_LANGUAGES[language][1], word) and following:
            return launch._replace(inline=following)
        if word == "-m" and language == PYTHON and following:
            known = answers_of(arguments[at + 1 :])
            return launch._replace(module=following) if known == BOTH else Launch(unread=known)
        if word == "-" or (word == "-s" and language == SHELL):
            return launch._replace(reads_program=True)
        if word in ("--version", "-V") and len(arguments) == 1:
            return Launch()
        is_preloaded = language == JAVASCRIPT and at > 0 and arguments[at - 1] in _PRELOADING
        if _names_a_file(word) and (word.startswith((".", "/", "$")) or not is_preloaded):
            launch = launch._replace(files=(*launch.files, word))
            if not is_preloaded:
                return launch
    has_operands = any(not word.startswith("-") for word in arguments)
    return launch._replace(unread=BOTH) if has_operands else launch._replace(reads_program=True)
