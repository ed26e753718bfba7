"""A Claude Code project of the size that teams have: 13 hooks, one for each event, and each a Python script."""

OPENING = "import json\nimport sys\n\nevent = json.load(sys.stdin)\n"
LOG = 'with open("hooks.log", "a") as log:\n    log.write(json.dumps(event) + "\\n")\n'


def refusing(test, reason):
    return f"if {test}:\n    print({reason!r}, file=sys.stderr)\n    sys.exit(2)\n"


SCRIPTS = {
    "PreToolUse": ("protect_secrets", refusing('".env" in json.dumps(event["tool_input"])', "Leave .env alone.")),
    "UserPromptSubmit": ("check_prompt", refusing('"password" in event["prompt"]', "No passwords in prompts.")),
    "SessionStart": ("add_context", 'print("Run the tests before you commit.")\n'),
    "Stop": ("save_chat", 'with open(event["transcript_path"]) as chat:\n    event["chat"] = chat.read()\n' + LOG),
    "PostToolUse": ("log_result", LOG),
    "PostToolUseFailure": ("log_failure", LOG),
    "PermissionRequest": ("log_permission", LOG),
    "Notification": ("notify", LOG),
    "SubagentStart": ("log_subagent_start", LOG),
    "SubagentStop": ("log_subagent_stop", LOG),
    "PreCompact": ("log_compaction", 'event = {"mode": event["permission_mode"]}\n' + LOG),
    "SessionEnd": ("clean_up", LOG),
    "Setup": ("set_up", LOG),
}


def write_team_project(workspace):
    hooks = {}
    for event, (name, body) in SCRIPTS.items():
        workspace.write(f".claude/hooks/{name}.py", OPENING + body)
        handler = {"type": "command", "command": f'python3 "$CLAUDE_PROJECT_DIR"/.claude/hooks/{name}.py'}
        hooks[event] = [{"hooks": [handler]}]
    hooks["PreToolUse"][0]["matcher"] = "Bash|Read|Write|Edit"
    workspace.write(".claude/settings.json", {"hooks": hooks})
    return workspace
