"""Judges a tool call by the manifest's `policy`."""

from __future__ import annotations

import os
import sys
import time

from ..canonical.decision import ALLOW, ASK, DENY, PASS, Decision
from ..canonical.tool import CHANGE_KINDS, MCP, SHELL, ToolCall

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..canonical.event import Event
    from .handler import Route
    from .wire.base import Json, Wire

    Finding = tuple[str, str]  # a verdict and its reason
    Search = tuple[str, list[str], bool]  # a regex, the texts to test, and whether it may match anywhere in them

# A call that is passed may still need the user's approval, so that is stricter than allowing it.
WEAKEST_FIRST = (ALLOW, PASS, ASK, DENY)
REFUSING = (ASK, DENY)
REFUSAL_KEYS = ("runs", "files", "domain", "mcp_name", "arguments")  # conditions that only those two can have
_MOST_SECONDS = 5
_DOES = {ASK: "wants approval for", DENY: "refuses"}
# The agent's shell may be PowerShell or fish. With one of these, shells disagree on where a quotation ends.
_SHELLS_DISAGREE = ("\\", "#", "$", "`", "<<", "\u2018", "\u2019", "\u201c", "\u201d")
_UNSEEN_EFFECTS = (">", "<", "(", "`", "${")
_IN_DOUBT = "This tool's name leaves its server in doubt. The policy has to name it in full, as mcp:SERVER/TOOL."
_NO_OBJECTION = (ALLOW, "")  # the weakest finding, which any other outweighs
_HARMLESS = ("2>&1", ">&2", "1>&2", ">/dev/null", "2>/dev/null", "&>/dev/null")


class _OutOfTime(Exception):
    """Not a TimeoutError, which code that handles an OSError would swallow."""


def judge(route: Route, target: Wire, event: Event, deadline: float) -> Decision:
    default: Finding = (route["default"], "No rule of the policy permits this call.")
    findings: list[Finding] = []
    seconds = min(_MOST_SECONDS, max(deadline - time.monotonic(), 0.2))
    until = time.monotonic() + seconds
    _set_alarm(seconds)
    try:
        for call in event.calls:
            readings = _readings(target, call)
            rules = [rule for rule in route["rules"] if any(each.selected_by(rule["tools"]) for each in readings)]
            refusals = [rule for rule in rules if any(key in rule for key in REFUSAL_KEYS)]
            plain = [rule for rule in rules if rule not in refusals]
            doubtful = [rule for rule in plain if not _surely_selects(rule, target, call, readings)]
            unmatched = (default[0], _IN_DOUBT) if doubtful and call.kind == MCP else default
            findings += _findings([rule for rule in plain if rule not in doubtful], call, event, unmatched, until)
            # A rule that may be meant for another tool can tighten the verdict, but never lifts the default.
            findings += _findings(doubtful, call, event, _NO_OBJECTION, until) if doubtful else []
            findings += _refusals(refusals, call, readings, event) if refusals else []
    except _OutOfTime:
        findings = [(DENY, "hookshift: the policy took too long to judge this call, so it was refused.")]
    finally:
        _set_alarm(0)
    verdict = max((verdict for verdict, _ in findings), key=WEAKEST_FIRST.index, default=PASS)
    reasons = dict.fromkeys(reason for each, reason in findings if each == verdict and verdict in REFUSING)
    return Decision(verdict, reason="\n".join(reasons), hook=route["name"])


def _set_alarm(seconds: float) -> None:
    """A regex can run for hours, and an agent that tires of waiting lets the call through."""
    signal = __import__("_signal")  # `signal` imports enum
    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGALRM, _give_up)
        signal.setitimer(signal.ITIMER_REAL, seconds)


def _give_up(*_: object) -> None:
    raise _OutOfTime


def _readings(target: Wire, call: ToolCall) -> list[ToolCall]:
    if call.kind == MCP:
        return [ToolCall(MCP, call.args, server=server, name=name) for server, name in target.readings(call)]
    # A patch that cannot be read may make any change.
    return [ToolCall(kind, {}) for kind in CHANGE_KINDS] if call.kind in CHANGE_KINDS and not call.readable else [call]


def _surely_selects(rule: Json, target: Wire, call: ToolCall, readings: list[ToolCall]) -> bool:
    if call.kind != MCP or MCP in rule["tools"]:
        return all(each.selected_by(rule["tools"]) for each in readings)
    from .mcp_names import surely_names

    return surely_names(rule["tools"], target, call)


def _findings(rules: list[Json], call: ToolCall, event: Event, default: Finding, until: float) -> list[Finding]:
    """What the matching rules say, and the default if some part of the call is left without a rule."""
    conditional = [rule for rule in rules if "command" in rule or "path" in rule]
    unconditional = [rule for rule in rules if rule not in conditional]
    met: list[Json] = []
    is_covered = False
    if not call.readable:
        if any(rule["decision"] in REFUSING for rule in conditional):
            return [_unreadable(event)]
    elif conditional and call.kind == SHELL:
        met, is_covered = _by_command(conditional, call.args["command"], until)
    elif conditional:
        met = _by_path(conditional, call, event)
        is_covered = bool(met)
    findings = [(rule["decision"], _reason(rule, call)) for rule in unconditional + met]
    return findings if is_covered or unconditional else [*findings, default]


