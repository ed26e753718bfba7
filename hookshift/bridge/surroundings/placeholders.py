"""Makes the folders that a command names by a placeholder or a variable lead to where its files now lie."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..wire.base import Json, Wire

SCRIPTS_VARIABLE = "HOOKSHIFT_SCRIPTS_DIR"
_WORD_ENDS = " \t\n;&|)<>`"


def with_folders(route: Json, source: Wire, project: str, locate: Callable[[str], str], system: str) -> Json:
    """The route as it is to be started. The manifest keeps the command as it was written."""
    own = route.get("run_on", {}).get(system)
    words = [own] if own else [route.get("run", ""), *route.get("args", ())]
    env = route.get("env", {})
    is_program = "args" in route and not own  # no shell will read its words
    if "scripts_dir" in route:
        folder = locate(route["scripts_dir"])
        words = [with_scripts_from(folder, word, source.project_variables) for word in words]
        if is_program:
            words = [pasted(word, {SCRIPTS_VARIABLE: folder}) for word in words]
        env = {**env, SCRIPTS_VARIABLE: folder}
    if "plugin_root" in route:
        folder = locate(route["plugin_root"])
        values = dict.fromkeys(source.plugin_placeholders, folder) | source.other_placeholders(project)
        route = {"plugin_id": os.path.basename(folder), **route}
        if source.plugin_data_variables:
            from .plugin_data import data_variables

            data = data_variables(source, route["plugin_id"])
            env = data | env
            if is_program or source.plugin_placeholders:
                values |= data
        is_powershell = route.get("shell") == "powershell" or bool(own and system == "windows")
        if is_program:
            words = [pasted(word, values) for word in words]
        else:
            words = [pasted_for_shell(words[0], values, is_powershell)]
        env = {name: pasted(value, values) for name, value in env.items()}
    if own:
        route = {**route, "run_on": {system: words[0]}, "env": env}
    elif is_program:
        route = {**route, "run": words[0], "args": words[1:], "env": env}
    else:
        route = {**route, "run": words[0], "env": env}
    return source.with_plugin_options(route, folder, project) if "plugin_root" in route else route


def twin_of(script: str, command: str) -> str | None:
    """The file beside a script that has its name and a suffix, where the command is just that file."""
    path = command.strip("'")
    twin = script + os.path.splitext(path)[1]
    return twin if os.path.basename(path) == os.path.basename(twin) else None


def pasted(text: str, values: dict[str, str]) -> str:
    """For text that no shell will read."""
    for name, value in values.items():
        text = text.replace("${" + name + "}", value)
    return text


def pasted_for_shell(command: str, values: dict[str, str], is_powershell: bool = False) -> str:
    """As `pasted`, but each value stays plain text, whatever quotes stand around its placeholder."""
    escape, literal = ("`", _powershell_literal) if is_powershell else ("\\", _posix_literal)
    result, quote, at = "", "", 0
    while at < len(command):
        name = command[at + 2 :].partition("}")[0] if command.startswith("${", at) else ""
        if name in values:
            result += literal(values[name], quote)
            at += len("${}" + name)
            continue
        step = 2 if command[at] == escape and quote != "'" else 1
        if command[at] in "'\"" and quote in ("", command[at]):
            quote = "" if quote else command[at]
        result += command[at : at + step]
        at += step
    return result


def _posix_literal(value: str, open_quote: str) -> str:
    return open_quote + "'" + value.replace("'", "'\\''") + "'" + open_quote


def _powershell_literal(value: str, open_quote: str) -> str:
    if open_quote == "'":
        return value.replace("'", "''")
    return "".join(each if each.isalnum() or each in "\\/:._-" else f"`{each}" for each in value)


def with_scripts_from(folder: str, text: str, variables: tuple[str, ...]) -> str:
    """Where one of the variables leads to a file that the folder holds, SCRIPTS_VARIABLE takes its place."""
    for variable in variables:
        result, *rests = text.split(variable)
        for rest in rests:
            is_expanded = result.endswith(("$", "${", "$env:"))
            path = rest.partition("}")[2] if result.endswith("{") else rest
            result += (SCRIPTS_VARIABLE if is_expanded and _starts_with_file(folder, path) else variable) + rest
        text = result
    return text


def _starts_with_file(folder: str, text: str) -> bool:
    path = text.replace('"', "").replace("'", "") + " "
    ends = (at for at, character in enumerate(path) if character in _WORD_ENDS)
    return path.startswith(("/", "\\")) and any(os.path.isfile(folder + path[:end]) for end in ends)
