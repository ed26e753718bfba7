"""Turns a manifest into the changes that bring a project in line with it. Nothing is written here."""

from __future__ import annotations

import copy
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from ...bridge.routes import VERSION as ROUTES_VERSION
from ...bridge.text.values import mapping, parsed
from ...canonical.errors import HookshiftError, check_version
from ...canonical.hook import Hook, digest
from ...canonical.note import Note
from ...formats.json_layout import laid_out
from ...providers.base import layout
from ...providers.base.project import PROJECT, Project, git_root
from ...providers.base.registration import JsonItem, OwnedFile, TomlItem
from ...providers.registry import provider, target
from ..assess import hook_notes
from ..edit import adoption, attributes, json_entries, owned_files, toml_entries
from ..edit.ledger import Ledger
from ..edit.pending import Change, Content, PendingChanges, Step
from ..manifest import schema
from ..manifest import writing as manifest_text
from ..manifest.model import COPY, OUTSIDE_LINK, Manifest, text_hash
from ..merging import mending
from ..scripts.hook_code import code_of
from ..sources import merge, pack_files, packs
from . import bundle, installed_routes, lost_ledger, on_windows, project_scope, removals, shared_files
from .entry_notes import entries_to_review
from .notes_text import notes_file
from .pack_update import PackUpdate
from .target_plan import PlanContext, TargetPlan, marker

_IGNORED = ("__pycache__/", "node_modules/", "/package-lock.json", "*.hookshift-tmp", "/journal*", "/debug*")
# These outlast an uninstall, and must stay out of git.
_LEFT_BEHIND = tuple(f"{layout.FOLDER}/{name}" for name in ("journal*", "debug*", "node_modules/*/package.json"))


@dataclass
class Plan:
    project: Project
    changes: list[Change] = field(default_factory=list)
    hooks: list[Hook] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    folders: list[str] = field(default_factory=list)  # ours, to remove once they are empty
    consulted: list[str] = field(default_factory=list)  # the files that it could have changed
    routed: dict[str, list[str]] = field(default_factory=dict)  # the names of each target's hooks
    copied: list[str] = field(default_factory=list)  # the packs that it copies in
    updates: list[PackUpdate] = field(default_factory=list)


