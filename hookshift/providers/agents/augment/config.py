from __future__ import annotations

import re
from typing import Any

from ....canonical.capability import EVERY_EVENT, Capabilities
from ...base.project import PROJECT, USER
from ...base.provider import AnswerPattern
from ...families.claude_patterns import ANSWER_PATTERNS, REWRITE, own
from ...families.settings.fields import (
    COMMON_FIELDS,
    MILLISECONDS,
    Field,
)
from ...families.settings.launchers import LauncherSettings


class Augment(LauncherSettings):
    name = "augment"
    title = "Augment"
    binary = "auggie"
    detect_paths = (".augment",)
    places = dict.fromkeys((PROJECT, USER), (".augment/settings.json",))
    local_places = (".augment/settings.local.json",)
    own_events = ("PromptSubmit", "Notification")
    capabilities = Capabilities(
        None,
        supplies={"result": EVERY_EVENT},
        project_gaps=(
            "Only Augment's CLI loads project hooks; the editor extensions do not. "
            "Start it in the project's root, as the entries name their scripts by relative paths.",
        ),
    )
    answer_patterns = (
        *ANSWER_PATTERNS,
        REWRITE,
        AnswerPattern("block", (r"\bdecision\b", r"\bblock\b"), own('"decision":"block","reason":"why"')),
    )
    launcher_folder = ".augment/hooks"
    fields = {**COMMON_FIELDS, "args": Field("args"), "timeout": MILLISECONDS}
    mcp_filter = None

    def flaw(self, given: dict[str, Any]) -> str:
        is_shell_line = re.search(r"[|;&<>]", str(given.get("command")))
        return "this command is a shell line, not the path of a script" if is_shell_line else super().flaw(given)

    def named_tools(self, matcher: str) -> tuple[list[str], bool] | None:
        return None if "_" in matcher else super().named_tools(matcher)  # it may name an MCP tool


PROVIDER = Augment()
