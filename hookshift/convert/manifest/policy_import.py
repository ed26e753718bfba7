"""Imports a source's policy into the manifest's. Each rule keeps its origin, as a hook does."""

from __future__ import annotations

from typing import Any

from ...bridge.policy import WEAKEST_FIRST
from ...canonical.decision import PASS
from ...canonical.errors import HookshiftError
from ...canonical.hook import Hook, digest
from ...canonical.note import ACTION, Note
from ...formats.text import series
from .built_in import POLICY, named_tools
from .model import Manifest

Rule = dict[str, Any]


def import_policies(
    manifest: Manifest, hooks: list[Hook], *, prune: bool = False, closed: bool = False, bridge: bool = True
) -> list[Note]:
    """Takes the policies among these hooks."""
    notes = []
    for hook in (hook for hook in hooks if hook.type == POLICY):
        if not bridge:
            raise HookshiftError("a policy runs inside the bridge, so it cannot go with --no-bridge")
        policy = dict(manifest.settings.get(POLICY) or {})
        kept, wanted = policy.get("default", PASS), hook.extra.get("default", PASS)
        if WEAKEST_FIRST.index(wanted) > WEAKEST_FIRST.index(kept):
            policy["default"] = wanted
        elif wanted != kept:
            message = f"The manifest's default, {kept}, is stricter than the source's, and stays."
            notes.append(Note("both-edited", ACTION, message, "default", POLICY))
        policy["rules"], said = _merged(policy.get("rules") or [], hook, prune)
        if closed:
            policy["on_failure"] = "block"
        manifest.settings[POLICY] = policy
        notes += said
    return notes


def _merged(kept: list[Rule], hook: Hook, prune: bool) -> tuple[list[Rule], list[Note]]:
    assert hook.origin
    file = hook.origin.file
    found = [
        rule | {"origin": hook.origin._replace(hash=_hash(rule))._asdict()} for rule in hook.extra.get("rules", [])
    ]
    rules, notes = [], []
    for rule in kept:
        origin, name = rule.get("origin", {}), f"The rule for {series(named_tools(rule))}"
        if origin.get("file") != file:
            rules.append(rule)
            continue
        unchanged = [new for new in found if new["origin"] == origin]
        alike = unchanged or [new for new in found if new["tools"] == rule.get("tools")]
        if not alike:
            if not prune:
                message = f"{name} is no longer in {file}, and stays in the manifest."
                remedy = "To remove it, convert with --prune."
                notes.append(Note("source-vanished", ACTION, message, hook=POLICY, remedy=remedy))
                rules.append(rule)
            continue
        found.remove(alike[0])
        is_edited = _hash(rule) != origin.get("hash")
        rules.append(rule if is_edited else alike[0])
        if is_edited and alike[0]["origin"] != origin:
            message = f"{name} was edited both in the manifest and in {file}. The manifest's version is installed."
            notes.append(Note("both-edited", ACTION, message, hook=POLICY))
    return rules + found, notes


def _hash(rule: Rule) -> str:
    return digest({key: value for key, value in rule.items() if key != "origin"})
