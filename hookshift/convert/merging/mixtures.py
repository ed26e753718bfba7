"""Tells what a merge has mixed from two generated texts, which is still hookshift's, from what someone has edited."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from typing import Any

from ...bridge.text.values import listed
from ...canonical.errors import HookshiftError
from ...canonical.hook import digest
from ...formats import conflicts, marked_block
from ...formats.jsonc import Document
from ...providers.base.registration import starts_bridge
from ..edit import json_entries, owned_files
from ..edit.ledger import Ledger
from ..edit.pending import Content
from .history import History


def is_mixture(text: str, originals: Iterable[str]) -> bool:
    """Whether each of its lines comes from one of them. A merge by hand may change commas and indentation."""
    known = {_bare(line) for original in originals for line in original.split("\n")}
    return all(_bare(line) in known for line in conflicts.without_markers(text) if line.strip())


def _bare(line: str) -> str:
    return line.strip().removesuffix(",")


class Mixtures:
    """Adds the hash of each mixture to the ledger, so that a plan may replace it.

    Where git no longer has the branches' texts, whatever both branches have changed counts as a mixture.
    """

    def __init__(self, history: History, ledger: Ledger) -> None:
        self.history, self.ledger = history, ledger

    def accept_file(self, file: str, present: Content) -> None:
        hashes = self.ledger.files[file]
        if not owned_files.hashes_of(file, present).isdisjoint(hashes):
            return
        sides = conflicts.sides_of(present.text)
        texts = [sides.ours, sides.theirs] if sides else [present.text]
        if not all(owned_files.is_generated(file, Content(text.encode())) for text in texts):
            return
        originals = [
            text
            for text in self._versions(file)
            if not owned_files.hashes_of(file, Content(text.encode(errors="surrogateescape"))).isdisjoint(hashes)
        ]
        if is_mixture(present.text, originals) if originals else len(hashes) > 1:
            hashes.append(present.hash)

    def accept_block(self, file: str, text: str) -> None:
        hashes, block = self.ledger.blocks[file], marked_block.block_in(text)
        originals = [each for each in map(marked_block.block_in, self._versions(file)) if digest(each) in hashes]
        if is_mixture(block, originals) if originals else len(hashes) > 1:
            hashes.append(digest(block))

    def accept_entries(self, file: str, text: str) -> None:
        records = self.ledger.entries[file]
        for at in dict.fromkeys(tuple(record["at"]) for record in records):
            hashes = {record["hash"] for record in records if tuple(record["at"]) == at}
            known = [item for each in self._versions(file) for item in _entries(each, at) if digest(item) in hashes]
            for item in _entries(text, at):
                if is_mixture(_spread(item), map(_spread, known)) if known else len(hashes) > 1:
                    records.append({"at": list(at), "hash": digest(item)})

    def _versions(self, file: str) -> list[str]:
        sides = self.history.sides(file)
        return [sides.ours, sides.theirs] if sides else []


def _entries(text: str, at: tuple[str, ...]) -> Iterator[Any]:
    try:
        items = listed(Document(text).root.value, *at)
    except HookshiftError:
        return
    yield from (json_entries.our_part(at, item)[1] for item in items if starts_bridge(json.dumps(item)))


def _spread(item: Any) -> str:
    return json.dumps(item, indent=0)