class Planner:
    """Operations edit `manifest`, then call `plan` once."""

    def __init__(self, project: Project, force: bool = False) -> None:
        if project.scope == PROJECT and project.root == Path.home().resolve():
            # A project's entries look for the bridge in whichever project the agent is in.
            raise HookshiftError("is your home folder, whose hooks run in every project; use --scope user", "~")
        self.pending = PendingChanges(project, force)
        self.pending.get(layout.LEDGER)
        self.pending.text(layout.MANIFEST)
        mended = mending.mended(self.pending)
        project, self.before, self.conflicted = mended
        self.project = self.pending.project = project
        self.view = project  # also shows a pack that is about to be attached
        self.manifest = Manifest.load(project)
        self.has_ledger = bool(self.before.id)
        if not self.has_ledger:
            lost_ledger.recover(project, self.manifest, self.before)
        self.ledger = copy.deepcopy(self.before)
        self.notes = mended.notes()  # about this run or this machine, so not for NOTES.md
        self.targets: list[TargetPlan] = []
        self.adopting: set[str] = set()  # the hooks that this run takes out of their source
        self.interim_bundle: Content | None = None  # serves both the routes that go and those that come

    def plan(self) -> Plan:
        self._write_manifest()
        routed = self._hooks_by_target()
        hooks = list({hook.name: hook for each in routed.values() for hook in each}.values())
        self.ledger.id = self.ledger.id or _new_id(self.project, hooks)
        self._release(self.manifest.own_targets, [pack.name for pack in self.manifest.packs])
        hook_codes = {hook.name: code_of(self.view, hook) for hook in hooks}
        of_texts = [note for hook in hooks for note in hook_notes.text_notes(self.project, hook, hook_codes[hook.name])]
        common = [note for note in _once(of_texts) if note.code != "old-vocabulary"]  # the bridge mends that
        self.notes += [note for hook in hooks for note in hook_notes.missing_scripts(hook, hook_codes[hook.name])]
        context = PlanContext(self.pending, self.ledger, self.manifest.is_for_windows, hook_codes, self._held(), common)
        self.targets = [TargetPlan(context, target(name), each) for name, each in routed.items()]
        notes = common + [note for each in self.targets for note in each.notes]
        names = {agent: [hook.name for hook in each] for agent, each in routed.items()}
        shared_files.refuse(self.project, self.targets, hooks)
        self.notes += self._removal_notes()
        self._write([*self._own_files(names, notes), *self._bridge_files()])
        for each in self.targets:
            self.notes += [*self._dead_registrations(each), *entries_to_review(self.pending, each.routes, each.files)]
            self.notes += on_windows.unstartable_entries(each)
        plan = self._finish(hooks or self.manifest.hooks, notes, self.ledger)
        plan.notes += on_windows.modes_for_git(self.project, plan.changes)
        return replace(plan, routed=names)

    def plan_removal(self, keep_manifest: bool) -> Plan:
        self._release([], [])
        if any(self.project.matching(pattern) for pattern in _LEFT_BEHIND):
            self.ledger.files.pop(layout.IGNORE, None)
        self._write([])
        if not keep_manifest:
            self.pending.put(layout.MANIFEST, None, Step.CLEAN)
        return self._finish(self.manifest.hooks, [], None)

    @property
    def manifest_is_ours(self) -> bool:
        return self.manifest.text is None or text_hash(self.manifest.text) in self.before.manifest

    def refuse_blank_manifest(self) -> None:
        """Only the manifest says which of the installed hooks are to stay."""
        if self.has_ledger and self.manifest.is_blank and installed_routes.routed_hooks(self.project):
            raise self.blank_manifest_error()

    def blank_manifest_error(self) -> HookshiftError:
        state = "is missing" if self.manifest.text is None else "is empty"
        cause = f"{state}, so nothing was changed. Restore it, or run hookshift uninstall to remove every hook."
        return HookshiftError(cause, self.project.shown(layout.MANIFEST))

    def _removal_notes(self) -> list[Note]:
        self.ledger.installed = removals.installed_by(self.targets)
        removed = removals.removed_hooks(self.project, self.before, self.targets)
        if removed and self.manifest.is_blank and not self.pending.force:
            raise self.blank_manifest_error()
        removals.refuse_for_absent_packs(self.view, self.manifest, removed)
        return removals.notes(removed)

    def _write_manifest(self) -> None:
        text = manifest_text.render(self.manifest)
        if self.manifest_is_ours:
            self.ledger.manifest = [text_hash(text)]
        self.pending.put_text(layout.MANIFEST, text, Step.MANIFEST)

    def _hooks_by_target(self) -> dict[str, list[Hook]]:
        project_scope.refuse_in_manifest(self.project, self.manifest.all_targets)
        routed = {name: self.manifest.hooks_for(name) for name in self.manifest.all_targets}
        for pack in self.manifest.packs:
            hooks, notes = packs.read(self.view, pack, self.ledger)
            self.ledger.packs[pack.name] = [hook.to_dict() for hook in hooks]
            self.notes += notes
            for name in self.manifest.targets_of(pack):
                routed[name] += [hook for hook in hooks if hook.targets is None or name in hook.targets]
        return routed

    def _held(self) -> set[str]:
        """The hooks that their own agent will run by itself. A source that concerns no target is not read."""
        targets = [provider(name) for name in self.manifest.own_targets]
        loaded = {name for each in targets for name in (each.name, each.partner, each.fork_of, *each.also_loads)}
        origins = {hook.name: hook.origin for hook in self.manifest.hooks if hook.origin}
        concerned = {name for name, at in origins.items() if loaded & {at.agent, *provider(at.agent).also_loads}}
        # A file that was converted by name may lie where its agent never looks.
        loads = {agent: provider(agent).files(self.project) for agent in {origins[name].agent for name in concerned}}
        hooks = [
            hook
            for hook in self.manifest.hooks
            if hook.name in concerned and hook.origin and hook.origin.file in loads[hook.origin.agent]
        ]
        in_source = set(merge.sources_now(self.project, hooks, self.before)[0]) - self.adopting
        adopted = {name for name in concerned if self.ledger.has_adopted(origins[name])}
        restored = {name for name in concerned - adopted if self.before.has_adopted(origins[name])}
        set_aside = {name for name in adopted if origins[name].file in self.ledger.asides}
        return (in_source - set_aside) | restored

    def _release(self, targets: list[str], pack_names: list[str]) -> None:
        for record in [record for record in reversed(self.ledger.adopted) if record["agent"] not in targets]:
            adoption.restore(self.pending, self.ledger, record)
        for name in [name for name in self.ledger.packs if name not in pack_names]:
            pack_files.detach(self.pending, self.ledger, name)

    def _own_files(self, routed: dict[str, list[str]], notes: list[Note]) -> Iterator[tuple[OwnedFile, Step]]:
        outside = [f"/packs/{pack.name}" for pack in self.manifest.packs if pack.via == OUTSIDE_LINK]
        yield OwnedFile(layout.IGNORE, "\n".join([*_IGNORED, *outside, ""])), Step.MANIFEST
        yield OwnedFile(layout.SCHEMA, laid_out(schema.load())), Step.MANIFEST
        yield OwnedFile(layout.NOTES, notes_file(routed, notes)), Step.ROUTES

    def _bridge_files(self) -> Iterator[tuple[OwnedFile, Step]]:
        bridged = [each for each in self.targets if each.routes.placed]
        if not bridged:
            return
        hooks = {each.hook.name: each.hook for plan in bridged for each in plan.routes.placements}
        sources = sorted({hook.agent for hook in hooks.values()})
        targets = [name for each in bridged for name in (each.target.name, *each.routes.guests)]
        old_targets, old_sources = installed_routes.routed_agents(self.project)
        self.interim_bundle = Content(bundle.bundle({*targets, *old_targets}, {*sources, *old_sources}).text.encode())
        yield bundle.bundle(targets, sources), Step.BRIDGE
        for name in sources:
            needs = provider(name).support(self.view, [hook for hook in hooks.values() if hook.agent == name])
            self.notes += [need for need in needs if isinstance(need, Note)]
            yield from ((need, Step.BRIDGE) for need in needs if isinstance(need, OwnedFile))
        yield OwnedFile(marker(self.ledger), ""), Step.BRIDGE
        yield bundle.starter(), Step.STARTER
        for each in bridged:
            yield OwnedFile(layout.routes_file(each.target.name), each.routes.text(each.files)), Step.ROUTES

    def _write(self, own: list[tuple[OwnedFile, Step]]) -> None:
        self._refuse_newer_routes()
        registrations = [each for plan in self.targets for each in plan.registrations]
        self._write_whole_files(own + [(each, Step.REGISTER) for each in registrations if isinstance(each, OwnedFile)])
        self._write_json_entries([each for each in registrations if isinstance(each, JsonItem)])
        self._write_toml_entries([each for each in registrations if isinstance(each, TomlItem)])

    def _write_whole_files(self, whole: list[tuple[OwnedFile, Step]]) -> None:
        pending, ledger = self.pending, self.ledger
        generated = [owned.file for owned, _ in whole]
        whole = whole + [(owned, Step.MANIFEST) for owned in attributes.own_file(self.project, generated)]
        attributes.reconcile_root(pending, ledger, generated)
        for owned, step in whole:
            owned_files.write(pending, ledger, owned, step)
        wanted = {owned.file for owned, _ in whole}
        for file in [file for file in ledger.files if file not in wanted]:
            owned_files.remove(pending, ledger, file)
        taken = wanted | {record["file"] for record in ledger.adopted}
        for slot in [slot for slot in ledger.asides if slot not in taken]:
            owned_files.move_back(pending, ledger, slot)

    def _write_json_entries(self, items: list[JsonItem]) -> None:
        for file in dict.fromkeys([*self.ledger.entries, *(item.file for item in items)]):
            json_entries.reconcile(self.pending, self.ledger, file, [item for item in items if item.file == file])

    def _write_toml_entries(self, items: list[TomlItem]) -> None:
        for file in dict.fromkeys([*self.ledger.blocks, *(item.file for item in items)]):
            in_file = [item for item in items if item.file == file]
            comments = [line for plan in self.targets if file in plan.files for line in plan.comments]
            toml_entries.reconcile(self.pending, self.ledger, file, in_file, comments)

    def _refuse_newer_routes(self) -> None:
        for file in self.project.matching(layout.routes_file("*")):
            routes = mapping(parsed(self.project.text(file)))
            check_version(routes.get("version"), ROUTES_VERSION, self.project.shown(file))

    def _dead_registrations(self, plan: TargetPlan) -> Iterator[Note]:
        """Our entries are no use in a file that the agent drops, or with hooks switched off."""
        settings = [registration.file for registration in plan.registrations if not isinstance(registration, OwnedFile)]
        for file in dict.fromkeys([*settings, *plan.target.files(self.project)]) if settings else ():
            text = self.pending.text(file)
            for note in plan.target.read(self.project, file, text).notes if text else ():
                if note.code == "hooks-off" or (note.code == "file-dropped" and file in settings):
                    yield replace(note, target=plan.target.name, guard_lost=plan.has_guards)

    def _finish(self, hooks: list[Hook], notes: list[Note], ledger: Ledger | None) -> Plan:
        changes = self.pending.changes()
        self._refuse_writing_into_packs(changes)
        changes = [step for change in changes for step in self._in_safe_steps(change)]
        unused_folders = self._record_folders(changes)
        changes += self._ledger_changes(ledger, has_other_changes=bool(changes))
        changes.sort(key=lambda change: change.step)
        return Plan(self.project, changes, hooks, _once(notes + self.notes), unused_folders, self.pending.consulted)

    def _record_folders(self, changes: list[Change]) -> list[str]:
        """The ledger keeps the folders that we made and still use. Returns the others that we made."""
        outside = [change.file for change in changes if change.new and not change.file.startswith(layout.FOLDER + "/")]
        parents = {str(parent) for file in outside for parent in PurePosixPath(file).parents}
        made = {name for name in parents if not self.project.path(name).exists()}
        folders = sorted(made | set(self.before.folders))
        in_use = [*self.ledger.files, *self.ledger.entries, *self.ledger.blocks]
        self.ledger.folders = [name for name in folders if any(file.startswith(name + "/") for file in in_use)]
        return [name for name in folders if name not in self.ledger.folders]

    def _ledger_changes(self, final: Ledger | None, has_other_changes: bool) -> Iterator[Change]:
        """One ledger is written ahead of the other changes, and the final one after them. None removes it."""
        states = [(Step.INTENT, self._intent(final))] if final and has_other_changes else []
        old = self.pending.get(layout.LEDGER)
        mode = old.mode if old else None
        for step, state in [*states, (Step.LEDGER, final)]:
            new = Content(state.text().encode(), mode) if state else None
            is_there = new.hash in owned_files.hashes_of(layout.LEDGER, old) if new else old is None
            if not is_there:
                self.pending.check_reach(layout.LEDGER)
                yield Change(layout.LEDGER, old, new, step)
                old = new

    def _in_safe_steps(self, change: Change) -> list[Change]:
        """A bundle gains its wires before any route names them, and loses wires only once no route does."""
        interim = self.interim_bundle
        if change.file != layout.BUNDLE or not interim or not change.new or interim.hash == change.new.hash:
            return [change]
        if change.old and change.old.hash == interim.hash:
            return [change._replace(step=Step.CLEAN)]
        interim = interim._replace(mode=change.new.mode)
        return [change._replace(new=interim), change._replace(old=interim, step=Step.CLEAN)]

    def _intent(self, ledger: Ledger) -> Ledger:
        """Owns all that a run which is cut short may leave behind."""
        interim = {layout.BUNDLE: [self.interim_bundle.hash]} if self.interim_bundle else {}
        return self.before.joined(ledger).joined(Ledger(files=interim))

    def _refuse_writing_into_packs(self, changes: list[Change]) -> None:
        linked = [
            self.view.path(layout.pack_folder(pack.name)).resolve() for pack in self.manifest.packs if pack.via != COPY
        ]
        for change in changes if linked else ():
            if any(self.project.path(change.file).parent.resolve().is_relative_to(pack) for pack in linked):
                raise HookshiftError("lies in a linked pack, which hookshift never changes; move the pack", change.file)


def _new_id(project: Project, hooks: list[Hook]) -> str:
    """The same on every machine, yet different for a project nested in another."""
    below_repository = project.root.relative_to(git_root(project.root) or project.root).as_posix()
    return digest([project.scope, below_repository, [hook.to_dict() for hook in hooks]])[:12]


def _once(notes: list[Note]) -> list[Note]:
    """A plugin is one hook per event, and what its text shows is said for the first only."""
    first: dict[Note, Note] = {}
    for note in notes:
        first.setdefault(replace(note, hook=None) if note.code == "plugin-feature" else note, note)
    return list(first.values())
