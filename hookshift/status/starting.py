"""Starts the bridge with this machine's Python, to see that it can. No hook runs, and no code of the project's."""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from shutil import which

from ..bridge.routes import VERSION
from ..bridge.wire.base import Wire
from ..canonical.event import BEFORE_TOOL, Event
from ..canonical.note import Note
from ..canonical.tool import SHELL, ToolCall
from ..convert.plan import bundle
from ..formats.text import one_line
from ..providers.base import layout
from ..providers.base.project import PROJECT, Project
from ..providers.base.provider import Provider, fault, native_event
from ..providers.base.registration import STARTER, OwnedFile

_PYTHON = "python" if sys.platform == "win32" else "python3"
_SECONDS = 30
_REMEDY = f"Put Python 3.9 or later on the agent's PATH as {_PYTHON}."


def start_problems(project: Project, target: Provider) -> Iterator[Note]:
    """It starts hookshift's own copy. That the project's is the same is for the caller to check."""
    python = which(_PYTHON)
    if not python:
        yield fault("interpreter-missing", f"{_PYTHON} is not on PATH, so the bridge cannot run.", _REMEDY)
        return
    try:
        with tempfile.TemporaryDirectory(prefix="hookshift-status-") as scratch:
            cause = _failure(python, project, target, Path(scratch))
    except subprocess.TimeoutExpired:
        cause = f"it gave no answer in {_SECONDS} s"
    except OSError as error:
        cause = str(error)
    if cause:
        yield fault("interpreter-missing", f"The bridge does not start with {python}: {one_line(cause)}", _REMEDY)


def _failure(python: str, project: Project, target: Provider, scratch: Path) -> str | None:
    no_hooks = {"version": VERSION, "agent": target.name, "scope": PROJECT, "events": {}}
    routes = OwnedFile(layout.routes_file(target.name), json.dumps(no_hooks))
    for file in (bundle.starter(), bundle.bundle([target.name], []), routes):
        (scratch / file.file).parent.mkdir(parents=True, exist_ok=True)
        (scratch / file.file).write_text(file.text, "utf-8")
    event = _shell_event(target.wire, str(scratch))
    done = subprocess.run(
        [python, "-I", "-S", scratch / STARTER, target.name, event.native],
        input=json.dumps(target.wire.write_event(event)),
        cwd=project.root,  # where a version manager looks for its settings
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=_SECONDS,
    )
    if done.returncode == 0:
        return None
    return done.stderr.strip().rpartition("\n")[2] or f"it exited with {done.returncode}"


def _shell_event(wire: Wire, root: str) -> Event:
    call = ToolCall(SHELL, {"command": "true"})
    event = Event(BEFORE_TOOL, native=native_event(wire, BEFORE_TOOL), root=root, cwd=root)
    return event.but(calls=(call,), tool_name=wire.name_of(call), tool_input=wire.input_of(call, event))
