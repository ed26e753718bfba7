"""What hookshift owns in a project, and what it needs to give the rest back unchanged."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field, fields
from typing import Any

from ...canonical.errors import HookshiftError, check_version
from ...canonical.hook import Hook, Origin
from ...formats import conflicts
from ...formats.json_layout import laid_out
from ...formats.jsonc import Document
from ...providers.base.layout import LEDGER
from ...providers.base.project import Project

VERSION = 1
Record = dict[str, Any]

_TEXT_OR_NONE = (str, type(None))
# A one-item list stands for any number of such items, and the key "*" for any key.
_SHAPE = {
    "id": str,
    "manifest": [str],
    "files": {"*": [str]},
    "asides": {"*": str},
    "entries": {"*": [{"at": [str], "hash": str}]},
    "containers": {"*": [{"at": [str], "was": _TEXT_OR_NONE}]},
    "seeded": {"*": {"was": _TEXT_OR_NONE, "seed": str}},
    "blocks": {"*": [str]},
    "adopted": [{"agent": str, "file": str, "hashes": [str], "lists": [{"at": [str], "was": str, "left": str}]}],
    "folders": [str],
    "packs": {"*": [{"name": str, "event": str}]},
    "copies": {"*": [str]},
    "installed": {"*": [str]},
}


@dataclass
class Ledger:
    """Where it lists several hashes for one thing, a run was cut short and either is ours."""

    id: str = ""  # by which an entry finds its own project
    manifest: list[str] = field(default_factory=list)  # its hash, for as long as only hookshift has written it
    files: dict[str, list[str]] = field(default_factory=dict)
    asides: dict[str, str] = field(default_factory=dict)  # slot -> where its user's file went
    entries: dict[str, list[Record]] = field(default_factory=dict)  # our items in JSON settings
    containers: dict[str, list[Record]] = field(default_factory=dict)  # JSON lists and objects that we filled
    seeded: dict[str, Record] = field(default_factory=dict)  # settings files that were absent or blank
    blocks: dict[str, list[str]] = field(default_factory=dict)  # our block in TOML settings
    adopted: list[Record] = field(default_factory=list)
    folders: list[str] = field(default_factory=list)  # those that we made
    packs: dict[str, list[Record]] = field(default_factory=dict)  # their hooks, for a clone that lacks the pack
    copies: dict[str, list[str]] = field(default_factory=dict)  # the files of copied packs
    installed: dict[str, list[str]] = field(default_factory=dict)  # the names of each target's hooks

    @classmethod
    def load(cls, project: Project) -> Ledger:
        text = project.text(LEDGER)
        return cls() if text is None else cls.parse(text, project.shown(LEDGER))

    @classmethod
    def parse(cls, text: str, shown: str) -> Ledger:
        if conflicts.first_line(text):
            raise HookshiftError("holds a merge conflict; hookshift sync resolves it", shown)
        data = Document(text, shown).root.value
        check_version(data.get("version") if isinstance(data, dict) else None, VERSION, shown)
        known = {key: data[key] for key in _SHAPE if key in data} if isinstance(data, dict) and data else None
        if known is None or not all(_fits(value, _SHAPE[key]) for key, value in known.items()):
            raise HookshiftError("is damaged; restore it from version control, or delete it and sync --force", shown)
        if not re.fullmatch(r"[0-9a-f]*", known.get("id", "")):  # it goes into shell commands
            raise HookshiftError("has an id that hookshift did not write", shown)
        return cls(**known)

    def text(self) -> str:
        filled = {key: value for key, value in vars(self).items() if value}
        return laid_out(json.loads(json.dumps({"version": VERSION, **filled}, sort_keys=True)))

    def joined(self, later: Ledger) -> Ledger:
        names = [each.name for each in fields(self)]
        return Ledger(**{name: _joined(getattr(self, name), getattr(later, name)) for name in names})

    def hooks_of(self, *packs: str) -> list[Hook]:
        """The hooks of these packs, as they were last installed."""
        return [Hook.from_dict(record) for pack in packs for record in self.packs.get(pack, [])]

    def has_adopted(self, origin: Origin) -> bool:
        """A record without hashes stands for a whole file."""
        records = (record for record in self.adopted if record["file"] == origin.file)
        return any(not record["hashes"] or origin.hash in record["hashes"] for record in records)


def _joined(old: Any, new: Any) -> Any:
    if isinstance(old, dict):
        return old | new | {key: _joined(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list):
        return old + [item for item in new if item not in old]
    return new or old


def _fits(value: Any, shape: Any) -> bool:
    if isinstance(shape, list):
        return isinstance(value, list) and all(_fits(item, shape[0]) for item in value)
    if isinstance(shape, dict) and "*" in shape:
        return isinstance(value, dict) and all(_fits(each, shape["*"]) for each in value.values())
    if isinstance(shape, dict):
        return isinstance(value, dict) and all(_fits(value.get(key), shape[key]) for key in shape)
    return isinstance(value, shape)
