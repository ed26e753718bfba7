"""HIF's matchers, to the manifest's `tools` or `matcher` and back."""

from __future__ import annotations

import re
from typing import Any

from ....bridge.text.patterns import is_word
from ....bridge.wire.base import Wire
from ....canonical import tool as kind
from ....canonical.event import BEFORE_TOOL, Event
from ....canonical.hook import MATCHING_ALL
from ....canonical.tool import ToolCall
from ...catalogue import agents

VOCABULARY = tuple(name for name in kind.BUILT_IN if name != kind.DELETE)
_BEYOND_RE2 = re.compile(r"\(\?<?[=!]|\(\?P=|(?<!\\)\\[1-9k]")


def items_of(matcher: Any) -> list[Any]:
    return matcher if isinstance(matcher, list) else [matcher]


def literal_names(matcher: Any) -> list[str]:
    return [item for item in items_of(matcher) if isinstance(item, str) and item not in (*VOCABULARY, *MATCHING_ALL)]


def selection(matcher: Any, wire: Wire) -> dict[str, Any]:
    """The manifest keys for a hook that speaks `wire`. A pattern that cannot be used is a ValueError."""
    items = items_of(matcher)
    if any(item in MATCHING_ALL for item in items):
        return {}
    kinds = [item for item in items if item in VOCABULARY]
    servers = [item["mcp"] for item in items if isinstance(item, dict) and "mcp" in item]
    patterns = [_checked(item["pattern"]) for item in items if isinstance(item, dict) and "mcp" not in item]
    patterns += [f"^{_escaped(name)}$" for name in literal_names(matcher)]
    if not patterns:
        selectors = ["/".join([f"mcp:{each['server']}", *filter(None, [each.get("tool")])]) for each in servers]
        if kind.WRITE in kinds:  # the format has no word for deleting, so that counts as a write
            kinds.append(kind.DELETE)
        return {"tools": [*kinds, *selectors]}
    kinds += _kinds_named_by(patterns)
    names = [wire.name_of(ToolCall(each, {}, name=each)) for each in dict.fromkeys(kinds)]
    for each in servers:
        name = wire.name_of(ToolCall(kind.MCP, {}, server=each["server"], name=each.get("tool", "")))
        patterns.append(f"^{_escaped(name)}{'$' if 'tool' in each else '.*'}")
    patterns += [f"^{_escaped(name)}$" for name in names]
    return {"matcher": _checked("|".join(f"(?:{pattern})" for pattern in dict.fromkeys(patterns)))}


def _kinds_named_by(patterns: list[str]) -> list[str]:
    """A pattern for one agent's tool also catches that tool in every other agent."""
    tools = [tool for each in agents() for tool in each.wire.tools if tool.kind in VOCABULARY]
    named = {tool.kind for tool in tools if any(re.search(pattern, tool.name) for pattern in patterns)}
    return [each for each in VOCABULARY if each in named]


def _escaped(name: str) -> str:
    return re.sub(r"[^\w-]", lambda found: re.escape(found[0]), name)


def _checked(pattern: str) -> str:
    """Fit to be joined with others."""
    if _BEYOND_RE2.search(pattern):
        raise ValueError(f"the pattern {pattern!r} looks around or refers back, which HIF does not allow")
    scoped = re.sub(r"^\(\?([ims]+)\)(.*)", r"(?\1:\2)", pattern)
    try:
        if "[:" in scoped:
            raise re.error("a class such as [:alpha:] is not supported")
        re.compile(scoped)
    except re.error as error:
        raise ValueError(f"the pattern {pattern!r} cannot be read: {error}") from None
    return scoped


def from_selectors(selectors: list[str]) -> list[Any]:
    items: list[Any] = []
    for selector in selectors:
        server, _, tool = selector.removeprefix("mcp:").partition("/")
        if selector.startswith("mcp:"):
            items.append(_mcp(server, tool))
        elif selector == kind.MCP:
            items.append({"pattern": "^mcp_"})
        elif selector != kind.DELETE or kind.WRITE not in selectors:
            items.append(selector)
    return items


def beyond_built_in(matcher: str, wire: Wire) -> list[Any]:
    """What an agent's own matcher names besides its built-in tools."""
    inner = re.sub(r"^\^\((?:\?:)?([^()]*)\)\$$", r"\1", matcher)  # `^(a|b)$` becomes `a|b`
    if re.search(r"[(\[]", inner):
        return [] if _BEYOND_RE2.search(matcher) else [{"pattern": matcher}]
    items: list[Any] = []
    known = {name for tool in wire.tools if tool.kind != kind.OTHER for name in (tool.name, *tool.aliases)}
    separator = r"[|,]" if is_word(inner, "- ,|") else r"\|"
    for part in filter(None, map(str.strip, re.split(separator, inner))):
        name = part.removeprefix("^").removesuffix("$")
        call = wire.parse_calls(Event(BEFORE_TOOL, tool_name=name))[0]
        if call.kind == kind.MCP and is_word(call.server, "-") and (call.name == ".*" or is_word(call.name, "-")):
            items.append(_mcp(call.server, call.name.removesuffix(".*")))
        elif name not in known:
            items.append(name if is_word(name, "-") else {"pattern": part})
    return items


def _mcp(server: str, tool: str) -> dict[str, Any]:
    return {"mcp": {"server": server, **({"tool": tool} if tool else {})}}
