"""What the hooks of a copied pack need, and its copy or a clone of the project will lack."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ... import git
from ...bridge.text.values import mapping
from ...canonical.hook import Hook
from ...canonical.note import ACTION, NOT_PORTABLE, Note
from ...convert.assess.features import is_guard_by_its_code
from ...convert.edit.attributes import as_git_knows
from ...convert.edit.ledger import Ledger
from ...convert.plan.planner import Plan
from ...convert.scripts.hook_code import HookCode, code_of
from ...formats.text import counted, series
from ...providers.base.glance import glance_at_data
from ...providers.base.layout import PACKS, pack_folder, pack_holding
from ...providers.base.project import PROJECT, Project
from .locating import Located

_NAMED = 3  # files in one note
_CLIMBING = re.compile(r"(?:\.\./)+[\w.-][\w./-]*")


def not_copied(view: Project, name: str, found: Located, plan: Plan) -> Iterator[Note]:
    """`view` shows the copy in the pack's place."""
    copy = view.path(pack_folder(name))
    for file in found.ignored_hook_files:
        message = f"The hooks in {file} are left out of {name}, as its repository ignores that file."
        yield Note("not-copied", ACTION, message, remedy=f"If they are needed: {_commit_it(view)}")
    for hook in (hook for hook in plan.hooks if hook.name.startswith(f"{name}/")):
        hook_code = code_of(view, hook)
        lacking = _lacking(copy, found, hook_code)
        if missing := [script.word for script in hook_code.scripts if _is_missing_from_pack(view, script.path, copy)]:
            why = f" The copy lacks {series(lacking)}." if lacking else ""
            yield from _cannot_run(view, hook, plan, f"Its script {missing[0]} is not in the pack's copy.{why}")
        elif lacking:
            message = f"Its code names {series(lacking)}, and the copy lacks that."
            yield Note("not-copied", ACTION, message, name, hook.name, remedy=f"If it is needed: {_commit_it(view)}")
        if packages := _packages(view, name, hook_code):
            message = f"It imports {series(packages)}, and the pack's copy holds no such package."
            remedy = f"In each clone, run npm install in {view.shown(pack_folder(name))}."
            if view.package:
                remedy = "Bundle what it imports into its script, and package it again."
            yield Note("not-copied", ACTION, message, "package.json", hook.name, remedy=remedy)


def _commit_it(view: Project) -> str:
    """A package can only hold a copy."""
    return "Commit the file itself in the pack's folder" + ("." if view.package else ", or link the pack.")


def _is_missing_from_pack(view: Project, script: Path, copy: Path) -> bool:
    return not script.exists() and (script.is_relative_to(copy) or script.is_relative_to(view.path(PACKS)))


def _cannot_run(view: Project, hook: Hook, plan: Plan, message: str) -> Iterator[Note]:
    remedy = _commit_it(view)
    note = Note("not-copied", NOT_PORTABLE, message, "run", hook.name, remedy=remedy, defeats_hook=True)
    for agent, names in plan.routed.items():
        if hook.name in names:
            yield replace(note, target=agent, guard_lost=is_guard_by_its_code(hook, code_of(view, hook)))


def _lacking(copy: Path, found: Located, hook_code: HookCode) -> list[str]:
    lacking = [
        f"{path.relative_to(found.folder).as_posix()} (which {why})"
        for path, why in found.left_out.items()
        if path.is_relative_to(found.folder) and _is_named(path, hook_code.uncommented)
    ]
    folders = {copy, *(script.path.parent for script in hook_code.scripts if script.path.is_relative_to(copy))}
    for word in dict.fromkeys(_CLIMBING.findall(hook_code.uncommented)):
        if not any(Path(os.path.normpath(folder / word)).is_relative_to(copy) for folder in folders):
            lacking.append(f"{word} (which lies outside the pack)")
    return lacking


def _is_named(path: Path, code: str) -> bool:
    """As a part of a path, or as a module that is imported."""
    name, stem = re.escape(path.name), re.escape(path.stem)
    as_path = rf"""[/"']{name}(?![\w.-])|(?<![\w.-]){name}/"""
    as_module = rf"""\b(import|from) +[\w.]*\b{stem}\b|/{stem}["']"""
    return bool(re.search(f"{as_path}|{as_module}", code))


def _packages(view: Project, name: str, hook_code: HookCode) -> list[str]:
    folder = pack_folder(name)
    wanted = mapping(glance_at_data(view, f"{folder}/package.json"), "dependencies")
    absent = [package for package in wanted if not view.path(f"{folder}/node_modules/{package}").exists()]
    return [package for package in absent if re.search(rf"""["']{re.escape(package)}["'/]""", hook_code.uncommented)]


def kept_from_a_clone(project: Project, ledger: Ledger, names: list[str]) -> Iterator[Note]:
    """Notes the files that git ignores. Ask once they are written, as a pack may bring ignore rules of its own."""
    if project.scope != PROJECT or not names:
        return
    folders = [pack_folder(name) for name in names]
    copied = [file for file in ledger.copies if pack_holding(file) in folders]
    files = [*copied, *ledger.files, *ledger.entries, *ledger.blocks]
    real = [as_git_knows(project, file) for file in files]
    listed = git.answer(project.root, "check-ignore", "-z", "--stdin", given=os.fsencode("\0".join([*real, ""])))
    if ignored := (listed or "").split("\0")[:-1]:
        more = [counted(len(ignored) - _NAMED, "more file")] if len(ignored) > _NAMED else []
        message = f"Git ignores {series([*ignored[:_NAMED], *more])} here, so a clone would be without."
        command = shlex.join(["git", "add", "--force", "--", *(ignored if not more else _tops(ignored))])
        yield Note("not-shareable", ACTION, message, remedy=f"Change the ignore rules, or run: {command}")


def _tops(files: list[str]) -> list[str]:
    return list(dict.fromkeys(pack_holding(file) or file for file in files))
