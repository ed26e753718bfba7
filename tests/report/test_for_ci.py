"""JUnit XML and GitHub annotations."""

import json
import re
from xml.etree import ElementTree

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
