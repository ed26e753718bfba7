"""The steps of one bridge call, as JSON lines in the file that `hookshift try` names in HOOKSHIFT_TRACE."""

from __future__ import annotations

from ..formats.fastjson import dumps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .handler import Trace


def to_file(path: str) -> Trace:
    def record(step: str, detail: Any) -> None:
        with open(path, "ab") as file:
            file.write((dumps({"step": step, **detail}) + "\n").encode(errors="backslashreplace"))

    return record
