"""Each way of installing hookshift does the main job outside the checkout. It needs a package index."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# Taken on import: pip's own settings may be in the real home, which the fixtures hide.
PIP_ENV = dict(os.environ)

pytestmark = pytest.mark.shipping


def run(*argv, **options):
    done = subprocess.run(argv, capture_output=True, text=True, **options)
    assert done.returncode == 0, done
    return done.stdout


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT, env=PIP_ENV)
    run(sys.executable, "-m", "venv", folder / "venv", env=PIP_ENV)
    return folder


@pytest.mark.parametrize("form", ["*.whl", "*.tar.gz", "git"])
def test_an_installed_hookshift_converts_hooks_and_plugins(built, tmp_path, form):
    pip, hookshift = built / "venv/bin/pip", built / "venv/bin/hookshift"
    clean = {name: value for name, value in PIP_ENV.items() if name != "PYTHONPATH"}
    run(pip, "uninstall", "-y", "hookshift", env=clean, cwd=tmp_path)
    run(pip, "install", f"git+file://{ROOT}" if form == "git" else next(built.glob(form)), env=clean, cwd=tmp_path)
    here = {"cwd": tmp_path, "env": {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}}
    shutil.copytree(ROOT / "examples/cline", tmp_path, dirs_exist_ok=True)
    run(hookshift, "convert", "--to", "claude-code,pi", **here)
    for agent in ("claude-code", "pi"):
        assert "Force pushes" in run(hookshift, "try", "--as", agent, "--shell", "git push --force", **here)
    assert "<html" in run(hookshift, "audit", "--format", "html", **here)
    run(hookshift, "uninstall", **here)
    (tmp_path / "guard.js").write_text(
        'export default {name: "g", manifest: {capabilities: ["hooks"]},'
        ' hooks: {beforeTool: () => ({skip: true, reason: "the plugin says no"})}};'
    )
    run(hookshift, "convert", "guard.js", "--from", "cline-plugin", "--to", "codex", **here)
    assert "the plugin says no" in run(hookshift, "try", "--as", "codex", "--shell", "ls", **here)
