"""A page as one self-contained HTML file."""

from __future__ import annotations

import base64
import hashlib
from pathlib import Path

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from ..formats.text import one_line
from .page import MARKS, WORDS, Page, standing_of, subject_of


def as_html(page: Page) -> str:
    style, script, template = (
        Path(__file__).with_name(f"page.{end}").read_text("utf-8") for end in ("css", "js", "html.j2")
    )
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, finalize=_printable
    )
    return (
        environment.from_string(template).render(
            page=page,
            marks=MARKS,
            words=WORDS,
            standing_of=standing_of,
            subject_of=subject_of,
            style=Markup(style),
            script=Markup(script),
            # The browser runs only this script and style, and fetches nothing, whatever a hook is called.
            policy=f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}",
        )
        + "\n"
    )


def _printable(value: object) -> object:
    return one_line(value) if type(value) is str else value


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
