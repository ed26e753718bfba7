"""Brings our block in one TOML settings file in line with the wishes."""

from __future__ import annotations

from ..canonical.hook import digest
from ..formats import toml_text
from ..providers.registration import TomlItem
from .draft import Draft, Step
from .ledger import Ledger


def reconcile(draft: Draft, ledger: Ledger, file: str, wishes: list[TomlItem], comments: list[str]) -> None:
    text, shown = draft.text(file), draft.project.shown(file)
    toml_text.load(text or "", shown)
    present = toml_text.block_in(text or "")
    block = toml_text.render_block([(wish.at, wish.value) for wish in wishes], comments) if wishes else ""
    if digest(present) not in ledger.blocks.pop(file, []) and present not in ("", block):
        draft.refuse_unless_forced(file, block, present)
    result = toml_text.with_block(text or "", block, shown)
    if wishes:
        ledger.blocks[file] = [digest(block)]
        if text is None:
            ledger.seeded[file] = {"was": None, "seed": ""}
        draft.put_text(file, result, Step.REGISTER)
    else:
        is_ours = ledger.seeded.pop(file, None) or text is None
        draft.put_text(file, None if is_ours and not result else result, Step.RETIRE)
