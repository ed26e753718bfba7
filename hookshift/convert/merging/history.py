"""What git knows of the two branches that were last merged in a project."""

from __future__ import annotations

import tempfile
from pathlib import Path
from typing import NamedTuple

from ... import git
from ...formats.conflicts import Sides
from ...providers.base.project import PROJECT, Project, git_root

_RECENT = 50  # commits
# For each command that replays a commit: the file that shows it at work, and its name for that commit.
_REPLAYS = (("rebase-merge", "REBASE_HEAD"), ("rebase-apply", "REBASE_HEAD"), ("CHERRY_PICK_HEAD", "CHERRY_PICK_HEAD"))


class Branches(NamedTuple):
    """Each is a revision."""

    ours: str
    theirs: str
    base: str
    result: str | None = None  # the merge, once it is committed


_INDEX = Branches(":2", ":3", ":1")  # where git keeps the versions of a file that is in conflict


class History:
    def __init__(self, project: Project) -> None:
        self.root = project.root
        self.is_in_git = project.scope == PROJECT and git_root(project.root) is not None
        self.branches = (self._being_merged() or self._last_merged()) if self.is_in_git else None

    def sides(self, file: str) -> Sides | None:
        """A file that a branch lacks is empty there."""
        if not self.is_in_git:
            return None
        # A squash or a stash leaves its versions in the index alone.
        branches = _INDEX if self.is_unmerged(file) else self.branches
        if branches is None:
            return None
        ours, theirs, base = (self.text(each, file) or "" for each in (branches.ours, branches.theirs, branches.base))
        return Sides(ours, theirs, base)

    def is_unmerged(self, file: str) -> bool:
        return self.text(_INDEX.ours, file) is not None

    def text(self, revision: str, file: str) -> str | None:
        text = git.answer(self.root, "cat-file", "blob", f"{revision}:./{file}")
        return text and with_plain_line_ends(text)

    def _being_merged(self) -> Branches | None:
        folder = git.answer(self.root, "rev-parse", "--absolute-git-dir")
        if folder is None:
            return None
        state = Path(folder.removesuffix("\n"))
        if (state / "MERGE_HEAD").exists():
            return self._with_base("HEAD", "MERGE_HEAD")
        return next((Branches("HEAD", name, f"{name}^") for sign, name in _REPLAYS if (state / sign).exists()), None)

    def _last_merged(self) -> Branches | None:
        commits = git.answer(self.root, "rev-list", "--parents", f"--max-count={_RECENT}", "HEAD", "--") or ""
        for result, *parents in map(str.split, commits.splitlines()):
            if len(parents) == 2:
                branches = self._with_base(*parents)
                return branches and branches._replace(result=result)
        return None

    def _with_base(self, ours: str, theirs: str) -> Branches | None:
        base = git.answer(self.root, "merge-base", ours, theirs)
        return Branches(ours, theirs, base.strip()) if base else None


def with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n")


def merged_by_git(base: str, ours: str, theirs: str) -> str | None:
    """None where the two conflict."""
    with tempfile.TemporaryDirectory(prefix="hookshift-merge-") as scratch:
        for name, text in (("ours", ours), ("base", base), ("theirs", theirs)):
            Path(scratch, name).write_bytes(text.encode(errors="surrogateescape"))
        return git.answer(Path(scratch), "merge-file", "--stdout", "ours", "base", "theirs")
