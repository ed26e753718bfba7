"""The agent of docs/adding-an-agent.md. Agents are listed once, so each command runs in a process of its own."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.workspace import FIXTURES, Workspace

ROOT = FIXTURES.parents[1]
GUIDE = (ROOT / "docs/adding-an-agent.md").read_text()
FILES = {"acme/__init__.py": "", **dict(re.findall(r"^`(\S+)`\n\n```\w+\n(.*?)^```", GUIDE, re.MULTILINE | re.DOTALL))}


@pytest.fixture
def site(tmp_path):
    """A folder on Python's path, in which the package is installed."""
    folder = Workspace(tmp_path / "site")
    for name, text in FILES.items():
        folder.write(name, text)
    declare(folder, "acme = acme")
    return folder


def declare(site, entry, distribution="hookshift-acme"):
    folder = f"{distribution.replace('-', '_')}-1.0.dist-info"
    site.write(f"{folder}/METADATA", f"Metadata-Version: 2.1\nName: {distribution}\nVersion: 1.0\n")
    site.write(f"{folder}/entry_points.txt", f"[hookshift.agents]\n{entry}\n")


def python(site, workspace, *args, expect=0):
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(site.root), str(ROOT)])}
    done = subprocess.run([sys.executable, *args], cwd=workspace.root, env=env, capture_output=True, text=True)
    assert done.returncode == expect, done
    return done


def convert(site, workspace, source="claude-code", to="acme", expect=0):
    return python(site, workspace, "-m", "hookshift", "convert", "--from", source, "--to", to, expect=expect)


def as_acme(workspace, line):
    """Runs the installed entry. It starts an isolated Python, which sees neither hookshift nor the package."""
    (group,) = workspace.json(".acme/settings.json")["hooks"]["PreToolUse"]
    root = str(workspace.root)
    payload = {"hook_event_name": "PreToolUse", "cwd": root, "tool_name": "terminal", "tool_input": {"line": line}}
    done = subprocess.run(
        ["sh", "-c", group["hooks"][0]["command"]],
        input=json.dumps(payload),
        cwd=root,
        env=os.environ | {"ACME_PROJECT_DIR": root},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done
    return json.loads(done.stdout)


def test_a_converted_guard_refuses_in_the_added_agent(site, workspace):
    workspace.claude_guard(matcher="Bash")
    convert(site, workspace)
    python(site, workspace, "-m", "hookshift", "status")
    shutil.rmtree(site.root)
    refusal = as_acme(workspace, "touch MARK")
    assert refusal["verdict"] == "no" and "the guard says no" in refusal["why"]
    assert as_acme(workspace, "ls") == {}


def test_a_guard_of_the_added_agent_refuses_in_another(site, workspace):
    handler = {"type": "command", "command": """grep -q '"line": *"touch MARK"' && exit 2; exit 0"""}
    workspace.write(".acme/settings.json", {"hooks": {"PreToolUse": [{"matcher": "terminal", "hooks": [handler]}]}})
    convert(site, workspace, source="acme", to="gemini-cli")
    shutil.rmtree(site.root)
    assert workspace.shell("gemini-cli", "touch MARK").verdict == "deny"
    assert workspace.shell("gemini-cli", "ls").verdict == "pass"


def test_as_a_built_in_agent_it_passes_the_contract_test(tmp_path):
    checkout = Workspace(tmp_path / "checkout")
    for folder in ("hookshift", "tests"):
        shutil.copytree(ROOT / folder, checkout / folder)
    for name, text in FILES.items():
        checkout.write(f"hookshift/providers/agents/{name}" if name.startswith("acme/") else name, text)
    argv = [sys.executable, "-m", "pytest", "-q", "tests/providers/contract", "-k", "acme"]
    env = os.environ | {"PYTHONPATH": str(checkout.root)}
    done = subprocess.run(argv, cwd=checkout.root, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("file", ["acme/wire.py", "acme/config.py"])
def test_the_guide_explains_every_name_that_it_imports_or_sets(file):
    code = FILES[file]
    imported = re.findall(r"\w+", " ".join(re.findall(r"import (.*)", code)))
    assigned = re.findall(r"(?m)^ *(\w+) = ", code)
    explanation = GUIDE.partition(code)[2].partition("\n## ")[0]
    assert [name for name in (*imported, *assigned) if f"`{name}`" not in explanation] == []


def test_its_live_driver_is_optional(site, workspace):
    check = "from hookshift.providers.catalogue import *; print(is_runnable('acme') and driver('acme').binary)"
    assert python(site, workspace, "-c", check).stdout == "False\n"
    text = "from hookshift.providers.base.driver import Driver\nDRIVER = Driver()\nDRIVER.binary = 'acme-cli'\n"
    site.write("acme/live.py", text)
    assert python(site, workspace, "-c", check).stdout == "acme-cli\n"


def refusal(site, workspace):
    workspace.claude_guard(matcher="Bash")
    before = workspace.snapshot()
    said = convert(site, workspace, expect=2).stderr
    assert said.startswith("error: the package ") and workspace.snapshot() == before
    return said


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("codex = acme", "hookshift itself uses that name"),
        ("hif = acme", "hookshift itself uses that name"),
        ("acme = acme", "adds it too"),
        ("My Agent = acme", "a name starts with a lower-case letter"),
        ("other = acme.config:PROVIDER", "must name a Python package"),
        ("other = absent", "No module named 'absent'"),
        ("other = acme", "must be a Wire whose agent is 'other'"),
    ],
)
def test_a_faulty_entry_point_is_named(site, workspace, entry, cause):
    declare(site, entry, "second")
    said = refusal(site, workspace)
    assert cause in said and "second" in said


@pytest.mark.parametrize(
    ("file", "added", "cause"),
    [
        ("config.py", "1 / 0", "acme.config raised ZeroDivisionError"),
        ("config.py", "PROVIDER = Acme", "PROVIDER must be a Provider"),
        ("wire.py", "import click", "its wire needs click (in acme/wire.py)"),
    ],
)
def test_a_faulty_package_is_named(site, workspace, file, added, cause):
    site.write(f"acme/{file}", site.read(f"acme/{file}") + added + "\n")
    assert cause in refusal(site, workspace)
