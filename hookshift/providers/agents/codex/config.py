from __future__ import annotations

import shlex
from typing import Any

from ....bridge.text.values import dig, listed, mapping
from ....canonical import event as ev
from ....canonical.capability import COMMANDS_AND_MCP, EVERY_EVENT, Capabilities
from ....canonical.note import Note
from ....formats import toml_text
from ....formats.jsonc import BOM, COMMENT, TRAILING_COMMA, Path
from ...base.project import PROJECT, USER, Project
from ...base.provider import AnswerPattern, Found
from ...base.published import Published
from ...base.registration import STARTER, Entry, Request
from ...families.caveats import no_exit_code
from ...families.claude_patterns import ANSWER_PATTERNS, own
from ...families.packages import system
from ...families.packages.provider import PackageProvider
from ...families.settings.fields import COMMON_FIELDS, Alias, CommandFor, FailClosed, Field
from ...families.settings.reader import EventMapReader
from ...families.settings.switch import Switch
from .key_limits import KEY_LIMITS
from .trust import steps_to_take

HOOKS_JSON, CONFIG_TOML = ".codex/hooks.json", ".codex/config.toml"


class Codex(PackageProvider):
    name = "codex"
    title = "Codex"
    binary = "codex"
    published = Published(npm=("@openai/codex",), version_folders=("Caskroom/codex",))
    detect_paths = (".codex",)
    places = dict.fromkeys((PROJECT, USER), (HOOKS_JSON, CONFIG_TOML))
    plugins = system.CODEX
    home_variables = {".codex": ("CODEX_HOME", "")}
    own_events = ("notify",)
    review_step = "Open /hooks in Codex."
    unhooked_tools = {"write_stdin": "types into a running shell"}
    capabilities = Capabilities(
        "0.177.3",
        caveats=(no_exit_code("Codex"),),
        plain_results=COMMANDS_AND_MCP,
        key_limits=KEY_LIMITS,
        constant_keys=("tool_target_is_remote",),
        supplies={
            **dict.fromkeys(("transcript", "mode", "call_id", "result", "reply"), EVERY_EVENT),
            "model": tuple(name for name in EVERY_EVENT if name != ev.SESSION_END),
            "usage": (ev.AFTER_MODEL,),
        },
        late_context=True,
        start_causes=ev.START_CAUSES,
        max_wait={"SessionEnd": 3, "Interrupt": 3},
        handler_types={"mcp_tool": EVERY_EVENT},
        steps=(
            "Trust the project, then review the new hooks on Codex's start-up screen or with /hooks. "
            "Until then Codex skips them, and `codex exec` does not say so.",
        ),
    )
    answer_patterns = (
        *ANSWER_PATTERNS,
        AnswerPattern(
            "updatedInput", ("updatedInput",), own('"permissionDecision":"allow","updatedInput":{"command":"x"}')
        ),
    )
    shell_may_print = True
    fields = {
        **COMMON_FIELDS,
        "async": Field("background"),
        "onFailure": FailClosed("block", with_async=False),
        "commandWindows": CommandFor("windows"),
        "command_windows": Alias(CommandFor("windows")),
    }
    other_keys = ("state",)
    refuses = (COMMENT, TRAILING_COMMA, BOM)
    off_switch = Switch("features.hooks", off=False)
    starts_in_root = False

    def read_settings(self, reader: EventMapReader, data: Any) -> None:
        super().read_settings(reader, data)
        if reader.file.endswith(".toml"):
            if listed(data, "notify"):
                command = {"type": "command", "command": shlex.join(map(str, data["notify"]))}
                reader.read_handler("notify", {}, command, ("notify",))
            return
        for key in sorted(set(mapping(data)) - {"hooks", "description"}):
            reader.refuse_file(reader.place((key,)), f"the top-level key {key}")

    def denies_by_exit_code_too(self, request: Request, entry: Entry) -> bool:
        """An entry that stands without this keeps its text: Codex would skip a changed one until it is reviewed."""
        standing = request.project.text(self.target_file(request.project, entry.native)) or ""
        stands_without = f"{STARTER} {self.name} {entry.native} ||" in standing
        return not stands_without and super().denies_by_exit_code_too(request, entry)

    def drops_file_for(self, native: str, at: Path) -> bool:
        is_handler_in_group = at[-2:-1] == ("hooks",) and len(at) > 2
        return native in self.wire.events and is_handler_in_group

    def flaw(self, given: dict[str, Any]) -> str:
        return "this timeout is not whole" if isinstance(given.get("timeout"), float) else super().flaw(given)

    def takes_own_event(self, native: str) -> bool:
        return False  # notify is a setting of its own, not an entry

    def target_file(self, project: Project, native: str) -> str:
        # Codex asks for one form per folder. The user's own config.toml is left alone: Codex rewrites it.
        if project.scope == USER or project.path(HOOKS_JSON).exists():
            return HOOKS_JSON
        text = project.text(CONFIG_TOML) or ""
        has_tables = "[[hooks." in text and not _has_inline_hooks(text)
        return CONFIG_TOML if has_tables else HOOKS_JSON

    def obstacles(self, project: Project, found: list[Found]) -> list[Note]:
        return super().obstacles(project, found) + steps_to_take(project, found)


def _has_inline_hooks(text: str) -> bool:
    events = mapping(toml_text.load(text, CONFIG_TOML), "hooks")
    return any(dig(events, name, 0) and f"[[hooks.{name}]]" not in text for name in events)


PROVIDER = Codex()
