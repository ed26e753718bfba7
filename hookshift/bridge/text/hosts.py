"""The host in a URL, and patterns for it such as `*.example.com`."""

from __future__ import annotations

from .patterns import wildcard


def host_of(url: str) -> str:
    """As a browser would read it. Empty when there is none."""
    from urllib.parse import unquote, urlsplit

    url = url.strip().replace("\\", "/")
    scheme, _, rest = url.partition(":")
    if scheme.lower() in ("http", "https"):
        url = rest.lstrip("/")
    try:
        return _plain(unquote(urlsplit(url if "://" in url.partition(".")[0] else f"//{url}").hostname or ""))
    except ValueError:
        return ""


def host_fits(pattern: str, host: str) -> bool:
    """A leading `*.` stands for subdomains of any depth. Any other `*` stays within one label, unless it is alone."""
    wanted, labels = _plain(pattern).split("."), host.split(".")
    if wanted[0] == "*":
        labels = labels[-len(wanted) :]
    return len(wanted) == len(labels) and all(map(wildcard, wanted, labels))


def _plain(host: str) -> str:
    try:
        return host.encode("idna").decode().lower().rstrip(".")
    except UnicodeError:
        return host.lower().rstrip(".")
