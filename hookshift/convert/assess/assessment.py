"""Says what becomes of each feature of one hook in one target."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from ...bridge.text.values import mapping
from ...bridge.wire.lookup import wire_for
from ...canonical import event as ev
from ...canonical import tool as kind
from ...canonical.capability import FIRES, Caveat
from ...canonical.decision import CONTEXT, DENY, REPLACE, REWRITE, STOP
from ...canonical.note import ACTION, APPROXIMATED, NOT_PORTABLE, TRANSLATED, Arrival, Note
from ...formats.text import series
from ...providers.base.provider import AnswerPattern
from ..manifest.built_in import JOURNAL, POLICY
from ..manifest.hook_state import missing_key
from ..place.following import FollowThrough
from ..place.placement import NATIVE_TYPES
from ..place.routes import bridge_seconds
from . import features, matching, surroundings, unbridged
from .built_in_notes import journal_notes, rule_notes
from .cosmetic import why_cosmetic
from .features import Use
from .follow_through import follow_through, is_cut, outcome_with, wait_limit
from .hook_in_target import HookInTarget, as_guess, has_dead_matcher
from .memory_notes import field_note
from .outcomes import EffectOutcome, caveats_for, does, event_remedy, lead, outcome_of, status_under, worst
from .standing import is_difference

_CARRIED = (
    *("if", "args", "run_on", "cwd", "env", "once", "on_failure", "on_timeout", "loop_limit", "plugin_root"),
    *("async", "url"),
)


def _limit_text(caveat: Caveat, reported: set[str]) -> str:
    """A hook may stand for several events, of which the caveat concerns only some."""
    concerned = reported & set(caveat.events)
    if concerned and concerned != reported:
        return f"for {series(sorted(concerned))} {caveat.text}"
    return caveat.text


class Assessment(HookInTarget):
    """Unless `complete`, it leaves out the routine: events, settings and possible answers that simply carry over."""

    @cached_property
    def following(self) -> FollowThrough:
        return follow_through(self.placement, self.traits)

    def notes(self) -> list[Note]:
        notes = [self._with_doubt(note) if note.guard_lost else note for note in self._all()]
        if self.is_defeated and not any(note.defeats_hook for note in notes):  # none of its answers arrives
            notes = [replace(note, defeats_hook=is_difference(note) and note.code == "answer") for note in notes]
        if self._stays_dead():
            return [self._death_note(), *(note for note in notes if note.status != TRANSLATED)]
        return notes

    def _stays_dead(self) -> bool:
        """The bridge shows a hook what its own agent would, and reads it likewise, so it revives none."""
        if self.hook.event in ev.TOOL_EVENTS and self.placement.is_placed and has_dead_matcher(self.placement):
            return True
        return self.placement.is_bridged and (self.traits.is_dead or self._has_a_dead_star())

    def _has_a_dead_star(self) -> bool:
        """Not every agent reads `*` as all."""
        return self.hook.matcher == "*" and not wire_for(self.hook.speaks).matches("*", "any", self.placement.native)

    def _death_note(self) -> Note:
        """What never worked is no lost guard."""
        message = f"It is dead in {self.source.title} itself, and stays so."
        note = self.note("dead-guard", NOT_PORTABLE, message, self.hook.event, "Repair it at its source.", lost=True)
        return replace(note, guard_lost=False)

    def outcome(self) -> tuple[str, list[Note]]:
        """The notes, and one status for the whole hook. It is not portable only when it cannot do its job at all."""
        notes = self.notes()
        if self.is_defeated:
            return NOT_PORTABLE, notes
        return APPROXIMATED if any(map(is_difference, notes)) else TRANSLATED, notes

    def _with_doubt(self, note: Note) -> Note:
        if note.is_guess or features.is_guard(self.hook, [use for use in self.uses if use.certain]):
            return note
        return replace(note, message=f"{note.message} It counts as a guard, since its text cannot rule that out.")

    def _all(self) -> Iterator[Note]:
        if self.hook.type == JOURNAL:
            yield from journal_notes(self)
            return
        if not self.placement.is_placed:
            yield self._why_not()
            yield from self._unused_features()
            return
        routine = [self.event_note()]
        if self.hook.type == POLICY:
            routine += rule_notes(self)
        elif self.placement.native:
            routine += [*matching.notes(self), *self._handler_fields()]
        yield from (note for note in routine if self.complete or note.status != TRANSLATED)
        if self.placement.is_bridged:
            yield from self._answers()
            yield from surroundings.notes(self, list(self._payload_fields()))
        else:
            yield from unbridged.differences(self)

    def _why_not(self) -> Note:
        hook, title = self.hook, self.target.title
        if not hook.enabled:
            return self.note("disabled", ACTION, "It is switched off.", "enabled", self.edit_step("Switch it on"))
        if hook.only_in:
            message = f"It runs only in {hook.only_in}. {title} cannot limit it to that, so it is not installed."
            remedy = "To run it everywhere, remove `only_in` from the manifest and sync."
            if self.is_from_a_pack:
                remedy = "To run it everywhere, move it among the pack's other hooks."
            return self.note("scoped", NOT_PORTABLE, message, "only_in", remedy, lost=True)
        if key := missing_key(hook):
            message = f"It is not installed: this {hook.type} handler has no {key}."
            remedy = self.edit_step("Correct it") if self.is_from_a_pack else "Correct it, and convert again."
            return self.note("handler-type", NOT_PORTABLE, message, "type", remedy, lost=True)
        if not self.placement.natives:
            return self.event_note()
        if hook.within and (hook.type == "command" or hook.type in self.target.capabilities.handler_types):
            message = "It is not installed: only the bridge can keep a hook to one folder, and it cannot run this one."
            return self.note("scoped", NOT_PORTABLE, message, "within", lost=True)
        if hook.type in NATIVE_TYPES:
            message = f"It never runs: {title} has no {hook.type} handlers on this event.{self._where_it_stays}"
            return self.note("handler-type", NOT_PORTABLE, message, "type", "Rewrite it as a command.", lost=True)
        message = f"It never runs: {title} has no plain entry for it."
        return self.note("protocol", NOT_PORTABLE, message, "bridge", unbridged.REMEDY, lost=True)

    @property
    def _where_it_stays(self) -> str:
        return "" if self.is_from_a_pack else " It stays in the manifest."

    def _unused_features(self) -> Iterator[Note]:
        """The features of a hook that is not installed, so that none goes unmentioned."""
        message = f"It goes unused, as the hook is not installed in {self.target.title}."
        if self.hook.enabled:
            answers = [use.pattern.field for use in self.uses if use.certain]
            yield from (self.note("answer", NOT_PORTABLE, message, field) for field in answers)
            keys = [key for name, key in features.payload_keys(self.hook).items() if name in self.traits.fields]
            yield from (self.note("payload-field", NOT_PORTABLE, message, key) for key in keys)

    def event_note(self) -> Note:
        placement, event, title = self.placement, self.hook.event, self.target.title
        if not (placement.natives or placement.plain):
            agent, _, own = event.rpartition(":")
            lack = f"no counterpart of {own}, an event of {agent}" if agent else f"no {event} event"
            message = f"It never runs: {title} has {lack}.{self._where_it_stays}"
            return self.note("event", NOT_PORTABLE, message, event, event_remedy(self.target, event), lost=True)
        if not placement.native:
            return self.note("event", TRANSLATED, f"It runs on {placement.plain[0].native}.", event)
        reported = {each.name for each in placement.events()}
        names = wire_for(self.hook.speaks).events[placement.native].names
        absent = [name for name in names if name in placement.on and name not in reported]
        found = [
            each for each in caveats_for(placement, FIRES, self.surface) if each.reading in ("", *self.traits.fields)
        ]
        limits = [_limit_text(each, reported) for each in found]
        limits += [
            "it does not fire when the tool itself fails" if name == ev.TOOL_FAILURE else f"it does not fire on {name}"
            for name in absent
        ]
        habits = self._habits_left()
        limits += habits
        message = f"It runs on {series(placement.natives)}" + (f", but {'; '.join(limits)}." if limits else ".")
        status = APPROXIMATED if (absent or habits) and not found else status_under(found, self.surface)
        remedy = next((each.remedy for each in found if each.remedy), None)
        lost = self.is_guard and any(each.loses_guards for each in found)
        return self.note("event", status, message, event, remedy, lost)

    def _habits_left(self) -> list[str]:
        hook, placement = self.hook, self.placement
        if self.source is self.target:
            return []
        habits = [each for each in self.source.capabilities.habits if each.speaks in ("", hook.speaks)]
        left = [each.text for each in habits if hook.event in each.events and each.effect == FIRES]
        is_heard = self.target.wire.exit_is_success or ev.TOOL_FAILURE in {each.name for each in placement.events()}
        sees_failures = wire_for(hook.speaks).exit_is_success and hook.event == ev.AFTER_TOOL
        if sees_failures and kind.SHELL in placement.matched.kinds and not is_heard:
            left.append("it does not fire for a command that fails")
        return left

    def _handler_fields(self) -> Iterator[Note]:
        yield from self._timeout()
        if not self.placement.is_bridged:
            return
        given = self.hook.to_dict() if self.complete else {}
        for key in (key for key in _CARRIED if key in given):
            yield self.note("handler-field", TRANSLATED, "The bridge honours it.", key)
        ending = "." if self.is_from_a_pack else ", and stays in the manifest."
        for key, value in self.hook.extra.items():
            if key == "provider_data" and self.target.name not in mapping(self.hook.extra, key):
                continue  # HIF's settings for other agents
            if key == "sequential" and value is True:
                yield self.note("handler-field", TRANSLATED, "The bridge honours it.", key)
            elif why := why_cosmetic(key, value):
                yield self.note("handler-field", TRANSLATED, why + ending, key)
            else:
                message = f"It has no effect in {self.target.title}{ending}"
                yield self.note("handler-field", NOT_PORTABLE, message, key)

    def _timeout(self) -> Iterator[Note]:
        hook, is_bridged = self.hook, self.placement.is_bridged
        limit = wait_limit(self.placement)
        if is_cut(self.placement) and not hook.background:
            denies = hook.event in ev.GUARD_EVENTS and is_bridged
            seconds = f"{bridge_seconds(limit) if is_bridged else limit:g} s"
            seconds += f", not {hook.timeout:g}" if hook.timeout else ""
            then = "counts as a denial" if denies and hook.blocking else "is cut short"
            remedy = "Keep it quick, or set `async: true` if its answer does not matter."
            if self.following.finishes_late:
                then = "finishes in the background, and only what it has to tell is delivered, at the next chance"
                remedy = "Keep it quick if the agent must wait for it."
            message = f"It gets {seconds}: {self.target.title} waits no longer. A slower run {then}."
            yield self.note("handler-field", APPROXIMATED if hook.timeout else ACTION, message, "timeout", remedy)
        elif hook.timeout:
            yield self.note("handler-field", TRANSLATED, f"It still gets {hook.timeout:g} s.", "timeout")

    def _answers(self) -> Iterator[Note]:
        outcomes_by_use = [
            {each: self._outcome_of(each) for each in use.effects if self._is_heard(each)} for use in self.uses
        ]
        arrivals = [
            each.becomes
            for outcomes in outcomes_by_use
            for effect, each in outcomes.items()
            if effect != features.MESSAGE
        ]
        self.is_defeated |= bool(arrivals) and not any(arrivals) and all(use.certain for use in self.uses)
        for use, outcomes in zip(self.uses, outcomes_by_use, strict=True):
            status = worst(list(outcomes.values())).status if outcomes else TRANSLATED
            if use.pattern.own_on:
                yield self._own_answer(use.pattern)
            elif use.certain or (outcomes and (self.complete or status != TRANSLATED or self._did_more(use, outcomes))):
                yield self._answer_note(use, status, outcomes)

    def _answer_note(self, use: Use, status: str, outcomes: dict[str, EffectOutcome]) -> Note:
        remedy = next((each.remedy for each in outcomes.values() if each.remedy), None)
        guarding = features.guarding(self.hook, use)
        holding = (DENY, STOP, REWRITE, REPLACE, *guarding)
        lost = self.is_guard and bool(guarding) and all(outcomes[each].becomes not in holding for each in guarding)
        more = self._did_more(use, outcomes)
        message = " ".join([self._answer_text(use, outcomes), *more])
        status = APPROXIMATED if more and status == TRANSLATED else status
        arrivals = tuple(Arrival(effect, each.becomes, each.status) for effect, each in outcomes.items())
        field = use.pattern.field
        return self.note("answer", status, message, field, remedy, lost, is_guess=not use.certain, arrivals=arrivals)

    def _did_more(self, use: Use, outcomes: dict[str, EffectOutcome]) -> list[str]:
        """Sentences on what the answer did in its own agent, and does in no other."""
        if self.source is self.target or not outcomes:
            return []
        habits = [each for each in self.source.capabilities.habits if self.hook.event in each.events]
        remarks = [use.pattern.remark] if use.pattern.remark and STOP not in outcomes else []
        return remarks + [each.text for each in habits if list(outcomes) == [each.effect]]

    def _own_answer(self, pattern: AnswerPattern) -> Note:
        if self.source is not self.target:
            message = f"It no longer {pattern.remark}: only {self.source.title} has that answer."
            return self.note("answer", NOT_PORTABLE, message, pattern.field)
        if not self.placement.is_bridged:
            return self.note("answer", TRANSLATED, f"It {pattern.remark}.", pattern.field)
        message = f"It {pattern.remark}, but only while no other bridged hook runs on this event."
        return self.note("answer", APPROXIMATED, message, pattern.field)

    def _is_heard(self, effect: str) -> bool:
        """No agent acts on the verdict of a hook that it does not wait for."""
        return effect in (CONTEXT, features.MESSAGE) or (self.hook.blocking and not self.hook.background)

    def _outcome_of(self, effect: str) -> EffectOutcome:
        if made_up_for := outcome_with(self.following, self.placement, effect, self.surface):
            return made_up_for
        if self.hook.background:
            text = f"no longer {does(effect, self.hook.event)}: the bridge does not wait for an async hook"
            return EffectOutcome(NOT_PORTABLE, text, remedy=self.edit_step("If that matters, remove `async`"))
        return outcome_of(self.placement, effect, self.surface)

    def _answer_text(self, use: Use, outcomes: dict[str, EffectOutcome]) -> str:
        if not outcomes:
            reason = "nothing waits for this hook's verdict" if use.effects else "it means nothing on this event"
            if use.pattern.stdout or use.effects:
                return f"It has no effect, as before: {reason}."
            return use.pattern.remark
        substitutes = {each.becomes for effect, each in outcomes.items() if each.becomes != effect}
        sentences: list[str] = []
        for effect, outcome in outcomes.items():
            if effect in substitutes and outcome.status == TRANSLATED:
                continue  # the sentence on the effect that it stands in for has said so
            opening = "It also" if outcome.becomes == effect else "It"
            sentences.append(f"{opening if sentences else lead(use)} {outcome.text}.")
        return " ".join(sentences)

    def _payload_fields(self) -> Iterator[Note]:
        supplied = self.source.capabilities.supplies
        for name, key in features.payload_keys(self.hook).items():
            if name in self.traits.fields:
                yield field_note(self, name, key)
            elif self.traits.opaque and self.complete and self.hook.event in supplied.get(name, ()):
                yield as_guess(replace(field_note(self, name, key), remedy=None))
