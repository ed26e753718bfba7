"""Notes on a target itself: its gaps, the steps to take in it, and the other agents' files that it runs too."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...canonical.hook import Hook
from ...canonical.note import ACTION, Note
from ...providers.base.project import PROJECT, Project
from ...providers.base.provider import Provider
from ...providers.registry import provider


def firing_twice(project: Project, hook: Hook, holder: str, targets: Sequence[Provider]) -> Iterator[Note]:
    """A note for each of the targets that also runs the original, which the agent `holder` has."""
    source = provider(holder)
    file = hook.origin.file if hook.origin else ""
    guests = [target for target in targets if _also_runs(project, target, holder, file)]
    if not guests or file not in source.files(project):
        return
    # The manifest holds a copy of an entry, but not of a hook that is a whole file.
    remedy = "Convert with --adopt." if source.script(hook) else "Convert with --adopt, or delete the original entry."
    for target in guests:
        if source.shares_file(project, file, target.name):
            message = f"It fires twice: {target.title} also runs the original in {file}."
            yield Note("fires-twice", ACTION, message, hook=hook.name, target=target.name, remedy=remedy)


def _also_runs(project: Project, target: Provider, holder: str, file: str) -> bool:
    is_guest = project.scope in target.also_loads.get(holder, ()) or target.partner == holder
    return is_guest or (target.fork_of == holder and target.also_runs(project, file))


def target_notes(project: Project, target: Provider) -> list[Note]:
    capabilities = target.capabilities
    gaps = (*target.gaps, *(capabilities.project_gaps if project.scope == PROJECT else ()))
    unproven = () if capabilities.version else (f"{target.title} is supported from documentation, not run.",)
    # No conversion can close a gap, so it is the user's to mind, and --strict can still be met.
    notes = [Note("target-gap", ACTION, text, target=target.name) for text in (*unproven, *gaps)]
    return notes + [Note("target-step", ACTION, text, target=target.name) for text in capabilities.steps]
