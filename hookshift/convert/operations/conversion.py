"""`convert`: imports its sources into the manifest, and plans the targets."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from ...canonical.errors import HookshiftError
from ...canonical.hook import Hook
from ...canonical.note import ACTION, Note, said
from ...formats.text import split_names
from ...providers.base.layout import MANIFEST
from ...providers.base.project import Project
from ...providers.base.provider import Found, Provider
from ...providers.registry import agents_in_use, provider, target
from ..assess import left_behind, settings_notes
from ..edit import adoption
from ..manifest.built_in import POLICY
from ..manifest.model import Manifest
from ..manifest.policy_import import import_policies
from ..place.placement import place
from ..plan import project_scope
from ..plan.planner import Plan, Planner
from ..sources import discover, merge, permissions
from ..sources.packs import as_name
from .source_choice import Source, no_hooks_of, read_sources


class Options(NamedTuple):
    fail_closed: bool = False
    prune: bool = False
    adopt: bool = False
    bridge: bool = True
    platform: str | None = None
    permissions: bool = False


def named_targets(project: Project, names: list[str], source: discover.NamedAgents = None) -> list[str]:
    sources = split_names(source or ())
    in_use = agents_in_use(project) if "all" in names else []
    found = [each.name for each in in_use if each.name not in sources and each.loads_hooks_in(project)]
    targets = list(dict.fromkeys(found + [target(name).name for name in names if name != "all"]))
    if not targets:
        detail = "\n".join(map(said, left_out_of_all(project, names)))
        raise HookshiftError("no target: no other agent was found here, so name one with --to", detail=detail)
    return targets


def left_out_of_all(project: Project, names: list[str]) -> list[Note]:
    """A note for each agent in use that `all` cannot stand for at this scope."""
    in_use = agents_in_use(project) if "all" in names else []
    return [project_scope.left_out(project, each) for each in in_use if not each.loads_hooks_in(project)]


def _refuse_out_of_reach(planner: Planner, name: str, sources: list[str], targets: list[str], options: Options) -> None:
    """Refuses a target that loads no hooks from a project, and gives the commands that do reach it."""
    project = planner.project
    flags = ["--fail-closed"] if options.fail_closed else []
    for agent in project_scope.out_of_reach(project, targets):
        if name != ".":
            words = ["convert", str(project.path(name)), "--from", ",".join(sources), *flags]
            advice = "To install these hooks for all your projects, run:"
            raise project_scope.refusal(agent, advice, [project_scope.command(words, agent)])
        choices = [["--from", each, "--name", f"{as_name(project.root.name)}-{each}"] for each in sources]
        if set(sources) <= set(earlier_sources(planner.manifest)):
            choices = [[]]  # the manifest has their hooks, and also the policy and the packs
        elif len(sources) == 1:
            choices = [["--from", *sources]]
        commands = [project_scope.linking_command(project, agent, [*each, *flags]) for each in choices]
        advice = project_scope.linking_advice(agent)
        if options.permissions and not permissions.origins(planner.manifest):
            advice = f"Permission rules reach it only from the manifest: convert them for another agent first. {advice}"
        raise project_scope.refusal(agent, advice, commands)


def earlier_sources(manifest: Manifest) -> list[str]:
    origins = [hook.origin for hook in manifest.hooks if hook.origin] + permissions.origins(manifest)
    return list(dict.fromkeys(origin.agent for origin in origins))


def plan_conversion(planner: Planner, name: str, agent: discover.NamedAgents, to: list[str], options: Options) -> Plan:
    project, manifest = planner.project, planner.manifest
    explicit = [target(each).name for each in to if each != "all"]
    sources = read_sources(project, planner.before, name, agent, explicit, earlier_sources(manifest))
    agents = [source.agent for source in sources]
    _refuse_out_of_reach(planner, name, agents, explicit, options)
    targets = named_targets(project, to, agents)
    had_rules = bool(permissions.origins(manifest))
    planner.notes += import_permissions(project, manifest, name, agents, options)
    has_rules = options.permissions and (had_rules or bool(permissions.origins(manifest)))
    _refuse_pointless(planner, name, sources, targets, options, has_rules)
    if options.adopt:
        targets = list(dict.fromkeys([*targets, *(target(each).name for each in agents)]))
    before = {hook.name: hook for hook in manifest.hooks}
    for source in sources:
        import_hooks(planner, name, source, options)
    manifest.targets = list(dict.fromkeys(manifest.targets + targets))
    if options.platform:
        manifest.settings["platform"] = options.platform
    plan = planner.plan()
    touched = {hook.name for hook in manifest.hooks if before.get(hook.name) != hook}
    plan.notes = [note for note in plan.notes if note.target in (None, *targets) or note.hook in touched]
    for other in plan.routed.keys() - targets:  # an earlier target is reported only for the hooks that change in it
        plan.routed[other] = [hook for hook in plan.routed[other] if hook in touched]
        if not plan.routed[other]:
            del plan.routed[other]
    plan.notes += settings_notes.variable_notes(project, plan.hooks)
    plan.notes += left_out_of_all(project, to)
    if name == ".":
        plan.notes += left_behind.notes(project, planner.ledger, agents, manifest.hooks, targets)
        plan.notes += left_behind.other_form(project, planner.before, agents, plan.hooks)
    return plan


def import_permissions(
    project: Project, manifest: Manifest, name: str, agents: list[str], options: Options
) -> list[Note]:
    files = permissions.read(project, name, agents)
    if not options.permissions:
        return permissions.staying_behind(project, manifest, files)
    permissions.refuse_unsupported(agents, options.bridge)
    return permissions.carry(project, manifest, files, prune=options.prune, fail_closed=options.fail_closed)


def import_hooks(planner: Planner, name: str, source: Source, options: Options) -> None:
    project, manifest = planner.project, planner.manifest
    planner.notes += import_policies(
        manifest, source.hooks, prune=options.prune, fail_closed=options.fail_closed, bridge=options.bridge
    )
    source = source._replace(found=[each for each in source.found if each.hook.type != POLICY])
    is_from_source = _from_source(project, name, source)
    hooks, notes = merge.merged(manifest.hooks, source.hooks, is_from_source, planner.before, options.prune)
    manifest.hooks = [_with_options(hook, options) if is_from_source(hook) else hook for hook in hooks]
    pairs = merge.pair_up([hook for hook in manifest.hooks if is_from_source(hook)], source.hooks)
    names = {found.name: kept for kept, found in pairs.items()}
    planner.notes += source.notes + notes
    planner.notes += [replace(note, hook=names.get(each.hook.name)) for each in source.found for note in each.notes]
    if options.adopt:
        _adopt(planner, source, names)


def _refuse_pointless(
    planner: Planner, name: str, sources: list[Source], targets: list[str], options: Options, has_rules: bool
) -> None:
    if name == MANIFEST:
        raise HookshiftError("is this project's own manifest: edit its targets, and run hookshift sync", name)
    is_installed = any(each.has_our_entries for each in sources) and planner.manifest.text is not None
    prunes = options.prune and any(each.agent in earlier_sources(planner.manifest) for each in sources)
    if not (any(each.found for each in sources) or is_installed or prunes or has_rules):
        raise no_hooks_of(planner.project, name, sources, targets, planner.notes)
    source = sources[0]
    title, loaded = provider(source.agent).title, provider(source.agent).files(planner.project)
    is_own = len(sources) == 1 and source.found and all(each.file in loaded for each in source.found)
    if targets == [source.agent] and is_own and not options.adopt:
        raise HookshiftError(f"nothing to convert: these are {title}'s own hooks. To bridge them there, add --adopt.")
    refuse_contradiction(options)


def refuse_contradiction(options: Options) -> None:
    if options.adopt and not options.bridge:
        raise HookshiftError("--adopt sends the source through the bridge, so it cannot go with --no-bridge")


def usual_files(project: Project, owner: Provider) -> set[str]:
    """The files of this agent that a conversion of the whole project covers."""
    shared = {*owner.files(project), *owner.unloaded_files(project)} - set(owner.local_places)
    return shared | set(owner.files_of_plugins(project, enabled=False))


def _from_source(project: Project, name: str, source: Source) -> Callable[[Hook], bool]:
    """Tells the manifest's hooks that this reading speaks for from those that came from other files."""
    owner = provider(source.agent)
    read = {each.file for each in source.found}
    usual = usual_files(project, owner)

    def covers(file: str) -> bool:
        if name != ".":
            return file == name or file.startswith(name + "/")
        return file in usual or not project.path(file).exists()

    def is_from_source(hook: Hook) -> bool:
        if not hook.origin or hook.origin.agent != owner.name:
            return False
        return hook.origin.file in read or covers(hook.origin.file)

    return is_from_source


def _with_options(hook: Hook, options: Options) -> Hook:
    return replace(hook, bridge=options.bridge, on_failure="block" if options.fail_closed else hook.on_failure)


def _adopt(planner: Planner, source: Source, names: dict[str, str]) -> None:
    """A hook that the bridge could not run in its own agent stays where it is."""
    owner, kept = provider(source.agent), {hook.name: hook for hook in planner.manifest.hooks}
    in_plugins = owner.files_of_plugins(planner.project)  # other projects may use these files too
    by_file: dict[str, list[Found]] = {}
    for each in source.found:
        hook = kept[names[each.hook.name]]
        if (
            each.file not in in_plugins
            and adoption.can_adopt(planner.project, owner, each)
            and place(hook, owner).is_bridged
        ):
            by_file.setdefault(each.file, []).append(each.with_hook(origin=hook.origin))
            planner.adopting.add(hook.name)
        elif hook.origin:
            message = f"It stays in {hook.origin.file}: the bridge cannot take its place there."
            planner.notes.append(Note("held", ACTION, message, hook=hook.name, target=owner.name))
    for file, found in by_file.items():
        adoption.adopt(planner.pending, planner.ledger, owner, file, found)
