"""Reads, and never writes, the trust and the hook reviews that Codex keeps in the user's config."""

from __future__ import annotations

import hashlib
import json
import os
import re
from pathlib import Path

from ....bridge.text.values import dig, mapping, present
from ....canonical.note import ACTION, Note
from ....formats import toml_text
from ...base.project import PROJECT, Project, git_root
from ...base.provider import Found, fault, native_event
from .wire import WIRES


def steps_to_take(project: Project, found: list[Found]) -> list[Note]:
    home = Project(Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex"))
    text = home.text("config.toml")
    if text is None:  # Codex has not been used on this machine, so its files show nothing
        return []
    config = toml_text.load(text, "~/.codex/config.toml")
    levels = [dig(config, "projects", str(folder), "trust_level") for folder in (project.root, git_root(project.root))]
    if project.scope == PROJECT and "trusted" not in levels:
        return [fault("untrusted", "Codex has not been told to trust this project.", "Start codex here and accept.")]
    notes = []
    for each in found:
        native = native_event(WIRES[""], each.hook.event)
        if not native or len(each.at) != 5 or each.hook.plugin_root:  # a plugin's review has a key of another form
            continue
        event = re.sub(r"(?<!^)(?=[A-Z])", "_", native).lower()
        review = mapping(config, "hooks", "state", f"{project.path(each.file)}:{event}:{each.at[2]}:{each.at[4]}")
        if review.get("enabled") is False:
            code, message = "hooks-off", "This hook is switched off in Codex's /hooks screen."
        elif "trusted_hash" not in review or _hash(event, each) not in (None, review["trusted_hash"]):
            code, message = "untrusted", "Codex skips this hook until it has been reviewed."
        else:
            continue
        notes.append(Note(code, ACTION, message, hook=each.hook.name, remedy="Open /hooks in Codex."))
    return notes


def _hash(event: str, found: Found) -> str | None:
    """None for a handler whose hashed form has not been confirmed against Codex."""
    hook = found.hook
    if event != "pre_tool_use" or hook.extra or hook.run_on or hook.on_failure or hook.type != "command":
        return None
    handler = {"async": hook.background, "command": hook.run, "timeout": hook.timeout or 600, "type": "command"}
    identity = {"event_name": event, "hooks": [handler], **present(matcher=hook.matcher)}
    text = json.dumps(identity, separators=(",", ":"), sort_keys=True, ensure_ascii=False)
    return "sha256:" + hashlib.sha256(text.encode()).hexdigest()
