"""Tells from a Cline script's text which tool names and payload it expects."""

from __future__ import annotations

import re

_CLASSIC = re.compile(r"\b(execute_command|read_file|write_to_file|replace_in_file|search_files|use_mcp_tool)\b")
_SDK = re.compile(r"\b(run_commands|read_files|search_codebase|fetch_web_content|spawn_agent|new_text)\b")
_EDITOR = re.compile(r"""["'|]editor\b|\beditor[|)]""")
_CLI_ONLY = re.compile(r"\b(tool_call|tool_result|overrideInput|parent_agent_id|sessionContext|outputText)\b")
_EXTENSION_NAME = re.compile(r"hookName.{0,40}\b(Pre|Post)ToolUse\b")
_CLASSIC_CHANGE = re.compile(r"\b(write_to_file|replace_in_file)\b")
_PATH_KEY = re.compile(r"""parameters\??\.path\b|["']path\\?["']""")
# Where a script names a tool of both vocabularies, either serves it.
_TWINS = {
    "execute_command": "run_commands",
    "read_file": "read_files",
    "write_to_file": "editor",
    "replace_in_file": "editor",
    "search_files": "search_codebase",
}


def classic_only(script: str) -> list[str]:
    """The classic tools that it tests for without knowing their SDK names."""
    sdk = _sdk_names(script)
    return sorted(name for name in set(_CLASSIC.findall(script)) if _TWINS.get(name) not in sdk)


def misses_absolute_path(script: str) -> bool:
    """Whether it looks for the file of a classic write or edit under `path` alone."""
    return bool(_CLASSIC_CHANGE.search(script) and _PATH_KEY.search(script)) and "absolutePath" not in script


def _sdk_names(script: str) -> set[str]:
    return set(_SDK.findall(script)) | ({"editor"} if _EDITOR.search(script) else set())


def infer(script: str) -> tuple[str, str]:
    """The dialect, and what showed it."""
    sdk, classic = sorted(_sdk_names(script)), classic_only(script)
    cli_field = _CLI_ONLY.search(script)
    if classic and len(classic) >= len(sdk) and not (cli_field and "preToolUse" not in script):
        return "classic", f"it names {classic[0]}"
    if sdk and _EXTENSION_NAME.search(script) and not cli_field:
        return "next", f"it names {sdk[0]} and tests hookName"
    if sdk or cli_field:
        return "sdk", f"it names {cli_field[0] if cli_field else sdk[0]}"
    return "classic", "nothing in its text shows which it expects"
