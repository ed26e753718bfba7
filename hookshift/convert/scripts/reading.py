"""What a hook's text shows that it reads, and whether its verdict hangs on that."""

from __future__ import annotations

import re
from functools import lru_cache

# A program's own streams are no keys of a payload.
_OWN_STREAMS = re.compile(r"\b(sys|process|Deno)\.std(in|out|err)\b")
_WORKING_FOLDER = re.compile(r"\bpwd\b|\$\{?PWD\b|\bgetcwd\b|\.cwd\(|\bGet-Location\b")
_VARIABLE = re.compile(r"""(?:\$\{?|\benv[.:]|\bprintenv |(?i:env|environ|environ\.get)[(\[]["'])([A-Za-z_]\w*)""")
_ASSIGNED = re.compile(r"\s*(?:(?:local|export|const|let|var|readonly)\s+)?\$?(\w+)\s*(?::[^=]+)?=(?!=)")
_TEST = re.compile(r"\b(if|elif|case|switch|unless|while|return)\b|&&|\|\|")
_VERDICT = re.compile(r"(?i)\b(exit|deny|block|ask|cancel|return|throw|raise)")
_LINES_TO_A_VERDICT = 6


def reads_key(text: str, key: str) -> bool:
    """As a member or in quotes, not as a word of a sentence."""
    if key not in text:
        return False
    name = re.escape(key)
    return bool(re.search(rf"""\.{name}\b|["']{name}\\?["']|[{{,]\s*{name}\s*[,}}:]""", _without_own_streams(text)))


@lru_cache(maxsize=1)  # one text is asked for many keys in a row
def _without_own_streams(text: str) -> str:
    return _OWN_STREAMS.sub("", text)


def variables_read(text: str) -> frozenset[str]:
    return frozenset(_VARIABLE.findall(text))


def reads_working_folder(text: str) -> bool:
    return bool(_WORKING_FOLDER.search(text))


def decides_on(text: str, word: str) -> bool:
    """Whether the word, or a name that is given its value, is tested shortly before the hook gives a verdict."""
    lines, names = text.splitlines(), [word]
    for name in names:  # it grows on the way
        mention = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
        for number, line in enumerate(lines):
            if not mention.search(line):
                continue
            assigned = _ASSIGNED.match(line)
            # On a line that assigns, `||` only gives a default, unless the verdict follows at once.
            following = [line] if assigned else lines[number : number + _LINES_TO_A_VERDICT]
            if _TEST.search(line) and any(map(_VERDICT.search, following)):
                return True
            if assigned and assigned[1] not in names:
                names.append(assigned[1])
    return False
