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
