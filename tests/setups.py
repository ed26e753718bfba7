"""Small plugins and marketplaces, in each agent's own layout."""

from tests.workspace import GUARD

# It denies a command that holds the value of WORD, and nothing without that variable.
WORD_GUARD = """#!/usr/bin/env python3
import json, os, sys
word = os.environ.get("WORD")
if word and word in json.load(sys.stdin)["tool_input"]["command"]:
    sys.stderr.write("the guard says no")
    sys.exit(2)
"""
# Copilot CLI's own payload has other keys, and only its JSON answer carries a reason.
COPILOT_GUARD = """#!/usr/bin/env python3
import json, sys
if "MARK" in sys.stdin.read():
    print(json.dumps({"permissionDecision": "deny", "permissionDecisionReason": "the guard says no"}))
"""
# Agent -> its manifest, its event before a tool, and a command as its plugins spell it.
PLUGINS = {
    "claude-code": (".claude-plugin/plugin.json", "PreToolUse", 'python3 "${CLAUDE_PLUGIN_ROOT}/guard.py"'),
    "codex": (".codex-plugin/plugin.json", "PreToolUse", "python3 ${PLUGIN_ROOT}/guard.py"),
    "copilot-cli": ("plugin.json", "preToolUse", "python3 guard.py"),
    "factory-droid": (".factory-plugin/plugin.json", "PreToolUse", "python3 '${DROID_PLUGIN_ROOT}/guard.py'"),
    "gemini-cli": ("gemini-extension.json", "BeforeTool", "python3 ${extensionPath}${/}guard.py"),
    "qwen-code": ("qwen-extension.json", "PreToolUse", 'python3 "${CLAUDE_PLUGIN_ROOT}/guard.py"'),
}


def events(command, event="PreToolUse"):
    return {event: [{"hooks": [{"type": "command", "command": command}]}]}


def write_plugin(workspace, folder, agent="claude-code"):
    manifest, event, command = PLUGINS[agent]
    workspace.write(f"{folder}/{manifest}", {"name": "safety", "version": "1.0.0"})
    workspace.write(f"{folder}/hooks/hooks.json", {"hooks": events(command, event)})
    workspace.write(f"{folder}/guard.py", COPILOT_GUARD if agent == "copilot-cli" else GUARD)
    return workspace / folder


def write_marketplace(workspace, folder="shop", agent="claude-code", **entry):
    """The marketplace `shop`, with the plugin `safety`."""
    plugins = [{"name": "safety", "source": "./safety", **entry}]
    catalogue = {"name": "shop", "owner": {"name": "team"}, "plugins": plugins}
    workspace.write(f"{folder}/.claude-plugin/marketplace.json", catalogue)
    return write_plugin(workspace, f"{folder}/safety", agent)


def enabling(path="./shop"):
    """Claude Code's settings for that plugin."""
    marketplaces = {"shop": {"source": {"source": "directory", "path": str(path)}}}
    return {"enabledPlugins": {"safety@shop": True}, "extraKnownMarketplaces": marketplaces}


def write_word_guard(workspace, file=".claude/settings.json", event="PreToolUse", **settings):
    workspace.write("guard.py", WORD_GUARD)
    workspace.write(file, {"hooks": events("python3 guard.py", event), **settings})


def refuses(workspace, agent, word="MARK", **options):
    """Whether the guard refuses a command with this word, and only such a command."""
    refused = workspace.shell(agent, f"touch {word}", **options)
    return "the guard says no" in refused.reason and workspace.shell(agent, "ls", **options).verdict == "pass"


def stored_text(workspace):
    """Everything that a commit could take."""
    return "\n".join(path.read_text(errors="replace") for path in workspace.root.rglob("*") if path.is_file())
