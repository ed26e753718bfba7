"""Tests regexes in a process of their own: Windows has no alarm signal, and no thread can interrupt a regex."""

from __future__ import annotations

import json
import os
import sys

from . import process

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_PROGRAM = """import json, re, sys
found = []
for pattern, texts, anywhere in json.load(sys.stdin):
    test = re.search if anywhere else re.match
    found.append([text for text in texts if test(pattern, text)])
print(json.dumps(found))
"""


def matching_within(seconds: float, searches: Sequence[tuple[str, list[str], bool]]) -> list[set[str]] | None:
    """The texts that each search matches, or None when the time ran out."""
    argv = [sys.executable, "-I", "-S", "-c", _PROGRAM]
    given = json.dumps(searches).encode()
    answer = process.run(argv, given, process.working_folder(), dict(os.environ), seconds, linger=seconds)
    if answer.code is None:
        return None
    if answer.code:
        raise ValueError(f"the policy's regexes could not be tested: {answer.stderr.strip()}")
    return [set(texts) for texts in json.loads(answer.stdout)]
