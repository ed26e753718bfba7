"""`install` and `update`: they get each pack's files, and have the rest planned."""

from __future__ import annotations

from dataclasses import replace

from ...canonical.errors import HookshiftError, near_miss
from ...canonical.note import ACTION, Note
from ...convert.manifest.model import COPY, Pack, Upstream
from ...convert.operations import updating, upkeep
from ...convert.operations.updating import NewVersion
from ...convert.plan.planner import Plan, Planner
from ...formats import git_url
from ...providers.base.layout import pack_folder, pack_holding
from . import shortfall
from .locating import Located, Locator


def plan_install(planner: Planner, locator: Locator, wanted: Pack, to: list[str], copy: bool) -> Plan:
    """A `wanted` pack without a name gets its own."""
    installed = {pack.name: pack for pack in planner.manifest.packs}
    found = locator.locate(_with_earlier_pin(wanted, list(installed.values())), wanted.source)
    name = wanted.name or found.name(list(installed))
    if not (copy or found.is_fetched):
        linked = wanted._replace(name=name, upstream=Upstream())
        return upkeep.plan_install(planner, found.folder, to, linked, copy=False)
    if wanted.only_inside or (name in installed and installed[name].only_inside):
        raise HookshiftError("--only-inside is for a project that is linked where it lies, and not for a copy")
    if name in installed and not planner.pending.force:
        _refuse_other_pack(installed[name], found.upstream)
    pack = wanted._replace(name=name, upstream=found.upstream, source=wanted.source or agent_of(found))
    plan = upkeep.plan_install(planner, locator.copy_of(found, name, pack.source), to, pack, copy=True)
    return with_shortfall(planner, plan, {name: found})


def _with_earlier_pin(wanted: Pack, installed: list[Pack]) -> Upstream:
    """Installing a pack for one more agent does not update it."""
    asked = wanted.upstream
    if asked.rev or not asked.url:
        return asked
    for pack in installed:
        if _address(pack.upstream) == _address(asked) and wanted.name in ("", pack.name):
            return pack.upstream._replace(url=asked.url)
    return asked


def _address(upstream: Upstream) -> tuple[str | None, ...]:
    return upstream.url and git_url.without_credentials(upstream.url), upstream.path, upstream.plugin


def _refuse_other_pack(earlier: Pack, upstream: Upstream) -> None:
    if (
        earlier.via == COPY
        and (earlier.upstream.url or upstream.url)
        and _address(earlier.upstream) != _address(upstream)
    ):
        place = earlier.upstream.url or earlier.upstream.folder or "a folder"
        raise HookshiftError(
            f"another pack is named {earlier.name}, from {place}. Use --name, or --force to replace it."
        )


def agent_of(found: Located) -> str | None:
    """A plugin whose hooks all stand in its marketplace entry has nothing else to show whose it is."""
    return found.offer.agent.name if found.offer and found.offer.listing.declared_hooks else None


def plan_update(planner: Planner, locator: Locator, name: str | None, revision: str | None) -> Plan:
    chosen = _chosen(planner, name, revision)
    versions, found, skipped = [], {}, []
    for pack in chosen:
        if reason := _why_not(planner, pack):
            if name:
                raise HookshiftError(f"the pack {name} cannot be updated: {reason}")
            skipped += [Note("pack-missing", ACTION, f"{pack.name} was not checked: {reason}", pack.name)]
            continue
        latest = pack.upstream._replace(rev=revision or pack.upstream.rev, commit=None, plugin_commit=None)
        found[pack.name] = located = locator.locate(latest, pack.source)
        new = pack._replace(upstream=located.upstream, source=pack.source or agent_of(located))
        versions.append(NewVersion(new, locator.copy_of(located, pack.name, new.source)))
    plan = updating.plan_update(planner, versions)
    plan.notes += skipped
    return with_shortfall(planner, plan, {each.name: found[each.name] for each in plan.updates if each.is_behind})


def _chosen(planner: Planner, name: str | None, revision: str | None) -> list[Pack]:
    installed = {pack.name: pack for pack in planner.manifest.packs}
    if name is not None and name not in installed:
        raise HookshiftError(f"no pack named {name} is installed.{near_miss(name, list(installed))}")
    chosen = [installed[name]] if name else [pack for pack in installed.values() if pack.via == COPY]
    if revision is not None:
        git_url.check_revision(revision)
        if len(chosen) != 1 or not chosen[0].upstream.url:
            raise HookshiftError("--rev is for one pack from git; name that pack")
    return chosen


def _why_not(planner: Planner, pack: Pack) -> str | None:
    upstream = pack.upstream
    if pack.via != COPY:
        return "it is linked, so hookshift sync brings in its changes."
    if not (upstream.url or upstream.folder):
        return "the manifest does not say where it came from. Run hookshift install --copy on it once more."
    if upstream.folder and not planner.project.path(upstream.folder).is_dir():
        return f"{planner.project.shown(upstream.folder)} is not on this machine."
    return None


def with_shortfall(planner: Planner, plan: Plan, copied: dict[str, Located]) -> Plan:
    """Adds the notes on what the copied packs lack, and refuses one whose hook file lies outside it."""
    for hook in plan.hooks:
        name = hook.name.partition("/")[0]
        if name in copied and hook.origin and pack_holding(hook.origin.file) != pack_folder(name):
            raise HookshiftError(
                f"names a hook file by a path that leaves the pack, to {hook.origin.file}", str(copied[name].folder)
            )
    lacking = [note for name, found in copied.items() for note in shortfall.not_copied(planner.view, name, found, plan)]
    told = {note.hook for note in lacking if note.defeats_hook}
    notes = [note for note in plan.notes if note.code != "script-missing" or note.hook not in told]
    return replace(plan, notes=notes + lacking, copied=list(copied))
