"""The folder in which a plugin keeps its data: the one that its own agent gives it, outside the project."""

from __future__ import annotations

import os

from .settings_env import place

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..wire.base import Wire

_NO_MARKETPLACE = "inline"  # as Claude Code calls a plugin that is loaded straight from a folder


def data_variables(source: Wire, plugin_id: str) -> dict[str, str]:
    name, _, marketplace = plugin_id.partition("@")
    above, _, below = source.plugin_data_folder.rpartition("}")
    parts = [part.replace("MARKETPLACE", _plain(marketplace or _NO_MARKETPLACE)) for part in below.split("NAME")]
    folder = os.path.normpath(place(above + "}") + _plain(name).join(parts))
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError:
        pass  # a guard that never uses the folder must still run
    return dict.fromkeys(source.plugin_data_variables, folder)


def _plain(name: str) -> str:
    return "".join(each if each.isascii() and (each.isalnum() or each == "_") else "-" for each in name)
