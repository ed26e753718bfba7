"""The variables that a hook's own agent would take from its settings files.

They are read for each call, so that a private value reaches the hook without being stored in the project.
"""

from __future__ import annotations

import os

from ..text.fastjson import dumps
from ..text.values import json_object, mapping
from ..wire.base import INHERITED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..wire.base import Wire


def with_settings(inherited: dict[str, str], source: Wire, project: str | None, kept: dict[str, str]) -> dict[str, str]:
    """`kept` is the manifest's copy of the shared file's variables, which outlives that file."""
    env: dict[str, str] = {}
    for layer in source.variable_files:
        if layer == INHERITED:
            env.update(inherited)
            continue
        file = first_present(layer, project)
        given = variables_in(file) if file else {}
        if layer == source.shared_settings:
            given = {**kept, **given}
        if source.expands_settings and layer.endswith(".json"):
            given = {name: os.path.expandvars(value) for name, value in given.items()}
        # A plugin's option may be a secret, so it never comes from a project's file.
        env.update({name: value for name, value in given.items() if not name.startswith(source.option_prefix or ())})
    return env


def first_present(layer: str, project: str | None) -> str | None:
    """Without a project, only the files outside one count."""
    for name in layer.split("|"):
        path = os.path.join(project or "", place(name))
        if os.path.isabs(path) and os.path.isfile(path):
            return path
    return None


def place(pattern: str) -> str:
    """Fills in each `${VARIABLE:-default}`, from the inside out, and a leading `~`."""
    filled = ""
    while "${" in pattern:
        pattern, _, rest = pattern.rpartition("${")
        inner, _, after = (rest + filled).partition("}")
        variable, _, default = inner.partition(":-")
        filled = (os.environ.get(variable) or default) + after
    return os.path.expanduser(pattern + filled)


def variables_in(file: str) -> dict[str, str]:
    if file.endswith(".json"):
        return as_variables(settings_under("env", file))
    from ..text.dotenv import dotenv_variables

    return as_variables(dotenv_variables(_text_of(file)))


def as_variables(given: dict[str, Any]) -> dict[str, str]:
    texts = {name: value if isinstance(value, str) else dumps(value) for name, value in given.items()}
    # No process can be given these, and the attempt would keep the hook from starting.
    return {name: value for name, value in texts.items() if name and "=" not in name and "\0" not in name + value}


def settings_under(key: str, file: str) -> dict[str, Any]:
    return mapping(settings_with(key, file), key)


def settings_with(key: str, file: str) -> dict[str, Any]:
    """A JSON file is parsed only if it mentions the key."""
    text = _text_of(file)
    if f'"{key}"' not in text:
        return {}
    settings = json_object(text)
    if settings is None:
        import re

        without_comments = re.sub(r'("(?:\\.|[^"\\])*")|//.*|/\*[\s\S]*?\*/', r"\1", text)
        settings = json_object(without_comments)
    return settings or {}


def _text_of(file: str) -> str:
    """A file that cannot be read sets nothing, as in the agents."""
    try:
        with open(file, "rb") as opened:
            return opened.read().decode(errors="replace").removeprefix("\ufeff")
    except OSError:
        return ""
