"""Imports a source's policy into the manifest's. Each rule keeps its origin, as a hook does."""

from __future__ import annotations

from ...bridge.policy import REFUSAL_KEYS, WEAKEST_FIRST
from ...bridge.text.redaction import masked
from ...canonical.decision import PASS
from ...canonical.errors import HookshiftError
from ...canonical.hook import Hook, Origin, digest
from ...canonical.note import ACTION, Note
from ...formats.text import series
from .built_in import POLICY, Rule, named_tools
from .model import Manifest


def import_policies(
    manifest: Manifest, hooks: list[Hook], *, prune: bool = False, fail_closed: bool = False, bridge: bool = True
) -> list[Note]:
    """Takes the policies among these hooks."""
    notes = []
    for hook in hooks:
        if hook.type != POLICY:
            continue
        if not bridge:
            raise HookshiftError("a policy runs inside the bridge, so it cannot go with --no-bridge")
        policy = dict(manifest.settings.get(POLICY) or {})
        kept, wanted = policy.get("default", PASS), hook.extra.get("default", PASS)
        if WEAKEST_FIRST.index(wanted) > WEAKEST_FIRST.index(kept):
            policy["default"] = wanted
        elif wanted != kept:
            message = f"The manifest's default, {kept}, is stricter than the source's, and stays."
            notes.append(Note("both-edited", ACTION, message, "default", POLICY))
        assert hook.origin
        policy["rules"], said = _merged(policy.get("rules") or [], hook.origin, hook.extra.get("rules", []), prune)
        if fail_closed:
            policy["on_failure"] = "block"
        manifest.settings[POLICY] = policy
        notes += said
    return notes


def import_rules(manifest: Manifest, origin: Origin, rules: list[Rule], prune: bool) -> list[Note]:
    """Takes the rules of a file that has no say in the policy's default."""
    policy = dict(manifest.settings.get(POLICY) or {})
    distinct = list({rule_hash(rule): rule for rule in rules}.values())
    merged, notes = _merged(policy.get("rules") or [], origin, distinct, prune)
    if merged or policy:
        manifest.settings[POLICY] = policy | {"rules": merged}
    return notes


def _merged(kept: list[Rule], source: Origin, given: list[Rule], prune: bool) -> tuple[list[Rule], list[Note]]:
    file = source.file
    found = [rule | {"origin": source._replace(hash=rule_hash(rule))._asdict()} for rule in given]
    # A rule that is as it was belongs to its own copy, and to no other that is merely like it.
    origins = [rule.get("origin") for rule in kept]
    changed = [new for new in found if new["origin"] not in origins]
    rules, notes = [], []
    for rule in kept:
        origin, name = rule.get("origin", {}), f"The rule for {_described(rule)}"
        if origin.get("file") != file:
            rules.append(rule)
            continue
        unchanged = [new for new in found if new["origin"] == origin]
        alike = unchanged or [new for new in changed if _subject(new) == _subject(rule) and new in found]
        if not alike:
            if not prune:
                message = f"{name} is no longer in {file}, and stays in the manifest."
                remedy = "To remove it, convert with --prune."
                notes.append(Note("source-vanished", ACTION, message, hook=POLICY, remedy=remedy))
                rules.append(rule)
            continue
        found.remove(alike[0])
        is_edited = rule_hash(rule) != origin.get("hash")
        rules.append(rule if is_edited else alike[0])
        if is_edited and alike[0]["origin"] != origin:
            message = f"{name} was edited both in the manifest and in {file}. The manifest's version is installed."
            notes.append(Note("both-edited", ACTION, message, hook=POLICY))
    return rules + found, notes


def _subject(rule: Rule) -> Rule:
    """What a rule is about. While that stays, a rule that changes in its source is still the same rule."""
    subject = {key: rule.get(key) for key in (*REFUSAL_KEYS, "under", "in_shell")}
    if "files" in rule:
        return subject | {"files": rule["files"][0]}
    return subject | {"tools": rule.get("tools")}


def _described(rule: Rule) -> str:
    subject = _subject(rule)
    return masked(next((str(subject[key]) for key in REFUSAL_KEYS if subject[key]), series(named_tools(rule))))


def rule_hash(rule: Rule) -> str:
    return digest({key: value for key, value in rule.items() if key != "origin"})
