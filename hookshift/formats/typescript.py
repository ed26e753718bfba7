"""Reads a TypeScript or JavaScript module without running it. What its text does not settle comes back as unknown."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

FUNCTIONS = ("arrow_function", "function_expression", "function_declaration", "method_definition")
_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression")
_REFERENCES = ("identifier", "shorthand_property_identifier")
_CONSTANTS = {"true": True, "false": False, "null": None}
_PRIMITIVES = ("string", "template_string", "number", *_CONSTANTS)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": "", "\r": ""}


class Unsettled(ValueError):
    """Only running the code would give this value."""

    def __init__(self, node: Node) -> None:
        super().__init__(f"{source(node)[:40]!r} is not a literal")
        self.line = line_of(node)


@dataclass
class Members:
    """An object's properties. It may have more unless it is `complete`."""

    nodes: dict[str, Node] = field(default_factory=dict)
    complete: bool = False


@dataclass(frozen=True)
class Import:
    module: str
    names: tuple[str, ...] | None  # the values taken from it; None for the whole module or its default


def source(node: Node) -> str:
    return (node.text or b"").decode()


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def walk(root: Node, skipping: tuple[str, ...] = ()) -> Iterator[Node]:
    pending = list(reversed(root.named_children))
    while pending:
        node = pending.pop()
        yield node
        if node.type not in skipping:
            pending += reversed(node.named_children)


