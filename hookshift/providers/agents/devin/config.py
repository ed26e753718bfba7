from __future__ import annotations

import os
import sys
from pathlib import Path

from ....canonical import event as ev
from ....canonical.capability import EVERY_EVENT, Capabilities
from ...base.project import PROJECT, USER
from ...families.claude_like import ClaudeLike
from ...families.settings.provider import JUDGED_EVENTS

HOOKS = ".devin/hooks.v1.json"


class Devin(ClaudeLike):
    name = "devin"
    title = "Devin"
    binary = "devin"
    detect_paths = (".devin", ".config/devin")
    places = {PROJECT: (HOOKS, ".devin/config.json"), USER: (".config/devin/config.json",)}
    local_places = (".devin/config.local.json",)
    home_variables = {".config": ("XDG_CONFIG_HOME", "")}
    also_loads = {"claude-code": (PROJECT, USER)}
    capabilities = Capabilities(
        None,
        supplies={"result": EVERY_EVENT, "reply": (ev.AGENT_STOP,)},
        handler_types={"prompt": JUDGED_EVENTS},
    )
    mcp_filter = "mcp_.*"  # with the generic mcp_call_tool
    starts_in_root = False

    def moved_folders(self) -> dict[str, Path]:
        if sys.platform == "win32" and os.environ.get("APPDATA"):
            return {".config/devin": Path(os.environ["APPDATA"], "devin")}
        return super().moved_folders()

    def events_at(self, file: str) -> tuple[str, ...]:
        return () if file.endswith("hooks.v1.json") else ("hooks",)


PROVIDER = Devin()
