"""`install`, `sync` and `uninstall`, as plans."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from ...bridge.text.values import dig
from ...canonical.errors import HookshiftError, near_miss
from ...canonical.hook import Hook, digest
from ...canonical.note import ACTION, Note
from ...formats import marked_block
from ...formats.jsonc import Document
from ...providers.base.layout import MANIFEST, pack_folder
from ...providers.base.project import Project
from ...providers.base.provider import Found, Provider
from ...providers.registry import provider, target
from ..assess import left_behind, settings_notes
from ..edit.adoption import list_holding
from ..edit.ledger import Ledger
from ..manifest.model import Manifest, Pack
from ..plan import removals
from ..plan.planner import Plan, Planner
from ..sources import discover, merge, pack_files, packs, permissions
from . import source_changes
from .conversion import left_out_of_all, named_targets
from .source_choice import nothing_to_convert


def plan_install(planner: Planner, path: Path, to: list[str], wanted: Pack, copy: bool) -> Plan:
    project, manifest, folder = planner.project, planner.manifest, pack_folder(wanted.name)
    planner.view = replace(project, moved={folder: path.resolve(), **project.moved})
    earlier = next((pack for pack in manifest.packs if pack.name == wanted.name), None)
    known = earlier or wanted._replace(targets=[])
    named = named_targets(project, to)
    pack = Pack(
        wanted.name,
        targets=list(dict.fromkeys(manifest.targets_of(known) + named)),
        via=pack_files.attach(planner.pending, planner.ledger, wanted.name, path.resolve(), copy),
        source=wanted.source or known.source,
        on_failure=wanted.on_failure or known.on_failure,
        upstream=wanted.upstream,
        only_inside=wanted.only_inside or known.only_inside,
    )
    planner.ledger.packs.pop(pack.name, None)  # asked for by name, it is taken as it is now
    hooks, notes = packs.read(planner.view, pack, planner.ledger)
    if not hooks:
        raise nothing_to_convert(planner.view, folder, "hooks", notes)
    if earlier:
        manifest.packs = [pack if each is earlier else each for each in manifest.packs]
    else:
        manifest.packs = [*manifest.packs, pack]
    plan = planner.plan()
    names = {hook.name for hook in hooks}
    plan.hooks = hooks
    plan.routed = {agent: [name for name in plan.routed[agent] if name in names] for agent in named}
    plan.notes = [note for note in plan.notes if note.target in (None, *named) and note.hook in (None, *names)]
    plan.notes += settings_notes.variable_notes(planner.view, hooks)
    plan.notes += left_out_of_all(project, to)
    if pack.only_inside:
        plan.notes += _left_in_the_project(Project(path.resolve()), hooks, named)
    return plan


def _left_in_the_project(linked: Project, hooks: list[Hook], targets: list[str]) -> list[Note]:
    """What a conversion of that project would leave behind too: plugins from elsewhere, and permission rules."""
    sources, manifest = list(dict.fromkeys(hook.agent for hook in hooks)), Manifest.load(linked)
    rules = permissions.staying_behind(linked, manifest, permissions.read(linked, ".", sources))
    return [*left_behind.notes(linked, Ledger.load(linked), sources, manifest.hooks, targets), *rules]


def plan_sync(planner: Planner) -> Plan:
    manifest = planner.manifest
    if manifest.text is None:
        raise HookshiftError("does not exist; run hookshift convert, or write it", planner.project.shown(MANIFEST))
    if manifest.is_blank:
        raise planner.blank_manifest_error()
    if not manifest.targets and any(hook.targets is None for hook in manifest.own_hooks):
        raise HookshiftError("names no targets for its hooks; add `targets: [AGENT]`", planner.project.shown(MANIFEST))
    plan = planner.plan()
    removals.refuse_newly_dead_matchers(planner.before, plan.hooks, plan.notes)
    plan.notes += settings_notes.variable_notes(planner.project, plan.hooks)
    return plan


def plan_uninstall(planner: Planner, pack: str | None, agent: str | None) -> Plan:
    manifest = planner.manifest
    if not planner.has_ledger:
        _claim_strays(planner, agent)
    if pack or agent:
        planner.refuse_blank_manifest()
        _take_out(planner, pack, agent)
        if manifest.packs or (manifest.own_hooks and manifest.own_targets) or not planner.manifest_is_ours:
            plan = planner.plan()
            return replace(plan, notes=[])
    is_only_copy = _holds_the_only_copy(planner)
    keep = is_only_copy or not planner.manifest_is_ours
    if keep and (pack or agent):
        return replace(planner.plan(), notes=[])
    if keep:
        planner.notes.append(_manifest_kept(planner, is_only_copy))
    return planner.plan_removal(keep)


def _manifest_kept(planner: Planner, is_only_copy: bool) -> Note:
    has_own = any(not hook.origin for hook in planner.manifest.own_hooks)
    holds = "holds hooks that are nowhere else" if is_only_copy or has_own else "may hold edits of yours"
    message = f"{planner.project.shown(MANIFEST)} {holds}, so it was kept."
    return Note("manifest-kept", ACTION, message, remedy="hookshift sync installs it again.")


def _holds_the_only_copy(planner: Planner) -> bool:
    try:
        pairs, _ = merge.sources_now(planner.project, planner.manifest.hooks, planner.before)
        has_lone_rules = permissions.holds_the_only_copy(planner.project, planner.manifest)
    except HookshiftError:  # a broken source is no copy
        return True
    return has_lone_rules or bool(source_changes.vanished(planner, set(pairs)))


def _take_out(planner: Planner, pack: str | None, agent: str | None) -> None:
    manifest = planner.manifest
    # A run that was cut short may have taken the pack out of the manifest already.
    names = list(dict.fromkeys([*(each.name for each in manifest.packs), *planner.before.packs]))
    name = pack and (pack if pack in names else packs.pack_name(Path(pack).resolve(), names))
    if name and name not in names:
        raise HookshiftError(f"no pack named {name} is installed.{near_miss(name, names)}")
    if agent:
        target(agent)
    kept = []
    for each in manifest.packs:
        # A pack without targets of its own follows the manifest's.
        is_concerned = each.name == name if name else each.targets is not None
        if is_concerned:
            staying = [other for other in manifest.targets_of(each) if other != agent] if agent else []
            each = each._replace(targets=staying)
        if each.targets != []:
            kept.append(each)
    manifest.packs = kept
    if not name:
        manifest.targets = [other for other in manifest.targets if other != agent]
        manifest.hooks = [_without_target(hook, agent) for hook in manifest.hooks]


def _without_target(hook: Hook, agent: str | None) -> Hook:
    return replace(hook, targets=[other for other in hook.targets if other != agent]) if hook.targets else hook


def _claim_strays(planner: Planner, agent: str | None) -> None:
    """Without a ledger, what starts the bridge is still ours to remove."""
    for name, reading in discover.read_all(planner.project, planner.before).items():
        for found in (each for each in reading.found if each.is_bridge and agent in (None, name)):
            _claim(planner, provider(name), found)


def _claim(planner: Planner, owner: Provider, found: Found) -> None:
    ledger, file = planner.ledger, found.file
    content, aside = planner.pending.get(file), owner.aside(file)
    if file.endswith(".toml"):
        ledger.blocks[file] = [digest(marked_block.block_in(planner.pending.text(file) or ""))]
    elif any(isinstance(step, int) for step in found.at):
        at = list_holding(found.at)
        item = dig(Document(planner.pending.text(file) or "", file).root.value, *found.at[: len(at) + 1])
        ledger.entries.setdefault(file, []).append({"at": list(at), "hash": digest(item)})
    elif content:
        ledger.files[file] = [content.hash]
        if aside and planner.pending.get(aside):
            ledger.asides[file] = aside
