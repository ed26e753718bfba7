"""The `toolPolicies` of a program on Cline's SDK, read as a policy."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ....canonical import tool as kind
from ....canonical.capability import Capabilities
from ....canonical.decision import ALLOW, ASK, DENY, PASS
from ....canonical.event import BEFORE_TOOL
from ....canonical.hook import Hook
from ....canonical.note import APPROXIMATED, NOT_PORTABLE, Note
from ....formats.text import series
from ...agents.cline.tools import SDK_TOOLS
from ...base.project import Project
from ...base.provider import Found, Provider, Reading

if TYPE_CHECKING:
    from .reading import ToolPolicies

_EVERY_TOOL = "*"
_KINDS = {tool.name: [each.kind for each in SDK_TOOLS if each.name == tool.name] for tool in SDK_TOOLS}
_ONLY_CLINES = ("skills", "ask_question", "submit_and_exit")
_PROGRAMS = (".ts", ".mts", ".cts", ".js", ".mjs", ".cjs")


class ClinePolicy(Provider):
    name = "cline-policy"
    title = "Cline SDK tool policies"
    capabilities = Capabilities("3.0.76")
    is_target = False

    def read(self, project: Project, file: str, text: str | None = None) -> Reading:
        from .reading import from_json, from_program

        text = (project.text(file) if text is None else text) or ""
        found = (from_program if file.lower().endswith(_PROGRAMS) else from_json)(text, project.shown(file))
        policy, notes = _policy(found), list(_notes(found))
        if not policy:
            return Reading(notes=notes)
        return Reading([Found(Hook("policy", BEFORE_TOOL, type="policy", extra=policy), file, line=found.line)], notes)


def _verdict(found: ToolPolicies, name: str) -> str:
    """As in the SDK, a tool's entry is laid over that of `*`. Approval is skipped only where it says so."""
    entry = found.entries.get(_EVERY_TOOL, {}) | found.entries.get(name, {})
    if entry.get("enabled") is False:
        return DENY
    return {True: ALLOW, False: ASK, None: PASS}[entry.get("autoApprove")]


def _selectors(name: str) -> list[str]:
    server, separator, tool = name.partition("__")
    return _KINDS.get(name) or ([f"mcp:{server}/{tool}"] if server and separator and tool else [])


def _policy(found: ToolPolicies) -> dict[str, Any]:
    rules = []
    for name in (name for name in found.entries if name not in found.custom_tools and _selectors(name)):
        verdict = _verdict(found, name)
        reason = {"reason": f"The tool policy disables {name}."} if verdict == DENY else {}
        rules.append({"tools": _selectors(name), "decision": verdict, **reason})
    default = _verdict(found, _EVERY_TOOL)
    if default == ALLOW:
        # A policy has no such default, so the tools that Cline has are listed.
        taken = {tool for rule in rules if rule["decision"] == ALLOW for tool in rule["tools"]}
        rest = dict.fromkeys(tool for kinds in (*_KINDS.values(), [kind.MCP]) for tool in kinds if tool not in taken)
        rules.append({"tools": list(rest), "decision": ALLOW})
    return ({"default": default} if default in (ASK, DENY) else {}) | ({"rules": rules} if rules else {})


def _notes(found: ToolPolicies) -> Iterator[Note]:
    for name in (name for name in (*_KINDS, *_ONLY_CLINES) if _verdict(found, name) == PASS):
        lacks = "no autoApprove setting" if name in found.entries else "no entry"
        message = f"{name} has {lacks}, so the SDK enables and auto-approves it. Each agent's own settings now decide."
        remedy = f"To skip approval, add an allow rule for {series(_KINDS[name])}." if name in _KINDS else None
        yield Note("policy", NOT_PORTABLE, message, name, remedy=remedy)
    editors = [name for name, kinds in _KINDS.items() if kind.EDIT in kinds]
    if len({_verdict(found, name) for name in editors}) > 1:
        message = f"{series(editors)} both stand for writing and editing files, so the stricter entry holds for both."
        yield Note("policy", APPROXIMATED, message, editors[0])
    unknown = [name for name in found.entries if name != _EVERY_TOOL and not _selectors(name)]
    for name in dict.fromkeys(found.custom_tools + unknown):
        if name in _ONLY_CLINES:
            yield Note("policy", NOT_PORTABLE, f"Only Cline has the tool {name}, so its entry is not carried.", name)
        else:
            message = f"{name} is no built-in tool of the SDK. A custom tool is not carried, and neither is its entry."
            yield Note("policy", NOT_PORTABLE, message, name, remedy="Offer it from an MCP server, and name that.")
    if found.has_callback:
        message = "The callback is not carried: where approval is needed, the agent asks its user or refuses."
        remedy = "Write what the callback decides as `command` and `path` rules."
        yield Note("policy", NOT_PORTABLE, message, "requestToolApproval", remedy=remedy)


PROVIDER = ClinePolicy()
