"""Runs an agent's own commands that need no model, such as that for installing a package, in the sandbox."""

from hookshift.live import sandbox
from hookshift.live.turn import bare_environment


def run_command(command, folder, *, home, search_path, env):
    variables = {**bare_environment(home, search_path), "PWD": str(folder), **env}
    done = sandbox.run(sandbox.Job(["/bin/sh", "-c", command], str(folder), variables, [], 120))
    assert done.exit == 0, (command, done)
