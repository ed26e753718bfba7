"""A page in the format that was asked for."""

from __future__ import annotations

import json

from . import as_annotations
from .as_html import as_html
from .as_markdown import as_markdown
from .as_text import as_text
from .page import Page

FORMATS = ("table", "json", "markdown", "html")
GITHUB = "github"


def rendered(page: Page, form: str, width: int, verbose: bool = True) -> str:
    if form == "json":
        return json.dumps(page.data, indent=2) + "\n"
    if form == "markdown":
        return as_markdown(page)
    if form == GITHUB:
        return "".join(f"{line}\n" for line in as_annotations.of_audit(page))
    if form == "html":
        return as_html(page)
    return as_text(page, width, verbose)
