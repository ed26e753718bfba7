"""What becomes of the policy and the journal in one target."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ...canonical import event as ev
from ...canonical import tool as kind
from ...canonical.decision import ASK, DENY
from ...canonical.note import APPROXIMATED, NOT_PORTABLE, TRANSLATED, Note
from ...formats.text import series
from ..manifest.built_in import named_tools
from .hook_in_target import HookInTarget

_DOES = {DENY: "refuse", ASK: "ask about"}


def rule_notes(of: HookInTarget) -> Iterator[Note]:
    """Only a refusal loses anything where a tool is absent: the agent may do the same through its shell."""
    wire, title = of.target.wire, of.target.title
    limits = [wire.events[native].kinds for native in of.placement.natives]
    exists = {tool.kind for tool in wire.tools} | {kind.MCP}
    seen = {each for limit in limits for each in limit or exists if each in exists}
    for number, rule in enumerate(of.hook.extra.get("rules") or [], 1):
        kinds = list(dict.fromkeys(tool.partition(":")[0] for tool in named_tools(rule)))
        known = [each for each in kinds if each in (*kind.BUILT_IN, kind.MCP)]
        absent = [each for each in known if each not in seen and (each != kind.DELETE or kind.WRITE not in known)]
        if absent and rule["decision"] in _DOES:
            lack = f"{title} has no such tool, or no hook for it"
            message = f"Rule {number} cannot {_DOES[rule['decision']]} {series(absent)} calls: {lack}."
            lost = rule["decision"] == DENY and not seen & set(known)
            remedy = "The agent may use its shell instead; a `command` rule can cover that."
            yield of.note("policy", NOT_PORTABLE, message, f"rule {number}", remedy, lost)
        if foreign := [name for name in kinds if name not in known and not wire.tool_named(name)]:
            message = f"In rule {number}, {series(foreign)} would match only a tool of that very name in {title}."
            yield of.note("policy", APPROXIMATED, message, f"rule {number}")


def journal_notes(of: HookInTarget) -> Iterator[Note]:
    """It records what the target reports, so an absent event is a loss only where it was asked for by name."""
    heard = [name for name in ev.EVENTS if name in of.placement.on]
    note = of.note("event", TRANSLATED, f"It hears {series(heard)}.", "events")
    if absent := [name for name in of.hook.extra.get("events", ()) if name not in heard]:
        message = f"It records no {series(absent, 'or')}: {of.target.title} does not report that."
        yield replace(note, status=APPROXIMATED if heard else NOT_PORTABLE, message=message)
    elif of.complete:
        yield note
