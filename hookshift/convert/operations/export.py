"""A source's hooks as text in a format that is no agent's."""

from __future__ import annotations

import json

from ...bridge.wire.lookup import wire_for
from ...canonical.errors import HookshiftError
from ...canonical.event import TOOL_EVENTS
from ...canonical.hook import CANONICAL, Hook
from ...canonical.note import Note
from ...providers.base.project import Project
from ...providers.base.provider import native_of
from ...providers.interchange.hif.wire import HIF
from ...providers.interchange.hif.writing import SPEC, definition_of
from ...providers.registry import provider
from ..edit.ledger import Ledger
from ..manifest import writing as manifest_text
from ..manifest.built_in import POLICY
from ..manifest.model import Manifest
from ..manifest.policy_import import import_policies
from ..place.matched_tools import matched_tools
from .conversion import nothing_to_convert, read_source


def exported(project: Project, name: str, agent: str | None, to: str) -> tuple[str, list[Hook], list[Note]]:
    if to not in (CANONICAL, HIF):
        raise HookshiftError(f"hooks cannot be printed as {to!r}: use {CANONICAL} or {HIF}")
    source = read_source(project, Ledger.load(project), name, agent, [], [])
    if not source.found:
        raise nothing_to_convert(project, name, f"hooks of {provider(source.agent).title}", source.notes)
    notes = source.notes + [note for each in source.found for note in each.notes]
    if to == CANONICAL:
        manifest = Manifest(hooks=[hook for hook in source.hooks if hook.type != POLICY])
        import_policies(manifest, source.hooks)
        return manifest_text.render(manifest), source.hooks, notes
    if any(hook.type == POLICY for hook in source.hooks):
        raise HookshiftError("the Hook Interchange Format has no tool policies; use --to canonical")
    written = [definition_of(hook, _watched_kinds(hook)) for hook in source.hooks]
    document = {"spec": SPEC, "hooks": [definition for definition, _ in written]}
    return json.dumps(document, indent=2) + "\n", source.hooks, notes + [note for _, own in written for note in own]


def _watched_kinds(hook: Hook) -> list[str]:
    if hook.event not in TOOL_EVENTS:
        return []
    wire = wire_for(hook.speaks)
    return matched_tools(hook, native_of(wire, hook), wire).own_kinds
