"""Reads the plugins that are written for OpenCode 2: a default export with an `id` and a `setup`."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from ....bridge.wire.base import Wire
from ....bridge.wire.lookup import wire_for
from ....canonical.hook import Hook
from ....canonical.note import APPROXIMATED, Note
from ....formats.typescript import Members, Module, parts, source
from ...base.provider import AnswerPattern
from ...families.plugins.source import PluginSource, Survey, feature
from .family import CHANGED
from .throws import HOOK_THROWS

if TYPE_CHECKING:
    from tree_sitter import Node

SPEAKS = "opencode/2"
SIGN = r"""["']@opencode/plugin|\.hook\(\s*["'](execute\.(before|after)|evaluate|prompt)["']"""
_DOMAINS = {
    "execute.before": "tool",
    "execute.after": "tool",
    "evaluate": "permission",
    "create.before": "shell",
    "sdk": "aisdk",
    "language": "aisdk",
}
_EVENT = r"(session|permission|filesystem|shell|mcp|vcs|config)\.[a-z.]+"
_SET = r"\s*=(?![=>])"
_NEW_RESULT = '{"change":{"result":{"content":"%s"}}}'
ANSWER_PATTERNS = (
    *HOOK_THROWS,
    AnswerPattern(
        "event.input",
        (rf"\binput\b{CHANGED}|Object\.assign\([\w.]*input\b|\.command\s*\+?=(?![=>])",),
        '{"change":{"input":{"command":"x"},"command":"x"}}',
    ),
    AnswerPattern("event.result", (rf"\.(result|content|error|message){_SET}",), _NEW_RESULT % "text"),
    AnswerPattern("content.push", (r"\.content\.push\(|\.\.\.[\w.]*content\b",), _NEW_RESULT % "\\ntext"),
    AnswerPattern("event.messages", (r"\bmessages\b",), '{"change":{"messages":[]}}'),
    AnswerPattern("prompt.text", (r"\bprompt(\.text)?\s*\+?=(?![=>])",), '{"change":{"prompt":{"text":"x"}}}'),
    *(
        AnswerPattern(
            f"effect {effect}",
            (rf"\beffect({_SET}|:)[^;\n]*[\"']{effect}[\"']",),
            f'{{"change":{{"effect":"{effect}"}}}}',
        )
        for effect in ("deny", "ask", "allow")
    ),
    AnswerPattern("permission.assert", (r"\bpermission\.assert\(",), '{"approval":{"effect":"ask"}}'),
    AnswerPattern("permission.reply", (r"\bpermission\.reply\(", "reject"), '{"approval":{"effect":"deny"}}'),
    AnswerPattern("session.synthetic", (r"\bsession\.synthetic\b",), '{"send":{"parts":[{"type":"text","text":"x"}]}}'),
    AnswerPattern("session.interrupt", (r"\bsession\.interrupt\b",), '{"abort":true}'),
)


class PluginsFor2(PluginSource):
    """The part of OpenCode's provider that reads these plugins."""

    name = "opencode"
    title = "OpenCode 2"
    supplied = ("@opencode/plugin", "bun")
    stubbed = ("Plugin", "$")
    registrations = {"transform": "a transform of tools, agents or other settings"}

    @cached_property
    def wire(self) -> Wire:
        return wire_for(SPEAKS)

    def hook(self, file: str, native: str, plugin: str = "hookshift") -> Hook:
        return replace(super().hook(file, native, plugin), speaks=SPEAKS)

    def survey(self, module: Module) -> Survey | None:
        default = module.exports().get("default")
        if default is None:
            return None
        definition = _definition_in(module, default)
        calls = module.method_calls()
        names = [module.text(given[0]) if given else None for _, method, given in calls if method == "hook"]
        if "effect" in definition.nodes:
            message = "It is written with Effect, which only OpenCode 2 itself can run."
            return Survey(notes=[feature("effect", message, guard_lost=any(name in _DOMAINS for name in names))])
        if "setup" not in definition.nodes and (definition.complete or not re.search(SIGN, _whole_file(default))):
            return None
        setup = definition.nodes.get("setup")
        settled = setup is not None and None not in names and not _has_helpers(module, setup)
        found = Survey([f"{_DOMAINS.get(name, 'session')}.{name}" for name in names if name], settled)
        if any(method == "subscribe" for _, method, _ in calls):
            self._add_subscribed(module, found)
        found.notes += [_redacting(module, note) for note in self.uncarried(found.events)]
        found.notes += _limits(module, found.events)
        if found.events and setup and module.returned(module.resolve(setup)):
            found.events.append("dispose")
        return found

    def _add_subscribed(self, module: Module, found: Survey) -> None:
        """Adds the events that the text names, or else all that the wire carries."""
        keys = module.keys()
        named = sorted(f"event.{key}" for key in keys if re.fullmatch(_EVENT, key))
        found.events += named or [native for native in self.wire.events if native.startswith("event.")]
        if not named:
            message = "Outside OpenCode 2, it hears only of new sessions, the ends of runs and permission requests."
            found.notes.append(feature("subscribe", message, APPROXIMATED))


