"""Runs on Windows Python, for as long as the tests do. It reads one request a line, and answers each with a line."""

import json
import os
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))

from click.testing import CliRunner

from hookshift.cli.main import main


def run(command, stdin, cwd):
    """A text is a line for cmd.exe, which is started as Node and Python start it."""
    command = f'cmd.exe /d /s /c "{command}"' if isinstance(command, str) else command
    done = subprocess.run(command, input=stdin.encode(), cwd=cwd, capture_output=True, timeout=120)
    return done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace"), done.returncode


def cli(arguments):
    """In this process, which saves most of a second each time."""
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    return result.stdout, result.stderr, result.exit_code


def serve():
    own = dict(os.environ)
    for line in sys.stdin:
        request = json.loads(line)
        os.environ.clear()
        os.environ.update(own | request["env"])
        tempfile.tempdir = None
        try:
            reply = {"run": run, "cli": cli}[request["job"]](*request["arguments"])
        except Exception:
            reply = "", traceback.format_exc(), -1
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    serve()
