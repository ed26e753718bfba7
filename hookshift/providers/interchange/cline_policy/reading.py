"""Finds `toolPolicies` in JSON, or in a program on Cline's SDK, which is not run."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ....canonical.errors import HookshiftError, near_miss
from ....formats import typescript
from ....formats.jsonc import Document

KEY, CALLBACK = "toolPolicies", "requestToolApproval"
_SWITCHES = ["enabled", "autoApprove"]


@dataclass
class ToolPolicies:
    entries: dict[str, dict[str, bool]]
    line: int
    has_callback: bool = False
    custom_tools: list[str] = field(default_factory=list)


def from_json(text: str, file: str) -> ToolPolicies:
    document = Document(text, file)
    node = document.find((KEY,)) or document.find(("config", KEY)) or document.root
    lines = {name: document.line(each.start) for name, each in node.members.items()}
    return _checked(node.value, file, document.line(node.start), lines)


def from_program(text: str, file: str) -> ToolPolicies:
    module = typescript.Module(text)
    if module.error_line:
        raise HookshiftError("is not valid TypeScript or JavaScript", file, module.error_line)
    objects = [module.members(node) for node in module.of_type("object")]
    nodes = [each.nodes[KEY] for each in objects if KEY in each.nodes] or module.uses(KEY)[:1]
    if not nodes:
        raise HookshiftError(f"has no {KEY}", file)
    try:
        values = [module.literal(node) for node in nodes]
    except typescript.Unsettled as error:
        raise HookshiftError(f"{KEY} cannot be read without running the program: {error}", file, error.line) from None
    for node, value in zip(nodes, values):
        if value != values[0]:
            raise HookshiftError(f"has several different {KEY}; put one in a JSON file", file, typescript.line_of(node))
    lines = {name: typescript.line_of(node) for name, node in module.members(nodes[0]).nodes.items()}
    found = _checked(values[0], file, typescript.line_of(nodes[0]), lines)
    found.has_callback = CALLBACK in module.keys()  # noqa: SIM118
    tools = [each.nodes for each in objects if {"name", "execute"} <= each.nodes.keys()]
    found.custom_tools = [module.text(tool["name"]) or typescript.source(tool["name"]) for tool in tools]
    return found


def _checked(value: Any, file: str, line: int, lines: dict[Any, int]) -> ToolPolicies:
    if not isinstance(value, dict):
        raise HookshiftError(f"{KEY} must be an object, with a tool's name for each key", file, line)
    for name, entry in value.items():
        if not isinstance(entry, dict):
            raise HookshiftError(f"{name}: expected an object with enabled or autoApprove", file, lines.get(name))
        for key in entry:
            if key not in _SWITCHES:
                raise HookshiftError(f"{name}: unknown key {key!r}.{near_miss(key, _SWITCHES)}", file, lines.get(name))
            if not isinstance(entry[key], bool):
                raise HookshiftError(f"{name}: {key} must be true or false", file, lines.get(name))
    return ToolPolicies(value, line)
