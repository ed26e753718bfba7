"""The settings of an agent that follows Claude Code: groups of handlers under `hooks`, and its family's answers."""

from .claude_patterns import ANSWER_PATTERNS, REWRITE
from .settings.provider import SettingsProvider


class ClaudeLike(SettingsProvider):
    answer_patterns = (*ANSWER_PATTERNS, REWRITE)
