"""The hooks that a plan takes out of a target. None goes unnamed, and none goes because a file is missing."""

from __future__ import annotations

from ...canonical.errors import HookshiftError
from ...canonical.hook import Hook
from ...canonical.note import ACTION, Note, said
from ...formats.text import series
from ...providers.base.layout import pack_folder
from ...providers.base.project import Project
from ...providers.registry import is_provider, provider
from ..edit.ledger import Ledger
from ..manifest.model import Manifest
from ..sources import packs
from ..sources.pack_damage import ACCEPT
from .installed_routes import routed_hooks
from .target_plan import TargetPlan

_IF_UNMEANT = "If that was not meant, restore it and sync again."


def installed_by(targets: list[TargetPlan]) -> dict[str, list[str]]:
    installed = {}
    for plan in targets:
        placements = [*plan.placements, *plan.routes.placements]  # only the routes have the displaced hooks
        if names := [each.hook.name for each in placements if each.is_placed]:
            installed[plan.target.name] = list(dict.fromkeys(names))
    return installed


def removed_hooks(project: Project, before: Ledger, targets: list[TargetPlan]) -> dict[str, list[str]]:
    """For each hook's name, the agents that will no longer run it."""
    staying = {(agent, name) for agent, names in installed_by(targets).items() for name in names}
    for plan in targets:
        staying |= {(plan.target.name, note.hook) for note in plan.notes if note.code == "held" and note.hook}
    # A displaced hook is named after its file, and moves back to its slot once we leave that.
    moving_back = {aside for aside in before.asides.values() if project.path(aside).exists()}
    removed: dict[str, list[str]] = {}
    # The routes answer for a ledger that is lost, or that an earlier release wrote. They lack the plain entries.
    for agent, names in (before.installed or routed_hooks(project)).items():
        for name in names:
            if is_provider(agent) and (agent, name) not in staying and name not in moving_back:
                removed.setdefault(name, []).append(agent)
    return removed


def refuse_for_absent_packs(project: Project, manifest: Manifest, removed: dict[str, list[str]]) -> None:
    """Without the ledger's record of its hooks, nothing can stand in for a pack that is not here."""
    for pack in (pack for pack in manifest.packs if packs.is_absent(project, pack)):
        for name, agents in removed.items():
            if name.startswith(f"{pack.name}/") and set(agents) & set(manifest.targets_of(pack)):
                cause = f"is not on this machine, and the ledger has no record of its hook {name}. Restore either."
                raise HookshiftError(cause, project.shown(pack_folder(pack.name)))


def refuse_newly_dead_matchers(before: Ledger, hooks: list[Hook], notes: list[Note]) -> None:
    """A typo in a pack's matcher would leave the hook installed, and watching nothing."""
    earlier = {record["name"]: record.get("matcher") for records in before.packs.values() for record in records}
    changed = {hook.name: hook for hook in hooks if earlier.get(hook.name, hook.matcher) != hook.matcher}
    for note in notes:
        if note.code == "dead-matcher" and (hook := changed.get(note.hook or "")):
            cause = f"the hook {hook.name} would no longer fire, so nothing was changed"
            detail = f"{said(note)}\n{ACCEPT}"
            raise HookshiftError(cause, hook.origin.file if hook.origin else None, detail=detail)


def notes(removed: dict[str, list[str]]) -> list[Note]:
    return [
        Note("hook-removed", ACTION, f"It is taken out of {_titles(agents)}.", hook=name, remedy=_IF_UNMEANT)
        for name, agents in removed.items()
    ]


def _titles(agents: list[str]) -> str:
    return series([provider(agent).title for agent in agents])
