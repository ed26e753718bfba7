"""Says what becomes of each feature of one hook in one target."""

from __future__ import annotations

from collections.abc import Iterator

from ..canonical import event as ev
from ..canonical import tool as kind
from ..canonical.capability import FIRES
from ..canonical.decision import CONTEXT, DENY, REPLACE, REWRITE, STOP
from ..canonical.note import ACTION, APPROXIMATED, NOT_PORTABLE, TRANSLATED, Note
from ..formats.text import series
from ..providers.registry import provider
from ..providers.wire import On, wire_for
from . import features
from .fates import Fate, caveats, does, fate, worst
from .features import Use
from .placement import NATIVE_TYPES, Placement
from .routes import bridge_seconds, patience
from .usage import Usage
from .watching import watched_starts

_CARRIED = ("if", "args", "run_on", "cwd", "env", "once", "on_failure", "on_timeout", "loop_limit", "plugin_root")
_LABELS = ("description", "comment", "id", "name")


def assess(placement: Placement, usage: Usage, *, complete: bool = False) -> list[Note]:
    """Unless `complete`, it leaves out the routine: events, settings and possible answers that simply carry over."""
    return list(Assessment(placement, usage, complete).notes())


class Assessment:
    def __init__(self, placement: Placement, usage: Usage, complete: bool) -> None:
        self.placement = placement
        self.hook, self.target, self.usage = placement.hook, placement.target, usage
        self.complete = complete
        self.source = provider(self.hook.agent)
        self.uses = features.answers_used(self.hook, placement.native, usage)
        self.is_guard = features.is_guard(self.hook, self.uses)

    def note(
        self, code: str, status: str, message: str, field: str, remedy: str | None = None, lost: bool = False
    ) -> Note:
        return Note(code, status, message, field, self.hook.name, self.target.name, remedy, lost and self.is_guard)

    @property
    def _own_event(self) -> On:
        return wire_for(self.hook.speaks).events[self.placement.native]

    def notes(self) -> Iterator[Note]:
        if not self.placement.is_placed:
            yield self._why_not()
            yield from self._left_behind()
            return
        if self.placement.native:
            routine = [self._event(), *self._matcher(), *self._handler_fields()]
            yield from (note for note in routine if self.complete or note.status != TRANSLATED)
        if self.placement.is_bridged:
            yield from self._answers()
            yield from self._payload_fields()
        else:
            from .unbridged import differences

            yield from differences(self)

    def _why_not(self) -> Note:
        hook, title = self.hook, self.target.title
        if not hook.enabled:
            return self.note("disabled", ACTION, "It is switched off.", "enabled", "Remove `enabled: false` and sync.")
        if hook.only_in:
            message = f"It runs only in {hook.only_in}. {title} cannot limit it to that, so it is not installed."
            remedy = "To run it everywhere, remove `only_in` from the manifest and sync."
            return self.note("scoped", NOT_PORTABLE, message, "only_in", remedy, lost=True)
        if not self.placement.natives:
            message = f"It never runs: {title} has no event for {hook.event}. It stays in the manifest."
            return self.note("event", NOT_PORTABLE, message, hook.event, lost=True)
        if hook.type in NATIVE_TYPES:
            message = f"It never runs: {title} has no {hook.type} handlers for this. It stays in the manifest."
            return self.note("handler-type", NOT_PORTABLE, message, "type", "Rewrite it as a command.", lost=True)
        message = f"It never runs: {title} has no plain entry for it."
        return self.note("protocol", NOT_PORTABLE, message, "bridge", "Convert without --no-bridge.", lost=True)

    def _left_behind(self) -> Iterator[Note]:
        """The features of a hook that is not installed, so that none goes unmentioned."""
        message = f"It goes unused, as the hook is not installed in {self.target.title}."
        if self.hook.enabled:
            yield from (self.note("answer", NOT_PORTABLE, message, use.word.field) for use in self.uses if use.certain)
            keys = [
                key for key in features.payload_keys(self.hook).values() if features.reads_key(self.usage.text, key)
            ]
            yield from (self.note("payload-field", NOT_PORTABLE, message, key) for key in keys)

    def _event(self) -> Note:
        reported = {event.name for event in self.placement.events()}
        absent = [name for name in self._own_event.names if name not in reported]
        found = caveats(self.target, list(reported), FIRES)
        limits = [each.text for each in found] + [f"it does not fire on {name}" for name in absent]
        message = f"It runs on {series(self.placement.natives)}"
        if not limits:
            return self.note("event", TRANSLATED, f"{message}.", self.hook.event)
        remedy = next((each.remedy for each in found if each.remedy), None)
        return self.note("event", APPROXIMATED, f"{message}, but {'; '.join(limits)}.", self.hook.event, remedy)

    def _matcher(self) -> Iterator[Note]:
        if self.hook.event in ev.TOOL_EVENTS:
            yield from self._tools()
        elif self.hook.event == ev.SESSION_START:
            wanted = watched_starts(self.hook, self.placement.native)
            wanted = [cause for cause in wanted if cause in self.source.capabilities.start_causes] or wanted
            if absent := [cause for cause in wanted if cause not in self.target.capabilities.start_causes]:
                message = f"It does not fire on {series(absent, 'or')}: {self.target.title} reports no such start."
                yield self.note("matcher", NOT_PORTABLE if absent == wanted else APPROXIMATED, message, "matcher")
        elif self.hook.matcher not in (None, "", "*", ".*") and self.source is not self.target:
            message = f"Its matcher is tested against {self.target.title}'s own values, which may differ."
            yield self.note("matcher", APPROXIMATED, message, "matcher")

    def _tools(self) -> Iterator[Note]:
        watch, wire, title = self.placement.watch, self.target.wire, self.target.title
        limits = [wire.events[native].kinds for native in self.placement.natives]
        seen = {of for limit in limits for of in limit or (*kind.BUILT_IN, kind.MCP, kind.OTHER)}
        exists = {tool.kind for tool in wire.tools} | {kind.MCP}
        # A hook on every change loses nothing in an agent that has no tool for deleting.
        wanted = [of for of in watch.own_kinds if of != kind.DELETE or kind.WRITE not in watch.own_kinds]
        wanted += [kind.MCP] * watch.names_mcp
        is_selective = bool(self.hook.tools or self.hook.matcher not in (None, "", "*", ".*") or self._own_event.kinds)
        # A hook for every tool misses nothing where a tool does not exist, only where it goes unreported.
        absent = [of for of in wanted if (of not in seen and of in exists) or (of not in exists and is_selective)]
        foreign = watch.other_names if self.source is not self.target else []
        if absent:
            message = f"It no longer sees {series(absent)} calls: {title} has no such tool, or no hook for it."
            yield self.note("matcher", NOT_PORTABLE, message, "matcher", lost=absent == wanted)
        if foreign:
            message = f"{series(foreign)} would match only a tool of that very name in {title}."
            yield self.note("matcher", APPROXIMATED if wanted else NOT_PORTABLE, message, "matcher", lost=not wanted)
        if is_selective and not absent and not foreign:
            names = watch.tools + ["MCP tools"] * watch.names_mcp
            yield self.note("matcher", TRANSLATED, f"It watches {series(names) or 'no built-in tool'}.", "matcher")

    def _handler_fields(self) -> Iterator[Note]:
        hook, title = self.hook, self.target.title
        limit = min(patience(self.target, native) for native in self.placement.natives)
        if hook.timeout and hook.timeout > limit and not hook.background:
            then = "counts as a denial" if hook.event in ev.GUARD_EVENTS else "is cut short"
            message = f"It gets {bridge_seconds(limit):g} s, not {hook.timeout:g}: {title} waits no longer."
            message += f" A slower run {then}."
            yield self.note("handler-field", APPROXIMATED, message, "timeout")
        elif hook.timeout:
            yield self.note("handler-field", TRANSLATED, f"It still gets {hook.timeout:g} s.", "timeout")
        if not self.placement.is_bridged:
            return
        for key in (key for key in (*_CARRIED, "async", "url") if key in hook.to_dict()):
            yield self.note("handler-field", TRANSLATED, "The bridge honours it.", key)
        for key in hook.extra:
            status = TRANSLATED if key in _LABELS else NOT_PORTABLE
            yield self.note("handler-field", status, f"It has no effect in {title}, and stays in the manifest.", key)

    def _answers(self) -> Iterator[Note]:
        for use in self.uses:
            fates = {effect: self._fate(effect) for effect in use.effects}
            status = worst(list(fates.values())).status if fates else TRANSLATED
            if use.certain or self.complete or status != TRANSLATED:
                remedy = next((each.remedy for each in fates.values() if each.remedy), None)
                lost = self._is_disarmed(use, fates)
                yield self.note("answer", status, self._answer_text(use, fates), use.word.field, remedy, lost)

    def _fate(self, effect: str) -> Fate:
        if self.hook.background or not (self.hook.blocking or effect == CONTEXT):
            status = NOT_PORTABLE if effect == CONTEXT else TRANSLATED
            return Fate(
                status, f"never {does(effect, self.hook.event)}, as the bridge does not act on this hook's answer"
            )
        events = self.placement.events()
        return worst([fate(self.target, event, effect) for event in events if event.name == events[0].name])

    def _is_disarmed(self, use: Use, fates: dict[str, Fate]) -> bool:
        holding = (DENY, STOP, REWRITE, REPLACE, *use.effects[:1])
        guarding = features.guarding(self.hook, use)
        return bool(guarding) and not any(fates[effect].becomes in holding for effect in guarding)

    def _answer_text(self, use: Use, fates: dict[str, Fate]) -> str:
        if not fates:
            ignored = f"It has no effect on this event in {self.source.title}, and has none in {self.target.title}."
            return ignored if use.word.stdout else use.word.remark
        lead = "It" if use.certain else "The hook may use this, as not all of it can be read. If so, it"
        return f"{lead} {', and '.join(each.text for each in fates.values())}. {use.word.remark}".strip()

    def _payload_fields(self) -> Iterator[Note]:
        title, events = self.target.title, {event.name for event in self.placement.events()}
        for name, key in features.payload_keys(self.hook).items():
            certain = features.reads_key(self.usage.text, key)
            if not (certain or (self.usage.opaque and self.complete)):
                continue
            lead = "" if certain else "The hook may use this, as not all of it can be read. "
            if not events & set(self.target.capabilities.supplies.get(name, ())):
                status, text = NOT_PORTABLE, f"It is empty or unknown: {title} does not report it on this event."
            elif name == "transcript" and self.source is not self.target and self.source.is_target:
                status, text = APPROXIMATED, f"It names {title}'s transcript, which has another format."
            else:
                status, text = TRANSLATED, f"It is filled from what {title} reports."
            yield self.note("payload-field", status, lead + text, key)
