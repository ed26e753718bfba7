"""Agents whose hooks also come in plugins."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from ....bridge.text.values import mapping
from ....canonical.event import GUARD_EVENTS
from ....canonical.note import NOT_PORTABLE, Note
from ....formats.jsonc import Document, Path
from ....formats.text import series
from ...base.glance import glance_at_data
from ...base.project import PROJECT, USER, Project
from ...base.provider import Found, OutsidePlugin, Reading
from ...base.trust import users_home
from ..settings.provider import SettingsProvider
from ..settings.reader import EventMapReader
from . import enabled
from .enabled import Enabled
from .folder import PluginFolder, declarations, named_files
from .marketplace import Listing, listing_of, marketplace_at
from .system import PluginSystem


class PackageProvider(SettingsProvider):
    plugins: PluginSystem

    # Finding

    def files(self, project: Project) -> list[str]:
        return list(dict.fromkeys(super().files(project) + self.files_of_plugins(project)))

    def files_of_plugins(self, project: Project, enabled: bool = True) -> list[str]:
        return [file for each in self._enabled(project, enabled) for file in self._files_of(project, each)]

    def unloaded_files(self, project: Project) -> list[str]:
        own = self.files_in(project, ".") if self._folder(project, ".").is_recognised else []
        loaded = self.files(project) if own else []
        return [file for file in own if file not in loaded]

    def claims(self, project: Project, file: str) -> bool:
        plugin = self._plugin_holding(project, file)
        in_plugin = plugin and plugin.folder and self._folder(project, plugin.folder).is_recognised
        return bool(in_plugin) or super().claims(project, file)

    def files_in(self, project: Project, folder: str) -> list[str]:
        whole = self.plugin_files(project, folder) if self._folder(project, folder).is_recognised else []
        beside = project.matching("hooks.json", folder)
        return whole or [file for file in beside if self._plugin_holding(project, file) and self.claims(project, file)]

    def plugin_files(self, project: Project, folder: str) -> list[str]:
        plugin = next((each for each in self._enabled(project) if each.folder == folder), None)
        plugin = plugin or self._self_listed(project, folder)
        own = self._folder(project, folder)
        if not (plugin or own.manifest or own.is_recognised):
            return []
        return self._files_of(project, plugin or Enabled("", folder))

    def has_manifest_in(self, project: Project, folder: str) -> bool:
        return self._folder(project, folder).has_own_manifest

    def plugin_name(self, project: Project, folder: str) -> str | None:
        return self._folder(project, folder).name if self.has_manifest_in(project, folder) else None

    def shares_file(self, project: Project, file: str, guest: str) -> bool:
        plugin = next((each for each in self._enabled(project) if file in self._files_of(project, each)), None)
        if plugin is None:
            return super().shares_file(project, file, guest)
        in_marketplace = plugin.listing is not None and file != plugin.listing.catalogue
        return in_marketplace and guest in self.plugins.also_loaded_by and super().shares_file(project, file, guest)

    def outside_plugins(self, project: Project) -> list[OutsidePlugin]:
        files = [self._settings_file(project.scope), *self.local_places]
        plugins = enabled.others(project, users_home(self), self.plugins, files, self._settings_file(USER))
        return [
            OutsidePlugin(each.id, each.folder, bool(each.listing and each.listing.declared_hooks), each.marketplace)
            for each in plugins
        ]

    def files_beside_hooks(self, project: Project, folder: str) -> list[str]:
        """A plugin's other files that can hold hooks."""
        return []

    def _settings_file(self, scope: str) -> str:
        users_own = self.plugins.user_settings if scope != PROJECT else None
        return users_own or self.plugins.settings or ""

    def _enabled(self, project: Project, are_on: bool = True) -> list[Enabled]:
        return enabled.inside(project, self.plugins, self._settings_file(project.scope), are_on)

    def _self_listed(self, project: Project, folder: str) -> Enabled | None:
        """A plugin whose own catalogue lists it alone, with hooks. The copy of a marketplace's plugin is one."""
        marketplace = marketplace_at(project, self.plugins, folder) if self.plugins.entries_have_hooks else None
        own = [each for each in marketplace.listings.values() if each.folder == folder] if marketplace else []
        return Enabled("", folder, own[0]) if len(own) == 1 and own[0].declared_hooks else None

    def _folder(self, project: Project, root: str) -> PluginFolder:
        return PluginFolder(project, self.plugins, root)

    def _files_of(self, project: Project, plugin: Enabled) -> list[str]:
        folder, listing = self._folder(project, plugin.folder or "."), plugin.listing
        files = folder.hook_files()
        if listing and listing.declared_hooks:
            files += [listing.catalogue, *folder.existing(*named_files(listing.declared_hooks))]
        return list(dict.fromkeys(files + self.files_beside_hooks(project, folder.root)))

    def _plugin_holding(self, project: Project, file: str) -> Enabled | None:
        if file in (*self.places.get(project.scope, ()), *self.local_places):
            return None
        for plugin in self._enabled(project):
            if file in self._files_of(project, plugin):
                return plugin
        for root in map(str, PurePosixPath(file).parents):
            if (listed := self._self_listed(project, root)) and file in self._files_of(project, listed):
                return listed
            folder = self._folder(project, root)
            is_plugin = not self.plugins.needs_manifest or folder.manifest or folder.is_recognised
            if is_plugin and file in folder.hook_files():
                return Enabled("", root)
        return None

    # Reading

    def read(self, project: Project, file: str, text: str | None = None) -> Reading:
        if file.endswith(self.plugins.catalogues):
            return self._read_catalogue(project, file, text)
        plugin = self._plugin_holding(project, file)
        if plugin is None or plugin.folder is None:
            return super().read(project, file, text)
        folder = self._folder(project, plugin.folder)
        reading = (
            self._read_manifest(folder, file, text) if file == folder.manifest else super().read(project, file, text)
        )
        replaced = self._events_replaced(folder, plugin.listing, file)
        kept = [each for each in reading.found if replaced.isdisjoint(each.at)]
        reading.found = [self._placed_in(folder, plugin.id, each) for each in kept]
        if folder.hook_files()[:1] == [file]:
            reading.notes += self._what_stays(folder, plugin, file)
        return reading

    def _reader(self, project: Project, file: str, text: str | None) -> tuple[EventMapReader, Any]:
        document = Document((project.text(file) or "") if text is None else text, project.shown(file))
        return self.json_reader(document, file), document.root.value

    def _read_manifest(self, folder: PluginFolder, file: str, text: str | None) -> Reading:
        reader, data = self._reader(folder.project, file, text)
        if not isinstance(data, dict):
            reader.complain((), "the file does not hold an object")
        elif self.plugins.manifest_has_hooks:
            self._read_declared(reader, folder, declarations(data))
        return reader.reading

    def _read_catalogue(self, project: Project, file: str, text: str | None) -> Reading:
        """The hooks that the entries of enabled plugins declare."""
        reader, _ = self._reader(project, file, text)
        placed = []
        own = self._self_listed(project, self._root_of_catalogue(file))
        plugins = self._enabled(project)
        if own and all(each.folder != own.folder for each in plugins):
            plugins.append(own)
        for plugin_id, root, listing, _ in plugins:
            if root and listing and listing.catalogue == file:
                folder, reader.reading.found = self._folder(project, root), []
                self._read_declared(reader, folder, listing.declared_hooks, listing.at)
                placed += [self._placed_in(folder, plugin_id, each) for each in reader.reading.found]
        return Reading(placed, reader.reading.notes)

    def _root_of_catalogue(self, file: str) -> str:
        name = next(name for name in self.plugins.catalogues if file.endswith(name))
        return file.removesuffix(name).removesuffix("/") or "."

    def _read_declared(
        self, reader: EventMapReader, folder: PluginFolder, declared: dict[Path, Any], holder: Path = ()
    ) -> None:
        for path, events in declared.items():
            at = (*holder, *path)
            if isinstance(events, str):
                if not folder.existing(events):
                    message = f"{reader.shown} names the hook file {events}, which does not exist."
                    reader.note("bad-entry", message, "Restore it, or correct the path.")
            elif wrapped := mapping(events, "hooks"):
                reader.read_events(wrapped, (*at, "hooks"))
                if self.plugins.skips_wrapped_events:
                    message = f"{reader.place(at)}: {self.title} does not load events under a second hooks key."
                    reader.note("never-loaded", message, "Move them up one level.")
            else:
                reader.read_events(events, at)

    def _events_replaced(self, folder: PluginFolder, listing: Listing | None, file: str) -> set[str]:
        """For an event that a marketplace entry spells out, its hooks run in place of the plugin's own."""
        if listing is None or file in folder.existing(*named_files(listing.declared_hooks)):
            return set()
        return {native for events in listing.declared_hooks.values() for native in mapping(events) if native != "hooks"}

    def _placed_in(self, folder: PluginFolder, plugin_id: str, found: Found) -> Found:
        if self.plugins.starts_in_plugin and not found.hook.cwd:
            found = found.with_hook(cwd=folder.project.shown(folder.root))
        return found.with_hook(plugin_root=folder.root, plugin_id=plugin_id or folder.name)

    def _what_stays(self, folder: PluginFolder, plugin: Enabled, file: str) -> Iterator[Note]:
        project = folder.project
        name = plugin.id or folder.name
        if parts := folder.other_parts():
            message = f"The {series(parts)} of the plugin {name} stay behind: only its hooks are carried."
            yield Note("plugin-feature", NOT_PORTABLE, message, file)
        may_be_listed = self.plugins.entries_have_hooks and not plugin.listing
        listing = listing_of(project, self.plugins, folder.root) if may_be_listed else None
        if listing and listing.declared_hooks:
            message = f"The entry of {name} in {project.shown(listing.catalogue)} has hooks, which are not carried."
            remedy = "To carry them too, run hookshift install on the plugin with --copy."
            is_guard = self._may_guard(folder, listing)
            yield Note("left-behind", NOT_PORTABLE, message, file, remedy=remedy, guard_lost=is_guard)

    def _may_guard(self, folder: PluginFolder, listing: Listing) -> bool:
        named = [glance_at_data(folder.project, file) for file in folder.existing(*named_files(listing.declared_hooks))]
        event_maps = [mapping(each, "hooks") or mapping(each) for each in (*listing.declared_hooks.values(), *named)]
        return any(self.event_fields(native)["event"] in GUARD_EVENTS for events in event_maps for native in events)
