"""Fetches one commit, and writes its files out. Git checks nothing out, so no hook, filter or submodule runs."""

from __future__ import annotations

import io
import os
import re
import tempfile
from pathlib import Path
from typing import NamedTuple

from ... import git
from ...canonical.errors import HookshiftError
from ...formats import git_url

MOST_BYTES, MOST_FILES = 200 << 20, 50_000  # of a whole marketplace; a pack's own limit is lower
_LINK, _SUBMODULE, _EXECUTABLE = "120000", "160000", "100755"
_FETCH = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc")
_EVERY_NAME = ("+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")


class Fetched(NamedTuple):
    root: Path
    commit: str
    submodules: list[Path]


class _Item(NamedTuple):
    mode: str
    object: str
    size: int
    name: str


def fetch(url: str, revision: str | None, below: str | None, scratch: Path) -> Fetched:
    """With `below`, only that folder of the repository is written."""
    git_url.check_url(url)
    git_url.check_revision(revision or "HEAD")
    remote = _Remote(url, Path(tempfile.mkdtemp(dir=scratch)))
    commit = remote.commit_of(revision or "HEAD")
    items = [item for item in remote.items(commit) if below in (None, ".") or item.name.startswith(f"{below}/")]
    if len(items) > MOST_FILES or sum(item.size for item in items) > MOST_BYTES:
        cause = f"holds more than {MOST_BYTES >> 20} MB or {MOST_FILES:,} files; name the pack's folder with --path"
        raise HookshiftError(cause, remote.shown)
    root = Path(tempfile.mkdtemp(dir=scratch)).resolve() / "files"
    root.mkdir()
    remote.write([item for item in items if item.mode != _SUBMODULE], root)
    return Fetched(root, commit, [root / item.name for item in items if item.mode == _SUBMODULE])


class _Remote:
    def __init__(self, url: str, store: Path) -> None:
        self.url, self.shown, self.store = url, git_url.without_credentials(url), store
        self._ask("cannot be fetched", "init", "--quiet", "--bare", "--template=", ".")

    def commit_of(self, revision: str) -> str:
        if git.run(self.store, "--git-dir=.", *_FETCH, "--depth=1", "--", self.url, revision).returncode == 0:
            return self._resolved("FETCH_HEAD", revision)
        listed = self._ask("cannot be reached", "ls-remote", "--", self.url).decode(errors="replace")
        names = {line.partition("\t")[2] for line in listed.splitlines()}
        if named := [name for name in (revision, f"refs/tags/{revision}", f"refs/heads/{revision}") if name in names]:
            self._ask("cannot be fetched", *_FETCH, "--", self.url, named[0])  # some servers send only whole histories
            return self._resolved("FETCH_HEAD", revision)
        if re.fullmatch(r"[0-9a-fA-F]{4,64}", revision):  # a shortened commit is found only in the history
            self._ask("cannot be fetched", *_FETCH, "--", self.url, *_EVERY_NAME)
        return self._resolved(revision, revision)

    def _resolved(self, name: str, revision: str) -> str:
        commit = git.answer(self.store, "--git-dir=.", "rev-parse", "--verify", "--quiet", f"{name}^{{commit}}")
        if commit:
            return commit.strip()
        if revision == "HEAD":
            raise HookshiftError("has no default branch; name a branch with --rev", self.shown)
        raise HookshiftError(f"has no branch, tag or commit named {revision}", self.shown)

    def items(self, commit: str) -> list[_Item]:
        items = []
        for line in self._ask("cannot be read", "ls-tree", "-r", "-l", "-z", commit).split(b"\0")[:-1]:
            facts, _, name = os.fsdecode(line).partition("\t")
            mode, _, object_name, size = facts.split()
            items.append(_Item(mode, object_name, int(size) if size.isdigit() else 0, name))
        return items

    def write(self, items: list[_Item], root: Path) -> None:
        wanted = "".join(f"{item.object}\n" for item in items).encode()
        stream = io.BytesIO(self._ask("cannot be read", "cat-file", "--batch", given=wanted))
        for item in items:
            stream.readline()
            data, path = stream.read(item.size + 1)[:-1], self._place_of(item, root)
            path.parent.mkdir(parents=True, exist_ok=True)
            if item.mode == _LINK:
                path.symlink_to(os.fsdecode(data.replace(b"\0", b"")))
            else:
                path.write_bytes(data)
                path.chmod(0o755 if item.mode == _EXECUTABLE else 0o644)

    def _place_of(self, item: _Item, root: Path) -> Path:
        """A commit may hold paths that git would refuse to check out, and two for one place."""
        path, steps = root / item.name, re.split(r"[/\\]", item.name.lower())
        is_plain = not {"", ".", "..", ".git"} & set(steps) and path.is_relative_to(root)
        if not is_plain or Path(os.path.realpath(path.parent)) != path.parent or os.path.lexists(path):
            raise HookshiftError(f"holds the path {item.name}, which cannot be written safely", self.shown)
        return path

    def _ask(self, failure: str, *arguments: str, given: bytes = b"") -> bytes:
        done = git.run(self.store, "--git-dir=.", *arguments, given=given)
        if done.returncode == 0:
            return done.stdout
        said = done.stderr.decode(errors="replace").replace(self.url, self.shown)
        for secret in git_url.credentials_in(self.url):
            said = said.replace(secret, "***")
        detail = "\n".join(f"git: {line}" for line in said.partition("\n\n")[0].splitlines())
        raise HookshiftError(f"{failure}, so nothing was changed", self.shown, detail=detail)
