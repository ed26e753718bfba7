"""The manifest's `policy` and `journal` as hooks, of types that the bridge runs itself. `extra` holds the settings."""

from __future__ import annotations

import posixpath
from typing import Any

from ...bridge.policy import REFUSING
from ...canonical import event as ev
from ...canonical import tool as kind
from ...canonical.decision import PASS
from ...canonical.hook import Hook
from ...providers.base.provider import Provider

Rule = dict[str, Any]

POLICY, JOURNAL = "policy", "journal"
BUILT_IN_TYPES = (POLICY, JOURNAL)
EVERY_KIND = (*kind.BUILT_IN, kind.MCP, kind.OTHER)
PATH_KINDS = (*kind.FILE_KINDS, kind.SEARCH, kind.FIND)
# A rule's conditions, and the kinds of call that each can be tested on.
KINDS_WITH: dict[str, tuple[str, ...]] = {
    "command": (kind.SHELL,),
    "runs": (kind.SHELL,),
    "path": PATH_KINDS,
    "files": PATH_KINDS,
    "domain": (kind.WEB_FETCH,),
    "mcp_name": (kind.MCP,),
}
_JOURNAL_DEFAULTS: dict[str, Any] = {
    # Some agents report each streamed chunk of a model's reply.
    "events": [name for name in ev.EVENTS if name not in (ev.BEFORE_MODEL, ev.AFTER_MODEL)],
    "content": True,
    "usage": True,
    "max_bytes": 10_000_000,
}


def built_in_hooks(settings: dict[str, Any], taken: set[str]) -> list[Hook]:
    names = {each: f"hookshift:{each}" if each in taken else each for each in BUILT_IN_TYPES}
    policy, journal = settings.get(POLICY) or {}, settings.get(JOURNAL)
    hooks = [policy_hook(names[POLICY], policy)] if policy.get("rules") or verdicts(policy) else []
    if journal is True or isinstance(journal, dict):
        options = {} if journal is True else journal
        hooks.append(Hook(names[JOURNAL], ev.AFTER_TOOL, type=JOURNAL, blocking=False, extra=options))
    return hooks


def policy_hook(name: str, policy: dict[str, Any]) -> Hook:
    selectors = dict.fromkeys(tool for rule in policy.get("rules") or [] for tool in _selectors(rule))
    tools = list(selectors) if policy.get("default", PASS) == PASS else None
    return Hook(name, ev.BEFORE_TOOL, tools=tools, type=POLICY, on_failure=policy.get("on_failure"), extra=policy)


def verdicts(policy: dict[str, Any]) -> set[str]:
    """The answers that it can give, other than no objection."""
    return {policy.get("default", PASS), *(rule["decision"] for rule in policy.get("rules") or [])} - {PASS}


def named_tools(rule: dict[str, Any]) -> list[str]:
    implied = next((kinds for key, kinds in KINDS_WITH.items() if key in rule), PATH_KINDS)
    tools = list(rule.get("tools") or implied)
    return [*tools, kind.SHELL] if "in_shell" in rule else tools


def _selectors(rule: dict[str, Any]) -> list[str]:
    """A file that must not be written must not be deleted or moved away by a patch either."""
    tools = named_tools(rule)
    if rule["decision"] in REFUSING and kind.WRITE in tools and kind.DELETE not in tools:
        tools.append(kind.DELETE)
    return tools


def journal_events(hook: Hook, target: Provider) -> list[str]:
    """The events that the journal has to hear."""
    options = _JOURNAL_DEFAULTS | hook.extra
    events = list(options["events"])
    if _needs_tally(options, target):
        events.append(ev.AFTER_MODEL)
    return list(dict.fromkeys(events))


def _needs_tally(options: dict[str, Any], target: Provider) -> bool:
    """Whether the bridge has to add up the tokens, as the target reports them only for each reply of the model."""
    reported = target.capabilities.supplies.get("usage", ())
    is_wanted = bool(options["usage"]) and ev.AGENT_STOP in options["events"]
    return is_wanted and ev.AFTER_MODEL in reported and ev.AGENT_STOP not in reported


def route_settings(hook: Hook, target: Provider) -> dict[str, Any]:
    """What the bridge reads of a policy or a journal, with the defaults filled in."""
    if hook.type == POLICY:
        return {
            "default": hook.extra.get("default", PASS),
            "rules": list(map(_compiled, hook.extra.get("rules") or [])),
        }
    options = _JOURNAL_DEFAULTS | hook.extra
    return options | {"tally": _needs_tally(options, target)}


def _compiled(rule: dict[str, Any]) -> dict[str, Any]:
    compiled = {key: value for key, value in rule.items() if key != "origin"}
    compiled["tools"] = _selectors(rule)
    if path := rule.get("path"):
        compiled["path"] = posixpath.normpath(path + "**" if path.endswith("/") else path)
    return compiled
