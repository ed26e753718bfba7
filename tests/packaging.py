"""What the tests of `hookshift package` share: two sources, and the command."""

import json

from click.testing import CliRunner

from hookshift.cli.main import main
from tests.workspace import GUARD, Workspace

PLUGIN_CONTEXT, FOLDER_CONTEXT = "Remember the changelog.", "Releases are on Fridays."
MANIFEST = {"name": "team-guards", "version": "1.2.0", "description": "Our guards", "license": "MIT"}
_FOLDER_GUARD = """#!/bin/sh
grep -q '"toolName":"execute_command".*touch OTHER' && echo '{"cancel":true,"errorMessage":"not that one"}'
exit 0
"""


def command_hook(command, **group):
    return [{**group, "hooks": [{"type": "command", "command": command}]}]


def claude_plugin(folder):
    """It refuses a command that holds MARK, and reads its context from a file of its own."""
    plugin = Workspace(folder)
    plugin.write(".claude-plugin/plugin.json", MANIFEST)
    plugin.write("scripts/guard.py", GUARD, executable=True)
    plugin.write("scripts/start.sh", '#!/bin/sh\ncat "$CLAUDE_PLUGIN_ROOT/context.txt"\n', executable=True)
    plugin.write("context.txt", PLUGIN_CONTEXT)
    events = {
        "PreToolUse": command_hook('"${CLAUDE_PLUGIN_ROOT}/scripts/guard.py"', matcher="Bash|Write"),
        "SessionStart": command_hook('"${CLAUDE_PLUGIN_ROOT}/scripts/start.sh"'),
    }
    plugin.write("hooks/hooks.json", {"hooks": events})
    return plugin


def cline_folder(folder):
    """It refuses `touch OTHER`. Its context script also leaves the file `started` in the project."""
    hooks = Workspace(folder)
    hooks.write("PreToolUse", _FOLDER_GUARD, executable=True)
    answer = json.dumps({"cancel": False, "contextModification": FOLDER_CONTEXT})
    hooks.write("TaskStart", f"#!/bin/sh\ntouch started\necho '{answer}'\n", executable=True)
    return hooks


def run_package(source, out, to, *flags, expect=0):
    arguments = ["package", source, "--to", to, "--out", out, *flags]
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == expect, result.output
    return result


def packaged(source, out, to, *flags, expect=0):
    return json.loads(run_package(source, out, to, "--json", *flags, expect=expect).stdout)
