"""Finds secrets in text. A regex is compiled only for text that has one of its signs, since `re` is slow to import."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from re import Match
    from typing import Any

REDACTED = "[REDACTED]"  # in the journal
MASK = "***"  # in reports
_NAMES = ("token", "secret", "password", "passwd", "passphrase", "credential", "credentials", "authorization", "cookie")
_KEY_KINDS = ("api", "access", "private", "secret", "auth", "account", "signing", "encryption")
_SECRET_ENDINGS = (*_NAMES, *(f"{kind}key" for kind in _KEY_KINDS))
_VARIABLE_ENDINGS = ("_KEY", "_PASS", "_PWD")  # in lower case these are ordinary words
_NAME = f"(?:{'|'.join(_NAMES)}|(?:{'|'.join(_KEY_KINDS)})[_-]?key|(?-i:{'|'.join(_VARIABLE_ENDINGS)}))"
_NAME_SIGNS = (*_NAMES, "key", "_pass", "_pwd")
_VALUE = r"""("[^"\n]+|'[^'\n]+|[^\s"'&;,]+)"""
_NEXT_ARGUMENT = r"""(?: +|"?,(?:\r?\n[-+]?)? *)"""  # on a command line, or in a list, which may stand in a diff
# The signs, in lower case, and a regex whose one group is the secret.
_NAMED_VALUES = (
    (
        _NAME_SIGNS,
        rf"""(?i){_NAME}(?:_\w{{1,30}})?\\?["']?[ \t]*[=:][ \t]*\\?(?:["']?(?:bearer|basic|token) +)?{_VALUE}""",
    ),
    (
        tuple(sign + end for sign in _NAME_SIGNS for end in (" ", ",", '",')),
        rf"(?i)--[\w-]{{0,30}}{_NAME}{_NEXT_ARGUMENT}{_VALUE}",
    ),
)
_SHAPES = (
    *_NAMED_VALUES,
    (("bearer ",), r"(?i)bearer +([\w.~+/=-]{8,})"),
    (("@",), r"://[^/\s:@]*:([^/\s]+)@"),
    (
        ("curl",),
        rf"""[\s\["](?:-[a-zA-Z]{{0,5}}[uU]|--(?:proxy-)?user)(?:{_NEXT_ARGUMENT}|=)?["']?"""
        r"""(?![+"'=]|\d+:\d+\s)[^\s:]{0,200}:([^\s"']+)""",
    ),
    (("private key",), r"(?s)(-----BEGIN [A-Z ]*PRIVATE KEY.*?(?:-----END [A-Z ]*-----|\Z))"),
    (("eyj",), r"(?<![\w-])(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)"),
    (("slack.com", "discord"), r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([\w/-]+)"),
    (("akia", "asia", "aiza"), r"((?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30,})"),
    (
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xox", "pypi-"),
        r"((?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|pypi-AgE)[\w-]{12,})",
    ),
    (
        ("sk-", "k_live_", "k_test_", "npm_", "hf_"),
        r"(?<![A-Za-z])(sk-[\w-]{16,}|(?:[sr]k_(?:live|test)|npm|hf)_[A-Za-z0-9]{20,})",
    ),
)
# A value that only says where the secret is: a variable, a template, a lookup in code, or the rest of `${TOKEN:-}`.
_REFERENCE = (
    r"""-?\\?["']?(?:[$`}]|\{\{|%\w+%)|[?+].*\}|<.*>|\{\w*\}"""
    r"|process\.env|os\.environ|[\w.]+[(\[](?:\w*\)|\\?$)"
)
_NAMES_A_PLACE = r"(?i)[a-z_-]+_(?:file|path|dir|env|name)\b"
_LIKE_A_KEY = r"-?[\w+][\w./+=-]{7,}"


def names_a_secret(name: str) -> bool:
    return name.endswith(_VARIABLE_ENDINGS) or name.lower().replace("_", "").replace("-", "").endswith(_SECRET_ENDINGS)


def redacted(text: str, limit: int, known: list[str]) -> str:
    """The first `limit` characters, without the `known` secrets and whatever looks like one."""
    window = text[: limit * 2]  # a secret that the limit cuts in two must still be recognised
    pieces, shown_to = [], 0
    for start, end in sorted([*_known_spans(window, known), *(_span(found) for found in _matches(window))]):
        if shown_to <= start < limit:
            pieces += [window[shown_to:start], REDACTED]
        shown_to = max(shown_to, end) if start < limit else shown_to
    return "".join([*pieces, window[shown_to:limit]])


def masked(text: str) -> str:
    """For a report that may be passed on. A reference such as `$TOKEN` stays, since it gives nothing away."""
    pieces, shown_to = [], 0
    for start, end in sorted(_span(found) for found in _matches(text) if not _is_reference(found)):
        if start >= shown_to:
            pieces += [text[shown_to:start], MASK]
        shown_to = max(shown_to, end)
    return "".join([*pieces, text[shown_to:]])


def masked_data(value: Any, name: str = "") -> Any:
    """`masked` for each string in JSON data. Its key counts too, as in `{"API_KEY": "..."}`."""
    if isinstance(value, dict):
        return {key: masked_data(each, str(key)) for key, each in value.items()}
    if isinstance(value, (list, tuple)):
        # In a list of arguments, a secret follows its option.
        names = [name, *(each if isinstance(each, str) and each.startswith("-") else name for each in value)]
        return [masked_data(each, names[at]) for at, each in enumerate(value)]
    if not isinstance(value, str):
        return value
    label = f"curl {name} " if name.startswith("-") else f"{name}="
    shown = masked(label + value)
    return shown[len(label) :] if shown.startswith(label) else masked(value)


def holds_a_secret(text: str) -> bool:
    """Surer than `masked`, which also hides a value as short as that of `USE_TOKEN=1`."""
    import re

    named = [pattern for _, pattern in _NAMED_VALUES]
    return any(
        found.re.pattern not in named or re.match(_LIKE_A_KEY, found[1].lstrip("'\""))
        for found in _matches(text)
        if not _is_reference(found)
    )


def _is_reference(found: Match[str]) -> bool:
    import re

    return bool(re.match(_REFERENCE, found[1]) or re.match(_NAMES_A_PLACE, found[0]))


def _matches(text: str) -> list[Match[str]]:
    matches: list[Match[str]] = []
    lowered = text.lower()
    for signs, pattern in _SHAPES:
        if any(sign in lowered for sign in signs):
            import re

            matches += re.finditer(pattern, text)
    return matches


def _span(found: Match[str]) -> tuple[int, int]:
    start, end = found.span(1)
    return (start + 1 if found[1][0] in "'\"" else start), end


def _known_spans(text: str, known: list[str]) -> list[tuple[int, int]]:
    spans = []
    for secret in known:
        at = text.find(secret)
        while at >= 0:
            spans.append((at, at + len(secret)))
            at = text.find(secret, at + len(secret))
    return spans
