import pytest

from hookshift.canonical.tool import ToolCall
from hookshift.providers.registry import provider
from tests.names import AGENTS

ANSWERS = {
    "deny": '{"decision":"deny"}',
    "ask": '{"decision":"ask"}',
    "allow": '{"decision":"allow"}',
    "context": '{"context":"text"}',
}


def cells(matrix, name, event="before_tool_execute"):
    (feature,) = (each for each in matrix["features"] if (each["name"], each["event"]) == (name, event))
    return {cell["host"] or cell["agent"]: cell for cell in feature["cells"]}


def statuses(matrix, *row):
    return [cell["status"] for cell in cells(matrix, *row).values()]


def test_every_cell_of_every_agent_has_its_evidence(workspace):
    matrix = workspace.cli_json("matrix")
    assert {each["agent"] for each in matrix["agents"]} == set(AGENTS)
    assert all(cell["message"] and cell["evidence"] for each in matrix["features"] for cell in each["cells"])
    assert cells(matrix, "deny")["codex"]["evidence"] == f"run at {provider('codex').capabilities.version}"
    assert cells(matrix, "deny")["cursor"]["evidence"] == "from documentation, not run"


@pytest.mark.parametrize("source", [(), ("--from", "cline")])
def test_clines_engines_are_told_apart(workspace, source):
    matrix = workspace.cli_json("matrix", "--to", "cline", *source)
    assert [each["host"] for each in matrix["agents"]] == ["CLI", "Legacy extension", "Next extension"]
    assert ["not run" in each["evidence"] for each in matrix["agents"]] == [False, False, True]
    assert statuses(matrix, "deny", "before_prompt") == ["not-portable", "translated", "translated"]
    assert statuses(matrix, "context", "session_start") == ["not-portable", "translated", "not-portable"]
    assert statuses(matrix, "rewrite") == ["translated", "approximated", "approximated"]


def test_a_pair_covers_what_the_source_can_use(workspace):
    matrix = workspace.cli_json("matrix", "--from", "gemini-cli", "--to", "codex")
    rows = {(each["name"], each["event"]) for each in matrix["features"]}
    assert ("ask", "before_tool_execute") in rows and ("allow", "before_tool_execute") not in rows
    assert ("permission_request", "permission_request") not in rows
    assert statuses(matrix, "file_read") == ["not-portable"]
    assert "in Gemini CLI's format" in cells(matrix, "transcript")["codex"]["message"]


@pytest.mark.parametrize("target", ["claude-code", "codex", "gemini-cli", "copilot-cli"])
def test_a_cell_says_what_the_installed_bridge_does(workspace, target):
    matrix = workspace.cli_json("matrix", "--to", target)
    for effect, answer in ANSWERS.items():
        workspace.manifest([target], {"name": "h", "event": "before_tool_execute", "run": f"echo '{answer}'"})
        workspace.cli("sync")
        before = workspace.shell(target, "ls")
        after = workspace.fire(target, "after_tool_execute", ToolCall("shell", {"command": "ls"}))
        arrives = effect in before.effects() | after.effects()
        assert arrives != ("no longer" in cells(matrix, effect)[target]["message"]), effect


@pytest.mark.parametrize("source", [name for name in AGENTS if provider(name).is_source])
def test_every_source_has_a_table_that_fits_80_columns(workspace, monkeypatch, source):
    monkeypatch.setenv("COLUMNS", "80")
    lines = workspace.cli("matrix", "--from", source).stdout.splitlines()
    assert max(map(len, lines)) <= 80 and any(line.startswith("before_tool_execute ") for line in lines)


def test_a_target_only_agent_is_no_source(workspace):
    assert "cannot be read from amp" in workspace.cli("matrix", "--from", "amp", expect=2).stderr
