"""One key of a Markdown file's YAML frontmatter."""

from __future__ import annotations

import re
from typing import Any

from frontmatter.default_handlers import YAMLHandler

from ..canonical.errors import HookshiftError
from . import yaml_text


class _RuamelHandler(YAMLHandler):
    """PyYAML reads `on` as true, and keeps no line numbers."""

    FM_BOUNDARY = re.compile(r"^-{3,}[ \t\r]*$", re.MULTILINE)  # leaves the line end, so lines keep their numbers

    def load(self, fm: str, **kwargs: object) -> Any:
        return yaml_text.load(fm, str(kwargs["file"]))


def load(text: str, key: str, file: str) -> Any:
    """A document with at least `key`, and with the file's own line numbers; None without that key."""
    handler, text = _RuamelHandler(), text.removeprefix("\ufeff")
    if not handler.detect(text):
        return None
    try:
        matter = handler.split(text)[0]
    except ValueError:  # a rule across the page, with no second one
        return None
    entry = re.search(rf"""^["']?{key}["']?[ \t]*:.*(\n([ \t#-].*|\r?$))*""", matter, re.MULTILINE)
    if not entry:
        return None
    try:
        return handler.load(matter, file=file)
    except HookshiftError:
        # Agents put up with a description that is not YAML, such as one with a bare colon in it.
        return handler.load("\n" * matter.count("\n", 0, entry.start()) + entry[0], file=file)
