"""Imports the bridge from its bundle, and fills the cache that spares later calls the compiling.

This is the first file in every bundle, and `run.py` runs it by itself, so it imports nothing of hookshift's.
"""

import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import CodeType, ModuleType

    Files = dict[str, str | bytes]
    Key = tuple[bytes, bytes, int, int]  # Python's magic number, and the bundle's hash, inode and time

NAME = "bridge.bundle"
HEADING = "\n#### "  # and then a file's path
END = "end of the bundle"
_LAZY_ANNOTATIONS = "\nfrom __future__ import annotations\n"


def unpacked(bundle: str) -> "dict[str, str]":
    """The text of each file, by its path."""
    sections = bundle.replace("\r\n", "\n").split(HEADING)[1:]
    files = {path: text for path, _, text in (section.partition("\n") for section in sections)}
    if files.pop(END, None) is None:
        raise ValueError(f"{NAME} is cut short")
    return files


class Importer:
    """`files` holds a module as marshalled code where there is a cache, and every other file as text."""

    def __init__(self, identity: str, files: "Files") -> None:
        self.identity = identity
        self.files = files
        self.folders: set[str] = set()
        for path in files:
            while (path := path.rpartition("/")[0]) and path not in self.folders:
                self.folders.add(path)

    def find_spec(self, name: str, path: object = None, target: object = None) -> "ModuleSpec | None":
        stem = name.replace(".", "/")
        is_package = stem in self.folders
        file = f"{stem}/__init__.py" if is_package else f"{stem}.py"
        if not is_package and file not in self.files:
            return None
        # The class is importlib.machinery.ModuleSpec, whose module is slow to import.
        spec: ModuleSpec = type(vars(sys)["__spec__"])(name, self, origin=file, is_package=is_package)
        return spec

    def create_module(self, spec: "ModuleSpec") -> None:
        return None

    def exec_module(self, module: "ModuleType") -> None:
        file = vars(module)["__spec__"].origin
        if source := self.files.get(file):
            exec(marshal.loads(source) if isinstance(source, bytes) else _compiled(file, source), vars(module))


def start(folder: str, bundle: bytes, files: "Files | None", cache: str, key: "Key") -> None:
    """`files` comes from the cache, and is None when that is missing or not to be trusted."""
    if files is None:
        try:
            texts = unpacked(bundle.decode())
        except ValueError as error:
            sys.exit(f"hookshift cannot read its bridge: {error}. Run hookshift sync --force.")
        files = _cached(texts, cache, key) or dict(texts)
    sys.meta_path.insert(0, Importer(key[1].hex(), files))
    __import__("hookshift.bridge.main", fromlist=["main"]).main(folder)


def _compiled(path: str, text: str) -> "CodeType":
    import __future__

    # As a flag, this has the same effect, and no call has to import __future__.
    flags = __future__.annotations.compiler_flag if _LAZY_ANNOTATIONS in text else 0
    source = text.replace(_LAZY_ANNOTATIONS, "\n\n", 1)
    code: CodeType = compile(source, f"{NAME}/{path}", "exec", flags, dont_inherit=True)
    return code


def _cached(texts: "dict[str, str]", cache: str, key: "Key") -> "Files | None":
    """Compiles every module into the cache. None where that cannot be written."""
    from _imp import source_hash

    scratch = f"{cache}.{os.getpid()}"
    if os.path.islink(os.path.dirname(cache)):
        return None
    try:
        os.makedirs(os.path.dirname(cache), exist_ok=True)
        with open(scratch, "xb") as file:
            (own_path, own_text), *others = texts.items()
            files: Files = {
                path: marshal.dumps(_compiled(path, text)) if path.endswith(".py") else text for path, text in others
            }
            compiled = marshal.dumps((_compiled(own_path, own_text), files))
            file.write(b"%a\n" % ((key, source_hash(0, compiled)),) + compiled)
        os.replace(scratch, cache)
    except OSError:
        return None
    finally:
        try:
            os.unlink(scratch)
        except OSError:
            pass
    return files