def _refusals(rules: list[Json], call: ToolCall, readings: list[ToolCall], event: Event) -> list[Finding]:
    from .refusals import Subject, Unreadable

    subject = Subject(call, readings, event)
    try:
        return [(rule["decision"], _reason(rule, call)) for rule in rules if subject.meets(rule)]
    except Unreadable:
        return [_unreadable(event)]


def _unreadable(event: Event) -> Finding:
    return DENY, f"hookshift could not read this {event.tool_name} call, which the policy has to judge."


def _reason(rule: Json, call: ToolCall) -> str:
    condition = next((rule[key] for key in ("command", "path", *REFUSAL_KEYS) if key in rule), None)
    if isinstance(condition, dict):
        condition = [f"{name}: {value}" for name, value in condition.items()]
    if isinstance(condition, list):
        condition = ", ".join(condition)
    what = f"this call, which matches {condition}" if condition else f"{call.name or call.kind} calls"
    return rule.get("reason") or f"The policy {_DOES.get(rule['decision'], 'permits')} {what}."


def _by_command(rules: list[Json], line: str, until: float) -> tuple[list[Json], bool]:
    """The rules that match, and whether they cover all that the line does.

    A refusal looks anywhere in the line. A permission has to match a command from its start.
    """
    from .text.shell import parse, rough_words

    joined = line.replace("\\\n", "")
    commands, is_plain = commands_in(line)
    spellings = dict.fromkeys([line, joined])
    for part in commands_in(joined)[0]:
        spellings |= dict.fromkeys([part, " ".join(rough_words(part))])
    spellings |= dict.fromkeys(" ".join(command.words) for command in parse(line).commands if command.words)
    searches = []
    for rule in rules:
        refuses, opening = rule["decision"] in REFUSING, literal_opening(rule["command"])
        texts = [text for text in (spellings if refuses else commands) if opening in text]
        searches.append((rule["command"], texts, refuses))
    met, left = [], set(commands)
    for rule, found in zip(rules, _matching_each(searches, until)):
        if found:
            met.append(rule)
        if rule["decision"] in REFUSING or is_plain:
            left -= found
    return met, not left and bool(commands)


def commands_in(line: str) -> tuple[list[str], bool]:
    """Its commands, and whether they are all that it does: it has no redirection, substitution or subshell."""
    from .text.shell import parse, rough_parts

    line = " ".join(word for word in line.split(" ") if word not in _HARMLESS)
    if not any(mark in line for mark in _SHELLS_DISAGREE) and (script := parse(line)).is_sure:
        is_plain = script.constructs <= {"group"} and not any(command.redirections for command in script.commands)
        return [command.text for command in script.commands], is_plain
    return rough_parts(line), not any(mark in line for mark in _UNSEEN_EFFECTS)


def _matching_each(searches: list[Search], until: float) -> list[set[str]]:
    if sys.platform != "win32" or not any(texts for _, texts, _ in searches):
        return [_matching(*search) for search in searches]
    from .regex_process import matching_within

    found = matching_within(until - time.monotonic(), searches)
    if found is None:
        raise _OutOfTime
    return found


def _matching(pattern: str, texts: list[str], anywhere: bool) -> set[str]:
    if not texts:
        return set()
    import re

    compiled = re.compile(pattern)
    return set(filter(compiled.search if anywhere else compiled.match, texts))


def literal_opening(pattern: str) -> str:
    """Text that every match holds. It spares most calls the import of `re`."""
    body = pattern.removeprefix("^").removeprefix("\\b")
    end = next((at for at, char in enumerate(body) if not (char.isalnum() or char in " _-/=")), len(body))
    if "|" in body or "(?" in body:
        return ""
    return body[: max(end - 1, 0)] if body[end : end + 1] in ("*", "?", "{") else body[:end]


def _by_path(rules: list[Json], call: ToolCall, event: Event) -> list[Json]:
    """A refusal needs one of the file's names to match, and a permission all of them."""
    from .text.paths import absolute, meanings_of, relative
    from .text.patterns import glob

    given = meanings_of(call.args.get("path") or absolute(".", event.cwd))
    names = {(each, event.root) for each in given} | {(_real(each), _real(event.root)) for each in given}
    met = []
    for rule in rules:
        pattern, refuses = os.path.expanduser(rule["path"]), rule["decision"] in REFUSING
        is_absolute = os.path.isabs(pattern)
        pattern = absolute(pattern, "/") if is_absolute else pattern
        shown = [name if is_absolute else relative(name, root) for name, root in names]
        if refuses and sys.platform in ("darwin", "win32"):  # their file systems ignore case
            pattern, shown = pattern.lower(), [name.lower() for name in shown]
        fits = [glob(pattern, name) and (refuses or is_absolute or not os.path.isabs(name)) for name in shown]
        if any(fits) if refuses else all(fits):
            met.append(rule)
    return met


def _real(path: str) -> str:
    from .text.paths import slashed

    return slashed(os.path.realpath(path))
