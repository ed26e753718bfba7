"""JUnit XML and GitHub annotations."""

import json
import re
import shlex
from pathlib import Path
from xml.etree import ElementTree

from ruamel.yaml import YAML

ODD = "a<b&\x1b,c:d%\n::error::e"
GUARD = {"name": "guard", "event": "before_tool_execute", "run": "grep -q MARK && exit 2; exit 0"}


def annotations(text):
    _, *lines = text.splitlines()
    found = [re.fullmatch(r"::(error|warning) ([^:]*)::(.*)", line).groups() for line in lines]
    return [(level, dict(each.split("=", 1) for each in keys.split(",")), said) for level, keys, said in found]


def test_junit_has_each_case_in_each_agent(workspace, tmp_path):
    cases = [{"shell": "touch MARK", "expect": "deny"}, {"shell": ODD, "expect": "deny"}]
    manifest = {"version": 1, "targets": ["codex", "amp"], "hooks": [GUARD], "cases": cases}
    workspace.write(".hookshift/hooks.yaml", json.dumps(manifest))
    workspace.cli("sync")
    workspace.cli("verify", "--junit", tmp_path / "out.xml", expect=1)
    (suite,) = ElementTree.parse(tmp_path / "out.xml").getroot()
    assert suite.attrib == {"name": "simulated", "tests": "4", "failures": "1", "skipped": "2"}
    results = [(test.get("classname"), [each.tag for each in test]) for test in suite]
    skipped = ("simulated.amp", ["skipped"])
    assert results == [("simulated.codex", []), skipped, ("simulated.codex", ["failure"]), skipped]
    assert "a<b&" in suite[2].get("name")


def test_audit_marks_a_lost_guard_on_its_file(workspace):
    workspace.claude_guard(matcher="Read")
    said = workspace.cli("audit", "--to", "codex,gemini-cli", "--format", "github", expect=1).stdout
    ((level, keys, message),) = annotations(said)
    assert (level, keys) == ("error", {"file": ".claude/settings.json", "title": "Guard lost%3A guard in Codex"})
    assert "no longer guards reads" in message


def test_status_marks_the_line_and_keeps_a_name_text(workspace):
    handler = {"type": "command", "name": ODD, "command": "./gone.sh"}
    workspace.write(".gemini/settings.json", {"hooks": {"BeforeTool": [{"hooks": [handler]}]}})
    found = annotations(workspace.cli("status", "--format", "github", expect=1).stdout)
    ((level, keys, _),) = [each for each in found if "does not exist" in each[2]]
    assert (level, keys["file"]) == ("error", ".gemini/settings.json") and keys["line"].isdigit()
    assert keys["title"].startswith("a<b&\\x1b%2Cc%3Ad%25\\n%3A%3Aerror")


def test_the_manuals_workflow_passes_until_a_guard_stops_guarding(workspace, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/ci.md").read_text()
    steps = YAML().load(re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1])["jobs"]["hooks"]["steps"]
    commands = [shlex.split(step["run"])[1:] for step in steps if step.get("run", "").startswith("hookshift ")]
    monkeypatch.chdir(workspace.root)
    workspace.claude_guard(matcher="Bash")
    workspace.convert("claude-code", "codex,gemini-cli")
    with (workspace / ".hookshift/hooks.yaml").open("a") as manifest:
        manifest.write("cases: [{shell: touch MARK, expect: deny}]\n")
    workspace.cli("sync")
    assert [workspace.cli(*command, expect=None).exit_code for command in commands] == [0, 0, 0, 0]
    workspace.write(".claude/hooks/guard.py", "#!/bin/sh\n")
    assert workspace.cli(*commands[-1], expect=1) and "<failure" in workspace.read("hooks.xml")
