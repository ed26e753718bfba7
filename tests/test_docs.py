"""Runs the examples of the README and the manual, each page in a fresh copy of examples/cline."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from hookshift.cli.main import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
MANIFEST = ".hookshift/hooks.yaml"


def examples(page):
    for language, text in re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL):
        if language == "sh":
            yield from (("sh", line) for line in text.splitlines() if line.startswith("hookshift "))
        elif text.startswith((f"# {MANIFEST}", "from hookshift import")):
            yield language, text


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))], ids=lambda page: page.name)
def test_the_examples_work(page, tmp_path):
    project = shutil.copytree(ROOT / "examples/cline", tmp_path / "project")
    shutil.copytree(ROOT / "examples", project / "examples")
    for language, text in examples(page):
        if language == "yaml":
            (project / ".hookshift").mkdir(exist_ok=True)
            (project / MANIFEST).write_text(text)
            continue
        argv = ["sh", "-c", text] if language == "sh" else [sys.executable, "-c", text]
        done = subprocess.run(
            argv, cwd=project, capture_output=True, text=True, env={**os.environ, "PYTHONPATH": str(ROOT)}
        )
        assert done.returncode == text.endswith("# exits 1") and "Traceback" not in done.stderr, (text, done)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text()) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in PAGES[0].read_text()] == []


@pytest.mark.parametrize("command", main.list_commands(None))
def test_each_help_has_an_example(command):
    assert f"  hookshift {command}" in CliRunner().invoke(main, [command, "--help"]).output.partition("Example")[2]


def test_the_demo_shows_the_guard_at_work():
    shown = subprocess.run(["sh", ROOT / "examples/demo.sh"], capture_output=True, text=True, check=True).stdout
    assert shown.count("Force pushes are not allowed here.") == 2 and "Gemini CLI: Trust the folder." in shown
