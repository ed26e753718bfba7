"""What a source's setup holds, and a conversion does not carry. It depends on the machine, so no note is stored."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator

from ...canonical.errors import HookshiftError
from ...canonical.hook import Hook
from ...canonical.note import ACTION, NOT_PORTABLE, Note
from ...formats.git_url import without_credentials
from ...formats.text import series
from ...providers.base.project import PROJECT, Project
from ...providers.base.provider import OutsidePlugin, Provider, Reading
from ...providers.registry import provider
from ..edit.ledger import Ledger
from ..scripts.hook_code import code_of
from ..sources import discover
from . import features


def notes(project: Project, ledger: Ledger, sources: list[str], hooks: list[Hook], targets: list[str]) -> list[Note]:
    """`hooks` are carried, as are those of the packs. `targets` is empty while none has been chosen."""
    carried = [*hooks, *ledger.hooks_of(*ledger.packs)]
    left: list[Note] = []
    for source in map(provider, sources):
        left += _outside_plugins(project, source, carried, targets)
        left += _listed_plugins(project, source, carried, targets)
    return left


def _listed_plugins(project: Project, source: Provider, carried: list[Hook], targets: list[str]) -> Iterator[Note]:
    """One counts as carried when a hook of that agent comes from a file or folder of its name."""
    files = [hook.origin.file for hook in carried if hook.origin and hook.agent == source.name]
    names = {name for file in files for name in file.split("/")}
    for item in map(without_credentials, source.unread_plugins(project)):
        if _last_name(item) not in names:
            message = f"{source.title} lists the plugin {item}. It is not read, so a guard in it cannot be ruled out."
            remedy = f"Get its folder, and run: {_carrying(project, source, 'FOLDER', targets)}"
            yield Note("left-behind", NOT_PORTABLE, message, item, remedy=remedy, guard_lost=_is_move(source, targets))


def _last_name(item: str) -> str:
    """`guard`, of `npm:@team/guard@1.0`, `https://host/guard.git` or `/opt/guard/`."""
    return re.split("[/:]", item.rstrip("/"))[-1].partition("@")[0].removesuffix(".git")


def _outside_plugins(project: Project, source: Provider, carried: list[Hook], targets: list[str]) -> Iterator[Note]:
    """The enabled plugins that do not lie in the project, unless their hooks are among those `carried`."""
    from_plugins = [hook for hook in carried if hook.plugin_root]
    for plugin in source.outside_plugins(project):
        reading = _reading(project, source, plugin)
        if reading is None:
            yield from _unread(project, source, plugin, from_plugins, targets)
            continue
        known = {_identity(project, hook) for hook in from_plugins}
        left = [each.hook for each in reading.found if _identity(project, each.hook) not in known]
        if left or plugin.has_listed_hooks:
            yield _not_carried(project, source, plugin, left, targets)
        elif not reading.found:
            yield from (note for note in reading.notes if note.code == "plugin-feature")


def _reading(project: Project, source: Provider, plugin: OutsidePlugin) -> Reading | None:
    if plugin.folder is None:
        return None
    try:
        return discover.read(project, source, source.plugin_files(project, plugin.folder), Ledger(), plugin.folder)
    except HookshiftError:
        return None


def _identity(project: Project, hook: Hook) -> tuple[str, str | None, str]:
    """Many plugins have the same command, so the scripts' text counts too."""
    return hook.event, hook.matcher, code_of(project, hook).text


def _unread(
    project: Project, source: Provider, plugin: OutsidePlugin, carried: list[Hook], targets: list[str]
) -> Iterator[Note]:
    if any((hook.plugin_id or "").partition("@")[0] == plugin.id.partition("@")[0] for hook in carried):
        return
    problem = f"cannot be read in {project.shown(plugin.folder)}" if plugin.folder else "is not on this machine"
    message = f"{source.title} enables the plugin {plugin.id}, which {problem}, so a guard in it cannot be ruled out."
    remedy = f"Get its folder, and run: {_carrying(project, source, 'FOLDER', targets)}"
    remedy = _fetching(project, source, plugin, targets) or remedy
    yield Note("left-behind", NOT_PORTABLE, message, plugin.id, remedy=remedy, guard_lost=_is_move(source, targets))


def _not_carried(
    project: Project, source: Provider, plugin: OutsidePlugin, hooks: list[Hook], targets: list[str]
) -> Note:
    folder = plugin.folder or ""
    where = os.path.abspath(project.path(folder)) if folder.startswith("../") else project.shown(folder)
    guards = [hook.name for hook in hooks if features.is_guard_by_its_code(hook, code_of(project, hook))]
    message = f"{source.title} enables the plugin {plugin.id}, in {where}. Its hooks are not carried"
    message += f", and {series(guards)} can refuse a call." if guards else "."
    remedy = f"To carry them: {_carrying(project, source, str(project.path(folder).resolve()), targets)}"
    if plugin.has_listed_hooks:
        remedy = "Its marketplace entry declares hooks, so copy the marketplace into the project, and convert again."
    remedy = _fetching(project, source, plugin, targets) or remedy
    is_lost = bool(guards or plugin.has_listed_hooks) and _is_move(source, targets)
    return Note("left-behind", NOT_PORTABLE, message, plugin.id, remedy=remedy, guard_lost=is_lost)


def _is_move(source: Provider, targets: list[str]) -> bool:
    """The source itself goes on running its plugins."""
    return targets != [source.name]


def _fetching(project: Project, source: Provider, plugin: OutsidePlugin, targets: list[str]) -> str | None:
    if plugin.marketplace is None:
        return None
    url, revision, _ = plugin.marketplace
    words = [
        without_credentials(url),
        *(["--rev", revision] if revision else []),
        "--plugin",
        plugin.id.rpartition("@")[0],
    ]
    return f"To carry its hooks: {_install_command(project, source, words, targets)}"


def _carrying(project: Project, source: Provider, folder: str, targets: list[str]) -> str:
    return _install_command(project, source, [folder, "--copy"], targets)


def _install_command(project: Project, source: Provider, words: list[str], targets: list[str]) -> str:
    to = ",".join(name for name in targets if name != source.name) or "AGENT"
    scope = "" if project.scope == PROJECT else f" --scope {project.scope}"
    return f"hookshift install {shlex.join(words)} --from {source.name} --to {to}{scope}"


def other_form(project: Project, ledger: Ledger, sources: list[str], carried: list[Hook]) -> Iterator[Note]:
    """The hooks that a source's agent runs by its other mechanism."""
    files = {hook.origin.file for hook in carried if hook.origin}
    for name in sources:
        partner = provider(name).partner
        if partner is None or partner in sources:
            continue
        readings = discover.read_all(project, ledger, agent=partner).values()
        found = [each for reading in readings for each in discover.users_hooks(reading)]
        for file in dict.fromkeys(each.file for each in found if each.file not in files):
            message = f"{provider(name).title} also runs {project.shown(file)}, which --from {name} does not carry."
            remedy = f"To carry both forms, convert with --from {name},{partner}."
            yield Note("left-behind", ACTION, message, file, remedy=remedy)
