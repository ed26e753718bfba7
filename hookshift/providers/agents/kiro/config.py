from __future__ import annotations

import shlex
from pathlib import PurePosixPath
from typing import Any

from ....bridge.text.values import mapping, present
from ....canonical import event as ev
from ....canonical.capability import EVERY_EVENT, FIRES, Capabilities, Caveat
from ....canonical.decision import CONTINUE
from ....canonical.hook import Hook
from ....canonical.note import APPROXIMATED, TRANSLATED, Note
from ...base.project import PROJECT, USER, Project
from ...base.provider import EXIT_2, PLAIN_TEXT, fault
from ...base.registration import BROKEN, Entry, JsonItem, Registration, Request
from ...families.claude_patterns import decision
from ...families.settings.fields import COMMON_FIELDS, same_name
from ...families.settings.provider import SettingsProvider
from ...families.settings.reader import EventMapReader
from .formats import flattened, from_editor_file
from .wire import FILE_EVENTS, WIRES

_PLACES = (".kiro/hooks/*.json", ".kiro/agents/*.json")
_CLI_2 = WIRES["cli-2"]


class Kiro(SettingsProvider):
    name = "kiro"
    title = "Kiro"
    binary = "kiro-cli"
    detect_paths = (".kiro",)
    places = {PROJECT: (*_PLACES, ".kiro/hooks/*.kiro.hook"), USER: _PLACES}
    home_variables = {".kiro": ("KIRO_HOME", "")}
    own_events = ("PreTaskExec", "PostTaskExec", "Manual")
    capabilities = Capabilities(
        None,
        caveats=(
            Caveat((ev.SESSION_END,), FIRES, "only the CLI has it"),
            Caveat((ev.AGENT_STOP,), CONTINUE, "Kiro continues once per turn"),
        ),
        supplies={"result": EVERY_EVENT},
        handler_types={"prompt": ()},
        steps=("Start a new session, and in the CLI trust the workspace. CLI 2.x runs these hooks only with --v3.",),
        gaps=("Hooks are reported not to fire inside Kiro's subagents.",),
    )
    answer_patterns = (EXIT_2, PLAIN_TEXT, decision("block"))
    fields = {**COMMON_FIELDS, **same_name("name", "enabled")}
    event_aliases = dict(zip(_CLI_2.events, ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop")))
    grouped = False
    needs_type = False
    seed = '{"version": "v1"}'
    fallback = f"echo {shlex.quote(BROKEN)}"  # whether exit 1 blocks is not known

    def read_settings(self, reader: EventMapReader, data: Any) -> None:
        if not isinstance(data, dict) or isinstance(data.get("hooks"), dict):
            super().read_settings(reader, data)
            agent = mapping(data).get("name") or PurePosixPath(reader.file).stem
            message = f"It runs only while Kiro's agent {agent} is selected. Converted, it runs for every agent."
            reader.annotate(Note("scoped", APPROXIMATED, message))
        elif "hooks" in data:
            reader.read_list(data["hooks"], ("hooks",), "trigger")
        elif data.keys() & {"when", "trigger"}:
            native, handler = from_editor_file(data)
            reader.read_handler(native, {}, handler, ())
            message = f"{reader.shown}: today's Kiro does not load a file that is a single hook."
            reader.annotate(fault("never-loaded", message, 'Move it into the hooks list of a "version": "v1" file.'))

    def hook_fields(self, native: str, given: dict[str, Any]) -> dict[str, Any]:
        handler = flattened(given)
        if isinstance(handler.get("timeout_ms"), (int, float)):
            handler["timeout"] = handler.pop("timeout_ms") / 1000
        return super().hook_fields(native, handler)

    def refine_fields(self, native: str, fields: dict[str, Any], extra: dict[str, Any]) -> None:
        if native in _CLI_2.events:
            fields["speaks"] = f"{self.name}/cli-2"
        if fields["type"] == "prompt":
            # It instructs the working model, where other agents' prompt handlers have a model judge the call.
            fields.update(event=f"{self.name}:{native}", source_event=None)
        elif native in FILE_EVENTS and (regex := fields.pop("matcher", "")) not in ("", "*"):
            fields["condition"] = regex

    def remarks(self, native: str, given: dict[str, Any]) -> list[Note]:
        if flattened(given).get("type") != "prompt":
            return []
        message = "this hook hands the model a prompt, which only Kiro's hooks can do."
        return [Note("handler-type", TRANSLATED, message, "type")]

    def takes_own_event(self, native: str) -> bool:
        return native in self.own_events or native in self.wire.events

    def plain_handler(self, hook: Hook) -> dict[str, Any]:
        handler = super().plain_handler(hook)
        action = {key: handler.pop(key) for key in ("type", "command", "prompt") if key in handler}
        action["type"] = "agent" if hook.type == "prompt" else hook.type
        regex = hook.condition if hook.source_event in FILE_EVENTS else None
        return {"name": hook.name, **present(matcher=regex), "action": action, **handler}

    def bridge_handler(self, request: Request, entry: Entry) -> dict[str, Any]:
        run = self.entry_command(request, entry)
        return self.plain_handler(Hook(f"{request.label}-{entry.native}", "", run=run, timeout=entry.seconds))

    def target_file(self, project: Project, native: str) -> str:
        return ".kiro/hooks/hookshift.json"

    def item(self, request: Request, native: str, matcher: str | None, handler: dict[str, Any]) -> Registration:
        value = {
            "name": handler["name"],
            "trigger": self.event_aliases.get(native, native),
            **present(matcher=matcher),
            **handler,
        }
        return JsonItem(self.target_file(request.project, native), ("hooks",), value, self.seed)


PROVIDER = Kiro()
