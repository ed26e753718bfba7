"""A project's own formatters, linters and test runner, with their default settings, over all that we generate."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.names import AGENTS
from tests.workspace import Workspace

pytestmark = pytest.mark.linters

NODE_MODULES = Path(__file__).parents[2] / ".cache/linters/node_modules"
PRETTIER, ESLINT = (NODE_MODULES / ".bin" / name for name in ("prettier", "eslint"))
# ESLint has no settings of its own. These are the rules that its set-up offers, with no globals declared.
ESLINT_CONFIG = 'import js from "{}/@eslint/js/src/index.js";\nexport default [js.configs.recommended];\n'
GUARD = (
    "grep -q MARK && echo 'The *guard* says \"no\", at a length that no line of 80 columns can hold' >&2 && exit 2; :"
)
PLUGIN = 'export default function (pi) {\n  pi.on("tool_call", () => undefined);\n}\n'


def run(project, *argv):
    done = subprocess.run(argv, cwd=project.root, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def project(workspace):
    """The user's own files are clean. A second command edits the manifest that the first one wrote."""
    workspace.write("test_own.py", "def test_own() -> None:\n    assert __name__\n")
    workspace.write(".pi/extensions/own.js", PLUGIN)
    workspace.write(".gemini/settings.json", {"theme": "dark"})
    workspace.claude_hooks(GUARD, matcher="Bash|Write|Edit|mcp__.*", timeout=30)
    workspace.convert("claude-code", ",".join(AGENTS), "--adopt", "--allow-loss")
    workspace.convert("pi", ",".join(AGENTS), "--allow-loss")
    return workspace


def test_none_of_them_complains(project, tmp_path):
    suffixes = {path.suffix for path in project.root.rglob("*")}
    assert suffixes >= {".py", ".json", ".yaml", ".md", ".js"}
    run(project, PRETTIER, "--check", ".")
    config = Workspace(tmp_path).write("eslint.config.mjs", ESLINT_CONFIG.format(NODE_MODULES.as_uri()))
    linted = json.loads(run(project, ESLINT, "--config", config, "--max-warnings=0", "--format=json", "."))
    assert sum(each["filePath"].endswith("hookshift-project.js") for each in linted) >= 4
    # A commit hook names each file, even one in a folder that the tool would skip.
    for files in (".", ".hookshift/run.py"):
        for tool in ("black --check", "ruff check", "ruff format --check", "mypy"):
            run(project, sys.executable, "-m", *tool.split(), files)
    assert "1 passed" in run(project, sys.executable, "-m", "pytest")


def test_formatting_in_another_style_is_no_drift(project):
    routes = project.read(".hookshift/routes/codex.json")
    run(project, PRETTIER, "--write", "--use-tabs", "--single-quote", "--print-width=40", ".", "!.pi/extensions/own.js")
    run(project, sys.executable, "-m", "black", ".")
    assert project.read(".hookshift/routes/codex.json") != routes
    assert project.cli_json("sync", "--allow-loss")["files"] == []
    assert project.shell("codex", "touch MARK").verdict == "deny"
