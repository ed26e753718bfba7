"""A hook finds its own agent's variables, and none that give away the agent that really runs it."""

import pytest

from tests.bridge.calls import call

# As each agent sets them for its hooks.
MARKERS = {
    "claude-code": {"CLAUDECODE": "1", "CLAUDE_CODE_ENTRYPOINT": "sdk-cli", "CLAUDE_PROJECT_DIR": "/project"},
    "cline": {"CLINE_BUILD_ENV": "production"},
    "codex": {"CODEX_MANAGED_BY_NPM": "1", "PLUGIN_ROOT": "/plugin"},
    "copilot-cli": {"COPILOT_CLI": "1", "COPILOT_PROJECT_DIR": "/project", "COPILOT_PLUGIN_ROOT": "/plugin"},
    "cursor": {"CURSOR_VERSION": "2.0", "CURSOR_PROJECT_DIR": "/project"},
    "factory-droid": {"FACTORY_PROJECT_DIR": "/project", "DROID_PROJECT_DIR": "/project"},
    "gemini-cli": {"GEMINI_PROJECT_DIR": "/project", "GEMINI_SESSION_ID": "s", "GEMINI_PLANS_DIR": "/plans"},
    "mistral-vibe": {"VIBE_APP_SERVER_BIN": "/bin/vibe"},
    "qwen-code": {"QWEN_PROJECT_DIR": "/project", "GEMINI_PROJECT_DIR": "/project", "QWEN_CODE_CLI": "/bin/qwen"},
}
DENY = (
    '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"no"}}'
)


def convert(workspace, script, target):
    source, file = (
        ("codex", ".codex/hooks.json") if target == "claude-code" else ("claude-code", ".claude/settings.json")
    )
    workspace.write("hook.sh", script)
    workspace.write(file, {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "sh hook.sh"}]}]}})
    workspace.convert(source, target, "--allow-loss")


@pytest.mark.parametrize("target", MARKERS)
def test_a_hook_that_sniffs_its_agent_answers_in_its_own_dialect(workspace, monkeypatch, target):
    sniffed = "".join(f"${name}" for name in MARKERS[target])
    convert(workspace, f"""[ "{sniffed}" ] && echo '{{"foreign": "deny"}}' || echo '{DENY}'""", target)
    for name, value in MARKERS[target].items():
        monkeypatch.setenv(name, value)
    assert call(workspace, target, "shell", command="ls").verdict == "deny"


def test_a_hook_keeps_the_users_variables_and_is_told_the_real_agent(workspace, monkeypatch):
    convert(workspace, 'echo "$HOOKSHIFT_TARGET $CLAUDECODE $GEMINI_API_KEY" >&2; exit 2', "gemini-cli")
    monkeypatch.setenv("GEMINI_API_KEY", "mine")
    assert call(workspace, "gemini-cli", "shell", command="ls").reason == "gemini-cli 1 mine"


def test_a_hook_gets_none_of_the_variables_that_its_entry_sets_for_the_bridge(workspace, monkeypatch):
    convert(workspace, 'echo "${BASH_ENV-none} ${HOOKSHIFT_SHLVL-none}" >&2; exit 2', "gemini-cli")
    for name, value in {"BASH_ENV": "", "HOOKSHIFT_SHLVL": "1", "HOOKSHIFT_BASH_ENV": "$BASH_ENV"}.items():
        monkeypatch.setenv(name, value)
    assert call(workspace, "gemini-cli", "shell", command="ls").reason == "none none"
