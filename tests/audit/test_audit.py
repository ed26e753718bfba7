import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt

from hookshift.cli.main import main
from tests.names import AGENTS
from tests.scopes import in_projects
from tests.workspace import Workspace, notes_with

ROOT = Path(__file__).parents[2]
HOSTILE = "<img src=x onerror=alert(1)>|[a](http://b)\x1b[2J```\n# x"


def mixed(workspace):
    def group(command, matcher="", **fields):
        return {"matcher": matcher, "hooks": [{"type": "command", "command": command, **fields}]}

    workspace.write("no-env.sh", "grep -q .env && exit 2\n")
    hooks = {
        "PreToolUse": [group("sh no-env.sh", "Read", timeout=60), group("npx some-guard", "Bash|Edit")],
        "SessionStart": [group("echo hello; touch ran")],
        "Stop": [group("jq -r .transcript_path; exit 2")],
        "SessionEnd": [group("date >> log")],
    }
    workspace.write(".claude/settings.json", {"hooks": hooks})
    return workspace


def statuses(report, target):
    return {hook["name"]: hook["targets"][target]["status"] for hook in report["hooks"]}


def test_each_hook_and_feature_has_a_status_and_nothing_is_run_or_written(workspace):
    before = mixed(workspace).snapshot()
    report = workspace.cli_json("audit", "--to", "cline")
    assert statuses(report, "cline") == {
        "no-env": "approximated",
        "some-guard": "approximated",
        "session-start": "approximated",
        "agent-stop": "not-portable",
        "session-end": "not-portable",
    }
    features = {note["field"]: note["status"] for note in report["hooks"][0]["targets"]["cline"]["notes"]}
    assert features == {
        "before_tool_execute": "translated",
        "matcher": "translated",
        "timeout": "approximated",
        "exit 2": "approximated",
    }
    unread = report["hooks"][1]["targets"]["cline"]["notes"]
    assert all("may use" in notes_with(unread, field=field)[0]["message"] for field in ("ask", "transcript_path"))
    assert workspace.snapshot() == before


@pytest.mark.parametrize("target", [name for name in in_projects(AGENTS) if name != "claude-code"])
def test_audit_and_convert_agree(workspace, target):
    audit = mixed(workspace).cli("audit", "--json", "--to", target, expect=None)
    convert = workspace.cli("convert", "--json", "--to", target, "--dry-run", expect=None)
    report = json.loads(audit.stdout)
    shown = report["notes"] + [note for hook in report["hooks"] for note in hook["targets"][target]["notes"]]
    said = json.loads(convert.stdout)["notes"]
    assert audit.exit_code == convert.exit_code
    assert [note for note in said if note not in shown] == []
    more = [note for note in shown if note not in said and note["status"] != "translated"]
    assert all(note["code"] == "payload-field" and "may use" in note["message"] for note in more)


def test_audit_and_install_agree_on_a_packs_hook(workspace, tmp_path):
    Workspace(tmp_path / "team").claude_hooks("date >> log", event="SessionEnd")
    said = workspace.cli_json("install", tmp_path / "team", "--to", "cline")["notes"]
    (hook,) = workspace.cli_json("audit", "--to", "cline")["hooks"]
    assert notes_with(hook["targets"]["cline"]["notes"], code="event") == notes_with(said, code="event") != []


def test_a_lost_guard_fails_only_for_a_named_target(workspace):
    mixed(workspace)
    assert "1 guard would be lost in Codex." in workspace.cli("audit").stdout
    assert "GUARD LOST" in workspace.cli("audit", "--to", "gemini-cli,codex", expect=1).stdout
    assert "No guard would be lost." in workspace.cli("audit", "--to", "gemini-cli").stdout


def test_a_target_whose_hooks_are_switched_off_loses_every_guard(workspace):
    workspace.claude_guard()
    workspace.write(".gemini/settings.json", {"hooksConfig": {"enabled": False}})
    workspace.cli("audit", "--to", "gemini-cli", expect=1)
    workspace.convert("claude-code", "gemini-cli", expect=1)


def test_targets_are_ranked_by_what_survives(workspace):
    ranking = mixed(workspace).cli_json("audit")["targets"]
    losses = [(each["guard_lost"], each["not_portable"], each["approximated"]) for each in ranking]
    assert losses == sorted(losses) and len(set(losses)) > 3 and ranking[-1]["agent"] == "codex"
    assert {each["agent"] for each in ranking} == set(in_projects(AGENTS)) - {"claude-code"}
    assert notes_with(ranking, agent="cursor")[0]["evidence"] == "from documentation, not run"


