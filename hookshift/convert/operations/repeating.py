"""`convert` without `--to`: does again what the manifest shows was done before."""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from ...canonical.errors import HookshiftError
from ...canonical.hook import Hook, Origin
from ...formats.text import counted, series, split_names
from ...providers.base.project import PROJECT, Project
from ...providers.catalogue import RUNNABLE
from ...providers.registry import agents_in_use, provider
from ..assess import left_behind, settings_notes
from ..plan.planner import Plan, Planner
from ..sources import discover, permissions
from . import conversion
from .conversion import Options
from .source_choice import nothing_to_convert, read_sources


def plan_repetition(planner: Planner, name: str, agent: discover.NamedAgents, options: Options) -> Plan:
    manifest, named = planner.manifest, split_names(agent or ())
    if not manifest.targets:
        raise _first_conversion(planner, name, named)
    earlier = conversion.earlier_sources(manifest)
    if name != "." or not earlier or not set(named) <= set(earlier):
        return conversion.plan_conversion(planner, name, agent, manifest.targets, options)
    in_whole = []
    for source in named or earlier:
        for place in _places_read(planner, source):
            _convert_again(planner, place, source, options)
            in_whole += [source] if place == "." else []
    if options.platform:
        manifest.settings["platform"] = options.platform
    plan = planner.plan()
    plan.notes += settings_notes.variable_notes(planner.project, plan.hooks)
    plan.notes += left_behind.notes(planner.project, planner.ledger, in_whole, manifest.hooks, manifest.targets)
    plan.notes += left_behind.other_form(planner.project, planner.before, in_whole, plan.hooks)
    return plan


def _places_read(planner: Planner, agent: str) -> list[str]:
    """`.` for the project as a whole, and each file or folder that was converted by name."""
    project, owner = planner.project, provider(agent)
    usual = conversion.usual_files(project, owner)
    origins = [(hook.origin, _folder_of(hook)) for hook in planner.manifest.hooks if hook.origin]
    origins += [(origin, None) for origin in permissions.origins(planner.manifest)]
    places = []
    for origin, folder in origins:
        if origin.agent != agent:
            continue
        if origin.file in usual or _is_gone_from_its_usual_place(project, origin):
            places.append(".")
        elif project.path(origin.file).exists():
            places.append(folder or origin.file)
    folders = [place for place in places if place != "."]
    return [place for place in dict.fromkeys(places) if not any(place.startswith(f"{each}/") for each in folders)]


def _is_gone_from_its_usual_place(project: Project, origin: Origin) -> bool:
    owner = provider(origin.agent)
    is_usual = owner.claims(project, origin.file) and origin.file not in owner.local_places
    return is_usual and not project.path(origin.file).exists()


def _folder_of(hook: Hook) -> str | None:
    """The folder that it was pointed at on import. Reading its file alone would undo that."""
    above = map(str, PurePosixPath(hook.origin.file if hook.origin else "").parents)
    pointed = {hook.scripts_dir, hook.project_dir, hook.cwd, hook.plugin_root} - {"."}
    return next((folder for folder in above if folder in pointed), None)


def _convert_again(planner: Planner, place: str, agent: str, given: Options) -> None:
    project, manifest = planner.project, planner.manifest
    before = {hook.name: hook for hook in manifest.hooks if hook.origin and hook.origin.agent == agent}
    options = _as_before(planner, agent, list(before.values()), given)
    (source,) = read_sources(project, planner.before, place, agent, [], [])
    planner.notes += conversion.import_permissions(project, manifest, place, [agent], options)
    conversion.import_hooks(planner, place, source, options)
    if options.adopt and agent not in manifest.targets:
        manifest.targets = [*manifest.targets, agent]
    if given.bridge:  # each hook stays as bridged or as plain as it was
        manifest.hooks = [replace(hook, bridge=before.get(hook.name, hook).bridge) for hook in manifest.hooks]


def _as_before(planner: Planner, agent: str, hooks: list[Hook], given: Options) -> Options:
    """A new hook gets what all the earlier ones of its source have."""
    was_closed = bool(hooks) and all(hook.on_failure == "block" for hook in hooks)
    was_plain = bool(hooks) and not any(hook.bridge for hook in hooks)
    had_rules = any(origin.agent == agent for origin in permissions.origins(planner.manifest))
    options = given._replace(
        fail_closed=given.fail_closed or was_closed,
        adopt=given.adopt or any(record["agent"] == agent for record in planner.before.adopted),
        bridge=given.bridge and not was_plain,
        permissions=given.permissions or had_rules,
    )
    conversion.refuse_contradiction(options)
    return options


def _first_conversion(planner: Planner, name: str, named: list[str]) -> HookshiftError:
    project = planner.project
    readings = discover.read_all(project, planner.before, name, named)
    counts = {agent: len(discover.users_hooks(reading)) for agent, reading in readings.items()}
    sources = [agent for agent, count in counts.items() if count and provider(agent).is_source]
    if not sources:
        notes = [note for reading in readings.values() for note in reading.notes]
        return nothing_to_convert(project, name, "hooks", notes)
    found = series([f"{counted(counts[agent], 'hook')} of {provider(agent).title}" for agent in sources])
    detail = "\n".join(_advice(project, name, sources))
    return HookshiftError(f"found {found}, but no target: name one with --to", detail=detail)


def _advice(project: Project, name: str, sources: list[str]) -> Iterator[str]:
    own = {*sources, *(provider(agent).partner for agent in sources)}
    targets = [each.name for each in agents_in_use(project) if each.name not in own]
    if targets:
        yield "To convert for the other agents found here, run:"
    else:
        targets = [agent for agent in RUNNABLE if agent not in own][:1]
        yield "No other agent was found here. hookshift audit ranks them all. For example, run:"
    words = ["hookshift", "convert", *([] if name == "." else [project.shown(name)])]
    words += ["--from", ",".join(sources), "--to", ",".join(targets)]
    yield "  " + shlex.join(words if project.scope == PROJECT else [*words, "--scope", project.scope])
