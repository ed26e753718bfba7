"""A shell's start-up files may print ahead of an answer's JSON, which voids it. These keep the answer whole."""

from __future__ import annotations

import marshal
import os
import sys

from ..canonical.decision import DENY, Answer, lines
from ..canonical.event import Event
from . import process
from .wire.answers import EXIT_2

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .wire.base import Wire

_PRINT_VARIABLES = "import marshal, os; print(marshal.dumps(dict(os.environ)).hex())"
_READ_QUIETLY = '. "$2" >/dev/null 2>&1; exec "$0" -I -S -c "$1"'
_MOST_SECONDS = 10


def read_skipped_files(level: str, bash_env: str) -> None:
    """Takes on the variables that the files would have exported, had the entry not kept bash from reading them.

    The arguments are the agent's own SHLVL and BASH_ENV. One that it lacks still has its `$`.
    """
    is_top_shell = level in ("", "0") or level.startswith("$")
    bash_env = "" if bash_env.startswith("$") else bash_env
    file = os.path.expanduser("~/.bashrc" if is_top_shell else bash_env)
    if os.name != "nt" and os.path.isfile(file):
        argv = ["bash", "--norc", "-c", _READ_QUIETLY, sys.executable, _PRINT_VARIABLES, file]
        try:
            printed = process.run(argv, b"", process.working_folder(), dict(os.environ), _MOST_SECONDS, 0).stdout
            os.environ.update(marshal.loads(bytes.fromhex(printed)))
        except (OSError, ValueError, EOFError):
            pass  # the file left the shell early, and the hooks run without it
    if bash_env:
        os.environ["BASH_ENV"] = bash_env
    elif not os.environ.get("BASH_ENV"):
        os.environ.pop("BASH_ENV", None)  # the entry set it to nothing


def with_exit_code(target: Wire, native: str, answer: Answer) -> Answer:
    """Where the agent's shell reads a start-up file, a denial is said by exit code too."""
    if answer.code or native not in target.events or not (target.may_read_bashrc or _shell_reads_a_file()):
        return answer
    event = Event(target.events[native].names[0], native=native)
    said = target.parse_answer(event, answer)
    if said.verdict != DENY or said.stop:
        return answer
    return Answer(answer.stdout, lines(said.reason, said.context) or "Refused by a hook.", EXIT_2.relayed_as)


def _shell_reads_a_file() -> bool:
    shell = os.path.basename(os.environ.get("SHELL", ""))
    if shell == "zsh":
        return os.path.exists(os.path.join(os.environ.get("ZDOTDIR") or os.path.expanduser("~"), ".zshenv"))
    return shell == "fish" or any(map(os.environ.get, ("BASH_ENV", "SSH_CLIENT")))
