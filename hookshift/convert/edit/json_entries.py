"""Brings our entries in one JSON settings file in line with the wanted registrations, keeping every other byte."""

from __future__ import annotations

import json
from typing import Any

from ...bridge.text.values import listed
from ...canonical.errors import HookshiftError
from ...canonical.hook import digest
from ...formats import json_splice as splice
from ...formats.jsonc import Document, Path
from ...providers.base.registration import JsonItem, starts_bridge
from .ledger import Ledger
from .pending import PendingChanges, Step


def reconcile(pending: PendingChanges, ledger: Ledger, file: str, registrations: list[JsonItem]) -> None:
    text = pending.text(file)
    known = ledger.entries.pop(file, [])
    if text is None:  # the user has deleted it, and with it all that we would restore
        ledger.containers.pop(file, None)
        ledger.seeded.pop(file, None)
        if not registrations:
            return
    document = Document(text or "", pending.project.shown(file))
    if document.blank and registrations:
        ledger.seeded[file] = {"was": text, "seed": registrations[0].seed}
        lead = text or ""
        if lead.strip("\ufeff \r\n") and not lead.endswith("\n"):  # it ends in a comment
            lead += "\n"
        document = Document(f"{lead}{json.dumps(json.loads(registrations[0].seed), indent=2)}\n", document.file)
    editor = _Editor(pending, ledger, file, document)
    wanted_lists = [registration.at for registration in registrations]
    known_lists = [tuple(entry["at"]) for entry in known]
    for at in dict.fromkeys(wanted_lists + known_lists):
        hashes = [entry["hash"] for entry in known if tuple(entry["at"]) == at]
        editor.update_list(at, hashes, [registration.value for registration in registrations if registration.at == at])
    editor.restore_containers()
    pending.put_text(file, editor.final_text(bool(registrations)), Step.REGISTER if registrations else Step.RETIRE)


class _Editor:
    def __init__(self, pending: PendingChanges, ledger: Ledger, file: str, document: Document) -> None:
        self.pending = pending
        self.ledger = ledger
        self.file = file
        self.document = document
        self.containers = ledger.containers.pop(file, [])

    def update_list(self, at: tuple[str, ...], hashes: list[str], wanted: list[dict[str, Any]]) -> None:
        missing, stale, owned = list(wanted), [], []
        # From the end, where ours were added: an equal item of the user's stays theirs.
        for index, item in reversed(list(enumerate(listed(self.document.root.value, *at)))):
            path, ours = our_part((*at, index), item)
            is_known = digest(ours) in hashes
            if is_known:
                hashes.remove(digest(ours))
            is_ours = is_known or _starts_bridge(ours)
            if ours in missing:
                missing.remove(ours)
                if is_ours:
                    owned.append(ours)
            elif is_ours:
                if not is_known and ours not in wanted:
                    self.pending.refuse_unless_forced(self.file, _shown(wanted), _shown([ours]))
                stale.append(path)
        owned += missing
        for path in [path for path in stale if len(path) == len(at) + 1][: len(missing)]:
            self.document = splice.replace(self.document, path, missing.pop(0))
            stale.remove(path)
        if stale:
            self.document = splice.remove(self.document, stale)
        if missing:
            self._append(at, missing)
        for mark in sorted(map(digest, owned)):
            self.ledger.entries.setdefault(self.file, []).append({"at": list(at), "hash": mark})

    def _append(self, at: tuple[str, ...], items: list[dict[str, Any]]) -> None:
        depth = max(length for length in range(len(at) + 1) if self.document.find(at[:length]))
        path, node = at[:depth], self.document.find(at[:depth])
        assert node
        members: Any = items
        for key in reversed(at[depth:]):
            members = {key: members}
        if node.value in (None, [], {}):
            self._remember(path, splice.text_at(self.document, path))
            if not isinstance(node.value, type(members)):
                self.document = splice.replace_text(self.document, path, json.dumps(type(members)()))
        elif not isinstance(node.value, type(members)):
            cause = f"{'.'.join(path) or 'the file'} should be {'a list' if members is items else 'an object'}"
            raise HookshiftError(cause, self.document.file, self.document.line(node.start))
        for length in range(depth + 1, len(at) + 1):
            self._remember(at[:length], None)
        self.document = splice.append(self.document, path, members)

    def _remember(self, path: tuple[str, ...], was: str | None) -> None:
        if all(tuple(each["at"]) != path for each in self.containers):
            self.containers.append({"at": list(path), "was": was})

    def restore_containers(self) -> None:
        """Each one that we filled and that is empty again becomes what it was, unless it has gained a comment."""
        for container in sorted(self.containers, key=lambda each: -len(each["at"])):
            path, was = tuple(container["at"]), container["was"]
            if not self.document.find(path) or self.document.blank:
                self.containers.remove(container)
            elif _squeezed(splice.text_at(self.document, path)) in ("{}", "[]", _squeezed(was or "{}")):
                if was is not None:
                    self.document = splice.replace_text(self.document, path, was)
                elif path:
                    self.document = splice.remove(self.document, [path])
                self.containers.remove(container)
        if self.containers and self.file in self.ledger.entries:
            self.ledger.containers[self.file] = self.containers

    def final_text(self, is_in_use: bool) -> str | None:
        seeded = None if is_in_use else self.ledger.seeded.pop(self.file, None)
        if seeded and _squeezed(self.document.text) == _squeezed((seeded["was"] or "") + seeded["seed"]):
            was: str | None = seeded["was"]
            return was
        return self.document.text


def our_part(path: Path, item: Any) -> tuple[Path, Any]:
    """An item as it would be without the handlers that the user has added to our group."""
    handlers = listed(item, "hooks")
    position = next((at for at, handler in enumerate(handlers) if _starts_bridge(handler)), None)
    if position is None or len(handlers) == 1:
        return path, item
    return (*path, "hooks", position), {**item, "hooks": [handlers[position]]}


def _starts_bridge(item: Any) -> bool:
    return starts_bridge(json.dumps(item))


def _shown(items: list[Any]) -> str:
    return "\n".join(json.dumps(item, indent=2, ensure_ascii=False) for item in items)


def _squeezed(text: str) -> str:
    return "".join(text.split())
