"""Brings our block in one TOML settings file in line with the wanted registrations."""

from __future__ import annotations

from ...canonical.hook import digest
from ...formats import toml_text
from ...providers.base.registration import TomlItem
from .ledger import Ledger
from .pending import PendingChanges, Step


def reconcile(
    pending: PendingChanges, ledger: Ledger, file: str, registrations: list[TomlItem], comments: list[str]
) -> None:
    text, shown = pending.text(file), pending.project.shown(file)
    toml_text.load(text or "", shown)
    present = toml_text.block_in(text or "")
    tables = [(registration.at, registration.value) for registration in registrations]
    block = toml_text.render_block(tables, comments) if tables else ""
    if digest(present) not in ledger.blocks.pop(file, []) and present not in ("", block):
        pending.refuse_unless_forced(file, block, present)
    result = toml_text.with_block(text or "", block, shown)
    if registrations:
        ledger.blocks[file] = [digest(block)]
        if text is None:
            ledger.seeded[file] = {"was": None, "seed": ""}
        pending.put_text(file, result, Step.REGISTER)
    else:
        is_ours = ledger.seeded.pop(file, None) or text is None
        pending.put_text(file, None if is_ours and not result else result, Step.RETIRE)
