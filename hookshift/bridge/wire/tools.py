"""An agent's tool vocabulary as a table, read in both directions."""

from __future__ import annotations

from ...canonical.tool import (
    CHANGE_KINDS,
    DELETE,
    EDIT,
    EVERY_MATCH,
    FOLDER,
    MCP,
    OTHER,
    WRITE,
    ToolCall,
    UnreadableCall,
)
from ..text.values import dig, mapping, parsed, put

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ...canonical.event import Event
    from .mcp_gateway import McpGateway
    from .options import Lines, Option


OPTIONS = "options"  # among the arguments that a hook has changed, it holds the changed options
_ALWAYS_SHOWN = {WRITE: {"content": ""}, EDIT: {"old": "", "new": ""}}  # a guard that misses one would crash


class Tool:
    """`keys` maps each canonical argument to its native key: `path`, `commands[]` or `edits[].old`.

    Other spellings that the agent accepts follow after spaces. `fixed` fills keys that only this agent has.
    Of several tools of one kind, a hook is shown the one of the same `variant`, else the first.
    `options` are the arguments that a model may add. With `options_by_path`, each path of a batch has its own.
    `aliases` are other names for it in a matcher, with spaces between them.
    `unconfirmed` keys are in no recording or documentation, so a call that lacks one of them is unreadable.
    A tool that does several jobs has a row for each, and `when` holds the keys and values that select one.
    A call in which a key has one of the values under `idle` runs nothing, so it is of the kind `other`.
    """

    def __init__(
        self,
        name: str,
        kind: str,
        *,
        variant: str = "",
        needs_windows: bool = False,
        aliases: str = "",
        fixed: dict[str, Any] | None = None,
        when: dict[str, Any] | None = None,
        idle: dict[str, tuple[Any, ...]] | None = None,
        options: tuple[Option | Lines, ...] = (),
        options_by_path: bool = False,
        unconfirmed: bool = False,
        **keys: str,
    ) -> None:
        self.name = name
        self.kind = kind
        self.variant = variant
        self.needs_windows = needs_windows
        self.aliases = tuple(aliases.split())
        self.when = when or {}
        self.idle = idle or {}
        self.fixed = {**(fixed or {}), **self.when}
        self.options = options
        self.options_by_path = options_by_path
        self.unconfirmed = unconfirmed
        self.keys = keys

    def but(self, **changes: Any) -> Tool:
        """The same tool with other attributes, or with other native keys for its arguments."""
        keys = {arg: changes.pop(arg, key) for arg, key in self.keys.items()}
        copy = Tool(self.name, self.kind)
        vars(copy).update(vars(self), keys=keys, **changes)
        return copy

    def parse_input(self, given: Any, cwd: str) -> list[ToolCall]:
        if self.kind == OTHER or (self.idle and self._is_idle(given)):
            return [ToolCall(OTHER, given, name=self.name)]
        if "patch" in self.keys:
            from ..text import patch

            calls = patch.parse(self.patch_text(given), cwd)
            for call in calls:
                call.name = self.name
            return calls
        batch = next((key.partition("[]")[0] for key in self.keys.values() if "[]" in key), "")
        items = dig(given, batch)
        count = len(items) if isinstance(items, list) else 1
        return [self.call(given, self._slots(given, index), cwd) for index in range(count or 1)]

    def _is_idle(self, given: Any) -> bool:
        return isinstance(given, dict) and any(given.get(key) in values for key, values in self.idle.items())

    def call(self, given: Any, slots: dict[str, tuple[str | int, ...]], cwd: str) -> ToolCall:
        found = {arg: dig(given, *slot) if slot else given for arg, slot in slots.items()}
        args = {arg: value for arg, value in found.items() if isinstance(value, str)}
        if "path" in args:
            from ..text.paths import absolute

            args["path"] = absolute(args["path"], cwd)
        made = UnreadableCall if self.unconfirmed and len(args) < len(slots) else ToolCall
        call = made(self.kind, args, slots, name=self.name, variant=self.variant)
        holder = mapping(given, *self._options_slot(call))
        if self.fixed:  # the agent fills these in, and the model has not chosen them
            holder = {key: value for key, value in holder.items() if value != self.fixed.get(key)}
        call.options = {name: value for option in self.options for name, value in option.parse(holder).items()}
        return call

    def with_options(self, native: Any, call: ToolCall, options: dict[str, Any]) -> Any:
        """The native input, with those of the options that this tool has given to one call of it."""
        for option in self.options:
            for key, value in option.write(options).items():
                native = put(native, (*self._options_slot(call), key), value)
        return native

    def with_changed_options(self, native: Any, call: ToolCall, changed: dict[str, Any]) -> Any:
        """An option that has become None is taken away. None when the call would touch other things than it should."""
        for name in (FOLDER, EVERY_MATCH):
            if changed.get(name) and not any(option.write({name: changed[name]}) for option in self.options):
                return None
        if not self.options:
            return native
        slot = self._options_slot(call)
        stale = {key for option in self.options for key in option.write(call.options)}
        kept = {key: value for key, value in mapping(native, *slot).items() if key not in stale}
        options = {name: value for name, value in {**call.options, **changed}.items() if value is not None}
        return self.with_options(put(native, slot, kept), call, options)

    def _options_slot(self, call: ToolCall) -> tuple[str | int, ...]:
        return call.slots["path"][:-1] if self.options_by_path else ()

    def write_input(self, call: ToolCall, relative_to: str) -> Any:
        if "patch" in self.keys:
            from ..text import patch

            return put({}, self.patch_slot, patch.render([call], relative_to))
        args = {**_ALWAYS_SHOWN.get(self.kind, {}), **call.args}
        if relative_to and "path" in args:
            from ..text.paths import relative

            args["path"] = relative(args["path"], relative_to)
        native: dict[str, Any] = {}
        for arg, spellings in self.keys.items():
            if arg in args:
                slot = _slot(spellings.split()[0], 0)
                if len(slot) > 1:
                    native.setdefault(str(slot[0]), [{}])
                native = put(native, slot, args[arg])
        if call.options:
            native = self.with_options(native, ToolCall(self.kind, {}, self._slots(native, 0)), call.options)
        return {**native, **{key: value for key, value in self.fixed.items() if key not in native}}

    @property
    def own_variant(self) -> str:
        """Asks for this very tool, where others have the same kind and variant."""
        return f"only {self.name}"

    @property
    def patch_slot(self) -> tuple[str, ...]:
        return (self.keys["patch"],) if self.keys["patch"] else ()

    def patch_text(self, given: Any) -> Any:
        text = given if isinstance(given, str) else dig(given, self.keys["patch"] or "input")
        # Over some model APIs the text is still wrapped in its undecoded arguments.
        return dig(parsed(text), "input") or text

    def _slots(self, given: Any, index: int) -> dict[str, tuple[str | int, ...]]:
        slots = {}
        for arg, spellings in self.keys.items():
            choices = [_slot(key, index) for key in spellings.split()]
            slots[arg] = next((slot for slot in choices if dig(given, *slot) is not None), choices[0])
        return slots


