"""One turn of a real agent in a project, with an empty environment, a throw-away home and a scripted model."""

from __future__ import annotations

import re
import shutil
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from ..providers.base.driver import Call, Driver, Stage
from ..providers.catalogue import driver
from . import sandbox
from .sandbox import MODEL_URL, Job, NotChecked, Turn

NOTES_FILE = "notes.txt"  # in the project; the MCP server's tool appends to it

# ("shell", COMMAND), ("read", PATH), ("write", PATH, TEXT), ("edit", PATH, OLD, NEW) or ("mcp", TEXT); or a call in
# the agent's own words; or None, for a reply that ends the turn.
Step = tuple[str, ...] | Call | None


def run_turn(
    agent: str,
    project: Path,
    steps: Sequence[Step],
    *,
    search_path: str,
    prompt: str = "do the task",
    home: Path | None = None,
    cwd: Path | None = None,
    env: Mapping[str, str] = {},
    approved: bool = True,
    seconds: float = 120,
) -> Turn:
    """`home` is a throw-away folder that already holds something, such as user-scope hooks."""
    own = installed_driver(agent, search_path)
    program = _program(own, search_path)
    wants_mcp = any(isinstance(step, tuple) and step[0] == "mcp" for step in steps)
    server = [sys.executable, "-I", str(Path(__file__).with_name("notes_server.py")), str(project / NOTES_FILE)]
    with _scratch() as scratch:
        stage = Stage(home or Path(scratch), project, MODEL_URL, prompt, server if wants_mcp else None, approved)
        launch = own.launch(stage)
        folder = str(cwd or project)
        variables = {**bare_environment(stage.home, search_path), "PWD": folder, **launch.env, **env}
        closing = [own.finish] if own.finish else []
        script = [*(_call(own, project, step) or own.finish for step in steps), *closing]
        argv = [program, *launch.arguments]
        turn = sandbox.run(Job(argv, folder, variables, script, seconds, own.linger, dict(own.waiting_signs)))
    return replace(turn, unreached=max(0, turn.unreached - len(closing)))


def installed_driver(agent: str, search_path: str) -> Driver:
    usual = driver(agent)
    if not usual.other_majors:
        return usual
    major = version(agent, search_path).partition(".")[0]
    return usual.other_majors.get(major, usual)


@cache
def version(agent: str, search_path: str) -> str:
    """As the installed agent states it; empty when it does not."""
    argv = [_program(driver(agent), search_path), "--version"]
    with _scratch() as scratch:
        printed = sandbox.run(Job(argv, scratch, bare_environment(Path(scratch), search_path), [], 60)).output
    found = re.search(re.escape(driver(agent).version_label) + r"(\d+\.\d+\.\d+)", printed)
    return found[1] if found else ""


def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="hookshift-home-", ignore_cleanup_errors=True)


def _program(own: Driver, search_path: str) -> str:
    program = shutil.which(own.binary, path=search_path)
    if not program:
        raise NotChecked(f"{own.binary} is not on PATH")
    return str(Path(program).absolute())


def bare_environment(home: Path, search_path: str) -> dict[str, str]:
    # Codex wants its home outside the temporary folder, so that folder moves.
    (home / "tmp").mkdir(parents=True, exist_ok=True)
    places = {"HOME": str(home), "TMPDIR": str(home / "tmp"), "PATH": search_path}
    return {**places, "LANG": "C.UTF-8", "TERM": "dumb", "SHELL": "/bin/bash"}


def _call(own: Driver, project: Path, step: Step) -> Call | None:
    if not isinstance(step, tuple):
        return step
    kind, first, *rest = step
    call: Call = getattr(own, kind)(first if kind in ("shell", "mcp") else str(project / first), *rest)
    return call
