"""What one target is to hold for a list of hooks, and what there is to say about it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ..canonical.hook import Hook
from ..canonical.note import ACTION, TRANSLATED, Note
from ..providers import windows
from ..providers.project import PROJECT, Project
from ..providers.provider import Provider, native_of
from ..providers.registration import JsonItem, OwnedFile, Request, TomlItem
from ..providers.registry import provider
from . import features, owned_files
from .assess import assess
from .draft import Draft
from .layout import FOLDER
from .ledger import Ledger
from .notes_text import comment_lines
from .placement import Placement, place
from .routes import Routes
from .usage import Usage

_ADOPT = "Convert with --adopt, or delete the original."


class Situation(NamedTuple):
    """What planning any target needs to know."""

    draft: Draft
    ledger: Ledger
    windows: bool
    usages: dict[str, Usage]  # by hook name
    held: set[str]  # the hooks that their own agent still runs
    common_notes: list[Note]


class TargetPlan:
    def __init__(self, situation: Situation, target: Provider, hooks: list[Hook]) -> None:
        self.situation, self.target = situation, target
        self.project = situation.draft.project
        self.routes = Routes(target, self.project.scope, held=situation.held)
        self.notes: list[Note] = []
        self.placements = [placement for hook in hooks if (placement := self._placed(hook))]
        installed = {each.hook.name for each in self.placements if each.is_placed}
        self.notes += target_notes(self.project, target) if installed else []
        self.notes += [replace(windows.NOTE, target=target.name)] if installed and situation.windows else []
        self.comments = comment_lines([note for note in situation.common_notes if note.hook in installed] + self.notes)
        plain = [entry for each in self.placements for entry in each.plain]
        request = Request(
            self.project, marker(situation.ledger), situation.windows, self.routes.entries(), plain, self.comments
        )
        wishes = target.register(request) if installed else []
        self.notes += [replace(wish, target=target.name) for wish in wishes if isinstance(wish, Note)]
        self.wishes: list[OwnedFile | JsonItem | TomlItem] = [wish for wish in wishes if not isinstance(wish, Note)]
        for wish in self.wishes:
            if isinstance(wish, OwnedFile) and owned_files.is_displacing(situation.draft, situation.ledger, wish):
                self._keep_running(wish)

    @property
    def files(self) -> list[str]:
        return list(dict.fromkeys(wish.file for wish in self.wishes))

    @property
    def has_guards(self) -> bool:
        usages = self.situation.usages
        placed = (each for each in self.placements if each.is_placed)
        return any(
            features.is_guard(each.hook, features.answers_used(each.hook, each.native, usages[each.hook.name]))
            for each in placed
        )

    def _placed(self, hook: Hook) -> Placement | None:
        holder = hook.origin.agent if hook.origin and hook.name in self.situation.held else None
        if holder == self.target.name:
            message = f"{self.target.title} runs the original, so it is not installed there again."
            self.notes.append(Note("held", TRANSLATED, message, hook=hook.name, target=holder))
            return None
        placement = place(hook, self.target)
        usage = self.situation.usages[hook.name]
        notes = assess(placement, usage)
        if hook.degradation:
            from . import degradation

            placement, notes = degradation.applied(placement, notes, features.traits_of(hook, usage).uses)
        self.notes += notes
        if holder and placement.is_placed:
            self.notes += firing_twice(self.project, hook, holder, self.target)
        if placement.is_bridged:
            self.routes.add(placement)
        return placement

    def _keep_running(self, wish: OwnedFile) -> None:
        if any(record["file"] == wish.file for record in self.situation.ledger.adopted):
            return
        for file in (file for file in (wish.file, wish.aside) if file and self.project.path(file).exists()):
            for found in (each for each in self.target.read(self.project, file).found if not each.is_bridge):
                native = native_of(self.target.wire, found.hook)
                self.routes.add_displaced(replace(found.hook, name=wish.aside or ""), native)
                message = f"The hook {wish.file} is now {wish.aside}. It runs first, and moves back on uninstall."
                self.notes.append(Note("displaced", TRANSLATED, message, wish.file, target=self.target.name))
                return


def marker(ledger: Ledger) -> str:
    return f"{FOLDER}/id-{ledger.id}"


def firing_twice(project: Project, hook: Hook, holder: str, target: Provider) -> Iterator[Note]:
    source = provider(holder)
    # No other agent loads the hooks in a skill's frontmatter.
    is_loaded = hook.origin and not hook.origin.file.endswith(".md") and hook.origin.file in source.files(project)
    if is_loaded and (project.scope in target.also_loads.get(holder, ()) or target.partner == holder):
        message = f"It fires twice: {target.title} also runs the original in {hook.origin and hook.origin.file}."
        yield Note("fires-twice", ACTION, message, hook=hook.name, target=target.name, remedy=_ADOPT)


def target_notes(project: Project, target: Provider) -> list[Note]:
    capabilities = target.capabilities
    gaps = (*capabilities.gaps, *(capabilities.project_gaps if project.scope == PROJECT else ()))
    unproven = () if capabilities.version else (f"{target.title} is supported from documentation, not run.",)
    # No conversion can close a gap, so it is the user's to mind, and --strict can still be met.
    notes = [Note("target-gap", ACTION, text, target=target.name) for text in (*unproven, *gaps)]
    return notes + [Note("target-step", ACTION, text, target=target.name) for text in capabilities.steps]
