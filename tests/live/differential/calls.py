"""One turn that makes the same calls in every agent.

The arguments are spelt here as each agent's model writes them, and not taken from the tables that are under test.
"""

import json
import re

from hookshift.providers.base.driver import Call
from tests.live.releases import driver_of

PROMPT = "the first prompt"
ONE_WORD_PROMPT = "the-first-prompt"
FILES = {"step-read.txt": "one\ntwo\nthree\n", "step-lines.txt": "1\n2\n3\n4\n5\n"}
FILES |= {"step-edit.txt": "old\n", "step-every.txt": "old\n", "vendor/kept.txt": ""}
# Qwen Code can miss the output of a quick command.
PAUSE = "sleep 0.3"
PURPOSE = "Run a command"

DESCRIPTION = dict.fromkeys(("claude-code", "copilot-cli", "gemini-cli", "kilo", "qwen-code"), "description")
DESCRIPTION["kimi-code"] = "description"
DESCRIPTION["factory-droid"] = "summary"
TIMEOUT = {
    **{agent: {"timeout": 90_000} for agent in ("claude-code", "kilo", "opencode", "opencode/2", "qwen-code")},
    "factory-droid": {"timeout": 90},
    "kimi-code": {"timeout": 90},
    "mistral-vibe": {"timeout_seconds": 90},
    "openhands": {"timeout": 90},
    "pi": {"timeout": 90},
}
BACKGROUND = {
    "claude-code": {"run_in_background": True},
    "copilot-cli": {"mode": "async"},
    "factory-droid": {"fireAndForget": True},
    "gemini-cli": {"is_background": True},
    "kimi-code": {"run_in_background": True},
    "opencode/2": {"background": True},
    "qwen-code": {"is_background": True},
}
FOLDER = {"codex": "workdir", "gemini-cli": "dir_path", "opencode": "workdir", "qwen-code": "directory"}
FOLDER["kilo"] = FOLDER["opencode/2"] = "workdir"
FOLDER["kimi-code"] = "cwd"
# Lines 2 to 4.
LINES = {
    **{agent: {"offset": 2, "limit": 3} for agent in ("claude-code", "factory-droid", "kilo", "opencode", "pi")},
    **{agent: {"offset": 1, "limit": 3} for agent in ("mistral-vibe", "qwen-code")},
    **{agent: {"start_line": 2, "end_line": 4} for agent in ("cline", "cline-plugin", "cline/classic", "gemini-cli")},
    **{agent: {"view_range": [2, 4]} for agent in ("copilot-cli", "openhands")},
    "kimi-code": {"line_offset": 2, "n_lines": 3},
    "opencode/2": {"offset": 2, "limit": 3},
}
EVERY_MATCH = {
    **{agent: {"replace_all": True} for agent in ("claude-code", "mistral-vibe", "qwen-code")},
    "factory-droid": {"change_all": True},
    "gemini-cli": {"allow_multiple": True},
    "kimi-code": {"replace_all": True},
    "kilo": {"replaceAll": True},
    "opencode": {"replaceAll": True},
    "opencode/2": {"replaceAll": True},
}
for options in (DESCRIPTION, TIMEOUT, BACKGROUND, LINES, EVERY_MATCH):
    options["codebuddy"] = options["letta-code"] = options["claude-code"]
del BACKGROUND["codebuddy"]  # a headless run refuses such a command


def prompt(agent):
    """`opencode run` and `kilo run` put quotes around several words, and Cline takes a single one for a subcommand."""
    return ONE_WORD_PROMPT if agent in ("kilo", "opencode", "opencode/2") else PROMPT


def shell(agent, command, more=None):
    described = {DESCRIPTION[agent]: PURPOSE} if agent in DESCRIPTION else {}
    return _with(driver_of(agent).shell(command), described | (more or {}))


def in_folder(agent, command, folder):
    """The calls that run a command in another folder. Claude Code's shell stays where `cd` left it."""
    if agent == "claude-code":
        return [shell(agent, f"cd {folder}"), shell(agent, command), shell(agent, "cd ..")]
    return [shell(agent, command, {FOLDER[agent]: str(folder)})] if agent in FOLDER else []


def script(agent, root):
    """Each call holds the name of its step. An agent leaves out the arguments, and the calls, that it does not have."""
    own = driver_of(agent)
    changed = "" if agent == "codex" else f"{root}/"  # the paths in a patch are relative
    calls = [
        shell(agent, f"echo step-shell; {PAUSE}", TIMEOUT.get(agent)),
        shell(agent, f"echo step-stderr >&2; {PAUSE}"),
        shell(agent, f"echo step-failure; {PAUSE}; (exit 3)"),  # a bare exit ends the terminal of OpenHands
        own.write(f"{changed}step-write.txt", "text\n"),
    ]
    if agent in LINES:
        calls += [
            own.read(f"{root}/step-read.txt"),
            _with(own.read(f"{root}/step-lines.txt"), LINES[agent]),
            own.read(f"{root}/step-missing.txt"),
            # Some agents edit only what they have read.
            own.read(f"{root}/step-edit.txt"),
            own.read(f"{root}/step-every.txt"),
        ]
    calls += [
        own.edit(f"{changed}step-edit.txt", "old", "new"),
        _with(own.edit(f"{changed}step-every.txt", "old", "new"), EVERY_MATCH.get(agent)),
        ("mcp", "step-mcp"),
        *in_folder(agent, f"echo step-folder; {PAUSE}", root / "vendor"),
    ]
    if agent in BACKGROUND:
        calls.append(shell(agent, "true step-background", BACKGROUND[agent]))
    return calls


def steps_in(value):
    return re.findall(r"step-([a-z]+)", json.dumps(value, default=vars))


def _with(call, more):
    if not more:
        return call
    if "files" in call.arguments:
        return Call(call.name, {"files": [call.arguments["files"][0] | more]})
    return Call(call.name, call.arguments | more)
