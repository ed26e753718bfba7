"""A hook as a HIF definition, with notes on what only hookshift will read back."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ....bridge.text.values import mapping, present
from ....bridge.wire.lookup import wire_for
from ....canonical import event as ev
from ....canonical.hook import MATCHING_ALL, Hook
from ....canonical.note import APPROXIMATED, NOT_PORTABLE, Note
from ...base.provider import native_of
from ...catalogue import agent, is_agent
from . import matchers
from .reading import HANDLER_EXTRAS, HANDLER_KEYS, OURS, RESTATED, STANDS_FOR, SYSTEMS, can_block, entry_of, part
from .wire import HIF, HOOK_FOLDER, NON_BLOCKING

SPEC = "hooks/0.1"
_ANCHORED = f'"${HOOK_FOLDER}"/'
# What becomes of a manifest key in a reader that does not know it.
_IGNORED = {
    "if": "runs it for every call that its matcher covers",
    "once": "runs it every time",
    "on_failure": "lets the action go ahead when the hook crashes or is missing",
    "shell": "runs the command in its own shell",
    "cancel": "refuses the call without ending the run",
    "loop_limit": "applies its own limit on continuing",
    "plugin_root": "does not set the variable that names the hook's folder",
    "project_dir": "does not point the project variable at the hook's folder",
    "scripts_dir": "looks for the script in the project",
    "settings_env": "does not set the variables of the source's settings",
    "only_in": "is given a command that does nothing, so that the hook is not widened",
    "enabled": "is given a command that does nothing, so that the hook stays off",
    "source_event": "may run it on more occasions than its own event has",
}


def definition_of(hook: Hook, kinds: list[str]) -> tuple[dict[str, Any], list[Note]]:
    """`kinds` are the built-in tools that the hook watches in its own agent."""
    in_handler = HANDLER_EXTRAS if hook.agent == HIF or hook.type != "command" else ()
    kept = {key: value for key, value in hook.extra.items() if key not in (*in_handler, "provider_data")}
    data = {**mapping(hook.extra, "provider_data"), **present(**{hook.agent: kept or None})}
    definition = present(
        name=hook.name,
        event=_event(hook.event),
        matcher=_matcher(hook, kinds),
        handler=_handler(hook) | {key: hook.extra[key] for key in in_handler if key in hook.extra},
        blocking=_is_blocking(hook),
        degradation=hook.degradation or None,
    )
    if hook.only_in or not hook.enabled:
        definition["handler"] = {"type": "command", "command": "exit 0"}
    ours = _left_over(hook, definition, data)
    definition |= present(provider_data=(data | present(**{OURS: ours or None})) or None)
    return definition, [replace(note, hook=hook.name, target=HIF) for note in _notes(hook, definition, ours)]


def _left_over(hook: Hook, definition: dict[str, Any], data: dict[str, Any]) -> dict[str, Any]:
    """The manifest keys that reading the definition back would get wrong; null for those that it would add."""
    ours: dict[str, Any] = {} if hook.agent == HIF else {"speaks": hook.speaks}
    wanted = replace(hook, origin=None).to_dict()
    read = Hook.from_dict(entry_of({**definition, "provider_data": {**data, OURS: ours}})).to_dict()
    ours |= {key: wanted.get(key) for key in {**wanted, **read} if wanted.get(key) != read.get(key)}
    restated = {name: part(definition, name) for name, keys in RESTATED.items() if ours.keys() & set(keys)}
    return ours | present(**{STANDS_FOR: restated or None})


def _event(event: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", event.rpartition(":")[2]).lower()


def _is_blocking(hook: Hook) -> bool:
    if hook.agent == HIF:
        return hook.blocking and hook.speaks != NON_BLOCKING
    return hook.blocking and not hook.background and can_block(hook.event)


def _matcher(hook: Hook, kinds: list[str]) -> Any:
    if hook.event not in ev.TOOL_EVENTS:
        return None
    wire = wire_for(hook.speaks)
    limit = wire.events[native_of(wire, hook)].kinds
    if hook.tools or hook.matcher in MATCHING_ALL:
        items = matchers.from_selectors(hook.tools or list(limit))
    else:
        items = matchers.from_selectors(kinds) + matchers.beyond_built_in(hook.matcher or "", wire)
        items = items or [hook.matcher]
    return items[0] if len(items) == 1 else items or None


def _handler(hook: Hook) -> dict[str, Any]:
    entry = {**hook.to_dict(), "run": _command(hook)}
    platform = {theirs: hook.run_on[system] for theirs, system in SYSTEMS.items() if system in hook.run_on}
    return present(
        type=hook.type,
        **{theirs: entry.get(key) for theirs, key in HANDLER_KEYS.items()},
        platform=platform or None,
        timeout_action="block" if (hook.on_timeout or hook.on_failure) == "block" else None,
    )


def _command(hook: Hook) -> str:
    if hook.args is not None:
        return " ".join(_quoted(word) for word in (hook.run, *hook.args))
    if hook.agent == HIF and hook.plugin_root:
        return hook.run.replace(_ANCHORED, shlex.quote(f"./{hook.plugin_root}".removesuffix("/.")) + "/")
    return hook.run or ("exit 0" if hook.run_on else "")


def _quoted(word: str) -> str:
    pieces = re.split(r"(\$\{\w+_(?:DIR|ROOT)\})", word)
    return "".join(f'"{each}"' if at % 2 else shlex.quote(each) for at, each in enumerate(pieces) if each) or "''"


def _notes(hook: Hook, definition: dict[str, Any], ours: dict[str, Any]) -> Iterator[Note]:
    if hook.agent != HIF and hook.type in ("command", "http"):
        message = (
            f"It expects {_title_of(hook.agent)}'s input and variables, and gives its answers. Another HIF reader "
            "translates none of that, so in any other agent the hook may never act."
        )
        yield Note("dialect", APPROXIMATED, message, "speaks", remedy="Install the file with hookshift.")
    if hook.type in ("plugin", "mcp_tool"):
        yield Note("handler-type", NOT_PORTABLE, f"HIF has no {hook.type} handlers; another reader skips it.", "type")
    if hook.event not in ev.EVENTS or hook.event == ev.AGENT_CANCEL:
        message = f"It is written as {definition['event']}, which another HIF reader may not know."
        yield Note("event", APPROXIMATED, message, hook.event)
    yield from _matcher_notes(hook, definition.get("matcher"))
    said_elsewhere = {"source_event": hook.event in ev.TOOL_EVENTS, "plugin_root": hook.agent == HIF}
    for key in (key for key in _IGNORED if ours.get(key) is not None and not said_elsewhere.get(key)):
        code = "scoped" if key == "only_in" else "handler-field"
        yield Note(code, NOT_PORTABLE, f"Only hookshift reads it. Another HIF reader {_IGNORED[key]}.", key)


def _matcher_notes(hook: Hook, matcher: Any) -> Iterator[Note]:
    looks_around = bool(re.search(r"\(\?<?[=!]", hook.matcher or ""))
    if matcher is None and hook.matcher not in MATCHING_ALL:
        message = "HIF has matchers on tool events only, so another reader runs it on every such event."
        yield Note("matcher", NOT_PORTABLE, message, "matcher")
    elif looks_around or matchers.literal_names(matcher) or any("pattern" in each for each in _objects(matcher)):
        message = "A part of its matcher is not in HIF's vocabulary. Another reader matches that in one agent at most."
        yield Note("matcher", APPROXIMATED, message, "matcher")


def _objects(matcher: Any) -> list[dict[str, Any]]:
    return [item for item in matchers.items_of(matcher) if isinstance(item, dict)]


def _title_of(name: str) -> str:
    return agent(name).title if is_agent(name) else "hookshift"
