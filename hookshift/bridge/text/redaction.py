"""Finds secrets in text. A regex is compiled only for text that has one of its signs, since `re` is slow to import."""

from __future__ import annotations

REDACTED = "[REDACTED]"
_NAMES = ("token", "secret", "password", "passwd", "passphrase", "credential", "credentials", "authorization", "cookie")
_KEY_KINDS = ("api", "access", "private", "secret", "auth", "account", "signing", "encryption")
_SECRET_ENDINGS = (*_NAMES, *(f"{kind}key" for kind in _KEY_KINDS))
_VARIABLE_ENDINGS = ("_KEY", "_PASS", "_PWD")  # in lower case these are ordinary words
_NAME = f"(?:{'|'.join(_NAMES)}|(?:{'|'.join(_KEY_KINDS)})[_-]?key|(?-i:{'|'.join(_VARIABLE_ENDINGS)}))"
_NAME_SIGNS = (*_NAMES, "key", "_pass", "_pwd")
_VALUE = r"""("[^"\n]+|'[^'\n]+|[^\s"'&;,]+)"""
# The signs, in lower case, and a regex whose one group is the secret.
_SHAPES = (
    (
        _NAME_SIGNS,
        rf"""(?i){_NAME}(?:_\w{{1,30}})?\\?["']?[ \t]*[=:][ \t]*\\?(?:(?:bearer|basic|token) +)?{_VALUE}""",
    ),
    (tuple(f"{sign} " for sign in _NAME_SIGNS), rf"(?i)--[\w-]{{0,30}}{_NAME} +{_VALUE}"),
    (("bearer ",), r"(?i)bearer +([\w.~+/=-]{8,})"),
    (("@",), r"://[^/\s:@]*:([^/\s]+)@"),
    (("curl ",), r"""\s(?:-u|--user)[ =]?["']?[^\s:]+:([^\s"']+)"""),
    (("private key",), r"(?s)(-----BEGIN [A-Z ]*PRIVATE KEY.*?(?:-----END [A-Z ]*-----|\Z))"),
    (("eyj",), r"(?<![\w-])(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)"),
    (("hooks.slack.com",), r"hooks\.slack\.com/services/([\w/]+)"),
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


def names_a_secret(name: str) -> bool:
    return name.endswith(_VARIABLE_ENDINGS) or name.lower().replace("_", "").replace("-", "").endswith(_SECRET_ENDINGS)


def redacted(text: str, limit: int, known: list[str]) -> str:
    """The first `limit` characters, without the `known` secrets and whatever looks like one."""
    window = text[: limit * 2]  # a secret that the limit cuts in two must still be recognised
    pieces, shown_to = [], 0
    for start, end in sorted(_spans(window, known)):
        if shown_to <= start < limit:
            pieces += [window[shown_to:start], REDACTED]
        shown_to = max(shown_to, end) if start < limit else shown_to
    return "".join([*pieces, window[shown_to:limit]])


def _spans(text: str, known: list[str]) -> list[tuple[int, int]]:
    spans, lowered = [], text.lower()
    for secret in known:
        at = text.find(secret)
        while at >= 0:
            spans.append((at, at + len(secret)))
            at = text.find(secret, at + len(secret))
    for signs, pattern in _SHAPES:
        if any(sign in lowered for sign in signs):
            import re

            spans += [(found.start(1) + (found[1][0] in "'\""), found.end(1)) for found in re.finditer(pattern, text)]
    return spans
