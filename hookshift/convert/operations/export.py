"""A source's hooks as text in a format that is no agent's."""

from __future__ import annotations

import json
from dataclasses import replace

from ...bridge.wire.lookup import wire_for
from ...canonical.errors import HookshiftError
from ...canonical.event import TOOL_EVENTS
from ...canonical.hook import CANONICAL, Hook
from ...canonical.note import Note
from ...providers.base.project import Project
from ...providers.base.provider import native_of
from ...providers.interchange.hif.wire import HIF
from ...providers.interchange.hif.writing import SPEC, definition_of
from ..assess import left_behind
from ..edit.ledger import Ledger
from ..manifest import writing as manifest_text
from ..manifest.built_in import POLICY
from ..manifest.model import Manifest
from ..manifest.policy_import import import_policies
from ..place.matched_tools import matched_tools
from ..sources.discover import NamedAgents, Names
from .conversion import Options, import_permissions
from .source_choice import no_hooks_of, read_sources


def exported(
    project: Project, name: str, agent: NamedAgents, to: str, permissions: bool
) -> tuple[str, list[Hook], list[Note]]:
    if to not in (CANONICAL, HIF):
        raise HookshiftError(f"hooks cannot be printed as {to!r}: use {CANONICAL} or {HIF}")
    ledger = Ledger.load(project)
    sources = read_sources(project, ledger, name, agent, [], [])
    found, names = [each for source in sources for each in source.found], Names()
    manifest, agents = Manifest(), [source.agent for source in sources]
    notes = import_permissions(project, manifest, name, agents, Options(permissions=permissions))
    if not found and POLICY not in manifest.settings:
        raise no_hooks_of(project, name, sources, [], notes)
    hooks = [replace(each.hook, name=names.take(each.hook.name)) for each in found]
    notes += [note for source in sources for note in source.notes]
    notes += [replace(note, hook=hook.name) for each, hook in zip(found, hooks, strict=True) for note in each.notes]
    if name == ".":
        notes += left_behind.notes(project, ledger, agents, hooks, [])
        notes += left_behind.other_form(project, ledger, agents, hooks)
    if to == CANONICAL:
        manifest.hooks = [hook for hook in hooks if hook.type != POLICY]
        import_policies(manifest, hooks)
        return manifest_text.render(manifest), hooks, notes
    if POLICY in manifest.settings or any(hook.type == POLICY for hook in hooks):
        raise HookshiftError("the Hook Interchange Format has no tool policies; use --to canonical")
    written = [definition_of(hook, _watched_kinds(hook)) for hook in hooks]
    document = {"spec": SPEC, "hooks": [definition for definition, _ in written]}
    return json.dumps(document, indent=2) + "\n", hooks, notes + [note for _, own in written for note in own]


def _watched_kinds(hook: Hook) -> list[str]:
    if hook.event not in TOOL_EVENTS:
        return []
    wire = wire_for(hook.speaks)
    return matched_tools(hook, native_of(wire, hook), wire).own_kinds
