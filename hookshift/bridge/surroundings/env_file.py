"""Carries the variables that a hook exports at the start of a session to the agent's later shell calls.

They travel as a shell script, so that what several hooks add to one variable adds up. No command is ever rewritten.
"""

from __future__ import annotations

import os
import shlex
import shutil
import tempfile
from pathlib import Path

from ...canonical.decision import Answer
from .. import process, state
from ..text.fastjson import dumps
from ..text.values import json_object

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..wire.base import Wire

# Prints the variables before and after the script, with an empty entry between them, even if the script exits.
_SHOW_CHANGES = r"""exec 9>&1 >/dev/null; /usr/bin/env -0 >&9; printf '\0' >&9
trap '/usr/bin/env -0 >&9' EXIT; script=$(cat); set -a; eval "unset script; $script" """
_THE_SHELLS_OWN = ("_", "PWD", "OLDPWD", "SHLVL")


def run_with_env_file(
    source: Wire, argv: list[str], stdin: bytes, cwd: str, env: dict[str, str], seconds: float
) -> Answer:
    with tempfile.TemporaryDirectory(dir=state.folder()) as folder:
        file = Path(folder, "env.sh")
        file.touch()
        env = {**env, source.env_file_variable: str(file)}
        answer = process.run(argv, stdin, cwd, env, seconds, source.output_wait)
        text = file.read_text("utf-8", "replace") if file.exists() else ""
    answer.exports = text if source.env_file_is_script else _literal_exports(text)
    return answer


def _literal_exports(text: str) -> str:
    script = ""
    for line in map(str.strip, text.splitlines()):
        name, equals, value = line.removeprefix("export ").partition("=")
        if line.startswith("export ") and equals and name.strip().isidentifier():
            is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "'\""
            script += f"export {name.strip()}={shlex.quote(value[1:-1] if is_quoted else value)}\n"
    return script


def delivered(target: Wire, script: str, answer: Answer, folder: str, seconds: float) -> Answer:
    """The answer to give, once the target has the variables or the answer holds them."""
    own_file = os.environ.get(target.env_file_variable, "")
    if target.answers_with_variables:
        said = (json_object(answer.stdout) or {}) | {"env": exported_by(script, folder, seconds)}
        return Answer(dumps(said), answer.stderr, answer.code)
    if own_file:
        if not target.env_file_is_script:
            variables = exported_by(script, folder, seconds).items()
            script = "\n".join(f'export {name}="{value}"' for name, value in variables if "\n" not in value)
        with open(own_file, "ab") as file:
            file.write(f"\n{script}\n".encode())
    return answer


def exported_by(script: str, folder: str, seconds: float) -> dict[str, str]:
    argv = [_bash() or "sh", "-c", _SHOW_CHANGES]
    printed = process.run(argv, f"{script}\n".encode(), folder, dict(os.environ), seconds, 0).stdout
    before, _, after = printed.partition("\0\0")
    changed = (entry.partition("=") for entry in after.split("\0") if entry not in before.split("\0"))
    return {name: value for name, _, value in changed if name.isidentifier() and name not in _THE_SHELLS_OWN}


def _bash() -> str | None:
    if os.name != "nt":
        return shutil.which("bash")
    from ..windows.programs import git_shell

    return git_shell()
