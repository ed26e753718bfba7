"""Ways to read a matcher that few agents have. They stand apart, as every call loads `matchers`."""

from __future__ import annotations

from .matchers import Regex


class AliasesOrRegex(Regex):
    """A regex, which also matches where one of its alternatives is exactly an alias of the tool."""

    def matches(self, matcher: str, names: list[str]) -> bool:
        return any(choice.strip() in names for choice in matcher.split("|")) or super().matches(matcher, names)


class GlobElseRegex(Regex):
    """A glob, or after `prefix` a Python regex for the whole name. Both ignore case, and try the aliases."""

    def __init__(self, prefix: str) -> None:
        super().__init__(whole=True, flavour="python", tries_aliases=True)
        self.prefix = prefix

    def matches(self, matcher: str, names: list[str]) -> bool:
        from ..text.patterns import glob

        if matcher.startswith(self.prefix):
            return super().matches("(?i)" + matcher.removeprefix(self.prefix), names)
        return any(glob(matcher.lower(), name.lower()) for name in names)

    def names_in(self, matcher: str) -> tuple[list[str], bool] | None:
        from ..text.patterns import is_word

        if matcher.startswith(self.prefix):
            return super().names_in(matcher.removeprefix(self.prefix).lower())
        return ([matcher.lower()], True) if is_word(matcher, ".|-") else None

    def write(self, names: list[str], regexes: list[str]) -> str | None:
        regex = super().write(names, regexes)
        return regex and self.prefix + regex


class SlashedRegex(Regex):
    """A Python regex for the whole name, which may stand between slashes."""

    def __init__(self) -> None:
        super().__init__(whole=True, flavour="python")

    def matches(self, matcher: str, names: list[str]) -> bool:
        return super().matches(self._bare(matcher), names)

    def names_in(self, matcher: str) -> tuple[list[str], bool] | None:
        return super().names_in(self._bare(matcher))

    def _bare(self, matcher: str) -> str:
        return matcher[1:-1] if len(matcher) > 2 and matcher[0] == matcher[-1] == "/" else matcher


class Ignored(Regex):
    """The agent has no matchers, or runs a hook whatever its matcher says."""

    is_ignored = True

    def matches(self, matcher: str, names: list[str]) -> bool:
        return True

    def names_in(self, matcher: str) -> tuple[list[str], bool] | None:
        return None

    def write(self, names: list[str], regexes: list[str]) -> str | None:
        return None
