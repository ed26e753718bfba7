"""Compares what is installed in one agent with what the manifest asks for."""

from __future__ import annotations

from collections.abc import Iterator

from ..bridge.loader import unpacked
from ..canonical.note import Note
from ..convert.edit.pending import Change, Content
from ..convert.place.placement import Placement
from ..convert.plan import bundle, on_windows
from ..convert.plan.notes_text import COMMENT_HEADING
from ..convert.plan.planner import Plan
from ..convert.plan.target_plan import TargetPlan
from ..convert.sources import pack_files
from ..providers.base import layout
from ..providers.base.provider import Found, Provider, fault, native_of
from ..providers.base.registration import STARTER, OwnedFile

_SYNC = "Run hookshift sync."
_MACHINE_FAULTS = ("script-missing", "interpreter-missing", "fires-twice", "merge-conflict")


class Installation:
    def __init__(self, plan: Plan, owner: Provider, planned: TargetPlan | None, entries: list[Found]) -> None:
        self.plan, self.owner, self.planned, self.entries = plan, owner, planned, entries
        # Of a file's several changes the first counts, as it starts from what is on disk.
        self.changes = {change.file: change for change in reversed(plan.changes) if _matters(change)}
        self.bridge_problems = list(self._bridge_problems())
        self.copy_problems = list(self._copy_problems())

    def entries_for(self, placement: Placement) -> list[Found]:
        return [entry for entry in self.entries if self._native(entry) in _natives(placement)]

    def strays(self) -> list[Found]:
        wanted: set[str] = set()
        if self.planned:
            wanted.update(entry.native for entry in self.planned.routes.entries())
            wanted.update(*map(_natives, self.planned.placements))
        return [entry for entry in self.entries if self._native(entry) not in wanted]

    def stray_problem(self) -> Note:
        remedy = "Run hookshift sync, or hookshift uninstall."
        if not self.plan.project.path(STARTER).exists():
            return fault("not-installed", "This entry starts a bridge that is not there.", remedy)
        return fault("drift", "The manifest has no hook for this entry.", remedy)

    def problems(self, placement: Placement) -> Iterator[Note]:
        entries = self.entries_for(placement)
        yield from self._problems_of_its_code(placement)
        if self.planned and placement.is_bridged:
            yield from on_windows.unstartable_entries(self.planned)
        if missing := sorted(_natives(placement) - {self._native(entry) for entry in entries}):
            yield fault("not-installed", f"{self.owner.title} has no entry of ours for {missing[0]}.", _SYNC)
        elif placement.is_bridged and self.bridge_problems:
            yield from self.bridge_problems
        else:
            files = [layout.routes_file(self.owner.name), *(entry.file for entry in entries), *self._launchers()]
            for file in (file for file in dict.fromkeys(files) if file in self.changes):
                yield fault("drift", f"{self.plan.project.shown(file)} differs from what the manifest says.", _SYNC)

    def _problems_of_its_code(self, placement: Placement) -> Iterator[Note]:
        """A pack that is absent is the one cause of all that its hooks lack."""
        origin = placement.hook.origin
        pack = origin and layout.pack_holding(origin.file)
        missing_packs = [note for note in self.plan.notes if note.code == "pack-missing"]
        if absent := [note for note in missing_packs if layout.pack_folder(note.field or "") == pack]:
            yield from absent
            return
        yield from (note for note in self.copy_problems if layout.pack_holding(note.field or "") == pack)
        for note in self.plan.notes:
            is_for_this_agent = note.target in (None, self.owner.name)
            if note.code in _MACHINE_FAULTS and is_for_this_agent and _is_about(note, placement):
                yield note

    def _launchers(self) -> list[str]:
        """The generated files that stand between an entry and the bridge."""
        registrations = self.planned.registrations if self.planned else []
        generated = [each.file for each in registrations if isinstance(each, OwnedFile)]
        is_named_by_entries = len(generated) < len(registrations)
        return generated if is_named_by_entries else []

    def _copy_problems(self) -> Iterator[Note]:
        project = self.plan.project
        for file in pack_files.changed_copies(project, self.planned.context.ledger) if self.planned else ():
            state = "has been edited" if project.path(file).exists() else "has gone"
            remedy = "Restore it, or copy the pack again with hookshift update PACK --force."
            yield fault("drift", f"{project.shown(file)} {state} since the pack was copied.", remedy, file)

    def _bridge_problems(self) -> Iterator[Note]:
        project = self.plan.project
        own = (STARTER, layout.BUNDLE, layout.routes_file(self.owner.name), f"{layout.FOLDER}/id-")
        broken = [change for file, change in self.changes.items() if file.startswith(own)]
        if any(_shows_another_version(change) for change in self.changes.values()):
            yield fault("bridge-outdated", "The bridge was written by another version of hookshift.", _SYNC)
        elif gone := [change.file for change in broken if change.old is None]:
            yield fault("not-installed", f"{project.shown(gone[0])} is missing, so the bridge cannot run.", _SYNC)
        elif any(_lacks_modules(change) for change in broken):
            yield fault("not-installed", f"{project.shown(layout.BUNDLE)} lacks code that the routes need.", _SYNC)
        elif edited := [change.file for change in broken if _is_edited_code(change)]:
            yield fault("drift", f"{project.shown(edited[0])} has been edited.", "Run hookshift sync --force.")

    def _native(self, entry: Found) -> str:
        return native_of(self.owner.wire, entry.hook)


def _is_about(note: Note, placement: Placement) -> bool:
    """A note without a hook says what every plugin needs."""
    is_need = note.hook is None and note.code != "merge-conflict"
    return note.hook == placement.hook.name or (is_need and placement.hook.type == "plugin")


def _shows_another_version(change: Change) -> bool:
    if change.file == layout.BUNDLE and change.old and change.new:
        return bundle.is_of_another_version(change.old.text, change.new.text)
    return change.file.startswith(layout.UNBUNDLED_BRIDGE)


def _lacks_modules(change: Change) -> bool:
    """As after a merge that took one branch's routes and the other's bundle."""
    if change.file != layout.BUNDLE or not (change.old and change.new and bundle.is_intact(change.old.text)):
        return False
    return bool(unpacked(change.new.text).keys() - unpacked(change.old.text).keys())


def _is_edited_code(change: Change) -> bool:
    if change.file == layout.BUNDLE and change.old:
        return not bundle.is_intact(change.old.text)
    return change.file == STARTER


def _natives(placement: Placement) -> set[str]:
    return set(placement.natives) if placement.is_bridged else {entry.native for entry in placement.plain}


def _matters(change: Change) -> bool:
    """The notes at the end of a generated file follow the scripts' text, and change nothing."""
    if change.file == layout.BUNDLE:
        return True

    def effective(content: Content | None) -> object:
        if content is None:
            return None
        code, _, notes = content.text.partition(COMMENT_HEADING)
        stray_code = [line for line in notes.splitlines() if line.strip() and not line.startswith(("#", "//"))]
        return content.mode, code.rstrip("#/ \r\n"), stray_code

    return effective(change.old) != effective(change.new)
