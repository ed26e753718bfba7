"""A source whose hooks are plugins: found by their place, read with tree-sitter, and run by the plugin host."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from ....bridge.plugin_host.aside import aside
from ....bridge.text.values import mapping
from ....canonical.errors import HookshiftError
from ....canonical.hook import Hook
from ....canonical.note import APPROXIMATED, NOT_PORTABLE, Note
from ....formats.jsonc import Document
from ....formats.text import series
from ....formats.typescript import Module
from ...base.project import Project
from ...base.provider import Found, Reading, fault
from ...base.registration import OwnedFile
from . import runtime
from .target import PluginTarget

SUFFIXES = (".ts", ".js")
_HOST_FILES = ("host", "worker", "loader", "module_hooks", "compile", "package_stub", "sources")


@dataclass
class Survey:
    """What a plugin's text shows."""

    events: list[str] = field(default_factory=list)  # native ones, of its wire
    settled: bool = True  # False when it may handle any event
    name: str | None = None
    notes: list[Note] = field(default_factory=list)


def feature(
    name: str, message: str, status: str = NOT_PORTABLE, remedy: str | None = None, guard_lost: bool = False
) -> Note:
    """A note on a part of a plugin that does not carry over whole."""
    return Note("plugin-feature", status, message, name, remedy=remedy, guard_lost=guard_lost)


def returns(key: str) -> str:
    """A pattern for code that returns an object with this key."""
    return rf"(?:return\s*\(?|=>\s*\(|[?:])\s*\{{(?:[^{{}};]*,)?\s*[\"']?{key}[\"']?\s*[:,}}]"


class PluginSource(PluginTarget):
    sign = ""  # a pattern for the text of a plugin that lies outside the agent's folders
    supplied: tuple[str, ...] = ()  # the packages that the agent provides, so that a plugin need not install them
    stubbed: tuple[str, ...] = ()  # the values of those that the host's adapter provides
    registrations: dict[str, str] = {}  # a method that adds something other than a hook -> what it adds
    redacting: tuple[str, ...] = ()  # events that no wire carries, in which a plugin can refuse or redact

    def __init__(self) -> None:
        own = f"providers/agents/{self.module_name}/adapter.mjs"
        self.assets = (*(f"bridge/plugin_host/{name}.mjs" for name in _HOST_FILES), own, *self.assets)

    def survey(self, module: Module) -> Survey | None:
        """None when the agent would not take the module for a plugin."""
        raise NotImplementedError

    def entry_files(self, project: Project, folder: str) -> list[str]:
        """The files that a folder's package.json names as plugins."""
        return []

    def package_json(self, project: Project, folder: str) -> dict[str, object]:
        file = str(PurePosixPath(folder, "package.json"))
        text = project.text(file)
        return mapping(Document(text, project.shown(file)).root.value) if text else {}

    def claims(self, project: Project, file: str) -> bool:
        if PurePosixPath(file).suffix not in (*SUFFIXES, ".mjs", ".mts"):
            return False
        inside = any(f"/{folder}/" in project.path(file).as_posix() for folder in self.folders.values())
        try:
            return inside or bool(re.search(self.sign, project.text(file) or ""))
        except HookshiftError:
            return False

    def files_in(self, project: Project, folder: str) -> list[str]:
        paths = sorted(project.path(folder).iterdir()) if project.path(folder).is_dir() else []
        files = [str(PurePosixPath(folder, path.name)) for path in paths if path.suffix in SUFFIXES and path.is_file()]
        plugins = [file for file in files if self.claims(project, file)]
        return self.entry_files(project, folder) or [
            file for file in plugins if self.survey(Module(project.text(file) or ""))
        ]

    def read_plugin(self, project: Project, file: str, text: str) -> Reading:
        module, shown = Module(text), project.shown(file)
        survey = self._surveyed(module)
        if not survey:
            message = f"{shown} exports no plugin, so {self.title} cannot load it."
            return Reading(notes=[fault("file-dropped", message, "Keep helper modules in another folder.", file)])
        if module.error_line:
            message = f"{shown}:{module.error_line} does not parse as TypeScript; {self.title} may fail to load it."
            survey.notes.insert(0, fault("file-dropped", message, "Check that line.", file))
        path = PurePosixPath(file)
        name = survey.name or (path.parent.name if path.stem == "index" else path.stem)
        if not survey.events:
            nothing = feature(file, f"{shown} has no hook that another agent can run.")
            named = [replace(note, message=f"{shown}: {note.message}", field=file) for note in survey.notes]
            return Reading(notes=[nothing, *named])
        faults = tuple(note for note in survey.notes if note.code != "plugin-feature")
        return Reading([Found(self.hook(file, native, name), file, notes=faults) for native in survey.events])

    def _surveyed(self, module: Module) -> Survey | None:
        survey = self.survey(module) or (Survey() if module.error_line else None)
        if not survey:
            return None
        if not survey.settled or module.error_line:
            survey.events = [*self.every_event(), *survey.events]
            message = "The plugin's text does not settle which events it handles, so it is registered for every one."
            remedy = "In a manifest, you can delete the hooks that it does not need."
            survey.notes.append(feature("hooks", message, APPROXIMATED, remedy))
        survey.events = [native for native in self.wire.events if native in survey.events]
        methods = {method for _, method, _ in module.method_calls()}
        survey.notes += [
            feature(method, f"No hook can carry {what}, so it exists only where {self.title} itself loads the file.")
            for method, what in self.registrations.items()
            if method in methods
        ]
        survey.notes += self._import_notes(module)
        return survey

    def every_event(self) -> list[str]:
        return list(self.wire.events)

    def uncarried(self, events: list[str]) -> list[Note]:
        """A note for each of these events that the wire does not carry."""
        return [
            feature(name, f"Its {name} handler runs only in {self.title}.", guard_lost=name in self.redacting)
            for name in dict.fromkeys(events)
            if name not in self.wire.events
        ]

    def _import_notes(self, module: Module) -> list[Note]:
        notes = []
        for each in module.imports():
            package = "/".join(each.module.split("/")[: 2 if each.module.startswith("@") else 1])
            used = [name for name in each.names or () if name not in self.stubbed and len(module.uses(name)) > 1]
            if package in self.supplied and (used or each.names is None):
                message = (
                    f"It imports {series(used) or 'values'} from {package}, which {self.title} provides. "
                    "Elsewhere, a hook that uses them fails unless that package is installed."
                )
                notes.append(feature(package, message, APPROXIMATED, f"If a hook does, run npm install {package}."))
        return notes

    def script(self, hook: Hook) -> str | None:
        return hook.run if hook.type == "plugin" else None

    def script_notes(self, hook: Hook, script: str) -> list[Note]:
        survey = self._surveyed(Module(script.removeprefix(hook.run))) if hook.type == "plugin" else None
        return [note for note in survey.notes if note.code == "plugin-feature"] if survey else []

    def support(self, project: Project, hooks: list[Hook]) -> list[OwnedFile | Note]:
        files = list(dict.fromkeys(hook.run for hook in hooks if hook.type == "plugin"))
        return [runtime.PACKAGE, *runtime.missing(project, files)] if files else []

    def aside(self, file: str) -> str | None:
        return aside(file)

    def text_moved_from(self, project: Project, file: str) -> str | None:
        return None if project.path(file).exists() else project.text(aside(file))
