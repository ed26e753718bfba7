import pytest

SECRET = "Zq9xW8vU7tS6rQ5pO4nM3lK2jI1hG0f"
HANDLERS = [
    {"type": "command", "command": f"curl -u me:{SECRET} example.com"},
    {"type": "command", "command": f"./missing.sh glpat-{SECRET} hf_{SECRET} AIza{SECRET}"},
    {"type": "command", "command": "curl", "args": ["-u", f"me:{SECRET}", "--token", SECRET]},
    {"type": "command", "command": "true", "if": f"Bash(curl -u me:{SECRET} *)"},
    {"type": "http", "url": f"https://example.com/?token={SECRET}", "headers": {"Authorization": f"Bearer {SECRET}"}},
]
TARGETS = ("--to", "codex,gemini-cli,cline,opencode")


@pytest.fixture
def project(workspace):
    workspace.write(".claude/settings.json", {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": HANDLERS}]}})
    return workspace


@pytest.mark.parametrize(
    "arguments",
    [
        ("list",),
        ("list", "--json"),
        *(("audit", "--format", form) for form in ("table", "json", "markdown", "html")),
        ("convert", *TARGETS, "--allow-loss", "--json"),
        ("convert", *TARGETS, "--allow-loss", "--dry-run"),
        ("convert", *TARGETS, "--allow-loss", "--dry-run", "--json"),
        ("convert", *TARGETS, "--allow-loss", "--dry-run", "--no-bridge"),
    ],
)
def test_no_report_shows_a_secret(project, arguments):
    shown = project.cli(*arguments).output
    assert "seems to hold a secret" in " ".join(shown.split())
    assert [line for line in shown.splitlines() if SECRET in line] == []


def test_only_the_files_that_run_the_hook_hold_its_secret(project):
    project.cli("convert", *TARGETS, "--allow-loss")
    files = [path for path in project.root.rglob("*") if path.is_file()]
    holders = {path.name for path in files if SECRET.encode() in path.read_bytes() and path.parent.name != "routes"}
    assert holders == {"settings.json", "hooks.yaml"}
    assert SECRET not in project.cli("status", "--json", expect=None).output
