from typing import Any

from ....canonical.capability import EVERY_EVENT, Capabilities
from ...base.project import PROJECT, USER
from ...families.claude_like import ClaudeLike
from ...families.claude_patterns import NESTED_BLOCK
from ...families.settings.fields import COMMON_FIELDS, MILLISECONDS, Field
from ...families.settings.launchers import LauncherSettings


class Augment(LauncherSettings, ClaudeLike):
    name = "augment"
    title = "Augment"
    binary = "auggie"
    detect_paths = (".augment",)
    places = dict.fromkeys((PROJECT, USER), (".augment/settings.json",))
    local_places = (".augment/settings.local.json",)
    capabilities = Capabilities(
        None,
        supplies={"result": EVERY_EVENT},
        project_gaps=("Only Augment's CLI loads project hooks; the editor extensions do not.",),
        gaps=("Augment cuts an MCP tool's name at 64 characters, so a guard on the server of such a tool misses it.",),
    )
    answer_patterns = (*ClaudeLike.answer_patterns, NESTED_BLOCK)
    launcher_folder = ".augment/hooks"
    fields = {**COMMON_FIELDS, "args": Field("args"), "timeout": MILLISECONDS}
    mcp_filter = None
    shell_may_print = True  # a project's launcher starts without a shell, but the user's path has a `~`, and gets bash

    def refine_fields(self, native: str, fields: dict[str, Any], extra: dict[str, Any]) -> None:
        """An empty `args` is none, and a command that starts with `~` goes to bash together with its `args`."""
        args = fields.get("args")
        if "run" in fields and args is not None and (not args or fields["run"].startswith("~")):
            fields["run"] = " ".join([fields["run"], *fields.pop("args")])


PROVIDER = Augment()
