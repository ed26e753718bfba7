"""One hook in one target: what every part of its assessment starts from."""

from __future__ import annotations

from dataclasses import replace

from ...canonical import event as ev
from ...canonical import tool as kind
from ...canonical.note import APPROXIMATED, NOT_PORTABLE, TRANSLATED, Arrival, Note
from ...providers.base.layout import pack_holding
from ...providers.registry import provider
from ..place.matched_tools import matches_nothing
from ..place.placement import Placement
from . import features
from .features import Traits
from .outcomes import caveats_for, status_under

DO_WITHOUT = "Make sure that the script can do without."


class HookInTarget:
    """`surface` narrows it to one of the target's surfaces, such as its CLI or its editor extension."""

    def __init__(self, placement: Placement, traits: Traits, complete: bool, surface: str = "") -> None:
        self.placement, self.traits, self.complete, self.surface = placement, traits, complete, surface
        self.hook, self.target, self.uses = placement.hook, placement.target, traits.uses
        self.source = provider(self.hook.agent)
        self.is_guard = features.is_guard(self.hook, self.uses) and _has_stakes(placement)
        self.is_defeated = False  # until a note says that the hook can no longer do its job

    def note(
        self,
        code: str,
        status: str,
        message: str,
        field: str,
        remedy: str | None = None,
        lost: bool = False,
        *,
        is_guess: bool = False,
        arrivals: tuple[Arrival, ...] = (),
    ) -> Note:
        """`lost` says that the hook can no longer do its job, which for a guard is a lost guard."""
        self.is_defeated |= lost
        misses_calls = code == "matcher" and status in (APPROXIMATED, NOT_PORTABLE)
        note = Note(
            code,
            status,
            message,
            field,
            self.hook.name,
            self.target.name,
            remedy,
            guard_lost=lost and self.is_guard,
            defeats_hook=lost,
            weakens_guard=self.is_guard and misses_calls and not lost,
            arrivals=arrivals,
        )
        return as_guess(note) if is_guess else note

    @property
    def is_from_a_pack(self) -> bool:
        """Such a hook is in no manifest of the user's, and in a package there is nothing to sync either."""
        return bool(self.hook.origin and pack_holding(self.hook.origin.file))

    def edit_step(self, edit: str) -> str:
        """Ends a remedy that is an edit of the hook's settings."""
        place = "where the pack defines the hook" if self.is_from_a_pack else "in the manifest and sync"
        return f"{edit} {place}."

    def payload_note(self, name: str, key: str) -> Note:
        title, events = self.target.title, {event.name for event in self.placement.events()}
        if not events & set(self.target.capabilities.supplies.get(name, ())):
            message = f"It is empty or unknown: {title} does not report it on this event."
            return self.note("payload-field", NOT_PORTABLE, message, key, DO_WITHOUT)
        if found := caveats_for(self.placement, name, self.surface):
            message = f"It is filled from what {title} reports, but {'; '.join(each.text for each in found)}."
            return self.note("payload-field", status_under(found, self.surface), message, key, found[0].remedy or None)
        if name == "transcript" and self.source is not self.target and self.source.is_target:
            message = f"It names {title}'s transcript, which has another format."
            remedy = "A script that parses it finds nothing; use the payload's own fields."
            return self.note("payload-field", APPROXIMATED, message, key, remedy)
        return self.note("payload-field", TRANSLATED, f"It is filled from what {title} reports.", key)


def as_guess(note: Note) -> Note:
    """For a feature that the hook's text neither shows nor rules out."""
    return replace(note, message=f"The hook may use this. {note.message}", is_guess=True)


def has_dead_matcher(placement: Placement) -> bool:
    """Its matcher fits no tool of its own agent either, so it has nothing to lose."""
    return not placement.matched.tools and matches_nothing(placement.hook, placement.native)


def _has_stakes(placement: Placement) -> bool:
    """Whether it watches anything to guard. The model wrote a change itself, so that result hides nothing."""
    event, matched = placement.hook.event, placement.matched
    if event not in ev.TOOL_EVENTS:
        return True
    kinds = matched.kinds if matched.is_open or matched.names_mcp else matched.own_kinds
    is_feedback = event in ev.RESULT_EVENTS and bool(kinds) and set(kinds) <= set(kind.CHANGE_KINDS)
    return not is_feedback and not has_dead_matcher(placement)
