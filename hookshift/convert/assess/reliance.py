"""What a hook's text takes from its surroundings: payload keys, variables and its working folder."""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple

from ...bridge.surroundings.conversation.formats import writer_of
from ...bridge.wire.lookup import wire_for
from ...canonical import event as ev
from ...canonical.hook import Hook
from ..place.working_folder import starts_in_call_folder, wants_call_folder
from ..scripts.hook_code import HookCode
from ..scripts.reading import decides_on, reads_key, variables_read
from . import supply

SIZE = "the size of the file"
_MEASURES_A_FILE = re.compile(r"\b(wc +-[cl]|stat +-|du +-|getsize|st_size)|\.size\b")
_SHELL_STATE = re.compile(r"""\balias \w+=|["'](unset|source|eval|\.) \S|["'][\w-]+ ?\(\) ?\{""")


class Reliance(NamedTuple):
    keys: frozenset[str] = frozenset()  # dotted paths, each as deep as the text goes
    variables: frozenset[str] = frozenset()
    deciding: frozenset[str] = frozenset()  # those of both that a guard's verdict hangs on
    misses_its_folder: bool = False
    transcript_words: frozenset[str] = frozenset()  # what it looks for that not every transcript has, or SIZE
    writes_shell_state: bool = False  # at a session's start, it prints shell code that does more than set variables


def reliance_of(hook: Hook, native: str, hook_code: HookCode, is_guard: bool) -> Reliance:
    if not native or not wire_for(hook.speaks).is_agent:
        return Reliance()
    code = hook_code.uncommented
    keys = _paths_read(code, _paths(hook.speaks, native))
    variables = variables_read(code)
    at_risk = (*keys, *variables.intersection(wire_for(hook.speaks).marker_variables)) if is_guard else ()
    wants_its_folder = hook.event in ev.TOOL_EVENTS and wants_call_folder(hook, hook_code)
    return Reliance(
        keys=keys,
        variables=variables,
        deciding=frozenset(name for name in at_risk if decides_on(code, name.rpartition(".")[2])),
        misses_its_folder=wants_its_folder and not starts_in_call_folder(hook, hook_code),
        transcript_words=_transcript_words(hook, code),
        writes_shell_state=hook.event == ev.SESSION_START and bool(_SHELL_STATE.search(code)),
    )


def _transcript_words(hook: Hook, code: str) -> frozenset[str]:
    writer = writer_of(wire_for(hook.speaks).agent) if "transcript" in code else None
    if writer is None:
        return frozenset()
    words = f"{writer.lacks} {writer.usage_words}".split()
    found = {word for word in words if (word in code if _is_distinctive(word) else reads_key(code, word))}
    return frozenset(found | {SIZE} if _MEASURES_A_FILE.search(code) else found)


def route_flags(hook: Hook, native: str, hook_code: HookCode) -> list[str]:
    """What the bridge has to do for this hook, and spares all others."""
    if not wire_for(hook.speaks).is_agent:
        return []
    from_files = supply.file_keys(hook.speaks, native) if hook.event == ev.AFTER_TOOL else frozenset()
    read = _paths_read(hook_code.uncommented, _paths(hook.speaks, native)) if from_files else ()
    is_named = any(f"{key}.".startswith(f"{path}.") for key in from_files for path in read)
    flags = {
        "reads_files": bool(from_files) and (is_named or hook_code.opaque),
        "in_call_folder": starts_in_call_folder(hook, hook_code),
    }
    return [flag for flag, holds in flags.items() if holds]


def _paths_read(code: str, paths: frozenset[tuple[str, ...]]) -> frozenset[str]:
    names = {path[-1] for path in paths}
    named = {name for name in names if reads_key(code, name)}
    read = {path for path in paths if named.issuperset(path)}
    # A script may search the payload's text for a key, and never name what holds it.
    reached = {path[-1] for path in read}
    read |= {path for path in paths if path[-1] in named - reached and _is_distinctive(path[-1])}
    holders = {path[:depth] for path in read for depth in range(1, len(path))}
    return frozenset(".".join(path) for path in read - holders)


def _is_distinctive(name: str) -> bool:
    return "_" in name or not name.islower()


@cache
def _paths(speaks: str, native: str) -> frozenset[tuple[str, ...]]:
    """Those of every key, and of all that holds one."""
    leaves = [tuple(key.split(".")) for key in supply.known_keys(speaks, native)]
    return frozenset(path[: depth + 1] for path in leaves for depth in range(len(path)))
