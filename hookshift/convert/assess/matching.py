"""Notes on what a hook watches: its tools, its session starts, or any other subject of its matcher."""

from __future__ import annotations

from collections.abc import Iterator

from ...bridge.wire.lookup import wire_for
from ...canonical import event as ev
from ...canonical import tool as kind
from ...canonical.hook import MATCHING_ALL
from ...canonical.note import APPROXIMATED, NOT_PORTABLE, TRANSLATED, Note
from ...formats.text import series
from ..place.matched_tools import dead_names, existing_kinds, matched_starts, reported_kinds
from ..place.placement import Placement
from .hook_in_target import HookInTarget, has_dead_matcher
from .mcp_notes import approval_doubts

_CALLS = {
    kind.SHELL: "shell commands",
    kind.READ: "reads",
    kind.WRITE: "writes",
    kind.EDIT: "edits",
    kind.DELETE: "deletions",
    kind.SEARCH: "text searches",
    kind.FIND: "file searches",
    kind.WEB_SEARCH: "web searches",
    kind.WEB_FETCH: "web fetches",
    kind.AGENT: "subagent calls",
    kind.MCP: "MCP calls",
}
_THROUGH_THE_SHELL = "Watch shell commands too, as the model can read a file with one."


def notes(of: HookInTarget) -> Iterator[Note]:
    if of.hook.event in ev.TOOL_EVENTS:
        yield from _tools(of)
        yield from approval_doubts(of)
    elif of.hook.event == ev.SESSION_START:
        yield from _starts(of)
    elif of.hook.matcher not in MATCHING_ALL and of.source is not of.target:
        yield _other_subject(of)


def _starts(of: HookInTarget) -> Iterator[Note]:
    wanted = matched_starts(of.hook, of.placement.native)
    wanted = [cause for cause in wanted if cause in of.source.capabilities.start_causes] or wanted
    if absent := [cause for cause in wanted if cause not in of.target.capabilities.start_causes]:
        message = f"It does not fire on {series(absent, 'or')}: {of.target.title} reports no such start."
        is_all = absent == wanted
        yield of.note("matcher", NOT_PORTABLE if is_all else APPROXIMATED, message, "matcher", lost=is_all)
    elif of.hook.matcher not in MATCHING_ALL:
        yield of.note("matcher", TRANSLATED, f"It fires on {series(wanted) or 'no start, as before'}.", "matcher")


def _other_subject(of: HookInTarget) -> Note:
    wire = wire_for(of.hook.speaks)
    if wire.subject(ev.Event(of.hook.event, native=of.placement.native)) is None:
        return of.note("matcher", TRANSLATED, "It is ignored on this event, as before.", "matcher")
    if wire.matched_fields.get(of.hook.event) is None:
        return of.note("matcher", TRANSLATED, "The bridge tests it, as before.", "matcher")
    message = f"It is tested against the values that {of.target.title} reports, which may differ."
    return of.note("matcher", APPROXIMATED, message, "matcher", "If the hook stays silent, drop its matcher.")


def _tools(of: HookInTarget) -> Iterator[Note]:
    hook, matched, title = of.hook, of.placement.matched, of.target.title
    if has_dead_matcher(of.placement):
        return
    limit = wire_for(hook.speaks).events[of.placement.native].kinds
    is_selective = bool(hook.tools or hook.matcher not in MATCHING_ALL or limit)
    watched = list(matched.own_kinds)
    if matched.names_mcp or kind.MCP in limit:
        watched.append(kind.MCP)
    # Without a matcher, the script itself picks its tools.
    picked = [] if is_selective else [each for each in watched if each in of.traits.kinds]
    # A hook on every change loses nothing in an agent that has no tool for deleting.
    wanted = [each for each in picked or watched if each != kind.DELETE or kind.WRITE not in (picked or watched)]
    if not is_selective and not picked and kind.MCP in matched.kinds and kind.MCP not in wanted:
        wanted.append(kind.MCP)  # a hook for every tool hears those too
    absent = _unseen(of.placement, wanted, bool(is_selective or picked))
    # The names that no other agent's tool stands for.
    own = [name for name in matched.other_names if name not in dead_names(hook, matched)]
    own = [name for name in own if not of.target.wire.tool_named(name) and of.source is not of.target]
    if absent:
        # A script that names only reads, and yet looks at a command, lets those through and guards the rest.
        lost = absent == wanted and not (picked and of.traits.reads_command)
        calls = series([_CALLS[each] for each in absent], "or")
        message = (
            f"It no longer {'guards' if of.is_guard else 'sees'} {calls}: {title} has no such tool, or no hook for it."
        )
        remedy = _THROUGH_THE_SHELL if kind.SHELL not in watched and kind.READ in absent else None
        yield of.note("matcher", NOT_PORTABLE, message, "matcher", remedy, lost)
    if own:
        message = f"It sees {series(own)} only if {title} has a tool of that very name."
        is_all = not wanted and not matched.counterparts and len(own) == len(matched.other_names)
        remedy = "Add the name of the tool that does this job there to the matcher."
        yield of.note("matcher", NOT_PORTABLE if is_all else APPROXIMATED, message, "matcher", remedy, is_all)
    if is_selective and matched.counterparts:
        pairs = series([f"{theirs} as {name}" for name, theirs in matched.counterparts.items()])
        message = f"It is shown {title}'s {pairs}. Keys that only {of.source.title} has may be missing."
        yield of.note("payload-field", APPROXIMATED, message, "tool_input")
    if is_selective and not absent and not own:
        named = [name for name in matched.other_names if of.target.wire.tool_named(name) or of.source is of.target]
        names = list(dict.fromkeys([*matched.tools, *named]))
        if kind.MCP in watched:
            names.append("MCP tools")
        yield of.note("matcher", TRANSLATED, f"It watches {series(names) or 'no built-in tool'}.", "matcher")


def _unseen(placement: Placement, wanted: list[str], is_picked: bool) -> list[str]:
    """A hook for every tool misses nothing where a tool does not exist, only where it goes unreported."""
    wire = placement.target.wire
    exists = existing_kinds(wire)
    unreported = exists - reported_kinds(wire, placement.natives)
    return [of for of in wanted if of in unreported or (is_picked and of not in exists)]
