"""Reads the object that a Cline plugin exports."""

from __future__ import annotations

import re

from ....canonical.note import APPROXIMATED, Note
from ....formats.text import series
from ....formats.typescript import Members, Module, Unsettled, source
from ...base.provider import fault
from ...families.plugins.source import Survey, feature, returns
from .wire import WIRES

HOOKS = ("beforeRun", "afterRun", "beforeModel", "afterModel", "beforeTool", "afterTool")
RUNTIME_EVENTS = tuple(native for native in WIRES[""].events if native.startswith("onEvent."))
_UNSENT = r"(assistant|turn|message|usage|status)-[a-z-]+|tool-(call-delta|updated)"
_ONLY_IN_CLINE = {
    "totalCost": "Outside Cline, the cost of a run reads as 0.",
    "iterations": "Outside Cline, a run counts as one iteration.",
    "steer_message": "Outside Cline, a steering message is dropped.",
    "providerIds": "Outside Cline, it runs whatever the model provider.",
    "modelIds": "Outside Cline, it runs whatever the model.",
}


def survey(module: Module) -> Survey | None:
    exports = module.exports()
    exported = exports.get("default") or exports.get("plugin") or exports.get("*")
    if not exported:
        return None
    plugin, keys = module.members(exported), module.keys()
    hooks = module.members(plugin.nodes["hooks"]) if "hooks" in plugin.nodes else Members(complete=True)
    # A hook's name anywhere in the code counts: registering one too many costs a call, one too few a guard.
    events = [name for name in (*HOOKS, "onDispose") if name in keys]
    found = Survey(events, plugin.complete and hooks.complete, module.text(plugin.nodes.get("name")))
    if "onEvent" in keys:
        named = [native for native in RUNTIME_EVENTS if native.partition(".")[2] in keys]
        unsent = sorted(key for key in keys if re.fullmatch(_UNSENT, key))
        found.events += named if named or unsent else RUNTIME_EVENTS
        if unsent or not named:
            never = f", never {series(unsent, 'or')}" if unsent else ""
            message = f"Outside Cline, onEvent hears only the start and end of a run and of a tool call{never}."
            found.notes.append(feature("onEvent", message, APPROXIMATED))
    found.notes += [feature(key, message, APPROXIMATED) for key, message in _ONLY_IN_CLINE.items() if key in keys]
    found.notes += _request_notes(module, hooks)
    if plugin.complete:
        found.notes += _manifest_faults(module, plugin)
    return found


def _request_notes(module: Module, hooks: Members) -> list[Note]:
    notes = []
    code = source(module.resolve(hooks.nodes["beforeModel"])) if "beforeModel" in hooks.nodes else ""
    for key in ("tools", "options"):
        if re.search(returns(key), code):
            message = f"Outside Cline, the {key} that beforeModel returns are ignored."
            notes.append(feature(key, message, guard_lost=key == "tools"))
    members = map(source, module.of_type("member_expression"))
    if any(member.endswith(("snapshot.messages", "result.messages")) for member in members):
        message = "Outside Cline, its messages hold the current prompt or reply, not the transcript."
        notes.append(feature("messages", message, APPROXIMATED))
    return notes


def _manifest_faults(module: Module, plugin: Members) -> list[Note]:
    fix = 'Give it manifest: { capabilities: ["hooks"] }.'
    if "manifest" not in plugin.nodes:
        return [fault("file-dropped", "The plugin has no manifest, so Cline drops it.", fix, "manifest")]
    declared = module.members(plugin.nodes["manifest"]).nodes.get("capabilities")
    try:
        capabilities = module.literal(declared) if declared else None
    except Unsettled:
        return []
    if not isinstance(capabilities, list):
        return []
    notes = [feature("skills", "Its skills exist only in Cline.")] if "skills" in capabilities else []
    if "hooks" in plugin.nodes and "hooks" not in capabilities:
        message = "The plugin has hooks but not that capability, which fails every Cline session."
        notes.append(fault("file-dropped", message, fix, "manifest"))
    return notes