@pytest.mark.parametrize("flags", [(), ("--adopt",), ("--no-bridge", "--allow-loss")])
def test_own_manifest_and_pack_hooks_each_count_once(workspace, tmp_path, flags):
    workspace.claude_guard()
    workspace.convert("claude-code", "gemini-cli", *flags)
    Workspace(tmp_path / "team").claude_hooks("echo hello", event="SessionStart")
    workspace.cli("install", tmp_path / "team", "--to", "gemini-cli")
    workspace.write(".clinerules/hooks/TaskComplete", "#!/bin/sh\n", executable=True)
    names = sorted(hook["name"] for hook in workspace.cli_json("audit")["hooks"])
    assert names == ["TaskComplete", "guard", "team/session-start"]


def test_a_hook_outlives_its_source_and_follows_a_change_to_it(workspace):
    workspace.claude_guard("Bash")
    workspace.convert("claude-code", "codex")
    workspace.claude_guard("Read")
    assert len(workspace.cli_json("audit", "--to", "codex", expect=1)["hooks"]) == 1
    (workspace / ".claude/settings.json").unlink()
    assert statuses(workspace.cli_json("audit", "--to", "codex"), "codex") == {"guard": "translated"}


def test_a_second_audit_sees_a_script_that_has_changed(workspace):
    workspace.claude_hooks("sh g.sh", matcher="Read")
    for script, exit_code in [("cat >> log", 0), ("exit 2", 1)]:
        workspace.write("g.sh", script)
        workspace.cli("audit", "--to", "codex", expect=exit_code)


def test_the_manifests_policy_is_audited(workspace):
    workspace.manifest(["codex"], policy={"rules": [{"tools": ["file_read"], "path": ".env", "decision": "deny"}]})
    workspace.cli("audit", "--to", "codex", expect=1)
    workspace.cli("audit", "--to", "gemini-cli")


def test_a_plugins_tools_count_against_each_other_agent(workspace):
    plugin = "export default { name: 'p', setup(api) { api.registerTool({}); }, hooks: { beforeTool() {} } };"
    workspace.write(".cline/plugins/p.ts", plugin)
    (hook,) = workspace.cli_json("audit", "--to", "codex,cline-plugin")["hooks"]
    assert notes_with(hook["targets"]["codex"]["notes"], field="registerTool", status="not-portable")
    assert [each["status"] for each in hook["targets"].values()] == ["translated", "approximated"]


def test_a_file_or_folder_of_hooks_and_user_scope(workspace, home):
    workspace.write("loose/PreToolUse", "#!/bin/sh\n", executable=True)
    workspace.write("odd.json", {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "date"}]}]}})
    Workspace(home).claude_hooks("echo mine")
    for args, name in [
        ([workspace / "loose"], "PreToolUse"),
        ([workspace / "odd.json", "--from", "codex"], "agent-stop"),
        (["--scope", "user"], "before-tool"),
    ]:
        assert [hook["name"] for hook in workspace.cli_json("audit", *args)["hooks"]] == [name]


@pytest.mark.parametrize("form", ["table", "json", "markdown", "html"])
def test_what_will_not_travel_is_named_and_the_secret_is_not(workspace, form):
    workspace.claude_hooks("API_TOKEN=s3cr3tVALUE12 /Users/ann/g.sh")
    text = " ".join(workspace.cli("audit", "--format", form).stdout.split())
    assert "which a teammate lacks" in text and "seems to hold a secret" in text and "s3cr3t" not in text


@pytest.mark.parametrize("args", [(), ("--to", "cline"), ("--to", "cline,pi,gemini-cli,cursor")])
@pytest.mark.parametrize("detail", [(), ("-v",)])
def test_the_table_fits_80_columns_and_cannot_be_steered(workspace, args, detail):
    # It watches what every agent has, as a weakened guard's name is printed whole.
    watching = {"event": "before_tool_execute", "tools": ["shell"]}
    workspace.manifest([], {"name": "long-" * 30, **watching, "run": HOSTILE + "x" * 300})
    command = ["audit", "-C", str(mixed(workspace).root), *args, *detail]
    text = CliRunner().invoke(main, command, env={"COLUMNS": "80", "NO_COLOR": "1"}, color=True).stdout
    assert max(map(len, text.splitlines())) <= 80
    assert "\x1b" not in text and ("\\x1b[2J" in text or not detail)


