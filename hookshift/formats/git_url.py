"""The address of a git repository, and the name of a revision in it."""

from __future__ import annotations

import re
from urllib.parse import unquote

from ..canonical.errors import HookshiftError

_SCHEMES = ("https", "http", "ssh", "git", "file")
_WITH_SCHEME = re.compile(r"([A-Za-z][\w+.-]*)://(?:([^/]*)@)?(.*)", re.DOTALL)
_AS_FOR_SCP = re.compile(r"(?:[^/\\@:\s]+@)?[^/\\@:\s]{2,}:.+", re.DOTALL)  # one letter would be a Windows drive


def is_url(text: str) -> bool:
    return bool(_WITH_SCHEME.fullmatch(text) or _AS_FOR_SCP.fullmatch(text))


def is_local(url: str) -> bool:
    return url.startswith("file://")


def without_credentials(url: str) -> str:
    """Over HTTP a token may stand for the user's name, or in the query. For SSH the name is part of the address."""
    parts = _WITH_SCHEME.fullmatch(url)
    if not parts or is_local(url):
        return url
    scheme, login, rest = parts.groups()
    user = f"{login.partition(':')[0]}@" if login and scheme == "ssh" else ""
    return f"{scheme}://{user}{rest.partition('?')[0]}"


def credentials_in(url: str) -> list[str]:
    parts = _WITH_SCHEME.fullmatch(url)
    secrets = [parts[2] or "", *(parts[2] or "").split(":"), parts[3].partition("?")[2]] if parts else []
    return [secret for secret in secrets if len(secret) > 3 and secret not in without_credentials(url)]


def repository_name(url: str) -> str:
    address = without_credentials(url).rstrip("/").removesuffix(".git").rstrip("/")
    return unquote(re.split(r"[/:]", address)[-1])


def check_url(url: str) -> None:
    """Git would take some texts for an option, or for the name of a program to run."""
    parts = _WITH_SCHEME.fullmatch(url)
    is_known = parts[1] in _SCHEMES if parts else is_url(url) and not re.match(r"[^:]*::", url)
    if not is_known or not url.isprintable() or re.match(r"(\w+://)?([^/@]*@)?-", url):
        cause = f"is no git URL; write {', '.join(f'{each}://' for each in _SCHEMES)} or USER@HOST:PATH"
        raise HookshiftError(cause, without_credentials(url))


def check_revision(revision: str) -> None:
    if not re.fullmatch(r"[\w@][\w./@+#=-]*", revision) or ".." in revision:
        raise HookshiftError(f"{revision!r} is no revision; name a branch, a tag or a commit")
