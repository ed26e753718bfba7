"""Claude Code's `permissions.deny` and `permissions.ask`, as policy rules with the same reach."""

from __future__ import annotations

import posixpath
import re
from pathlib import Path
from typing import Any

from ....bridge.text.patterns import wildcard
from ....bridge.text.redaction import masked
from ....bridge.text.values import dig
from ....bridge.wire.tools import Tool
from ....canonical import tool as kind
from ....canonical.decision import ASK, DENY
from ...base.glance import data_in
from ...base.permissions import Permission
from ...base.project import USER, Project
from .permission_rule import command_pattern, split_anchor, split_rule
from .wire import WIRES

Rule = dict[str, Any]

_WIRE = WIRES[""]
_WELL_FORMED = re.compile(r"[^\s()]+(\(.*\))?", re.DOTALL)
_READING = (kind.READ, kind.SEARCH, kind.FIND)
_EDITING = (kind.WRITE, kind.EDIT)
_PATH_IGNORED = {"Write": "Edit", "NotebookEdit": "Edit", "MultiEdit": "Edit", "Glob": "Read"}  # and what works
_MAIN_ARGUMENTS = ("command", "file_path", "notebook_path", "path", "url")
# These tools take a pattern of their own, so `a:b` names an argument only when `a` is one.
_ARGUMENTS = {
    kind.SHELL: ("command", "description", "timeout", "run_in_background", "dangerouslyDisableSandbox"),
    kind.READ: ("file_path", "offset", "limit", "pages"),
    kind.WRITE: ("file_path", "content"),
    kind.EDIT: ("file_path", "old_string", "new_string", "replace_all"),
    kind.AGENT: ("subagent_type", "description", "prompt", "name", "model", "isolation", "run_in_background"),
}
_REASONS = {DENY: "The permission rule {} refuses this call.", ASK: "The permission rule {} asks for approval."}


class _NotCarried(Exception):
    """Its text says why."""


class _NeverApplied(Exception):
    def __init__(self, why: str, remedy: str) -> None:
        self.why = why
        self.remedy = remedy


def read(project: Project, file: str) -> list[Permission]:
    settings = data_in(project.text(file) or "{}", project.shown(file))
    folder, found = _settings_folder(project, file), []
    for decision in (DENY, ASK):
        entries = dig(settings, "permissions", decision) or []
        if not isinstance(entries, list):
            found.append(Permission(f"permissions.{decision}", None, "It is not a list."))
            continue
        written = [str(entry).strip() for entry in entries]
        for at, rule in enumerate(written):
            if not _exception_in(rule):
                found.append(_permission(rule, decision, folder, written[at + 1 :]))
    return found


def _settings_folder(project: Project, file: str) -> str:
    """Where a path such as `/x` starts: beside the user's settings, or above a project's `.claude`."""
    folder, home = project.path(file).parent, Path.home()
    if project.scope == USER or folder == home / ".claude":
        return f"~/{folder.relative_to(home).as_posix()}" if home in folder.parents else folder.as_posix()
    above = posixpath.dirname(posixpath.dirname(file))
    is_subproject = folder.name == ".claude" and above and not above.startswith(("..", "~"))
    return above if is_subproject else "."


def _exception_in(rule: str) -> str:
    """A rule such as `Read(!x)` takes files out of the rules before it."""
    name, pattern = split_rule(rule)
    return pattern[1:] if name in ("Read", "Edit") and pattern.startswith("!") else ""


def _permission(written: str, decision: str, folder: str, later: list[str]) -> Permission:
    name, pattern = split_rule(written)
    try:
        if not _WELL_FORMED.fullmatch(written):
            raise _NotCarried("It has neither the form Tool nor Tool(pattern).")
        if name.startswith("mcp__") or "*" in name:
            rule = _for_names(name, pattern)
        elif (name, pattern, decision) == ("Read", "", DENY):
            rule = {"tools": [kind.READ, *_EDITING]}  # what cannot be read cannot be changed either
        else:
            rule = _for_tool(name, pattern) or _for_files(name, pattern, decision, folder, later)
    except _NotCarried as error:
        return Permission(written, None, str(error))
    except _NeverApplied as error:
        return Permission(written, None, never_applied=error.why, remedy=error.remedy)
    rule |= {"decision": decision, "reason": _REASONS[decision].format(masked(written))}
    return Permission(written, rule, _shortfall(name, rule))


def _shortfall(name: str, rule: Rule) -> str:
    if name == "PowerShell":
        return "Aliases of the command are not resolved."
    if "mcp_name" in rule and _tools_fitting(name):
        return "Only the MCP tools that fit it are carried."
    return ""


def _tools_fitting(pattern: str) -> list[Tool]:
    return [tool for tool in _WIRE.tools if tool.kind != kind.OTHER and wildcard(pattern, tool.name)]