def has_server(module: Module) -> bool:
    """Whether a plugin for OpenCode 2 also has a half for OpenCode 1."""
    return "server" in _definition_in(module, module.exports()["default"]).nodes


def _definition_in(module: Module, exported: Node) -> Members:
    """The members of `{...}`, of `Plugin.define({...})`, or of an object into which that is spread."""
    node = module.resolve(exported)
    if node.type == "call_expression" and source(parts(node)[0]).rpartition(".")[2] == "define":
        given = parts(node.child_by_field_name("arguments"))
        return _definition_in(module, given[0]) if given and given[0].type != "call_expression" else Members()
    members = module.members(node)
    spread = [parts(part)[0] for part in parts(node) if part.type == "spread_element"]
    for call in (each for each in map(module.resolve, spread) if each.type == "call_expression"):
        given = parts(call.child_by_field_name("arguments"))
        members.nodes = {**module.members(given[0] if given else None).nodes, **members.nodes}
    return members


def _whole_file(node: Node) -> str:
    return _whole_file(node.parent) if node.parent else source(node)


def _has_helpers(module: Module, setup: Node) -> bool:
    """Whether hooks may be registered where no `.hook(...)` in this text shows it."""
    is_elsewhere = module.resolve(setup).child_by_field_name("body") is None
    imports_own = any(each.module.startswith(".") and not each.module.endswith(".json") for each in module.imports())
    called = sum(method == "hook" for _, method, _ in module.method_calls())
    return is_elsewhere or imports_own or len(re.findall(r"[.{,]\s*hook\b", _whole_file(setup))) > called


def _redacting(module: Module, note: Note) -> Note:
    """A hook on `http.request` can change what the model is sent, so to lose it may be to lose a guard."""
    return replace(note, guard_lost=note.field == "session.http.request" and _mentions(module, "request"))


def _mentions(module: Module, name: str) -> bool:
    keys = module.keys()
    return name in keys or bool(module.uses(name))


def _limits(module: Module, events: list[str]) -> list[Note]:
    notes = []
    if "permission.evaluate" in events:
        message = "Outside OpenCode 2, `evaluate` is told `allow` before each call, and `ask` when the agent asks."
        notes.append(feature("evaluate", message, APPROXIMATED))
    if "shell.create.before" in events and _mentions(module, "env"):
        notes.append(feature("env", "The variables that it gives a shell arrive only in OpenCode 2."))
    if "session.context" in events:
        notes.append(feature("system", "Outside OpenCode 2, `context` can change the messages, and nothing else."))
    if module.uses("Bun"):
        notes.append(feature("Bun", "It runs on Node outside OpenCode 2, so a hook that uses Bun throws."))
    domains = {owner.rpartition(".")[2] for owner, method, _ in module.method_calls() if method != "hook"}
    if domains & {"session", "permission", "storage"}:
        able = "send text, interrupt, ask for and answer a permission, and store values for the session"
        notes.append(feature("context", f"Outside OpenCode 2, its context can {able}; no more.", APPROXIMATED))
    return notes
