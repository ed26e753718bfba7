"""A plugin's options, from where the user keeps them. A project's files never set one."""

from __future__ import annotations

import os

from ....bridge.surroundings.placeholders import pasted
from ....bridge.surroundings.settings_env import as_variables, place, settings_under
from ....bridge.text.values import dig, mapping

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ....bridge.wire.base import Json

_PLACEHOLDER = "${user_config."


def with_options(route: Json, folder: str, prefix: str, users_settings: str) -> Json:
    declared = settings_under("userConfig", os.path.join(folder, ".claude-plugin", "plugin.json"))
    saved = _saved(route["plugin_id"], users_settings) if declared else {}
    variables, placeholders = {}, {}
    for key, option in declared.items():
        name = prefix + "".join(each if each.isalnum() else "_" for each in key).upper()
        # Claude Code keeps a secret in the keychain, which is not ours to read.
        value = saved.get(key, os.environ.get(name))
        if value is not None:
            variables[name] = _as_text(value)
        value = dig(option, "default") if value is None else value  # a default gets no variable
        if value is not None:
            placeholders[f"user_config.{key}"] = _as_text(value)
    route = {**route, "env": as_variables(variables) | route.get("env", {})}
    if "args" not in route:
        if _PLACEHOLDER in route.get("run", ""):
            raise ValueError("it names an option in a shell command, which Claude Code refuses too; give it args")
        return route
    for word in (route["run"], *route["args"]):
        for key in (each.partition("}")[0] for each in word.split(_PLACEHOLDER)[1:]):
            if f"user_config.{key}" not in placeholders:
                raise ValueError(f"the plugin's option {key} has no value; set {prefix}{key.upper()}")
    program, *args = (pasted(word, placeholders) for word in (route["run"], *route["args"]))
    return {**route, "run": program, "args": args}


def _saved(plugin_id: str, users_settings: str) -> dict[str, Any]:
    """An id without a marketplace, as a pack has, stands for that name in any."""
    configs = settings_under("pluginConfigs", place(users_settings))
    ids = [each for each in configs if plugin_id in (each, each.partition("@")[0])]
    return mapping(configs, ids[0], "options") if ids else {}


def _as_text(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(map(_as_text, value))
    return str(value).lower() if isinstance(value, bool) else str(value)