def parts(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


class Module:
    def __init__(self, text: str) -> None:
        self._tree = _parser().parse(text.removeprefix("\ufeff").encode(errors="replace"))
        self._nodes: dict[str, list[Node]] = defaultdict(list)
        for node in walk(self._tree.root_node):
            self._nodes["ERROR" if node.is_missing else node.type].append(node)

    def of_type(self, *types: str) -> list[Node]:
        return [node for each in types for node in self._nodes[each]]

    @property
    def error_line(self) -> int | None:
        if not self._tree.root_node.has_error:
            return None
        node = self._tree.root_node
        while node.type != "ERROR" and (inner := next((each for each in node.children if each.has_error), None)):
            node = inner
        return line_of(node)

    def exports(self) -> dict[str, Node]:
        """Each exported value by name. One that another module supplies is its export statement; all of them, `*`."""
        found: dict[str, Node] = {}
        for statement in self.of_type("export_statement"):
            value = statement.child_by_field_name("value") or statement.child_by_field_name("declaration")
            marks, foreign = [child.type for child in statement.children], statement.child_by_field_name("source")
            if value and "default" in marks:
                found["default"] = value
            elif value:
                found.update((source(name), name) for name in _declared(value))
            elif "*" in marks:
                found["*"] = statement
            elif "type" not in marks:
                for each in (node for node in walk(statement) if node.type == "export_specifier"):
                    found[source(parts(each)[-1])] = statement if foreign else parts(each)[0]
        for assignment in self.of_type("assignment_expression"):
            if named := re.fullmatch(r"module\.exports|(?:module\.)?exports\.(\w+)", source(parts(assignment)[0])):
                found[named[1] or "default"] = parts(assignment)[-1]
        return found

    def imports(self) -> list[Import]:
        """The static imports that remain when the types are taken out."""
        found = []
        for statement in self.of_type("import_statement", "export_statement"):
            module = statement.child_by_field_name("source")
            if module and not _is_type(statement):
                inner = list(walk(statement))
                named = [each for each in inner if each.type in ("import_specifier", "export_specifier")]
                clauses = [part for each in inner if each.type == "import_clause" for part in parts(each)]
                whole = not named or any(part.type != "named_imports" for part in clauses)
                names = tuple(source(parts(each)[0]) for each in named if not _is_type(each))
                found.append(Import(source(module)[1:-1], None if whole else names))
        return found

    def uses(self, name: str) -> list[Node]:
        """Where a name is declared or used as a value."""
        return [node for node in self.of_type(*_REFERENCES) if source(node) == name]

    def method_calls(self) -> list[tuple[str, str, list[Node]]]:
        """The text of the object, the method and the arguments of each `object.method(...)`."""
        calls = [(call.child_by_field_name("function"), call) for call in self.of_type("call_expression")]
        return [
            (source(parts(callee)[0]), source(parts(callee)[-1]), parts(call.child_by_field_name("arguments")))
            for callee, call in calls
            if callee and callee.type == "member_expression"
        ]

    def keys(self) -> set[str]:
        """Every property name and plain string in the code."""
        names = ("property_identifier", "shorthand_property_identifier", "string_fragment")
        return {source(node) for node in self.of_type(*names)}

    def resolve(self, node: Node) -> Node:
        """The expression behind casts, parentheses and names that are bound once."""
        seen = set()
        while node.id not in seen:
            seen.add(node.id)
            if node.type in _WRAPPERS:
                node = parts(node)[0]
            elif node.type == "type_assertion":
                node = parts(node)[-1]
            elif node.type in _REFERENCES:
                node = self._binding(source(node)) or node
        return node

    def _binding(self, name: str) -> Node | None:
        uses = self.uses(name)
        bound = [node.parent for node in uses if node.parent and _declared(node.parent) == [node]]
        if len(bound) != 1:
            return None
        value = bound[0] if bound[0].type == "function_declaration" else bound[0].child_by_field_name("value")
        return None if value is None or any(_may_change(node, value) for node in uses) else value

    def members(self, node: Node | None, depth: int = 0) -> Members:
        node = node and self.resolve(node)
        if not node or node.type != "object" or depth > 20:
            return Members()
        found = Members(complete=True)
        for part in parts(node):
            if part.type == "spread_element":
                spread = self.members(parts(part)[0], depth + 1)
                found.nodes.update(spread.nodes)
                found.complete &= spread.complete
                continue
            key = part.child_by_field_name("key") or part.child_by_field_name("name") or part
            name = self.text(parts(key)[0]) if key.type == "computed_property_name" else self.text(key, bare=True)
            if name is None:
                found.complete = False
            else:
                found.nodes[name] = part.child_by_field_name("value") or part
        return found

    def returned(self, function: Node) -> list[Node]:
        """The expressions that a function returns."""
        body = function.child_by_field_name("body")
        if not body or body.type != "statement_block":
            return [body] if body else []
        statements = [node for node in walk(body, skipping=FUNCTIONS) if node.type == "return_statement"]
        return [value for statement in statements for value in parts(statement)]

    def text(self, node: Node | None, bare: bool = False) -> str | None:
        """The string that an expression is, if its text says. With `bare`, an unquoted key counts."""
        if node and bare and node.type != "string":
            return source(node)
        try:
            value = node and self.literal(node)
        except Unsettled:
            return None
        return value if isinstance(value, str) else None

    def literal(self, node: Node, depth: int = 0) -> Any:
        """The JSON value of an expression. Raises `Unsettled`."""
        node = self.resolve(node)
        if node.type in _CONSTANTS:
            return _CONSTANTS[node.type]
        if node.type in ("number", "unary_expression") and re.fullmatch(r"-?(0|[1-9][\d_]*)(\.\d+)?", source(node)):
            return json.loads(source(node).replace("_", ""))
        if node.type in ("string", "template_string") and all(p.type != "template_substitution" for p in parts(node)):
            return re.sub(r"\\(u\{\w+\}|u\w{4}|x\w\w|.)", _unescaped, source(node)[1:-1], flags=re.DOTALL)
        if node.type == "array" and depth < 50:
            return [self.literal(item, depth + 1) for item in parts(node)]
        members = self.members(node)
        if not members.complete or depth >= 50:
            raise Unsettled(node)
        return {name: self.literal(value, depth + 1) for name, value in members.nodes.items()}


def _is_type(node: Node) -> bool:
    return any(child.type == "type" for child in node.children)


def _declared(node: Node) -> list[Node]:
    if node.type in ("lexical_declaration", "variable_declaration"):
        return [name for each in parts(node) for name in _declared(each)]
    is_value = node.type in ("variable_declarator", "function_declaration", "class_declaration", "enum_declaration")
    name = node.child_by_field_name("name")
    return [name] if is_value and name else []


def _may_change(use: Node, value: Node) -> bool:
    """Whether this use assigns to the value or a part of it, or hands an object to a call that could."""
    node = use
    while node.parent and node.parent.type in ("member_expression", "subscript_expression", *_WRAPPERS):
        if parts(node.parent)[0] != node:
            return False
        node = node.parent
        if node.type == "member_expression":
            value = _property(value, source(parts(node)[-1])) or value
    if node.parent and node.parent.type in ("assignment_expression", "augmented_assignment_expression"):
        return parts(node.parent)[0] == node
    return bool(node.parent and node.parent.type == "arguments") and _bare(value).type not in (*_PRIMITIVES, *FUNCTIONS)


def _bare(node: Node) -> Node:
    return _bare(parts(node)[0]) if node.type in _WRAPPERS else node


def _property(node: Node, name: str) -> Node | None:
    pairs = [parts(pair) for pair in parts(_bare(node)) if pair.type == "pair"]
    return next((pair[-1] for pair in pairs if source(pair[0]) == name), None)


def _unescaped(found: re.Match[str]) -> str:
    escape = found[1]
    if re.fullmatch(r"u\{[\da-fA-F]{1,5}\}|[ux][\da-fA-F]+", escape):
        return chr(int(escape[1:].strip("{}"), 16))
    return _ESCAPES.get(escape, escape)


@cache
def _parser() -> Parser:
    import tree_sitter_typescript
    from tree_sitter import Language, Parser

    return Parser(Language(tree_sitter_typescript.language_typescript()))
