"""What would become of a project's hooks in each target, by the assessment that `convert` itself makes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from ..canonical.hook import Hook
from ..canonical.note import APPROXIMATED, NOT_PORTABLE, TRANSLATED, Note
from ..convert.assess import degradation, features, hook_notes
from ..convert.assess.assessment import Assessment
from ..convert.assess.standing import GUARD_LOST, HELD, WEAKENED, Verdict
from ..convert.assess.target_notes import firing_twice
from ..convert.place.placement import place
from ..providers.base.layout import MANIFEST, pack_holding
from ..providers.base.provider import Provider
from .inventory import Inventory


class Outcome(NamedTuple):
    """One hook in one target. Hooks that fare alike share one, so its notes name no hook."""

    status: str
    notes: tuple[Note, ...]
    guard_lost: bool = False
    is_placed: bool = True
    is_held: bool = False  # the target runs the original

    @property
    def standing(self) -> str:
        if self.guard_lost:
            return GUARD_LOST
        if self.status == APPROXIMATED and any(note.weakens_guard for note in self.notes):
            return WEAKENED
        return HELD if self.is_held else self.status

    def with_notes(self, more: list[Note]) -> Outcome:
        differs = self.status == TRANSLATED and any(map(_is_loss, more))
        is_lost = self.guard_lost or any(note.guard_lost for note in more)
        return Outcome(APPROXIMATED if differs else self.status, (*self.notes, *more), is_lost, self.is_placed)


@dataclass
class Audited:
    hook: Hook
    file: str
    outcomes: dict[str, Outcome]  # by target
    notes: list[Note]  # those that hold for every target


@dataclass
class Survival:
    hooks: list[Audited]
    notes: list[Note]  # about no hook in particular

    def tallies(self, targets: list[Provider]) -> dict[str, Counter[str]]:
        return {each.name: Counter(hook.outcomes[each.name].standing for hook in self.hooks) for each in targets}

    def common_notes(self) -> list[Note]:
        return self.notes + [note for each in self.hooks for note in each.notes]

    def verdict(self, targets: list[Provider]) -> Verdict:
        standings: dict[str, dict[str, str]] = {each.name: {} for each in targets}
        notes = self.common_notes()
        for audited in self.hooks:
            for target, by_hook in standings.items():
                outcome = audited.outcomes[target]
                by_hook[audited.hook.name] = outcome.standing
                notes += [replace(note, hook=audited.hook.name) for note in outcome.notes]
        return Verdict(standings, notes)

    def lost_guards(self) -> list[Note]:
        return [
            replace(note, hook=each.hook.name)
            for each in self.hooks
            for outcome in each.outcomes.values()
            if outcome.guard_lost
            for note in outcome.notes
            if note.guard_lost
        ]


def survival(inventory: Inventory, targets: list[Provider], *, complete: bool) -> Survival:
    """Unless `complete`, the routine notes are left out, which changes no hook's standing."""
    names = {hook.name for hook in inventory.hooks}
    twice: dict[str, list[Note]] = {}  # by file, as its hooks all fire twice, or none does
    hooks = []
    for hook in inventory.hooks:
        holder = inventory.holders.get(hook.name)
        file = hook.origin.file if hook.origin and holder else ""
        if holder and file not in twice:
            twice[file] = list(firing_twice(inventory.project, hook, holder, targets))
        hooks.append(_audited(inventory, hook, tuple(targets), twice.get(file, []), complete))
    return Survival(hooks, list(dict.fromkeys(note for note in inventory.notes if note.hook not in names)))


def ranked(targets: Iterable[Provider], tallies: dict[str, Counter[str]]) -> list[Provider]:
    """By lost guards, weakened guards, hooks that cannot work, and hooks that differ; then tested agents first."""

    def losses(target: Provider) -> tuple[int, ...]:
        tally, is_untested = tallies[target.name], not target.capabilities.version
        return tally[GUARD_LOST], tally[WEAKENED], tally[NOT_PORTABLE], tally[APPROXIMATED], is_untested

    return sorted(targets, key=losses)


def _audited(
    inventory: Inventory, hook: Hook, targets: tuple[Provider, ...], twice: list[Note], complete: bool
) -> Audited:
    project, holder = inventory.project, inventory.holders.get(hook.name)
    hook_code = inventory.codes.of(hook)
    traits = features.traits_of(hook, hook_code)
    notes = [note for note in inventory.notes if note.hook == hook.name]
    notes += [*hook_notes.text_notes(project, hook, hook_code), *hook_notes.missing_scripts(hook, hook_code)]
    # What is lost wherever the hook goes, such as a plugin's tools, counts against each target.
    losses = [note for note in notes if _is_loss(note)]
    outcomes = {}
    for target, outcome in zip(targets, _outcomes(_Shape.of(hook, traits), targets, complete), strict=True):
        more = [replace(note, target=target.name) for note in losses]
        if holder == target.name:
            outcome, more = _held(target), []
        elif outcome.is_placed:
            more += [note for note in twice if note.target == target.name]
        if (off := inventory.switched_off.get(target.name)) and outcome.is_placed and not outcome.is_held:
            more.append(replace(off, target=target.name, guard_lost=features.is_guard(hook, traits.uses)))
        outcomes[target.name] = outcome.with_notes(more) if more else outcome
    file = project.shown(hook.origin.file) if hook.origin else project.shown(MANIFEST)
    return Audited(hook, file, outcomes, [note for note in notes if not _is_loss(note)])


def _is_loss(note: Note) -> bool:
    return note.status in (APPROXIMATED, NOT_PORTABLE)


@dataclass(frozen=True)
class _Shape:
    """A hook without what cannot matter to its assessment. Across many projects, most shapes repeat."""

    settings: str
    traits: features.Traits
    hook: Hook = field(compare=False)

    @classmethod
    def of(cls, hook: Hook, traits: features.Traits) -> _Shape:
        in_pack = hook.origin and pack_holding(hook.origin.file)  # such a hook's notes send nobody to the manifest
        bare = replace(hook, name="", run="", origin=hook.origin if in_pack else None)
        return cls(repr(bare), traits, bare)


@lru_cache(maxsize=1024)
def _outcomes(shape: _Shape, targets: tuple[Provider, ...], complete: bool) -> list[Outcome]:
    if complete or not shape.hook.timeout:
        return [_outcome(shape, target, complete) for target in targets]
    # In an agent that waits for as long as it is told to, a timeout adds only a routine note.
    untimed = _outcomes(_Shape.of(replace(shape.hook, timeout=None), shape.traits), targets, complete)
    return [
        _outcome(shape, target, complete) if target.capabilities.max_wait else outcome
        for target, outcome in zip(targets, untimed, strict=True)
    ]


def _outcome(shape: _Shape, target: Provider, complete: bool) -> Outcome:
    placement = place(shape.hook, target)
    status, notes = Assessment(placement, shape.traits, complete).outcome()
    if shape.hook.degradation:
        placement, notes = degradation.applied(placement, notes, shape.traits.uses)
        status = next((note.status for note in notes if note.field == "degradation"), status)
    return Outcome(status, tuple(notes), any(note.guard_lost for note in notes), placement.is_placed)


def _held(target: Provider) -> Outcome:
    note = Note("held", TRANSLATED, f"{target.title} runs the original.", target=target.name)
    return Outcome(TRANSLATED, (note,), is_held=True)
