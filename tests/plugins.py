"""What the tests of plugins share."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples/plugins"
# Read on import, before a fixture moves HOME.
_INSTALLS = [ROOT / ".cache/npm", Path(os.environ.get("HOOKSHIFT_AGENTS") or ROOT / ".cache/agents").expanduser()]
# How the settings of OpenCode 1 can list a plugin: its item there, its file, and the folder's package.json.
LISTED_FORMS = {
    "file": ("./file.js", "file.js", None),
    "pair": (["./pair.js", {}], "pair.js", None),
    "folder": ("./folder", "folder/index.js", None),
    "main": ("./main", "main/lib/guard.js", {"main": "./lib/guard.js"}),
    "export": ("./export", "export/lib/guard.js", {"main": "./other.js", "exports": {"./server": "./lib/guard.js"}}),
    "import": ("./import", "import/lib/guard.js", {"exports": {"./server": {"import": "./lib/guard.js"}}}),
    "bare": ("./bare", "bare/index.js", {"name": "bare"}),
}


def list_guard(workspace, form):
    """Writes a plugin that refuses `touch FORM.ran`, and returns its item for the settings."""
    item, file, package = LISTED_FORMS[form]
    refuses = f'if (args.command === "touch {form}.ran") throw new Error("no");'
    workspace.write(file, f'export default async () => ({{ "tool.execute.before"(_, {{ args }}) {{ {refuses} }} }});')
    if package:
        workspace.write(f"{form}/package.json", package)
    return item


def list_pi_guards(workspace):
    """Writes extensions that each refuse `touch NAME.ran`, lists them in Pi's settings, and returns their names."""
    names = ["beside", "above", "package", "source", "off"]
    for name in names:
        handler = f'({{ input }}) => ({{ block: input.command === "touch {name}.ran" }})'
        folder = ".pi" if name == "beside" else "tools"
        workspace.write(f"{folder}/{name}.js", f'export default (pi) => pi.on("tool_call", {handler});')
    settings = {
        "extensions": ["beside.js", "../tools/above.js", "../tools/off.js", "-../tools/off.js"],
        "packages": ["../tools/package.js", {"source": "../tools/source.js"}],
    }
    workspace.write(".pi/settings.json", settings)
    return names


def install_jiti(workspace):
    found = [folder / "node_modules/jiti" for folder in _INSTALLS if (folder / "node_modules/jiti").is_dir()]
    if not found:
        pytest.fail("jiti is missing. Run npm install --prefix .cache/npm --no-package-lock jiti", pytrace=False)
    (workspace / ".hookshift/node_modules").mkdir(parents=True, exist_ok=True)
    (workspace / ".hookshift/node_modules/jiti").symlink_to(found[0].absolute())


def scripted_hook(workspace, name, answer, **fields):
    """A manifest entry for a hook that logs its payload and always gives this answer."""
    workspace.write(f"{name}.json", answer)
    return {"name": name, "run": f"printf '{name} %s\\n' \"$(cat)\" >> seen.log; cat {name}.json", **fields}


def seen_events(workspace):
    """The payloads of each scripted hook, in the order of their first calls."""
    seen = {}
    for line in workspace.read("seen.log").splitlines() if (workspace / "seen.log").exists() else ():
        name, _, payload = line.partition(" ")
        seen.setdefault(name, []).append(json.loads(payload))
    return seen


def cline_plugin(hooks, more=""):
    return f'export default {{ name: "p", manifest: {{ capabilities: ["hooks"] }}, hooks: {{ {hooks} }}, {more} }};\n'


def run_module(workspace, file, script, **env):
    """Runs JavaScript that has a generated plugin as `plugin`, and returns what it passed to `report`."""
    workspace.write("package.json", {"type": "module"})
    head = f'import * as plugin from "./{file}"; const report = (value) => console.log(JSON.stringify(value));'
    argv = [shutil.which("node"), "--input-type=module", "-e", head + script]
    done = subprocess.run(argv, cwd=workspace.root, env=os.environ | env, capture_output=True, text=True, timeout=100)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]
