"""An extension's settings, which Gemini CLI hands to its hooks as variables."""

from __future__ import annotations

import os

from ....bridge.surroundings.settings_env import place, settings_with, variables_in
from ....bridge.text.values import listed, string

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ....bridge.wire.base import Json


def with_options(route: Json, folder: str, project: str, users_folder: str) -> Json:
    """A secret one is kept in the keychain, which is not ours to read, so the user's environment has to hold it."""
    declared = listed(settings_with("settings", os.path.join(folder, "gemini-extension.json")), "settings")
    names = [string(each, "envVar") for each in declared if isinstance(each, dict) and not each.get("sensitive")]
    if not names:
        return route
    users_own = os.path.join(place(users_folder), "extensions", route["plugin_id"], ".env")
    saved = variables_in(users_own) | variables_in(os.path.join(project, ".env"))
    return {**route, "env": {name: saved[name] for name in names if name in saved} | route.get("env", {})}
