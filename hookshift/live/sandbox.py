"""Runs an agent where it reaches nothing but the scripted model, and where nothing that it starts outlives it."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
from dataclasses import asdict, dataclass, field
from typing import Any

from ..providers.base.driver import Call

MODEL_ADDRESS = ("127.0.0.1", 18080)  # always free, as the network namespace is new
MODEL_URL = "http://{}:{}".format(*MODEL_ADDRESS)


class NotChecked(Exception):
    """The agent was not started. The message says why."""


@dataclass(frozen=True)
class Job:
    argv: list[str]
    cwd: str
    env: dict[str, str]
    script: list[Call | None]
    seconds: float
    linger: float = 0
    waiting_signs: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Turn:
    exit: int | None  # None when it ran out of time, and 0 when it showed that it waits for a user
    output: str
    requests: list[dict[str, Any]]
    unreached: int  # steps of the script that the agent never asked for

    @property
    def rounds(self) -> int:
        """The model requests of the conversation itself, without those for titles and summaries."""
        return sum(1 for request in self.requests if request.get("tools"))

    def saw(self, text: str) -> bool:
        """Whether the text reached the model."""
        return json.dumps(text)[1:-1] in json.dumps(self.requests)

    def __repr__(self) -> str:
        return f"Turn(exit={self.exit}, rounds={self.rounds}, unreached={self.unreached}, {self.output[-1500:]!r})"


def run(job: Job) -> Turn:
    unshare = shutil.which("unshare")
    if not unshare:
        raise NotChecked("it cannot be isolated here, which takes Linux and the unshare program")
    as_user = ["--user", "--map-root-user"] if os.geteuid() else []
    box = [unshare, *as_user, "--net", "--pid", "--fork", "--mount-proc", "--kill-child"]
    done = subprocess.run(
        [*box, sys.executable, "-P", "-m", f"{__package__}.inside"],
        input=json.dumps(asdict(job)),
        env={"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        capture_output=True,
        text=True,
    )
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2]
        raise NotChecked(f"it cannot be isolated here: {cause}")
    return Turn(**json.loads(done.stdout))
