"""Notes on the payload keys, the variables and the working folder that a bridged hook reads."""

from __future__ import annotations

from collections.abc import Iterator

from ...bridge.wire.lookup import wire_for
from ...canonical import event as ev
from ...canonical import tool as kind
from ...canonical.note import APPROXIMATED, NOT_PORTABLE, SEVERITY, TRANSLATED, Note
from ..place.matched_tools import reported_kinds, sample_event
from . import supply
from .hook_in_target import DO_WITHOUT, HookInTarget
from .supply import Gap


def notes(of: HookInTarget, on_fields: list[Note]) -> Iterator[Note]:
    """`on_fields` are the notes on the optional fields of the event. Where one warns, it speaks for the keys within."""
    is_abroad = wire_for(of.hook.speaks).agent != of.target.wire.agent
    warned = {note.field for note in on_fields if note.status != TRANSLATED and not note.is_guess}
    unwarned = sorted(key for key in of.traits.relies.keys if is_abroad and warned.isdisjoint(key.split(".")))
    on_keys = [note for key in unwarned for note in _key_notes(of, key)]
    refined = {name for note in on_keys for name in str(note.field).split(".")}
    deciding = {name for key in of.traits.relies.deciding for name in key.split(".")}
    for note in on_fields:
        if note.field in warned & deciding and note.status == NOT_PORTABLE and of.is_guard:
            yield of.note(note.code, note.status, note.message, str(note.field), note.remedy, lost=True)
        elif note.field not in refined:
            yield note
    yield from on_keys
    if is_abroad:
        yield from _variable_notes(of)
        yield from _folder_notes(of)


def _key_notes(of: HookInTarget, key: str) -> Iterator[Note]:
    found = [gap for gaps in _gaps_by_call(of) for gap in _gaps_at(key, gaps)]
    if not any(found):
        return
    worst = max(filter(None, found), key=lambda gap: SEVERITY.index(gap.status))
    if all(gap and gap.status == NOT_PORTABLE for gap in found):
        lost = of.is_guard and key in of.traits.relies.deciding
        yield of.note("payload-field", NOT_PORTABLE, worst.text, key, DO_WITHOUT, lost)
    elif worst.status == APPROXIMATED:
        yield of.note("payload-field", APPROXIMATED, worst.text, key)
    else:
        yield of.note("payload-field", APPROXIMATED, f"For some calls, or in part: {worst.text}", key, DO_WITHOUT)


def _gaps_by_call(of: HookInTarget) -> Iterator[dict[str, Gap | None]]:
    hook, placement = of.hook, of.placement
    names = {event.name for event in placement.events()}
    hides_failures = of.target.wire.exit_is_success and ev.TOOL_FAILURE in set(placement.on) - names
    for event in placement.events():
        for each in _watched_kinds(of, event.native):
            yield supply.gaps(hook.speaks, placement.native, of.target, event.name, event.native, each)
            if hides_failures and each == kind.SHELL:
                yield supply.gaps(hook.speaks, placement.native, of.target, ev.TOOL_FAILURE, event.native, each)


def _gaps_at(key: str, gaps: dict[str, Gap | None]) -> list[Gap | None]:
    """That of the key itself, or those of all that it holds. A hook that takes the whole asks for no part by name."""
    if key in gaps:
        return [gaps[key]]
    parts = [gap for path, gap in gaps.items() if path.startswith(f"{key}.")]
    return [gap for gap in parts if not (gap and gap.is_missing)] or parts


def _watched_kinds(of: HookInTarget, native: str) -> list[str]:
    if of.hook.event not in ev.TOOL_EVENTS:
        return [""]
    watched = of.placement.matched.kinds
    if of.hook.matcher and not (of.placement.matched.names_mcp or len(watched) > len(kind.BUILT_IN)):
        watched = [each for each in watched if each != kind.MCP]  # a tool's name might only happen to fit
    elif not of.hook.matcher and of.traits.kinds:  # the script itself picks its tools
        watched = [each for each in watched if each in of.traits.kinds or each == kind.MCP]
    reported = reported_kinds(of.target.wire, [native])
    return [each for each in watched if each in reported and each in supply.kinds_on(of.hook.event)]


def _variable_notes(of: HookInTarget) -> Iterator[Note]:
    source = wire_for(of.hook.speaks)
    if not of.traits.relies.variables:
        return
    given = {*source.environment(sample_event(source, of.placement.native)), *of.hook.env, *of.hook.settings_env}
    own, theirs = of.source.capabilities.general_variables, of.target.capabilities.general_variables
    for name in sorted(of.traits.relies.variables - given):
        if name == source.env_file_variable and of.hook.event == ev.SESSION_START:
            yield _env_file_note(of, name)
        elif name in (*source.marker_variables, *own):
            lost = of.is_guard and name in of.traits.relies.deciding
            message = f"It is not set for the hook: only {of.source.title} knows its value."
            place = "in the hook's command" if of.is_from_a_pack else "under `env` in the manifest"
            yield of.note("variable", NOT_PORTABLE, message, name, f"Give it a value {place}.", lost)
        elif name in theirs:
            yield of.note("variable", APPROXIMATED, f"{of.target.title} sets it, as {of.source.title} does not.", name)


def _env_file_note(of: HookInTarget, name: str) -> Note:
    source, target, title = wire_for(of.hook.speaks), of.target.wire, of.target.title
    if not (target.env_file_variable or target.answers_with_variables):
        message = f"What it exports there reaches no shell call: {title} takes no variables from a hook."
        return of.note("variable", NOT_PORTABLE, message, name, f"Set them before you start {title}.")
    if of.hook.background:
        message = "It is not set for a hook that runs in the background."
        return of.note("variable", NOT_PORTABLE, message, name, "Remove `async`.")
    reaches = "What it exports there reaches later shell calls"
    if missed := " or ".join(of.target.shells_without_exports):
        return of.note("variable", APPROXIMATED, f"{reaches}, but not those of {title}'s {missed}.", name)
    if not source.env_file_is_script:
        return of.note("variable", APPROXIMATED, f"{reaches}, but not later hooks as in {of.source.title}.", name)
    if target.env_file_variable and not target.env_file_is_script:
        return of.note("variable", APPROXIMATED, f"{reaches}, and in {title} later hooks too.", name)
    if of.traits.relies.writes_shell_state:
        return of.note("variable", APPROXIMATED, f"{reaches}, but a function, an alias or an unset does not.", name)
    return of.note("variable", TRANSLATED, f"{reaches}.", name)


def _folder_notes(of: HookInTarget) -> Iterator[Note]:
    if of.traits.relies.misses_its_folder and kind.SHELL in of.placement.matched.kinds:
        message = (
            f"It asks for its working folder, which is the project's root and not the call's as in {of.source.title}: "
            "its command might not start elsewhere."
        )
        remedy = "Read `cwd` in the payload, or name the script by the variable that holds the project's folder."
        yield of.note("working-folder", APPROXIMATED, message, "cwd", remedy)
