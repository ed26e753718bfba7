from __future__ import annotations

from pathlib import PurePosixPath
from typing import Any

from ....bridge.text.values import mapping, present
from ....canonical import event as ev
from ....canonical.capability import COMMANDS_AND_MCP, EVERY_EVENT, FIRES, Capabilities, Caveat
from ....canonical.decision import CONTEXT
from ....canonical.note import ACTION, Note
from ....formats.jsonc import BOM, TRAILING_COMMA, Document, Path
from ...base.project import PROJECT, USER, Project
from ...base.provider import AnswerPattern, Found
from ...base.published import Published
from ...base.registration import JsonItem, Registration, Request
from ...families.claude_like import ClaudeLike
from ...families.claude_patterns import own
from ...families.packages import system
from ...families.packages.provider import PackageProvider
from ...families.settings.fields import COMMON_FIELDS, Field
from ...families.settings.reader import EventMapReader
from ...families.settings.switch import Switch

HOOKS, OLD_HOOKS, SETTINGS = ".factory/hooks.json", ".factory/hooks/hooks.json", ".factory/settings.json"
LOCAL = ".factory/settings.local.json"


class FactoryDroid(ClaudeLike, PackageProvider):
    name = "factory-droid"
    title = "Factory Droid"
    binary = "droid"
    published = Published(npm=("droid",))
    detect_paths = (".factory",)
    places = dict.fromkeys((PROJECT, USER), (HOOKS, OLD_HOOKS, SETTINGS))
    local_places = (LOCAL,)
    plugins = system.FACTORY_DROID
    home_variables = {".factory": ("FACTORY_HOME_OVERRIDE", ".factory")}
    capabilities = Capabilities(
        "0.215.0",
        caveats=(
            Caveat(
                (ev.BEFORE_PROMPT,),
                FIRES,
                'it never fires in a plain `droid exec "prompt"`, nor for a prompt of 200 kB',
            ),
            Caveat(
                (ev.BEFORE_TOOL,), CONTEXT, "the model gets the text as a hook's warning, ahead of the tool's result"
            ),
        ),
        plain_results=COMMANDS_AND_MCP,
        general_variables=("FORCE_COLOR", "NODE_EXTRA_CA_CERTS", "NODE_USE_SYSTEM_CA"),
        supplies={**dict.fromkeys(("transcript", "mode", "result"), EVERY_EVENT), "reply": (ev.SUBAGENT_STOP,)},
        start_causes=ev.START_CAUSES,
        max_wait={"SessionStart": 30},
        steps=("Droid's terminal interface runs hooks only once you trust the folder.",),
        project_gaps=("Started in a subfolder outside git, Droid loads none of the project's hooks.",),
    )
    answer_patterns = (
        *ClaudeLike.answer_patterns,
        AnswerPattern("updatedInput", ("updatedInput", "prompt"), own('"updatedInput":{"prompt":"text"}')),
        AnswerPattern("exit 3", (r"\b[eE]xit\W{0,3}3\b",), code=3),
    )
    fields = {**COMMON_FIELDS, "commandRegex": Field("condition")}
    other_keys = ("hooksDisabled",)
    refuses = (BOM, TRAILING_COMMA)
    starts_in_root = False

    def events_at(self, file: str) -> tuple[str, ...]:
        return ("hooks",) if PurePosixPath(file).name.startswith("settings.") else ()

    def switch_in(self, file: str) -> Switch | None:
        return Switch("hooks.hooksDisabled" if self.events_at(file) else "hooksDisabled", off=True)

    def read_settings(self, reader: EventMapReader, data: Any) -> None:
        super().read_settings(reader, data)
        if mapping(data, "hooks") and not self.events_at(reader.file):
            reader.read_events(data["hooks"], ("hooks",))
            if reader.file.endswith((HOOKS, OLD_HOOKS)):  # a plugin's file may have the wrapper
                message = f"{reader.place(('hooks',))}: in this file, Droid loads nothing under a hooks key."
                reader.note("never-loaded", message, "Move the events to the top level.")

    def drops_file_for(self, native: str, at: Path) -> bool:
        return native in self.wire.events

    def item(self, request: Request, native: str, matcher: str | None, handler: dict[str, Any]) -> Registration:
        regex = handler.pop("commandRegex", None)  # it belongs to the group
        registration = super().item(request, native, matcher, handler)
        assert isinstance(registration, JsonItem)
        registration.value.update(present(commandRegex=regex))
        return registration

    def target_file(self, project: Project, native: str) -> str:
        # An event in the hooks file hides the same event in the settings, and a new hooks file hides the old one.
        own = self._hooks_file(project)
        is_in_settings_alone = native not in self._events(project, own) and self._events(project, SETTINGS).get(native)
        return SETTINGS if is_in_settings_alone else own

    def obstacles(self, project: Project, found: list[Found]) -> list[Note]:
        own = self._hooks_file(project)
        hidden = {
            LOCAL: "Droid loads no hooks from this file",
            OLD_HOOKS: f"{project.shown(HOOKS)} hides this file" if own == HOOKS else "",
        }
        notes = super().obstacles(project, found)
        for each in found:
            shadowed = each.file == SETTINGS and each.at[1] in self._events(project, own)
            why = f"the same event in {project.shown(own)} hides this hook" if shadowed else hidden.get(each.file)
            if why:
                message, remedy = f"{project.shown(each.file)}: {why}.", f"Move the hook to {project.shown(own)}."
                notes.append(Note("never-loaded", ACTION, message, each.file, each.hook.name, remedy=remedy))
        return notes

    def _hooks_file(self, project: Project) -> str:
        return OLD_HOOKS if project.path(OLD_HOOKS).exists() and not project.path(HOOKS).exists() else HOOKS

    def _events(self, project: Project, file: str) -> dict[str, Any]:
        text = project.text(file) or "{}"
        return mapping(Document(text, project.shown(file)).root.value, *self.events_at(file))


PROVIDER = FactoryDroid()
