"""Compiles one module of the bundle so that it is quick to load. The loader runs this file only when it needs it."""

import __future__

import _ast


def compiled(path: str, text: str, shown: str) -> "tuple[object, list[str]]":
    """Its code, and the names that it imports at its top, some of which are modules."""
    if not path.startswith("hookshift/"):  # another package's wire may read its annotations, or import in a circle
        return compile(text, shown, "exec", dont_inherit=True), []
    tree = compile(text, shown, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
    assert isinstance(tree, _ast.Module)
    imports = [node for node in tree.body if isinstance(node, _ast.ImportFrom)]
    # As a flag, the one future import that we use has the same effect, and no call has to import __future__.
    futures = [node for node in imports if node.module == "__future__"]
    flags = __future__.annotations.compiler_flag if futures else 0
    tree.body = [node for node in tree.body if node not in futures and not _is_for_type_checkers(node)]
    _drop_annotations(tree.body)
    own = [node for node in imports if node.level]
    for node in own:  # Python would work each full name out anew in every call
        node.module, node.level = _full_name(path, node), 0
    names = [str(node.module) for node in own] + [f"{node.module}.{each.name}" for node in own for each in node.names]
    return compile(tree, shown, "exec", flags, dont_inherit=True, optimize=2), names  # without docstrings


def _is_for_type_checkers(node: _ast.stmt) -> bool:
    if not isinstance(node, _ast.If) or node.orelse:
        return False
    return isinstance(node.test, _ast.Name) and node.test.id == "TYPE_CHECKING"


def _drop_annotations(body: "list[_ast.stmt]") -> None:
    """Those of functions and methods, which nothing reads at run time."""
    for node in body:
        if isinstance(node, _ast.ClassDef):
            _drop_annotations(node.body)
        elif isinstance(node, _ast.FunctionDef):
            node.returns = None
            for argument in (*node.args.args, *node.args.kwonlyargs):
                argument.annotation = None


def _full_name(path: str, node: _ast.ImportFrom) -> str:
    package = ".".join(path.split("/")[: -node.level])
    return f"{package}.{node.module}" if node.module else package
