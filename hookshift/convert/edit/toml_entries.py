"""Brings our block in one TOML settings file in line with the wanted registrations."""

from __future__ import annotations

from typing import Any

from ...bridge.text.values import listed, string
from ...canonical.errors import HookshiftError
from ...canonical.hook import digest
from ...formats import marked_block, toml_text
from ...formats.jsonc import Path
from ...providers.base.registration import TomlItem, starts_bridge
from .ledger import Ledger
from .pending import PendingChanges, Step

_HOOKS = "hooks"


def reconcile(
    pending: PendingChanges, ledger: Ledger, file: str, registrations: list[TomlItem], comments: list[str]
) -> None:
    text, shown = pending.text(file), pending.project.shown(file)
    data, known = toml_text.load(text or "", shown), ledger.blocks.pop(file, [])
    present = marked_block.block_in(text or "")
    tables = [(registration.at, registration.value) for registration in registrations]
    block = toml_text.render_block(tables, comments, shown) if tables else ""
    if digest(present) not in known and present not in ("", block):
        _refuse_other_settings(present, shown)
        pending.refuse_unless_forced(file, block, present)
    values = [registration.value for registration in registrations]
    unmarked = {} if present or not known else _our_items(data, known)
    if unmarked and list(unmarked.values()) == values:
        result = text or ""
    else:
        result = toml_text.with_block(toml_text.without_items(text or "", list(unmarked), shown), block, shown)
    if registrations:
        ledger.blocks[file] = [digest(block), *(digest(value) for value in values if not _starts_bridge(value))]
        if text is None:
            ledger.seeded[file] = {"was": None, "seed": ""}
        pending.put_text(file, result, Step.REGISTER)
    else:
        is_ours = ledger.seeded.pop(file, None) or text is None
        pending.put_text(file, None if is_ours and not result else result, Step.RETIRE)


def without_ours(text: str, known: list[str], file: str) -> str:
    """`known` is what the ledger has for the file."""
    if marked_block.block_in(text):
        return toml_text.with_block(text, "", file)
    return toml_text.without_items(text, list(_our_items(toml_text.load(text, file), known)), file)


def _our_items(data: dict[str, Any], known: list[str]) -> dict[Path, Any]:
    """An agent that saves its settings may drop all comments, and with them the marks around our block."""
    items = enumerate(listed(data, _HOOKS))
    return {(_HOOKS, at): item for at, item in items if _starts_bridge(item) or digest(item) in known}


def _starts_bridge(item: Any) -> bool:
    return starts_bridge(string(item, "command"))


def _refuse_other_settings(block: str, file: str) -> None:
    """They may hold keys, so they are neither shown nor discarded."""
    if toml_text.load(block, file).keys() - {_HOOKS}:
        raise HookshiftError("has other settings inside hookshift's marked block; move them out of it", file)
