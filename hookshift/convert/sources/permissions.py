"""A source's own rules for refusing tool calls: into the manifest's policy, or into a note that they stay behind."""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from typing import NamedTuple

from ...bridge.text.redaction import masked
from ...bridge.text.values import listed
from ...canonical.errors import HookshiftError
from ...canonical.hook import Origin
from ...canonical.note import ACTION, APPROXIMATED, NOT_PORTABLE, Note
from ...formats.text import series
from ...providers.base.permissions import Permission
from ...providers.base.project import Project
from ...providers.registry import provider
from ..manifest.built_in import POLICY, Rule
from ..manifest.model import Manifest
from ..manifest.policy_import import import_rules, rule_hash
from . import discover

FIELD = "permissions"


class RuleFile(NamedTuple):
    agent: str
    file: str
    permissions: list[Permission]
    is_private: bool = False  # it is git-ignored, and the user did not name it

    @property
    def rules(self) -> list[Rule]:
        return [each.rule for each in self.permissions if each.rule]


def read(project: Project, name: str, agents: discover.NamedAgents) -> list[RuleFile]:
    return read_sources(project, name, discover.sources_at(project, name, agents))


def read_sources(project: Project, name: str, sources: discover.Sources) -> list[RuleFile]:
    """`sources` are those at `name`."""
    is_folder, found = project.path(name).is_dir(), []
    for agent, files in sources.items():
        source = provider(agent)
        for file in files if source.reads_permissions else ():
            is_private = is_folder and file.endswith(source.local_places)
            found.append(RuleFile(agent, file, source.permissions(project, file), is_private))
    return found


def agents_with_rules(project: Project, name: str) -> list[str]:
    return list(dict.fromkeys(each.agent for each in read(project, name, None) if each.permissions))


def origins(manifest: Manifest) -> list[Origin]:
    """The origin of each rule in the policy that came from an agent's permission rules."""
    every = [Origin(**rule["origin"]) for rule in listed(manifest.settings, POLICY, "rules") if "origin" in rule]
    return [origin for origin in every if provider(origin.agent).reads_permissions]


def staying_behind(project: Project, manifest: Manifest, files: list[RuleFile]) -> list[Note]:
    """One note for all the rules that the manifest lacks, and one for each that could not go with the others."""
    carried = {origin.file for origin in origins(manifest)}
    stuck = [each for found in files if found.file in carried for each in found.permissions if each.is_stuck]
    notes = [Note("policy", ACTION, _not_carried(each, each.shortfall), FIELD) for each in stuck]
    left = [(each, count) for each in files if (count := _count_missing(manifest, each))]
    if not left:
        return notes
    total, title = sum(count for _, count in left), provider(left[0][0].agent).title
    subject = "1 permission rule stays" if total == 1 else f"{total} permission rules stay"
    places = series([project.shown(each.file) for each, _ in left])
    message = f"{subject} behind in {places}. Only {title} refuses or asks about those calls."
    return [*notes, Note("policy", ACTION, message, FIELD, remedy="To carry them, convert with --permissions.")]


def _count_missing(manifest: Manifest, found: RuleFile) -> int:
    carried = {origin.hash for origin in origins(manifest) if origin.file == found.file}
    if not carried:
        return sum(1 for each in found.permissions if not each.never_applied)
    return sum(1 for rule in found.rules if rule_hash(rule) not in carried)


def _not_carried(permission: Permission, why: str) -> str:
    return f"The permission rule {masked(permission.written)} is not carried. {why}"


def refuse_unsupported(agents: list[str], bridge: bool) -> None:
    if not bridge:
        raise HookshiftError("a policy runs inside the bridge, so --permissions cannot go with --no-bridge")
    if not any(provider(agent).reads_permissions for agent in agents):
        titles = series([provider(agent).title for agent in agents], "or")
        raise HookshiftError(f"--permissions cannot read the rules of {titles}; name their agent with --from")


def carry(project: Project, manifest: Manifest, files: list[RuleFile], *, prune: bool, fail_closed: bool) -> list[Note]:
    notes = []
    for each in files:
        if each.is_private:
            notes += [_skipped(project, each)] if _count_missing(manifest, each) else []
            continue
        notes += import_rules(manifest, Origin(each.agent, each.file, ""), each.rules, prune)
        notes += [note for permission in each.permissions for note in _differences(permission)]
    for origin in _in_deleted_files(project, manifest):
        notes += import_rules(manifest, origin, [], prune)
    if fail_closed and origins(manifest):
        manifest.settings[POLICY]["on_failure"] = "block"
    if not any(each.permissions for each in files):
        notes.append(Note("policy", ACTION, "No deny or ask rule was found, and allow rules are never carried.", FIELD))
    return notes


def _in_deleted_files(project: Project, manifest: Manifest) -> list[Origin]:
    shared = [origin for origin in origins(manifest) if not _is_absent_from_clone(project, origin)]
    return list({origin.file: origin for origin in shared if not project.path(origin.file).exists()}.values())


def _is_absent_from_clone(project: Project, origin: Origin) -> bool:
    """A git-ignored file is missing from every clone, which says nothing about its rules."""
    return origin.file.endswith(provider(origin.agent).local_places) and not project.path(origin.file).exists()


def _skipped(project: Project, found: RuleFile) -> Note:
    message = f"{project.shown(found.file)} is git-ignored, so its permission rules were left out."
    remedy = f"To convert them: hookshift convert {shlex.quote(found.file)} --permissions --to AGENT"
    return Note("local-skipped", ACTION, message, found.file, remedy=remedy)


def _differences(permission: Permission) -> Iterator[Note]:
    written = masked(permission.written)
    if permission.never_applied:
        message = _not_carried(permission, permission.never_applied)
        yield Note("policy", ACTION, message, written, remedy=permission.remedy)
    elif permission.is_stuck:
        message, remedy = f"It is not carried. {permission.shortfall}", "Write a rule for it in the manifest's policy."
        yield Note("policy", NOT_PORTABLE, message, written, remedy=remedy, guard_lost=True)
    elif permission.shortfall:
        yield Note("policy", APPROXIMATED, permission.shortfall, written)


def source_changes(project: Project, manifest: Manifest) -> Iterator[Note]:
    """A note for each file whose rules were carried, and are no longer the same."""
    for origin in {origin.file: origin for origin in origins(manifest)}.values():
        carried = {each.hash for each in origins(manifest) if each.file == origin.file}
        if carried != _hashes_now(project, origin) and not _is_absent_from_clone(project, origin):
            message = f"The rules in {project.shown(origin.file)} have changed since they were converted."
            remedy = f"Run hookshift convert --from {origin.agent} --permissions again, with --prune to remove rules."
            yield Note("source-changed", ACTION, message, FIELD, remedy=remedy)


def holds_the_only_copy(project: Project, manifest: Manifest) -> bool:
    by_file = {origin.file: origin for origin in origins(manifest)}
    present = {file: _hashes_now(project, origin) for file, origin in by_file.items()}
    return any(origin.hash not in present[origin.file] for origin in origins(manifest))


def _hashes_now(project: Project, origin: Origin) -> set[str]:
    return {rule_hash(each.rule) for each in provider(origin.agent).permissions(project, origin.file) if each.rule}
