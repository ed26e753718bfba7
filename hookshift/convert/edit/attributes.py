"""Tells git to fold the generated files in reviews, and to leave their line ends alone."""

from __future__ import annotations

import json
import posixpath
import re

from ...formats import marked_block
from ...providers.base.layout import FOLDER, LEDGER, PACKS
from ...providers.base.project import PROJECT, Project
from ...providers.base.registration import OwnedFile
from .ledger import Ledger
from .pending import PendingChanges, Step

ATTRIBUTES = ".gitattributes"
_GENERATED = "linguist-generated text eol=lf"
_COPIED = "-text"  # a pack's files stay as they came


def own_file(project: Project, generated: list[str]) -> list[OwnedFile]:
    """The `.gitattributes` in our own folder, which serves while all the `generated` files lie there."""
    if project.scope != PROJECT or not generated or _reach_outside(generated):
        return []
    file = f"{FOLDER}/{ATTRIBUTES}"
    return [OwnedFile(file, "\n".join([*_lines([*generated, file], FOLDER), ""]))]


def reconcile_root(pending: PendingChanges, ledger: Ledger, generated: list[str]) -> None:
    """Where some generated file lies outside our folder, one block in the project's own file covers them all.

    A `.gitattributes` cannot go beside a launcher, as the agent would load it.
    """
    project = pending.project
    is_wanted = project.scope == PROJECT and _reach_outside(generated)
    if not is_wanted and not holds_our_block(project):
        ledger.seeded.pop(ATTRIBUTES, None)
        return
    text = pending.text(ATTRIBUTES)
    if is_wanted:
        if text is None:
            ledger.seeded[ATTRIBUTES] = {"was": None, "seed": ""}
        block = marked_block.block_of(_lines([as_git_knows(project, file) for file in generated], "."))
        pending.put_text(ATTRIBUTES, marked_block.with_block(text or "", block), Step.REGISTER)
    else:
        rest, was_absent = marked_block.with_block(text or "", ""), ledger.seeded.pop(ATTRIBUTES, None)
        pending.put_text(ATTRIBUTES, None if was_absent and not rest else rest, Step.CLEAN)


def holds_our_block(project: Project) -> bool:
    path = project.path(ATTRIBUTES)
    return path.is_file() and bool(marked_block.block_in(path.read_text("utf-8", errors="replace")))


def as_git_knows(project: Project, file: str) -> str:
    """Git knows a file by its real path, not by one that leads through a linked folder."""
    path = project.path(file)
    return project.name(path.parent.resolve() / path.name)


def _reach_outside(files: list[str]) -> bool:
    return any(not file.startswith(FOLDER + "/") for file in files)


def _lines(files: list[str], folder: str) -> list[str]:
    lines = [f"{_pattern(file, folder)} {_GENERATED}" for file in sorted({*files, LEDGER})]
    return [*lines, f"{_pattern(PACKS, folder)}/** {_COPIED}"]


def _pattern(file: str, folder: str) -> str:
    """Matches this one file, from a `.gitattributes` in `folder`."""
    pattern = "/" + re.sub(r"[\\*?\[]", r"\\\g<0>", posixpath.relpath(f"/{file}", f"/{folder}"))
    return json.dumps(pattern, ensure_ascii=False) if re.search(r'[\s"]', pattern) else pattern
