"""OpenCode 1 and 2 have plugin interfaces of their own. One generated file serves both, and both are sources."""

from __future__ import annotations

import posixpath
import re

from ....canonical.event import GUARD_EVENTS
from ....canonical.hook import Hook
from ....canonical.note import TRANSLATED, Note
from ....canonical.tool import OTHER
from ....formats.text import series
from ....formats.typescript import Module
from ...base.project import PROJECT, USER, Project
from ...base.provider import Found, Reading, fault
from ...base.published import Published
from ...base.registration import Entry
from ...families.plugins.source import PluginSource, Survey, feature
from .capabilities import CAPABILITIES, VERSION_2
from .family import OpenCodeLike, lost_options, plugin_places
from .listing import entry_for_2, listed_paths
from .source_2 import ANSWER_PATTERNS, SIGN, SPEAKS, PluginsFor2, has_server
from .tools import TOOLS_2
from .wire import EVENTS_ONLY_IN_2

_HOMES = {PROJECT: (".opencode",), USER: (".config/opencode", ".opencode")}
_FOR_2 = PluginsFor2()


class OpenCode(OpenCodeLike):
    name = "opencode"
    title = "OpenCode"
    binary = "opencode"
    published = Published(npm=("opencode-ai", "@opencode/cli"), other_lines=(VERSION_2,))
    detect_paths = (".opencode", "opencode.json", "opencode.jsonc", ".config/opencode")
    folders = {PROJECT: ".opencode/plugins", USER: ".config/opencode/plugins"}
    places = plugin_places(_HOMES)
    settings = {PROJECT: ("opencode", ".opencode/opencode"), USER: (".config/opencode/opencode",)}
    capabilities = CAPABILITIES
    templates = ("plugin.js.j2", "plugin_2.js.j2")
    assets = ("providers/agents/opencode/adapter_2.mjs", *OpenCodeLike.assets)
    sign = f"{OpenCodeLike.sign}|{SIGN}"
    answer_patterns = (*OpenCodeLike.answer_patterns, *ANSWER_PATTERNS)

    def table_row(self, entry: Entry) -> dict[str, object]:
        """A tool of OpenCode 2 starts the bridge where one of its kind does in OpenCode 1."""
        if not entry.tools:
            return super().table_row(entry)
        kinds = {tool.kind for tool in self.wire.tools if tool.name in entry.tools} - {OTHER}
        names = [*entry.tools, *(tool.name for tool in TOOLS_2 if tool.kind in kinds)]
        return super().table_row(entry._replace(tools=list(dict.fromkeys(names))))

    def files(self, project: Project) -> list[str]:
        """OpenCode 2 also loads folders: those among the plugins, and those that its settings list."""
        patterns = [f"{home}/{name}/*/*" for home in _HOMES[project.scope] for name in ("plugins", "plugin")]
        inner = [posixpath.dirname(file) for pattern in patterns for file in project.matching(pattern)]
        entries = [entry_for_2(project, folder) for folder in dict.fromkeys([*inner, *self._listed(project)])]
        for_2 = [file for file in entries if file and _FOR_2.survey(Module(project.text(file) or ""))]
        return list(dict.fromkeys([*super().files(project), *for_2]))

    def _listed(self, project: Project) -> dict[str, bool]:
        return listed_paths(project, self.settings[project.scope], "plugins", "plugin")

    def read(self, project: Project, file: str, text: str | None = None) -> Reading:
        text = (project.text(file) if text is None else text) or ""
        if text.startswith("// Written by `hookshift package`"):
            return Reading()  # an installed package, which brings its own bridge
        reading = super().read(project, file, text)
        if not re.search(r"^export default", text, re.MULTILINE):
            message = f"{project.shown(file)} is for OpenCode 1 alone, so no hook runs in OpenCode 2."
            outdated = (fault("bridge-outdated", message, "Run hookshift sync."),)
            reading.found = [each._replace(notes=outdated) if each.generated else each for each in reading.found]
        return reading

    def survey(self, module: Module) -> Survey | None:
        first = super().survey(module)
        if first:
            first.events = [native for native in first.events if native not in EVENTS_ONLY_IN_2]
        return first or _FOR_2.survey(module)

    def every_event(self) -> list[str]:
        return [native for native in self.wire.events if native not in EVENTS_ONLY_IN_2]

    def read_plugin(self, project: Project, file: str, text: str) -> Reading:
        if not self._is_read_as_2(Module(text)):
            return super().read_plugin(project, file, text)
        reading = _FOR_2.read_plugin(project, file, text)
        if self._listed(project).get(posixpath.dirname(file)):
            reading.notes.append(lost_options(project, file, _FOR_2.title))
        return reading

    def _is_read_as_2(self, module: Module) -> bool:
        """A plugin for both releases would fire twice, so `server` runs unless `setup` handles its events and more."""
        second = _FOR_2.survey(module)
        if not second or not has_server(module):
            return bool(second)
        first = super().survey(module)
        return not first or _heard(self, first) < _heard(_FOR_2, second)

    def skipped_by(self, major: int, project: Project, found: Found) -> Note | None:
        if found.is_bridge or major not in (1, 2) or major in self._majors_loading(project, found.file):
            return None
        message = f"OpenCode {major} is installed, and skips this plugin, which is written for the other release."
        remedy = "To run it in both, run hookshift convert --from opencode --to opencode --adopt"
        return fault("never-loaded", message, remedy + (" --scope user." if project.scope == USER else "."))

    def _majors_loading(self, project: Project, file: str) -> tuple[int, ...]:
        module = Module(project.text(file) or "")
        if not _FOR_2.survey(module):
            return (1,)
        return (1, 2) if file in super().files(project) and has_server(module) else (2,)

    def script_notes(self, hook: Hook, script: str) -> list[Note]:
        if hook.type != "plugin":
            return []
        notes = _FOR_2.script_notes(hook, script) if hook.speaks == SPEAKS else super().script_notes(hook, script)
        return [*notes, *self._other_half(hook, Module(script.removeprefix(hook.run)))]

    def _other_half(self, hook: Hook, module: Module) -> list[Note]:
        second = _FOR_2.survey(module)
        if not second or not has_server(module):
            return []
        halves = {"server": _heard(self, super().survey(module) or Survey()), "setup": _heard(_FOR_2, second)}
        run, idle = ("setup", "server") if hook.speaks == SPEAKS else ("server", "setup")
        message = f"It serves both releases of OpenCode. The bridge runs its `{run}`, and not its `{idle}`"
        if missed := sorted(halves[idle] - halves[run]):
            guard_lost = any(event in GUARD_EVENTS for event in missed)
            return [feature(idle, f"{message}, which alone handles {series(missed)}.", guard_lost=guard_lost)]
        return [feature(idle, f"{message}.", TRANSLATED)]


def _heard(owner: PluginSource, survey: Survey) -> set[str]:
    """The canonical events that a plugin handles."""
    return {on.names[0] for native, on in owner.wire.events.items() if native in survey.events}


PROVIDER = OpenCode()
