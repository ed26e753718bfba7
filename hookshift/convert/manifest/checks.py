"""Finds what is wrong in a manifest. A typo must be refused, since it could leave a guard that never fires."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any, NamedTuple

from jsonschema import Draft202012Validator, ValidationError

from ...bridge.policy import REFUSAL_KEYS, REFUSING
from ...bridge.text.values import listed
from ...bridge.wire.lookup import wire_for
from ...canonical import tool as kind
from ...canonical.errors import HookshiftError, near_miss
from ...canonical.event import EVENTS, TOOL_EVENTS
from ...canonical.hook import CANONICAL, Hook
from ...formats.jsonc import Path
from ...providers.base.provider import native_of
from ...providers.catalogue import agents
from ...providers.registry import provider, target
from . import schema
from .built_in import JOURNAL, KINDS_WITH, POLICY, named_tools
from .hook_state import is_unedited, missing_key

_CALL_KEYS = ("shell", "read", "write", "edit", "mcp")


class Fault(NamedTuple):
    at: Path
    cause: str


def first_fault(data: Any) -> Fault | None:
    error = next(iter(Draft202012Validator(schema.load()).iter_errors(data)), None)
    return _explained(error) if error else next(_meaning_faults(data), None)


def _explained(error: ValidationError) -> Fault:
    at = tuple(error.absolute_path)
    if error.validator == "additionalProperties" and isinstance(error.schema, dict):
        known = list(error.schema["properties"])
        key = next(key for key in error.instance if key not in known)  # type: ignore[union-attr]
        return Fault((*at, key), f"unknown key {key!r}.{near_miss(key, known)}")
    name = next((step for step in reversed(at) if isinstance(step, str)), "the manifest")
    return Fault(at, f"{name}: {error.message[:300]}")


def _meaning_faults(data: dict[str, Any]) -> Iterator[Fault]:
    yield from _unknown_targets((), data)
    for section in ("hooks", "packs"):
        names = set()
        for index, item in enumerate(data.get(section) or []):
            if item["name"] in names:
                yield Fault((section, index), f"two {section} are named {item['name']!r}")
            names.add(item["name"])
            yield from _unknown_targets((section, index), item)
    for index, item in enumerate(data.get("hooks") or []):
        for key, cause in _hook_faults(Hook.from_dict(item)):
            yield Fault(("hooks", index, key), cause)
    for index, rule in enumerate(listed(data, POLICY, "rules")):
        yield from (Fault((POLICY, "rules", index, key), cause) for key, cause in _rule_faults(rule))
    for index, case in enumerate(listed(data, "cases")):
        yield from (Fault(("cases", index), cause) for cause in _case_faults(case))
    for index, name in enumerate(listed(data, JOURNAL, "events")):
        if name not in EVENTS:
            yield Fault((JOURNAL, "events", index), f"unknown event {name!r}.{near_miss(name, list(EVENTS))}")


def _case_faults(case: dict[str, str]) -> Iterator[str]:
    subjects = [key for key in (*_CALL_KEYS, "prompt") if key in case]
    is_call, event = any(key in case for key in _CALL_KEYS), case.get("event")
    if len(subjects) > 1 or not (subjects or event):
        yield f"a case needs one of {', '.join(_CALL_KEYS)} and prompt, or an event"
    if not case.keys() & {"expect", "reason", "context", "rewrite"}:
        yield "a case needs expect, reason, context or rewrite, or it checks nothing"
    if "content" in case and not case.keys() & {"write", "edit"}:
        yield "only a write or an edit has content"
    if event is not None and event not in EVENTS:
        yield f"unknown event {event!r}.{near_miss(event, list(EVENTS))}"
    if event and is_call != (event in TOOL_EVENTS):
        yield f"{event} takes no {subjects[0]}" if is_call else f"{event} needs one of {', '.join(_CALL_KEYS)}"


def _unknown_targets(at: Path, holder: dict[str, Any]) -> Iterator[Fault]:
    for index, name in enumerate(holder.get("targets") or []):
        try:
            target(name)
        except HookshiftError as error:
            yield Fault((*at, "targets", index), error.cause)


def _hook_faults(hook: Hook) -> Iterator[tuple[str, str]]:
    try:
        source, wire = provider(hook.agent), wire_for(hook.speaks)
    except (HookshiftError, KeyError, ImportError) as error:
        yield "speaks", getattr(error, "cause", f"no hook can speak {hook.speaks!r}")
        return
    if hook.event not in EVENTS and ":" not in hook.event:
        natives = {native: on.names[0] for each in agents() for native, on in each.wire.events.items()}
        hint = f" Write {natives[hook.event]}." if hook.event in natives else near_miss(hook.event, list(EVENTS))
        yield "event", f"unknown event {hook.event!r}.{hint}"
    elif hook.event in EVENTS:
        native = native_of(wire, hook)
        if native not in wire.events or hook.event not in wire.events[native].names:
            yield "event", f"{source.title} has no {hook.source_event or 'event'} for {hook.event}"
    if hook.type in ("command", "plugin") and not (hook.run.strip() or hook.run_on):
        yield "run", "this hook has nothing to run"
    # A source may hold such a handler. It is imported like any other, and installed nowhere.
    if (key := missing_key(hook)) and not is_unedited(hook):
        yield "type", f"this {hook.type} handler has no {key}"
    if not math.isfinite(hook.timeout or 0):
        yield "timeout", "timeout is not a number of seconds"
    if hook.type == "http" and not hook.url:
        yield "url", "an http hook needs a url"
    if hook.speaks == CANONICAL and hook.matcher and hook.event in TOOL_EVENTS and not hook.origin:
        yield "matcher", "a canonical hook chooses its tools with `tools`; with a matcher, say whose it is in `speaks`"
    if hook.tools == []:
        yield "tools", "an empty list of tools matches nothing"
    if not hook.origin:
        yield from (("tools", cause) for cause in _selector_faults(hook.tools or []))


def _rule_faults(rule: dict[str, Any]) -> Iterator[tuple[str, str]]:
    tools = rule.get("tools") or []
    if not tools and ("tools" in rule or not rule.keys() & KINDS_WITH.keys()):
        yield "tools", "this rule names no tools; for every call, use the policy's `default`"
    yield from (("tools", cause) for cause in _selector_faults(tools))
    conditions = [key for key in KINDS_WITH if key in rule]
    if len(conditions) > 1:
        yield conditions[1], f"no call has both a {conditions[0]} and a {conditions[1]}; write two rules"
    for key in conditions:
        yield from ((key, f"a {tool} call has no {key} to match") for tool in tools if tool not in KINDS_WITH[key])
    for key, faults in (("command", _regex_faults), ("path", _glob_faults)):
        if key in rule:
            yield from ((key, cause) for cause in faults(rule[key]))
    yield from _refusal_faults(rule)


def _refusal_faults(rule: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for key in (key for key in REFUSAL_KEYS if key in rule):
        if rule["decision"] not in REFUSING:
            yield key, f"only a deny or ask rule can have `{key}`"
        if rule.keys() & {"command", "path"}:
            yield key, f"`{key}` cannot go with `command` or `path`"
    for key in ("under", "in_shell"):
        if key in rule and "files" not in rule:
            yield key, f"`{key}` needs `files`"
    if "files" in rule and all(pattern.startswith("!") for pattern in rule["files"]):
        yield "files", "a pattern with ! only takes files out of those before it"
    for pattern in rule.get("files", ()):
        if pattern.startswith(("~/", "./")) or ".." in pattern.split("/"):
            yield "files", "a pattern starts in the folder that `under` names, and has no ~, ./ or .."
    if re.search(r"[\s/:]", rule.get("domain", "")):
        yield "domain", "domain is a host, without a scheme, port or path"
    if all(tool in kind.BUILT_IN for tool in named_tools(rule)):
        known = sorted({name for tool in named_tools(rule) for name in _arguments_of(tool)})
        for name in (name for name in rule.get("arguments", ()) if name not in known):
            yield "arguments", f"these tools have no argument {name!r}; they have {', '.join(known)}"


def _arguments_of(tool_kind: str) -> set[str]:
    return {name for each in agents() for tool in each.wire.tools if tool.kind == tool_kind for name in tool.keys}


def _regex_faults(pattern: str) -> Iterator[str]:
    if "\b" in pattern:
        yield "in double quotes, YAML reads \\b as a backspace; put the regex in single quotes"
    if re.search(r"\[:[a-z]+:\]", pattern):
        yield "a Python regex has no [:class:]; write \\s, \\d or \\w"
    try:
        re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        yield f"command is not a valid regex: {error}"
    # The bridge may run on Python 3.9.
    if re.search(r"[*+?}]\+|\(\?>", re.sub(r"\\.|\[(?:\\.|[^\]\\])+\]", "x", pattern)):
        yield "possessive quantifiers and atomic groups need Python 3.11, which a teammate's bridge may lack"


def _glob_faults(pattern: str) -> Iterator[str]:
    if re.search(r"\{.*,.*\}|^!", pattern):
        yield "a path glob has no {a,b} and no leading !; write one rule for each pattern"
    if "\\" in pattern or pattern.startswith("^") or pattern.endswith("$"):
        yield "path is a glob with forward slashes, not a regex"
    if ".." in pattern.split("/"):
        yield "paths are matched without `..`; name a file outside the project by its absolute path"
    if any("**" in part and part != "**" for part in pattern.split("/")):
        yield "`**` stands alone between slashes, as in **/*.pem"


def _selector_faults(selectors: list[str]) -> Iterator[str]:
    """A built-in tool arrives as its kind, so its native name would never match."""
    kinds = [*kind.BUILT_IN, kind.MCP]
    for selector in selectors:
        if selector.startswith("mcp:") and not re.fullmatch(r"mcp:[^/*\s]+(/[^*\s]+)?", selector):
            yield f"write {selector!r} as mcp, mcp:SERVER or mcp:SERVER/TOOL, without wildcards"
        elif "*" in selector or "|" in selector:
            yield f"{selector!r} is no tool: list each one, without wildcards"
        if selector in kinds or selector.startswith("mcp:"):
            continue
        native = [tool.kind for each in agents() for tool in each.wire.tools if tool.name == selector]
        meant = [name for name in native if name != kind.OTHER] or get_close_matches(selector.lower(), kinds, 1, 0.75)
        if selector.startswith("mcp_"):
            yield f"write the MCP tool {selector!r} as mcp:SERVER or mcp:SERVER/TOOL"
        elif meant:
            yield f"unknown tool {selector!r}. Did you mean {meant[0]}?"
