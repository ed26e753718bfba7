"""Writes a manifest back, changing only what differs so that the user's comments stay."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ruamel.yaml.comments import CommentedMap, CommentedSeq

from ...canonical.errors import HookshiftError
from ...canonical.hook import Hook
from ...formats import yaml_text
from ...providers.base.layout import MANIFEST
from .model import VERSION, Manifest, Pack

HEADER = """\
# yaml-language-server: $schema=hooks.schema.json
# The hooks that hookshift installs. After an edit, run `hookshift sync`.
# prettier-ignore
---
"""
_ON_ONE_LINE = ("targets", "tools", "args", "origin")
_READERS: dict[str, Callable[[Any], Hook | Pack]] = {"hooks": Hook.from_dict, "packs": Pack.from_dict}


def render(manifest: Manifest) -> str:
    items = {"hooks": [hook.to_dict() for hook in manifest.hooks], "packs": [pack.to_dict() for pack in manifest.packs]}
    if manifest.text is None:
        fresh = {"version": VERSION, "targets": manifest.targets, **manifest.settings}
        return HEADER + yaml_text.dump(_styled(fresh | {key: value for key, value in items.items() if value}))
    text = manifest.text
    if Manifest.parse(text, MANIFEST) == manifest:
        return text
    for section, wanted in items.items():
        text = _without_items(text, section, {item["name"] for item in wanted})
    document = yaml_text.load(text, MANIFEST)
    lead = ""
    if document is None:  # the file holds only comments, which the YAML library drops
        lead = text if text[-1:] in ("", "\n") else text + "\n"
        document = CommentedMap(version=VERSION)
    for key, value in {"targets": manifest.targets, **manifest.settings}.items():
        _set(document, key, value)
    for section, wanted in items.items():
        _update_items(document, section, wanted)
    return lead + yaml_text.dump(document, like=text)


def _update_items(document: Any, section: str, wanted: list[dict[str, Any]]) -> None:
    present = {item["name"]: item for item in document.get(section) or []}
    names = {item["name"] for item in wanted}
    for name in present.keys() - names:
        document[section].remove(present[name])
    for item in wanted:
        if item["name"] not in present:
            document[section] = document.get(section) or CommentedSeq()
            document[section].append(_styled(item))
            continue
        entry = present[item["name"]]
        before = _READERS[section](yaml_text.plain(entry, MANIFEST)).to_dict()
        for key in before.keys() - item.keys():
            entry.pop(key, None)
        for key, value in item.items():
            if before.get(key) != value:
                _set(entry, key, value)


def _set(holder: Any, key: str, value: Any) -> None:
    present = holder.get(key)
    if yaml_text.plain(present, MANIFEST) == value:
        return
    if isinstance(present, list) and isinstance(value, list) and key == "targets":
        for name in [name for name in present if name not in value]:
            present.remove(name)
        present.extend([name for name in value if name not in present])
    elif isinstance(present, dict) and key == "policy":
        for name, each in value.items():
            _set(present, name, each)
    elif isinstance(present, list) and key == "rules":
        _set_rules(present, value)
    else:
        holder[key] = _styled(value, key)


def _set_rules(present: list[Any], wanted: list[Any]) -> None:
    for index, rule in reversed(list(enumerate(yaml_text.plain(present, MANIFEST)))):
        if rule not in wanted:
            del present[index]
    for index, rule in enumerate(wanted):
        if index == len(present) or yaml_text.plain(present[index], MANIFEST) != rule:
            present.insert(index, _styled(rule))


def _without_items(text: str, section: str, kept: set[str]) -> str:
    """Cuts the lines of the other items. The YAML library would take the next item's comment with them."""
    document = yaml_text.load(text, MANIFEST)
    items: Any = (document or {}).get(section) or []
    if all(item["name"] in kept for item in items):
        return text
    lines = text.split("\n")
    starts = [items.lc.item(index)[0] for index in range(len(items))]
    later_keys = [document.lc.key(key)[0] for key in document if document.lc.key(key)[0] > starts[-1]]
    ends = [*starts[1:], min(later_keys, default=len(lines))]
    going: set[int] = set()
    for item, start, end in zip(items, starts, ends, strict=True):
        if item["name"] not in kept:
            going.update(range(start, end))
    cut = "\n".join(line for at, line in enumerate(lines) if at not in going or line.strip()[:1] in ("", "#"))
    intended = yaml_text.plain(document, MANIFEST)
    intended[section] = [item for item in intended[section] if item["name"] in kept] or None
    try:
        return cut if yaml_text.plain(yaml_text.load(cut, MANIFEST), MANIFEST) == intended else text
    except HookshiftError:  # the items share lines, or an anchor
        return text


def _styled(value: Any, key: str = "") -> Any:
    styled: Any = value
    if isinstance(value, dict):
        styled = CommentedMap((name, _styled(each, name)) for name, each in value.items())
    elif isinstance(value, list):
        styled = CommentedSeq(map(_styled, value))
    if styled is not value and key in _ON_ONE_LINE:
        styled.fa.set_flow_style()
    return styled
