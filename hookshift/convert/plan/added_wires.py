"""What a bundle needs for an agent that another package adds."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...bridge.wire.lookup import built_in_module, wire_module

if TYPE_CHECKING:
    from ...providers.base.added import AddedAgent


def forwarding_file(agent: AddedAgent) -> dict[str, str]:
    """The bridge knows no entry points, so it finds this wire where a built-in one would be."""
    path = built_in_module(agent.name).replace(".", "/") + ".py"
    return {path: f"from {wire_module(agent.name)} import WIRES\n"}


def refuse_foreign_imports(agent: AddedAgent, files: dict[str, str]) -> None:
    """`files` are its wire and all that the wire imports. Any other import would fail in the middle of a hook call."""
    available = {"hookshift", agent.package.partition(".")[0], *sys.stdlib_module_names}
    for path, text in files.items():
        for module in _absolute_imports(text):
            if module.partition(".")[0] not in available:
                raise agent.error(f"its wire needs {module} (in {path}), and the bridge has only the standard library")


def _absolute_imports(text: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module
