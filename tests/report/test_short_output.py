"""What each command prints for a team's project. HOOKSHIFT_ACCEPT=1 rewrites the golden files and the README's."""

import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from hookshift import api, results
from hookshift.audit.projects import audit_one
from hookshift.cli.main import main
from hookshift.providers.registry import open_project, provider
from tests.names import AGENTS
from tests.report.team import write_team_project
from tests.scopes import in_projects

ROOT = Path(__file__).parents[2]
GOLDEN = Path(__file__).with_name("golden")
MANIFEST = ".hookshift/hooks.yaml"
TARGETS = "codex,gemini-cli,cline"
ACCEPTS = bool(os.environ.get("HOOKSHIFT_ACCEPT"))


@pytest.fixture(autouse=True)
def plain_machine(tmp_path, monkeypatch):
    """80 columns, and no agent or version manager on PATH."""
    programs = tmp_path / "programs"
    programs.mkdir()
    (programs / "python3").symlink_to(os.path.realpath(sys.executable))
    for name in ("sh", "bash", "cat", "grep", "dirname", "env", "git"):
        (programs / name).symlink_to(shutil.which(name))
    monkeypatch.setenv("PATH", str(programs))
    monkeypatch.setenv("COLUMNS", "80")


def printed(line):
    done = CliRunner().invoke(main, shlex.split(line), prog_name="hookshift", catch_exceptions=False)
    return done.output, done.exit_code


def add_a_hook(project):
    settings = project.json(".claude/settings.json")
    project.write(".claude/hooks/no_force_push.sh", "grep -q -e --force && exit 2\nexit 0\n")
    handler = {"type": "command", "command": 'sh "$CLAUDE_PROJECT_DIR"/.claude/hooks/no_force_push.sh'}
    settings["hooks"]["PreToolUse"].append({"matcher": "Bash", "hooks": [handler]})
    project.write(".claude/settings.json", settings)


def add_cases(project):
    cases = 'cases:\n  - {shell: "cat .env", reason: "Leave .env alone"}\n  - {shell: ls, expect: pass}\n'
    project.write(MANIFEST, project.read(MANIFEST) + cases)


def delete_a_script(project):
    (project / ".claude/hooks/no_force_push.sh").unlink()


def write_a_pack(project):
    hook = "{name: no-sudo, event: before_tool_execute, tools: [shell], run: '! grep -q sudo || exit 2'}"
    project.write("team/hooks.yaml", f"version: 1\nhooks: [{hook}]\n")


def change_the_pack(project):
    project.write("team/hooks.yaml", project.read("team/hooks.yaml").replace("-q sudo", "-qw sudo"))


# In order: the golden file's name, what the user does first, the command, and the most lines that it may take.
STORY = [
    ("convert-first", None, "convert", 3),
    ("audit", None, f"audit --to {TARGETS}", 60),
    ("audit-every-agent", None, "audit", 60),
    ("convert", None, f"convert --to {TARGETS}", 30),
    ("sync-idle", None, "sync", 3),
    ("list", None, "list", 30),
    ("status", None, "status", 30),
    ("try", None, "try --as gemini-cli --read .env", 30),
    ("sync-after-a-new-hook", add_a_hook, "sync", 30),
    ("convert-again", None, "convert", 30),
    ("verify", add_cases, "verify", 30),
    ("install", write_a_pack, "install team --copy --to codex", 30),
    ("update", change_the_pack, "update", 30),
    ("package", None, "package team --to claude-code,gemini-cli --out dist", 40),
    ("matrix", None, "matrix --from gemini-cli --to codex,pi,qwen-code,opencode", None),
    ("status-broken", delete_a_script, "status", 30),
    ("log", None, "log", 30),
    ("uninstall", None, "uninstall", 30),
]


def test_each_command_is_short_and_prints_its_golden_file(workspace, monkeypatch):
    monkeypatch.chdir(write_team_project(workspace).root)
    for name, prepare, line, most_lines in STORY:
        if prepare:
            prepare(workspace)
        output, status = printed(line)
        text = f"$ hookshift {line}\n{output}[exit {status}]\n"
        if ACCEPTS:
            (GOLDEN / f"{name}.txt").write_text(text)
        assert text == (GOLDEN / f"{name}.txt").read_text()
        assert most_lines is None or len(output.splitlines()) <= most_lines, name


def test_the_readme_shows_real_output(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples/cline", tmp_path / "example"))
    readme = (ROOT / "README.md").read_text()
    shown = re.search(r"```console\n(.*?)```", readme, re.DOTALL)[1]
    lines = re.findall(r"(?m)^\$ hookshift (.*)", shown)
    real = "".join(f"$ hookshift {line}\n{printed(line)[0]}" for line in lines)
    if ACCEPTS:
        (ROOT / "README.md").write_text(readme.replace(shown, real))
    else:
        assert lines and shown == real


def test_nothing_is_left_out_of_the_long_forms(workspace):
    notes = write_team_project(workspace).convert("claude-code", TARGETS)
    verbose = " ".join(workspace.cli("convert", "-v").stdout.split())
    assert len(notes) > 20 and [note for note in notes if note["message"] not in verbose] == []
    kept = workspace.read(".hookshift/NOTES.md")
    assert kept.count("- **") == len(notes) + 1
    assert kept.index("1 guard is weakened in Codex.") < kept.index("## ")


@pytest.mark.parametrize("target", [name for name in in_projects(AGENTS) if name != "claude-code"])
def test_convert_and_audit_give_each_hook_the_same_standing(workspace, target):
    write_team_project(workspace)
    agents = [provider(target)]
    audited = audit_one(open_project(workspace.root), None, None, agents, named=True).detail.verdict(agents)
    converted = results.verdict(api.convert(to=target, folder=workspace.root, dry_run=True))
    assert converted.standings == audited.standings


def test_a_hook_that_only_logs_is_no_lost_guard(workspace):
    write_team_project(workspace)
    lost = {hook.name for hook in api.audit(folder=workspace.root).hooks if hook.guard_lost}
    assert lost == {"check_prompt"}


@pytest.mark.parametrize("command", ["list", "audit"])
def test_two_faults_of_one_hook_with_one_remedy_are_both_told(command, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples/cline", tmp_path / "example"))
    output = " ".join(printed(command)[0].split())
    assert "It tests for execute_command" in output and "sends absolutePath" in output
    assert "Likewise" not in output


def test_at_user_scope_the_last_line_points_at_user_scope(workspace):
    output = workspace.cli("install", str(ROOT / "examples/cline"), "--to", "codex", "--scope", "user").stdout
    ending = "Every note is in ~/.hookshift/NOTES.md, or add -v. Next: hookshift status --scope user"
    assert " ".join(output.split()).endswith(ending)
