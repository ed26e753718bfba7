"""Puts off importing `os`, which takes a fifth as long as starting Python.

Most of `os` is the built-in module `posix` under another name. The stand-in holds those same functions, the real
`os.path` and the environment. The first use of any other name imports the real module, which then takes over.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_stand_in = type(sys)("os")


def install() -> None:
    if "os" in sys.modules or sys.platform == "win32":
        return
    import posix

    names = vars(_stand_in)
    names.update(vars(posix) | names, name="posix", sep="/", __getattr__=_from_real_os)
    codec = sys.getfilesystemencoding(), sys.getfilesystemencodeerrors()
    names["environ"] = _Environment({key.decode(*codec): text.decode(*codec) for key, text in posix.environ.items()})
    sys.modules["os"] = _stand_in
    names["path"] = sys.modules["os.path"] = _posixpath()


def _posixpath() -> Any:
    """All that it takes from `stat` is in the built-in module behind that, which is quicker to import."""
    built_in = __import__("_stat")
    sys.modules.setdefault("stat", built_in)
    import posixpath

    if sys.modules["stat"] is built_in:
        del sys.modules["stat"]
    return posixpath


def _from_real_os(name: str) -> Any:
    if sys.modules.get("os") is _stand_in:
        sys.modules.pop("os", None)
    import os

    vars(_stand_in).update(vars(os))
    return getattr(os, name)


def _passed_on(method: Callable[..., Any]) -> Any:
    """Makes a change of the copy a change of the real environment too."""

    def change(self: _Environment, *arguments: Any, **keywords: Any) -> Any:
        before = dict(self)
        result = method(self, *arguments, **keywords)
        if self != before:
            real = _from_real_os("environ")
            for name in before.keys() - self.keys():
                real.pop(name, None)
            real.update(self.items() - before.items())
        return result

    return change


class _Environment(dict[str, str]):
    __setitem__ = _passed_on(dict.__setitem__)
    __delitem__ = _passed_on(dict.__delitem__)
    __ior__ = _passed_on(dict.__ior__)
    clear = _passed_on(dict.clear)
    pop = _passed_on(dict.pop)
    popitem = _passed_on(dict.popitem)
    setdefault = _passed_on(dict.setdefault)
    update = _passed_on(dict.update)
