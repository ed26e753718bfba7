"""`status` says when an installed agent is newer than the one that was run, and never starts it to find out."""

import re
from pathlib import Path

import pytest

from hookshift.providers.catalogue import RUNNABLE
from hookshift.providers.registry import provider
from hookshift.status.newer_agent import versions_of
from tests.status.installs import PROGRAM, link, npm_install
from tests.workspace import notes_with

PINS = (Path(__file__).parents[1] / "live/install-agents").read_text()
# The pinned package holds the agent's own, whose version only an install shows. A live test compares that one.
INSIDE_ANOTHER_PACKAGE = ("codebuddy",)


def pip_install(machine, site, version):
    record = f"{site}/mistral_vibe-{version}.dist-info"
    machine.write(f"{record}/METADATA", f"Name: mistral-vibe\nVersion: {version}\n")
    machine.write(f"{record}/entry_points.txt", "[console_scripts]\nvibe = vibe:main\n")


@pytest.mark.parametrize("agent", [each for each in RUNNABLE if each not in INSIDE_ANOTHER_PACKAGE])
def test_the_versions_that_a_provider_states_are_those_that_the_live_tests_install(agent):
    names = provider(agent).published
    spellings = [f"{package}{system}@" for package in names.npm for system in ("", "-linux-x64")]
    spellings += [f"{names.pypi}=="] if names.pypi else []
    pins = {pin for each in spellings for pin in re.findall(rf"(?<![\w/@-]){re.escape(each)}(\d[\d.]+)", PINS)}
    assert spellings, "its provider has to name its package in `published`"
    # Classic Cline loads no plugin.
    assert set(provider(agent).versions_run) == ({max(pins)} if agent == "cline-plugin" else pins)


def test_it_is_a_hint_that_points_to_verify_live(workspace, machine):
    npm_install(machine, "codex", "@openai/codex", "0.1000.0")
    workspace.manifest(["codex"], policy={"default": "deny"})
    workspace.cli("sync")
    found = workspace.cli_json("status", expect=0)
    [note] = notes_with(found["notes"], code="newer-agent", target="codex")
    assert provider("codex").capabilities.version in note["message"]
    assert [(each["installed_version"], each["newer"]) for each in found["agents"]] == [("0.1000.0", True)]
    said = " ".join(workspace.cli("status", expect=0).stdout.split())
    assert "Codex 0.1000.0 is installed" in said and "Run hookshift verify --live." in said


def test_the_version_that_was_run_gets_no_hint(workspace, machine):
    npm_install(machine, "claude", "@anthropic-ai/claude-code", provider("claude-code").capabilities.version)
    workspace.claude_guard()
    found = workspace.cli_json("status")
    assert found["notes"] == [] and found["agents"][0]["installed_version"] and not found["agents"][0]["newer"]


@pytest.mark.parametrize(
    ("agent", "package", "version", "newer_than_major"),
    [
        ("cline", "cline", "2.9.0", None),
        ("cline", "cline", "2.900.0", "2"),
        ("cline", "cline", "3.0.0", None),
        ("cline", "@cline/cli-darwin-arm64", "3.900.0", "3"),
        ("cline", "cline", "40.0.0-beta.1", "3"),
        ("cline", "cline", "1.900.0", None),
        ("cline-plugin", "cline", "2.900.0", None),
        ("opencode", "opencode-ai", "1.900.0", "1"),
        ("opencode", "@opencode/cli", "2.0.0", None),
        ("opencode", "@opencode/cli", "2.900.0", "2"),
        ("opencode", "opencode-ai", "0.0.0-dev-202612", None),
    ],
)
def test_it_compares_within_the_line(machine, agent, package, version, newer_than_major):
    npm_install(machine, provider(agent).binary, package, version)
    found = versions_of(provider(agent))
    assert found.installed == version
    assert (found.run.partition(".")[0] if found.is_newer else None) == newer_than_major


@pytest.mark.parametrize(
    "line",
    [
        'exec node  "$basedir/../lib/node_modules/@openai/codex/dist/cli.js" "$@"',
        r'"%dp0%\node.exe"  "%dp0%\..\lib\node_modules\@openai\codex\dist\cli.js" %*',
    ],
)
def test_a_shim_leads_to_its_package(machine, line):
    npm_install(machine, "linked", "@openai/codex", "9.0.0")
    machine.write("bin/codex", f"{PROGRAM}{line}\n", executable=True)
    assert versions_of(provider("codex")).installed == "9.0.0"


@pytest.mark.parametrize("program", ["share/claude/versions/9.0.1", "Caskroom/claude-code/9.0.1/claude"])
def test_an_installer_that_names_the_version_in_the_path(machine, program):
    link(machine, "claude", program)
    assert versions_of(provider("claude-code")).installed == "9.0.1"


def test_a_python_package_unless_two_could_be_the_programs(machine):
    link(machine, "vibe", "venv/bin/vibe")
    pip_install(machine, "venv/lib/python3.12/site-packages", "9.1.0rc1")
    assert versions_of(provider("mistral-vibe")).is_newer
    pip_install(machine, "venv/lib/python3.13/site-packages", "1.0.0")
    assert versions_of(provider("mistral-vibe")).installed is None


@pytest.mark.parametrize(
    "record",
    [
        {"name": "my-dotfiles", "version": "9.0.0"},
        {"name": "@openai/codex"},
        {"name": "@openai/codex", "version": 9},
        {"name": "@openai/codex", "version": "9.0.0\x1b[2J"},
        {"name": "@openai/codex", "version": "latest"},
        [],
        "{",
        b"\xff\xfe\xff",
    ],
    ids=str,
)
def test_it_says_nothing_where_it_cannot_tell(machine, record):
    machine.write("bin/codex", PROGRAM, executable=True)
    machine.write("package.json", record)
    found = versions_of(provider("codex"))
    assert found.installed is None and not found.is_newer
