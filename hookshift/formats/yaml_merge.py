"""Merges two edits of a YAML text entry by entry, and keeps each entry's text and comments."""

from __future__ import annotations

import re
from collections.abc import Callable

from ..canonical.errors import HookshiftError
from . import yaml_text

_KEY = re.compile(r"\ufeff? *([\w-]+):(?: |\r?$)", re.MULTILINE)
_WORD_LIST = re.compile(r"(\s*[\w-]+: *\[)([\w, -]*)(\].*\s*)")
Entries = dict[str, str]  # the text of each, by its key, its name, or else its text


class ClashError(Exception):
    """Both sides have changed one thing. The message names it."""


def merged(base: str, ours: str, theirs: str) -> str:
    texts = (text if text[-1:] in ("", "\n") else text + "\n" for text in (base, ours, theirs))
    return _merged_body(*texts, where="its top level")


def _merged_body(base: str, ours: str, theirs: str, *, where: str) -> str:
    before, mine, other = (_entries(text, where) for text in (base, ours, theirs))
    if [key for key in mine if key in other] != [key for key in other if key in mine]:
        raise ClashError(f"the order of {where}")
    has_lost_one = any(key not in mine and key not in other and not _is_remark(before[key]) for key in before)
    if has_lost_one and mine.keys() - before.keys() != other.keys() - before.keys():
        raise ClashError(f"an entry of {where}")  # each may have put its own in that one's place
    keys = _in_order(list(mine), list(other), lambda key: _is_remark(mine[key]))
    return "".join(_merged_entry(key, before.get(key, ""), mine.get(key, ""), other.get(key, "")) for key in keys)


def _merged_entry(key: str, base: str, ours: str, theirs: str) -> str:
    if theirs in (ours, base):
        return ours
    if ours == base:
        return theirs
    if not (ours and theirs) or key.startswith("- "):
        raise ClashError(key.removeprefix("- ").partition("\n")[0])
    if words := _merged_words(base, ours, theirs):
        return words
    heads, bodies = zip(*map(_head_and_body, (base, ours, theirs)), strict=True)
    if not all(re.search(r"(?m)^\s*[\w-]+:\s*(#.*)?\s*\Z", head) for head in heads[1:]):
        raise ClashError(key)
    head = _merged_entry(f"- {key}", *heads)
    return head + _merged_body(*bodies, where=key)


def _merged_words(base: str, ours: str, theirs: str) -> str | None:
    """Merges a list on one line, such as `targets: [a, b]`. It gives None for any other entry."""
    lines = [_WORD_LIST.fullmatch(text) for text in (base, ours, theirs)]
    if not (lines[1] and lines[2]) or (base and not lines[0]) or lines[1][3] != lines[2][3]:
        return None
    before, mine, other = (re.findall(r"[\w-][\w -]*", line[2]) if line else [] for line in lines)
    kept = [word for word in dict.fromkeys(mine + other) if word not in before or (word in mine and word in other)]
    return lines[1][1] + ", ".join(kept) + lines[1][3]


def _in_order(ours: list[str], theirs: list[str], is_remark: Callable[[str], bool]) -> list[str]:
    """What only they have stays ahead of the shared entry that it stood before."""
    keys, place = list(ours), len(ours)
    if ours and is_remark(ours[-1]):
        place -= 1
    for key in reversed(theirs):
        if key in keys:
            place = keys.index(key)
        else:
            keys.insert(place, key)
    return keys


def _entries(text: str, where: str) -> Entries:
    """An entry has the comments above it. Those at the end are an entry of their own."""
    lines = re.findall(r".*\n", text)
    content = [line for line in lines if not _is_remark(line)]
    indent = _indent(content[0]) if content else 0
    is_list = bool(content) and content[0].lstrip().startswith("- ")
    texts: list[str] = []
    waiting = ""
    for line in lines:
        is_deeper = _indent(line) > indent or (not is_list and line.lstrip().startswith("- "))
        if not line.strip() or (_is_remark(line) and not (texts and is_deeper)):
            waiting += line
            continue
        if texts and is_deeper:
            texts[-1] += waiting + line
        else:
            texts.append(waiting + line)
        waiting = ""
    entries = {_key_of(each, is_list): each for each in texts}
    if len(entries) < len(texts):
        raise ClashError(f"{where}, in which an entry stands twice")
    return entries | ({"the last comment": waiting} if waiting else {})


def _key_of(entry: str, is_item: bool) -> str:
    if not is_item:
        line = _head_and_body(entry)[0].rstrip().rpartition("\n")[2]
        found = _KEY.match(line)
        return found[1] if found else line
    try:
        (item,) = yaml_text.plain(yaml_text.load(entry, ""), "")
    except (HookshiftError, ValueError):  # such as an alias, whose anchor is elsewhere
        item = entry
    return f"- {item['name'] if isinstance(item, dict) and 'name' in item else item}"


def _head_and_body(entry: str) -> tuple[str, str]:
    lines = re.findall(r".*\n", entry)
    length = next((at for at, line in enumerate(lines, 1) if not _is_remark(line)), 0)
    return "".join(lines[:length]), "".join(lines[length:])


def _is_remark(text: str) -> bool:
    return all(line.lstrip("\ufeff \t\r")[:1] in ("", "#") or line.strip() == "---" for line in text.split("\n"))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))