def _for_names(name: str, pattern: str) -> Rule:
    """An MCP server or tool, or a glob of tool names."""
    server, _, tool = name.removeprefix("mcp__").partition("__")
    rule: Rule
    if name == "*":
        rule = {"tools": [*kind.BUILT_IN, kind.MCP, kind.OTHER]}
    elif name.endswith("*") and "mcp__".startswith(name.rstrip("*")):
        rule = {"tools": [kind.MCP]}
    elif not name.startswith(("mcp__", "*")):
        rule = {"tools": list(dict.fromkeys(each.kind for each in _tools_fitting(name) if not each.variant))}
    elif not server or "/" in name:
        rule = {"tools": []}
    elif "*" in server or ("*" in tool and tool != "*"):
        rule = {"tools": [kind.MCP], "mcp_name": f"{server}/{tool}" if tool else server}
    else:
        rule = {"tools": [f"mcp:{server}" if tool in ("", "*") else f"mcp:{server}/{tool}"]}
    if not rule["tools"]:
        raise _NotCarried("It fits no tool that another agent has.")
    if pattern:
        argument, colon, value = pattern.partition(":")
        if not colon or not name.startswith("mcp__"):
            raise _NotCarried("A pattern like this means nothing known for this tool.")
        rule["arguments"] = {argument.strip(): value.strip()}
    return rule


def _for_tool(name: str, pattern: str) -> Rule | None:
    """None for a rule on files."""
    tool = _WIRE.tool_named("Agent" if name == "Task" else name)
    argument, colon, value = (part.strip() for part in pattern.partition(":"))
    is_prefix = tool is not None and tool.kind == kind.SHELL and value == "*"  # as in `Bash(timeout:*)`
    if tool and colon and not is_prefix and argument in _ARGUMENTS.get(tool.kind, tool.keys.values()):
        return _for_argument(tool, argument, value)
    if pattern and name in _PATH_IGNORED:
        remedy = f"Write {_PATH_IGNORED[name]}({masked(pattern)})."
        raise _NeverApplied(f"Claude Code never applies a path to {name}.", remedy)
    if not tool or tool.kind == kind.OTHER:
        raise _NotCarried(f"No other agent is known to have the tool {name}.")
    if tool.variant or (name == "PowerShell" and not pattern):
        raise _NotCarried(f"In other agents, nothing tells {name} from the other {tool.kind} calls.")
    if not pattern:
        return {"tools": [tool.kind]}
    if name in ("Read", "Edit"):
        return None
    if name == "PowerShell":
        return {"tools": [kind.SHELL], "command": _ignoring_case(command_pattern(pattern))}
    if tool.kind == kind.SHELL:
        return {"tools": [kind.SHELL], "runs": command_pattern(pattern)}
    if tool.kind == kind.WEB_FETCH and argument == "domain" and re.fullmatch(r"[^\s/:]+", value):
        return {"tools": [kind.WEB_FETCH], "domain": value}
    if tool.kind == kind.AGENT:
        return {"tools": [kind.AGENT], "arguments": {"type": pattern}}
    raise _NotCarried("A pattern like this means nothing known for this tool.")


def _for_argument(tool: Tool, argument: str, value: str) -> Rule:
    if argument in _MAIN_ARGUMENTS:
        remedy = "Write WebFetch(domain:HOST)." if argument == "url" else f"Leave out `{argument}:`."
        raise _NeverApplied(f"Claude Code never applies a rule that names {argument}.", remedy)
    canonical = next((name for name, key in tool.keys.items() if key == argument), None)
    if not canonical:
        raise _NotCarried(f"Other agents do not report {argument}.")
    return {"tools": [tool.kind], "arguments": {canonical: value}}


def _ignoring_case(pattern: str) -> str:
    parts = [re.escape(part) for part in pattern.removesuffix(" *").split("*")]
    return "(?i)^" + ".*".join(parts) + ("( |$)" if pattern.endswith(" *") else "$")


def _for_files(name: str, pattern: str, decision: str, settings_folder: str, later: list[str]) -> Rule:
    folder, files = split_anchor(pattern, settings_folder)
    if ".." in files.split("/"):
        raise _NotCarried("A gitignore pattern cannot leave its folder.")
    patterns = [_whole_folder(files)]
    for rule in later if folder == "." else ():
        if split_rule(rule)[0] == name and (exception := _exception_in(rule)):
            patterns.append("!" + _whole_folder(exception))
    tools: list[str] = [*_READING] if name == "Read" else []
    if name == "Edit" or decision == DENY:
        tools += _EDITING
    under = {} if folder == "." else {"under": folder}
    return {"tools": tools, "files": patterns, **under, "in_shell": "write" if name == "Edit" else "read"}


def _whole_folder(pattern: str) -> str:
    """Claude Code drops a final `/**`, so `a/**` covers a folder of that name at any depth."""
    rest = pattern.removesuffix("/**")
    if rest.startswith("!"):  # it stood behind `./`, so it is no exception
        return "\\" + rest
    return rest if rest.strip("/") else "*"
