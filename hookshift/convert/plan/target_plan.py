"""What one target is to hold for a list of hooks, and what there is to say about it."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from ...canonical.hook import Hook
from ...canonical.note import TRANSLATED, Note
from ...providers.base import windows
from ...providers.base.layout import FOLDER
from ...providers.base.provider import Provider, native_of
from ...providers.base.registration import JsonItem, OwnedFile, Request, TomlItem
from ...providers.registry import also_loaded_by
from ..assess import features
from ..assess.assessment import Assessment
from ..assess.needs import needs_in
from ..assess.reliance import route_flags
from ..assess.target_notes import firing_twice, target_notes
from ..edit import owned_files
from ..edit.ledger import Ledger
from ..edit.pending import PendingChanges
from ..place.package_root import with_own_root
from ..place.placement import Placement, place
from ..place.routes import Routes
from ..place.standing_entries import StandingEntries
from ..scripts.hook_code import HookCode
from .entry_notes import with_kept_waits
from .notes_text import comment_lines


class PlanContext(NamedTuple):
    """What planning any target needs to know."""

    pending: PendingChanges
    ledger: Ledger
    windows: bool
    hook_codes: dict[str, HookCode]  # by hook name
    held: set[str]  # the hooks that their own agent still runs
    common_notes: list[Note]


class TargetPlan:
    def __init__(self, context: PlanContext, target: Provider, hooks: list[Hook]) -> None:
        self.context, self.target = context, target
        self.project = context.pending.project
        standing = StandingEntries.read(self.project, target)
        self.routes = Routes(
            target, self.project.scope, held=context.held, standing=standing, may_raise_waits=context.pending.force
        )
        self.notes: list[Note] = []
        self.placements = [placement for hook in hooks if (placement := self._placed(hook))]
        self.notes = with_kept_waits(self.notes, self.routes)
        installed = {each.hook.name for each in self.placements if each.is_placed}
        self.notes += target_notes(self.project, target) if installed else []
        self.notes += windows.notes(target) if installed and context.windows else []
        self.comments = comment_lines([note for note in context.common_notes if note.hook in installed] + self.notes)
        registered = target.register(self._request()) if installed else []
        self.notes += [replace(each, target=target.name) for each in registered if isinstance(each, Note)]
        self.registrations: list[OwnedFile | JsonItem | TomlItem] = [
            each for each in registered if not isinstance(each, Note)
        ]
        for each in self.registrations:
            if isinstance(each, OwnedFile) and owned_files.is_displacing(context.pending, context.ledger, each):
                self._keep_running(each)

    @property
    def files(self) -> list[str]:
        return list(dict.fromkeys(registration.file for registration in self.registrations))

    @property
    def has_guards(self) -> bool:
        hook_codes = self.context.hook_codes
        hooks = [each.hook for each in self.placements if each.is_placed]
        return any(features.is_guard_by_its_code(hook, hook_codes[hook.name]) for hook in hooks)

    def _request(self) -> Request:
        context, entries = self.context, self.routes.entries()
        plain = [entry for each in self.placements for entry in each.plain]
        one_command = any(each.one_command for each in (self.target, *also_loaded_by(self.target.name)))
        return Request(
            self.project, marker(context.ledger), context.windows, entries, plain, self.comments, one_command
        )

    def _placed(self, hook: Hook) -> Placement | None:
        holder = hook.origin.agent if hook.origin and hook.name in self.context.held else None
        if holder == self.target.name:
            message = f"{self.target.title} runs the original, so it is not installed there again."
            self.notes.append(Note("held", TRANSLATED, message, hook=hook.name, target=holder))
            return None
        placement = place(hook, self.target)
        if self.project.package:
            placement = with_own_root(placement)
        hook_code = self.context.hook_codes[hook.name]
        traits = features.traits_of(hook, hook_code)
        assessment = Assessment(placement, traits, complete=False)
        notes = assessment.notes()
        if hook.degradation:
            from ..assess import degradation  # few hooks have one, and it loads the HIF wire

            placement, notes = degradation.applied(placement, notes, traits.uses)
        self.notes += notes
        if holder and placement.is_placed:
            self.notes += firing_twice(self.project, hook, holder, [self.target])
        if placement.is_bridged:
            placement.flags = route_flags(hook, placement.native, hook_code)
            placement.sure_needs, placement.needs = needs_in(placement, hook_code)
            self.routes.add(placement)
            if placement.hook is hook:  # else a refusal stands in for it
                self.routes.follow(hook, assessment.following)
        return placement

    def _keep_running(self, registration: OwnedFile) -> None:
        """Routes the user's own hook that stood in this slot, unless it was adopted."""
        if any(record["file"] == registration.file for record in self.context.ledger.adopted):
            return
        files = [file for file in (registration.file, registration.aside) if file and self.project.path(file).exists()]
        in_slot = (each for file in files for each in self.target.read(self.project, file).found)
        if found := next((each for each in in_slot if not each.is_bridge), None):
            native = native_of(self.target.wire, found.hook)
            self.routes.add_displaced(replace(found.hook, name=registration.aside or ""), native)
            moved = f"The hook {registration.file} is now {registration.aside}."
            message = f"{moved} It runs first, and moves back on uninstall."
            self.notes.append(Note("displaced", TRANSLATED, message, registration.file, target=self.target.name))


def marker(ledger: Ledger) -> str:
    return f"{FOLDER}/id-{ledger.id}"
