"""Times commands side by side: they take turns, so that a busy machine slows them all alike."""

from __future__ import annotations

import json
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

# The interpreter itself: a virtual environment or a shim would pad the baseline.
PYTHON = os.path.realpath(sys.executable)
HOOKSHIFT = [str(Path(sys.executable).with_name("hookshift"))]
AGENTS = Path(os.environ.get("HOOKSHIFT_AGENTS") or Path(__file__).parents[1] / ".cache/agents").expanduser().absolute()
_REPORT_PEAK = """import os, sys
_, status, used = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print("", used.ru_maxrss)
sys.exit(status > 0)"""


@dataclass
class Command:
    argv: list[str]
    folder: Path = Path()
    stdin: str = ""
    prints: str = ""  # every run must print this, so that a fast failure is never timed
    before: Callable[[], object] = lambda: None
    seconds: list[float] = field(default_factory=list)
    output: str = ""  # of the latest run

    @property
    def ms(self) -> float:
        return statistics.median(self.seconds) * 1000

    def run(self, wrapper: tuple[str, ...] = ()) -> float:
        self.before()
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as printed, chdir(self.folder):
            given.write(self.stdin.encode())
            given.seek(0)
            streams = [
                (os.POSIX_SPAWN_DUP2, file.fileno(), number) for number, file in enumerate((given, printed, printed))
            ]
            argv, env, started = [*wrapper, *self.argv], dict(os.environ), time.perf_counter()
            _, status = os.waitpid(os.posix_spawn(argv[0], argv, env, file_actions=streams), 0)
            elapsed = time.perf_counter() - started
            printed.seek(0)
            self.output = printed.read().decode(errors="replace")
        if status or self.prints not in self.output:
            raise SystemExit(f"{self.argv} failed:\n{self.output[-2000:]}")
        return elapsed

    def peak_mib(self) -> float:
        """Runs the command under a small parent, because a child's peak memory starts from its parent's size."""
        self.run((PYTHON, "-I", "-S", "-c", _REPORT_PEAK))
        return int(self.output.split()[-1]) / (1 << (20 if sys.platform == "darwin" else 10))


def side_by_side(commands: list[Command], rounds: int) -> None:
    for command in commands * 2:  # fills the caches
        command.run()
    for command in commands * rounds:
        command.seconds.append(command.run())


def bare_python(python: str = PYTHON) -> Command:
    return Command([python, "-I", "-S", "-c", "pass"])


def bridge_call(
    project: Path, agent: str, native: str, payload: dict[str, Any], prints: str = "{}", python: str = PYTHON
) -> Command:
    return Command([python, "-I", "-S", ".hookshift/run.py", agent, native], project, json.dumps(payload), prints)


def against_bare_python(calls: dict[str, Command], rounds: int = 300, python: str = PYTHON) -> None:
    bare = bare_python(python)
    side_by_side([bare, *calls.values()], rounds)
    print(f"bare python3 -I -S: {bare.ms:.1f} ms (median of {rounds})")
    for label, call in calls.items():
        print(f"{label}: {call.ms:.1f} ms, {call.ms / bare.ms:.2f} times")


@contextmanager
def scratch() -> Iterator[Path]:
    """An empty folder, with the home and the bridge's state moved into it."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "home").mkdir()
        os.environ.update(HOME=f"{folder}/home", TMPDIR=folder)
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its byte code
        yield Path(folder)


def claude_project(folder: Path, hooks: list[tuple[str, str, str]]) -> Path:
    """Each hook is an event, a matcher and a command."""
    events: dict[str, list[Any]] = {}
    for event, matcher, command in hooks:
        events.setdefault(event, []).append({"matcher": matcher, "hooks": [{"type": "command", "command": command}]})
    (folder / ".claude").mkdir(parents=True)
    (folder / ".claude/settings.json").write_text(json.dumps({"hooks": events}, indent=2))
    return folder
