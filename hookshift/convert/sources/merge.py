"""Imports a source's hooks into the manifest, and knows which of them the source still holds."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import replace

from ...canonical.hook import FROM_SETUP, Hook
from ...canonical.note import ACTION, Note
from ...providers.base.project import Project
from ...providers.registry import provider
from ..edit.ledger import Ledger
from ..manifest.hook_state import is_unedited
from . import discover

# From the surest sign that two hooks are one, to the weakest.
_LIKENESS: tuple[Callable[[Hook], Hashable], ...] = (
    lambda hook: hook.origin and hook.origin.hash,
    lambda hook: (hook.event, hook.run, hook.url, hook.type),
    lambda hook: (hook.event, hook.matcher, hook.name.rstrip("-0123456789")),
    lambda hook: hook.run or hook.name,
)


def pair_up(kept: list[Hook], found: list[Hook]) -> dict[str, Hook]:
    """For the name of each manifest hook, what its source holds now."""
    pairs: dict[str, Hook] = {}
    for likeness in _LIKENESS:
        taken = {id(hook) for hook in pairs.values()}
        waiting: dict[Hashable, deque[Hook]] = {}
        for hook in (hook for hook in found if id(hook) not in taken):
            waiting.setdefault((hook.origin and hook.origin.file, likeness(hook)), deque()).append(hook)
        for hook in (hook for hook in kept if hook.name not in pairs):
            if queue := waiting.get((hook.origin and hook.origin.file, likeness(hook))):
                pairs[hook.name] = queue.popleft()
    return pairs


def merged(
    hooks: list[Hook], found: list[Hook], is_from_source: Callable[[Hook], bool], ledger: Ledger, prune: bool
) -> tuple[list[Hook], list[Note]]:
    pairs = pair_up([hook for hook in hooks if is_from_source(hook)], found)
    result, notes = [], []
    for hook in hooks:
        now = pairs.get(hook.name)
        if now and _hash(now) != _hash(hook):
            if is_unedited(hook):
                hook = replace(
                    now, name=hook.name, targets=hook.targets, on_failure=now.on_failure or _added_on_failure(hook)
                )
            else:
                message = "It was edited both in the manifest and in its source. The manifest's version is installed."
                remedy = "To take the source's version, delete the hook from the manifest and convert again."
                notes.append(Note("both-edited", ACTION, message, hook=hook.name, remedy=remedy))
        elif now:
            hook = replace(hook, **{name: getattr(now, name) for name in FROM_SETUP})
        elif hook.origin and is_from_source(hook) and not ledger.has_adopted(hook.origin):
            if prune:
                continue
            notes.append(vanished(hook))
        result.append(hook)
    paired, names = {id(hook) for hook in pairs.values()}, discover.Names(hook.name for hook in result)
    return result + [replace(hook, name=names.take(hook.name)) for hook in found if id(hook) not in paired], notes


def vanished(hook: Hook) -> Note:
    message = f"It is no longer in {hook.origin and hook.origin.file}, and stays installed from the manifest."
    return Note("source-vanished", ACTION, message, hook=hook.name, remedy="To remove it, convert with --prune.")


def sources_now(project: Project, hooks: list[Hook], ledger: Ledger) -> tuple[dict[str, Hook], list[Hook]]:
    """What the files that these hooks came from hold now: the pairs, and the hooks that are new there."""
    origins = {(hook.origin.agent, hook.origin.file) for hook in hooks if hook.origin}
    # A plugin that a converted setup enables later is new in it.
    converted = {agent for agent, file in origins if file in provider(agent).files(project)}
    origins |= {(agent, file) for agent in converted for file in provider(agent).files_of_plugins(project)}
    found = []
    for agent, file in sorted(origins):
        source = provider(agent)
        present = [name for name in (file, source.aside(file)) if name and project.path(name).is_file()]
        files = [file] if source.text_moved_from(project, file) else present
        found += [each.hook for each in discover.users_hooks(discover.read(project, source, files, ledger))]
    pairs = pair_up([hook for hook in hooks if hook.origin], found)
    paired = {id(hook) for hook in pairs.values()}
    return pairs, [hook for hook in found if id(hook) not in paired]


def has_changed(hook: Hook, now: Hook) -> bool:
    if any(now.settings_env.get(name) != value for name, value in hook.settings_env.items()):
        return True
    # A hook from another folder was pointed at it on import, which reading its file alone does not repeat.
    pointed = replace(now, cwd=hook.cwd, project_dir=hook.project_dir, scripts_dir=hook.scripts_dir)
    return _hash(hook) not in (_hash(now), pointed.fingerprint())


def _hash(hook: Hook) -> str:
    return hook.origin.hash if hook.origin else ""


def _added_on_failure(hook: Hook) -> str | None:
    """What --fail-closed gave an otherwise unedited hook."""
    return None if replace(hook, bridge=True).fingerprint() == _hash(hook) else hook.on_failure