def _slot(key: str, index: int) -> tuple[str | int, ...]:
    head, is_list, rest = key.partition("[]")
    if not is_list:
        return (head,)
    return (head, index, rest[1:]) if rest else (head, index)


def patch_tools(name: str, key: str, aliases: str = "") -> tuple[Tool, ...]:
    """One tool that writes, edits and deletes, with the patch text under `key`, or bare."""
    return tuple(Tool(name, kind, aliases=aliases, patch=key) for kind in CHANGE_KINDS)


def other_tools(names: str) -> tuple[Tool, ...]:
    """Tools that no other agent has, listed so that a matcher for one is known to be alive."""
    return tuple(Tool(name, OTHER) for name in names.split())


def exact_mcp_call(server: str, name: str, arguments: Any) -> ToolCall:
    """For an agent that gives the server and the tool apart."""
    return ToolCall(MCP, arguments, server=server, name=name).but(has_exact_names=True)


class Vocabulary:
    """The tool half of a wire."""

    tools: tuple[Tool, ...] = ()
    mcp_prefix = "mcp__"
    mcp_separator = "__"
    mcp_omits_lone_server = False  # where only one server is set up, its tools have their bare names
    mcp_gateway: McpGateway | None = None
    merges_rewrites = False  # a rewritten input is laid over the old one, and does not replace it
    expands_home = False  # its file tools take a leading `~` for the home folder
    expands_variables = False  # they also fill in `$NAME`

    def path_base(self, event: Event) -> str:
        """What the paths that its hooks see are relative to; empty for absolute paths."""
        return ""

    def tool_named(self, name: str) -> Tool | None:
        return next((tool for tool in self.tools if tool.name == name), None)

    def names_with_aliases(self, name: str) -> list[str]:
        tool = self.tool_named(name)
        return [name, *(tool.aliases if tool else ())]

    def tool_for(self, call: ToolCall) -> Tool | None:
        if call.kind in (MCP, OTHER):
            return None
        same = [tool for tool in self.tools if tool.kind == call.kind]
        if not same and call.kind == DELETE:
            same = [tool for tool in self.tools if tool.kind == WRITE]
        fitting = (tool for tool in same if call.variant in (tool.variant, tool.own_variant))
        return next(fitting, same[0] if same else None)

    def twins_for(self, call: ToolCall) -> list[Tool]:
        """The tools that some models or systems have in place of the usual one. A hook may name only such a twin."""
        usual = self.tool_for(call)
        place = usual and (usual.kind, usual.variant)
        return [tool for tool in self.tools if (tool.kind, tool.variant) == place and tool is not usual]

    def parse_calls(self, event: Event) -> list[ToolCall]:
        if self.mcp_gateway and event.tool_name == self.mcp_gateway.name:
            return [self.mcp_gateway.parse_input(event.tool_input)]
        given = event.tool_input
        if tool := self._row_for(event.tool_name, given):
            if self.expands_home and "path" in tool.keys:
                from .expanding import with_real_path

                given = with_real_path(given, tool.keys["path"], expands_variables=self.expands_variables)
            return tool.parse_input(given, event.cwd)
        server, separator, name = event.tool_name[len(self.mcp_prefix) :].partition(self.mcp_separator)
        if event.tool_name.startswith(self.mcp_prefix) and server and separator:
            return [ToolCall(MCP, given, server=server, name=name)]
        return [ToolCall(OTHER, given, name=event.tool_name)]

    def _row_for(self, name: str, given: Any) -> Tool | None:
        """The row whose `when` fits the input, or else the first that has no `when`."""
        first, usual = self.tool_named(name), None
        for tool in self.tools:
            if first and tool.name == first.name:
                if not tool.when:
                    usual = usual or tool
                elif all(dig(given, key) == value for key, value in tool.when.items()):
                    return tool
        return usual

    def readings(self, call: ToolCall) -> list[tuple[str, str]]:
        """Every server and tool that an MCP call's name can be split into, the likeliest first."""
        is_bare = self.mcp_omits_lone_server and not call.server  # it may still start with a server's name
        parts = (call.name if is_bare else f"{call.server}{self.mcp_separator}{call.name}").split(self.mcp_separator)
        join = self.mcp_separator.join
        return [(call.server, call.name), *((join(parts[:at]), join(parts[at:])) for at in range(1, len(parts)))]

    def name_of(self, call: ToolCall) -> str:
        if call.kind == MCP and (call.server or not self.mcp_omits_lone_server):
            return f"{self.mcp_prefix}{call.server}{self.mcp_separator}{call.name}"
        tool = self.tool_for(call)
        return tool.name if tool else call.name

    def input_of(self, call: ToolCall, event: Event) -> Any:
        tool = self.tool_for(call)
        return tool.write_input(call, self.path_base(event)) if tool else call.args

    def rewritten(self, event: Event, changes: dict[int, Any]) -> Any:
        """The native input with these calls' arguments changed; None when they cannot be put back."""
        if self.mcp_gateway and event.tool_name == self.mcp_gateway.name:
            return {**event.tool_input, self.mcp_gateway.arguments: changes[0]}
        tool = self.tool_named(event.tool_name)
        if event.calls[0].kind in (MCP, OTHER):
            loses_keys = self.merges_rewrites and mapping(event.calls[0].args).keys() - mapping(changes[0]).keys()
            return None if loses_keys else changes[0]
        if tool and "patch" in tool.keys:
            from ..text import patch

            widens = any(mapping(args, OPTIONS).get(EVERY_MATCH) for args in changes.values())
            if widens or not patch.can_render(tool.patch_text(event.tool_input)):
                return None
            calls = [ToolCall(call.kind, {**call.args, **changes.get(at, {})}) for at, call in enumerate(event.calls)]
            return put(event.tool_input, tool.patch_slot, patch.render(calls, event.cwd))
        native = event.tool_input
        for index, args in changes.items():
            for arg, value in args.items():
                if arg in event.calls[index].slots:
                    native = put(native, event.calls[index].slots[arg], value)
                elif arg not in ("description", OPTIONS):
                    return None
            if tool and OPTIONS in args:
                native = tool.with_changed_options(native, event.calls[index], args[OPTIONS])
                if native is None:
                    return None
        return native
