"""Where the file lies that a word of a hook's command names."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import NamedTuple

from ...bridge.handler import PACK_VARIABLE
from ...bridge.surroundings.placeholders import pasted
from ...bridge.wire.lookup import wire_for
from ...canonical.hook import Hook
from ...providers.base.layout import PACKS
from ...providers.base.project import USER, Project
from .shell_values import GIT_ROOT

PROJECT_ROOT, WORKING_FOLDER, PLUGIN_ROOT, ELSEWHERE = "project", "cwd", "plugin", "elsewhere"


class Script(NamedTuple):
    word: str  # as the command spells it
    path: Path
    anchor: str  # what the path starts from
    is_program: bool = False  # it is started directly, so it needs the executable bit


def pack_root(hook: Hook) -> str | None:
    """The folder of the innermost pack that the hook comes from."""
    pack = hook.origin and re.match(rf"(/?{re.escape(PACKS)}/[^/]+)+", hook.origin.file)
    return pack[0] if pack else None


def located(project: Project, hook: Hook, word: str) -> Script | None:
    wire = wire_for(hook.speaks)
    word = pasted(word, wire.other_placeholders(".")).replace(os.sep, "/") if hook.plugin_root else word
    in_plugin, in_project = (*wire.plugin_variables, *wire.plugin_placeholders), hook.scripts_dir or hook.project_dir
    anchors = {
        "${" + PACK_VARIABLE + "}": (PLUGIN_ROOT, pack_root(hook)),
        GIT_ROOT: (PROJECT_ROOT, "."),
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
    name = Path(os.path.normpath(os.path.join(folder, rest))).as_posix()
    if project.scope == USER and name.startswith(f"~/{PACKS}/"):
        name = name.removeprefix("~/")  # only under that name is a pack found that is still to be written
    return Script(word, project.path(name), anchor)