def test_markdown_keeps_names_and_commands_text(workspace):
    handler = {"type": "command", "name": HOSTILE, "command": HOSTILE, HOSTILE: 1}
    workspace.write(".gemini/settings.json", {"hooks": {"BeforeTool": [{"matcher": HOSTILE, "hooks": [handler]}]}})
    text = workspace.cli("audit", "--format", "markdown", "--to", "codex", expect=None).stdout
    page = MarkdownIt("commonmark").enable("table").render(text)
    assert "<img" not in page and "<a " not in page and "<h1" not in page and "\x1b" not in page
    assert page.count("<table>") == 3 and page.count("&lt;img src=x onerror=alert(1)&gt;|[a](http://b)") >= 3


@pytest.mark.parametrize(
    ("name", "start"), [("a.json", "{"), ("a.md", "## "), ("a.html", "<!doctype"), ("a", "5 hooks")]
)
def test_a_report_goes_to_a_file_in_the_format_of_its_name(workspace, tmp_path, name, start):
    result = mixed(workspace).cli("audit", "--to", "codex", "-o", tmp_path / name, expect=1)
    text = (tmp_path / name).read_text()
    assert not result.stdout and text.startswith(start) and "\x1b" not in text


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--to", "codx"], "Did you mean codex?"),
        (["a", "b", "--from", "codx"], "Did you mean codex?"),
        (["--from", "codex"], "nothing to audit"),
        (["nowhere"], "nowhere: does not exist"),
        (["--json", "--format", "html"], "two formats"),
        (["-o", "nowhere/a.html"], "its folder does not exist"),
    ],
)
def test_bad_usage_names_its_cause(workspace, args, cause):
    assert cause in mixed(workspace).cli("audit", *args, expect=2).stderr


@pytest.fixture
def several(tmp_path):
    good, losing, broken, empty = (Workspace(tmp_path / name) for name in ("good", "losing", "broken", "empty"))
    good.claude_guard()
    losing.claude_guard("Read")
    broken.write(".claude/settings.json", "{\n  nope")
    return [str(each.root) for each in (broken, good, losing, empty)] + [str(tmp_path / "absent")]


def test_many_projects_get_one_summary_and_a_broken_one_is_a_row(workspace, several):
    report = workspace.cli_json("audit", *several, "--to", "codex,gemini-cli", expect=1)
    broken, good, losing, empty, absent = report["projects"]
    assert ".claude/settings.json:2" in broken["error"] and "does not exist" in absent["error"]
    assert (good["notes"], empty["hooks"], empty["error"]) == ([], 0, None)
    assert [(note["hook"], note["target"]) for note in losing["notes"]] == [("guard", "codex")]
    assert [(each["agent"], each["translated"]) for each in report["targets"]] == [("gemini-cli", 2), ("codex", 1)]


def test_a_project_counts_the_same_among_many_as_alone(workspace, tmp_path):
    alone = mixed(workspace).cli_json("audit")["targets"]
    assert workspace.cli_json("audit", workspace.root, Workspace(tmp_path / "empty").root)["targets"] == alone


@pytest.mark.parametrize("form", ["table", "markdown", "html"])
def test_every_format_shows_the_broken_project(workspace, several, form):
    text = workspace.cli("audit", *several, "--format", form).stdout
    assert "2 hooks in 3 projects. 2 more could not be read." in text and "settings.json:2" in text


def test_a_project_that_cannot_be_read_does_not_pass_a_check(workspace, several):
    workspace.cli("audit", *several[:2], "--to", "gemini-cli", expect=1)
    workspace.cli("audit", *several[1:4], "--to", "gemini-cli")


def test_enough_projects_for_workers_give_the_same_rows_in_order(workspace, several):
    few = workspace.cli_json("audit", *several)["projects"]
    done = subprocess.run(
        [sys.executable, "-m", "hookshift", "audit", "--json", *several * 12], cwd=ROOT, capture_output=True
    )
    assert json.loads(done.stdout)["projects"] == few * 12 and not done.stderr


def test_the_progress_bar_shows_on_a_terminal_and_stays_out_of_the_report(several):
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "hookshift", "audit", "--json", *several]
    done = subprocess.run(
        command, cwd=ROOT, env={**os.environ, "TERM": "xterm"}, stdout=subprocess.PIPE, stderr=terminal
    )
    os.close(terminal)
    assert b"Auditing" in os.read(screen, 1 << 16) and len(json.loads(done.stdout)["projects"]) == 5
    os.close(screen)
