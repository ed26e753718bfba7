"""What becomes of the policy and the journal in one target."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ...canonical import event as ev
from ...canonical import tool as kind
from ...canonical.decision import ASK, DENY
from ...canonical.note import APPROXIMATED, NOT_PORTABLE, TRANSLATED, Note
from ...formats.text import series
from ..manifest.built_in import Rule, named_tools
from ..place.matched_tools import existing_kinds, reported_kinds
from .hook_in_target import HookInTarget
from .mcp_notes import rule_doubts

_DOES = {DENY: "refuse", ASK: "ask about"}


def rule_notes(of: HookInTarget) -> Iterator[Note]:
    """Only a refusal loses anything where a tool is absent: the agent may do the same through its shell."""
    wire, title = of.target.wire, of.target.title
    exists, seen = existing_kinds(wire), reported_kinds(wire, of.placement.natives)
    rules = of.hook.extra.get("rules") or []
    for number, rule in enumerate(rules, 1):
        kinds = list(dict.fromkeys(tool.partition(":")[0] for tool in named_tools(rule)))
        known = [each for each in kinds if each in (*kind.BUILT_IN, kind.MCP)]
        absent = [each for each in known if each not in seen and (each != kind.DELETE or kind.WRITE not in known)]
        if "in_shell" in rule:  # an agent that lacks a file tool uses its shell, which the rule covers
            absent = [each for each in absent if each in exists]
        if absent and rule["decision"] in _DOES:
            lack = f"{title} has no such tool, or no hook for it"
            message = f"Rule {number} cannot {_DOES[rule['decision']]} {series(absent)} calls: {lack}."
            lost = rule["decision"] == DENY and ("in_shell" in rule or not seen & set(known))
            remedy = "The agent may use its shell instead; a `command` rule can cover that."
            yield of.note("policy", NOT_PORTABLE, message, f"rule {number}", remedy, lost)
        if foreign := [name for name in kinds if name not in (*known, kind.OTHER) and not wire.tool_named(name)]:
            message = f"In rule {number}, {series(foreign)} would match only a tool of that very name in {title}."
            yield of.note("policy", APPROXIMATED, message, f"rule {number}")
        yield from _argument_notes(of, rule, number)
        yield from rule_doubts(of, rule, number)
    if kind.SEARCH in seen and any("files" in rule and kind.SEARCH in named_tools(rule) for rule in rules):
        message = "A search is judged by where it starts, so one that starts above a refused file can still show it."
        yield of.note("policy", APPROXIMATED, message, "files")


def _argument_notes(of: HookInTarget, rule: Rule, number: int) -> Iterator[Note]:
    """An MCP tool has the same arguments in every agent. A built-in one has those that its agent reports."""
    title, field = of.target.title, f"rule {number}"
    tools = [tool for tool in of.target.wire.tools if tool.kind in kind.BUILT_IN and tool.kind in named_tools(rule)]
    for name, value in rule.get("arguments", {}).items() if tools else ():
        if lacking := [tool.name for tool in tools if name not in tool.keys]:
            message = f"Rule {number} tests the argument {name}, which {title} does not report for {series(lacking)}."
            yield of.note("policy", NOT_PORTABLE, message, field, lost=True)
        elif name == "type":
            message = f"Rule {number} holds only for a subagent that is called {value} in {title} too."
            yield of.note("policy", APPROXIMATED, message, field)
    if "domain" in rule and any(not tool.keys.keys() & {"url", "prompt"} for tool in tools):
        message = f"Rule {number} refuses every fetch, since {title} does not report the URL."
        yield of.note("policy", APPROXIMATED, message, field)


def journal_notes(of: HookInTarget) -> Iterator[Note]:
    """It records what the target reports, so an absent event is a loss only where it was asked for by name."""
    heard = [name for name in ev.EVENTS if name in of.placement.on]
    note = of.note("event", TRANSLATED, f"It hears {series(heard)}.", "events")
    if absent := [name for name in of.hook.extra.get("events", ()) if name not in heard]:
        message = f"It records no {series(absent, 'or')}: {of.target.title} does not report that."
        yield replace(note, status=APPROXIMATED if heard else NOT_PORTABLE, message=message)
    elif of.complete:
        yield note
