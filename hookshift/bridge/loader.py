"""Imports the bridge from its bundle, through a cache that spares later calls the compiling.

This is the first file in every bundle, and `run.py` runs it by itself. One file of the cache holds this loader, the
bundle's index and the core modules, which every call needs. Any other module gets a file when a call first needs it.
Each file starts with a seal, which is a hash of its content and of the `key` by which `run.py` knows the bundle.
Nothing runs unless its seal fits.
"""

import marshal
import sys
from _imp import source_hash

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import CodeType, ModuleType
    from typing import Any

    Compiled = tuple[CodeType, list[str]]  # a module, and those of hookshift's own that it imports at its top
    Index = tuple[str, list[str], set[str], dict[str, Compiled]]  # identity, packages in order, files, core modules

NAME = "bridge.bundle"
HEADING = "\n#### "  # and then a file's path
END = "end of the bundle"
COMPILER = "hookshift/bridge/compiler.py"
_CORE = ("hookshift.bridge.lazy_os", "hookshift.bridge.main", "hookshift.bridge.wire.base")
_MOST_CACHED = 1 << 16  # bytes of one module; a larger one is compiled every time


def start(bundle: str, cache: str, key: bytes, index: "Index | None") -> None:
    """`index` is None when it is not in the cache.

    An upgrade writes the bundle before the starter, so the starter of an earlier release must be able to call this.
    """
    if sys.hexversion < 0x03090000:
        sys.exit("hookshift needs Python 3.9 or later, not " + sys.version.split()[0])
    sys.meta_path.insert(0, Importer(bundle, cache, key, index))
    from hookshift.bridge import lazy_os

    lazy_os.install()
    import os

    from hookshift.bridge.main import main

    main(os.path.dirname(os.path.abspath(bundle)))


def unpacked(bundle: str) -> "dict[str, str]":
    """The text of each file, by its path."""
    sections = bundle.replace("\r\n", "\n").split(HEADING)[1:]
    files = {path: text for path, _, text in (section.partition("\n") for section in sections)}
    if files.pop(END, None) is None:
        raise ValueError(f"{NAME} is cut short")
    return files


class Importer:
    """Finds and loads the bundle's modules. It reads the bundle only for what the cache lacks."""

    def __init__(self, bundle: str, cache: str, key: bytes, index: "Index | None") -> None:
        self._bundle, self._cache, self._key = bundle, cache, key
        self._texts: dict[str, str] = {}
        self._compiler: dict[str, Any] = {}
        self.identity, self._packages, self._paths, self._core = index or self._new_index()
        for name in self._packages:
            parent = name.rpartition(".")[0]
            if self._path_of(name) not in self._paths and (not parent or parent in sys.modules):
                package = type(sys)(name)  # it is empty, and making it is quicker than importing it
                package.__path__ = []
                _register(package)

    @property
    def files(self) -> "dict[str, str]":
        if not self._texts:
            try:
                with open(self._bundle, "rb") as file:
                    self._texts = unpacked(file.read().decode())
            except ValueError as error:
                sys.exit(f"hookshift cannot read its bridge: {error}. Run hookshift sync --force.")
        return self._texts

    def find_spec(self, name: str, path: object = None, target: object = None) -> "ModuleSpec | None":
        file, is_package = self._path_of(name), name in self._packages
        if not is_package and file not in self._paths:
            return None
        # The class is importlib.machinery.ModuleSpec, whose module is slow to import.
        spec: ModuleSpec = type(vars(sys)["__spec__"])(name, self, origin=file, is_package=is_package)
        vars(spec)["_initializing"] = False  # every import statement asks, and is slow to find it missing
        return spec

    def create_module(self, spec: "ModuleSpec") -> None:
        return None

    def exec_module(self, module: "ModuleType") -> None:
        name = module.__name__
        if self._path_of(name) not in self._paths:
            return  # an empty package
        code, imports = self._core.get(name) or self._from_cache(name) or self._into_cache(name)
        for needed in imports:
            if needed not in sys.modules:
                self._load_directly(needed)
        exec(code, vars(module))

    def _load_directly(self, name: str) -> None:
        """Python's own steps to import a module cost more than most of ours take to run."""
        module = type(sys)(name)
        module.__spec__, module.__package__ = self.find_spec(name), name.rpartition(".")[0]
        self.exec_module(module)
        _register(module)  # only now, so that no other thread sees half of it

    def _path_of(self, name: str) -> str:
        return name.replace(".", "/") + ("/__init__.py" if name in self._packages else ".py")

    def _from_cache(self, name: str) -> "Compiled | None":
        try:
            with open(f"{self._cache}.{name}", "rb", buffering=0) as file:
                seal, cached = file.read(8), file.read(_MOST_CACHED)
        except OSError:
            return None
        return marshal.loads(cached) if seal == _seal(self._key + name.encode(), cached) else None

    def _into_cache(self, name: str) -> "Compiled":
        compiled = self._compile(self._path_of(name))
        _store(f"{self._cache}.{name}", self._key + name.encode(), marshal.dumps(compiled))
        return compiled

    def _compile(self, path: str) -> "Compiled":
        if not self._compiler:
            names: dict[str, Any] = {}
            exec(self.files[COMPILER], names)
            self._compiler = names
        code, imported = self._compiler["compiled"](path, self.files[path], f"{NAME}/{path}")
        return code, [name for name in imported if name.replace(".", "/") + ".py" in self.files]

    def _new_index(self) -> "Index":
        identity = source_hash(0, "".join(self.files.values()).encode()).hex()
        paths = [path.split("/") for path in self.files]
        packages = sorted({".".join(parts[:depth]) for parts in paths for depth in range(1, len(parts))})
        core, pending = {}, list(_CORE)
        while pending:
            name = pending.pop()
            if name not in core:
                core[name] = self._compile(name.replace(".", "/") + ".py")
                pending += core[name][1]
        index = identity, packages, set(self.files), core
        own_code, _ = self._compile(next(iter(self.files)))
        _store(self._cache, self._key, marshal.dumps((own_code, index)))
        return index


def _register(module: "ModuleType") -> None:
    parent, _, child = module.__name__.rpartition(".")
    first = sys.modules.setdefault(module.__name__, module)
    if parent:
        setattr(sys.modules[parent], child, first)


def _seal(key: bytes, cached: bytes) -> bytes:
    return source_hash(0, key + source_hash(0, cached))


def _store(path: str, key: bytes, cached: bytes) -> None:
    """Where that cannot be done, the next call compiles again."""
    import os

    scratch = f"{path}.{os.getpid()}"
    if os.path.islink(os.path.dirname(path)):
        return
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(scratch, "xb") as file:
            file.write(_seal(key, cached) + cached)
        os.replace(scratch, path)
    except OSError:
        try:
            os.unlink(scratch)
        except OSError:
            pass
