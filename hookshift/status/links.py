"""Whether a project's hooks reach the agents that have user scope only. That differs by machine, so it is a hint."""

from __future__ import annotations

from collections.abc import Iterator

from ..canonical.errors import HookshiftError
from ..canonical.note import ACTION, Note
from ..convert.edit.ledger import Ledger
from ..convert.manifest.model import Manifest, Pack
from ..convert.plan import project_scope
from ..convert.sources import packs
from ..providers.base.layout import pack_folder
from ..providers.base.project import Project
from ..providers.base.provider import Provider
from ..providers.registry import open_home


def link_hints(project: Project, agents: list[str]) -> Iterator[Note]:
    for agent in project_scope.out_of_reach(project, agents):
        try:
            yield from _hints_for(project, agent)
        except HookshiftError:
            continue  # a fault at user scope is for that scope's own commands to report


def _hints_for(project: Project, agent: Provider) -> Iterator[Note]:
    home = open_home([agent])
    manifest, ledger = Manifest.load(home), Ledger.load(home)
    links = [
        pack
        for pack in manifest.packs
        if agent.name in manifest.targets_of(pack) and home.path(pack_folder(pack.name)).resolve() == project.root
    ]
    if not links:
        yield project_scope.left_out(project, agent)
    elif any(_has_changed(home, pack, ledger) for pack in links):
        message = f"This project's hooks have changed since they were installed in {agent.title}."
        yield Note("user-scope-only", ACTION, message, remedy="Run hookshift sync --scope user.")


def _has_changed(home: Project, pack: Pack, ledger: Ledger) -> bool:
    hooks, *_ = packs.read(home, pack, ledger)
    return [hook.to_dict() for hook in hooks] != ledger.packs.get(pack.name)
