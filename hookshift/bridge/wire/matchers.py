"""The ways in which agents read a matcher. Each one tests a matcher, lists the tools in one, and writes one."""

from __future__ import annotations


class Regex:
    """A regex that may match anywhere in the name, or with `whole` only all of it.

    A lone `*` is no regex. It matches every name, or without `star_is_all` none.
    """

    is_ignored = False

    def __init__(
        self, *, whole: bool = False, flavour: str = "javascript", tries_aliases: bool = False, star_is_all: bool = True
    ) -> None:
        self.whole = whole
        self.star_is_all = star_is_all
        self.flavour = flavour
        self.tries_aliases = tries_aliases

    def matches(self, matcher: str, names: list[str]) -> bool:
        """`names` is the tool's own name, and then its aliases."""
        from ..text.patterns import search

        if matcher in ("", "*"):
            return not matcher or self.star_is_all
        tried = names if self.tries_aliases else names[:1]
        return any(search(matcher, name, whole=self.whole, flavour=self.flavour) for name in tried)

    def names_in(self, matcher: str) -> tuple[list[str], bool] | None:
        """The names in a matcher that only lists some, and whether it matches whole names alone."""
        from ..text.patterns import alternatives, is_anchored

        names = alternatives(matcher)
        return (names, self.whole or is_anchored(matcher)) if names else None

    def write(self, names: list[str], regexes: list[str]) -> str | None:
        """A matcher for these tools, and for whatever these regexes match."""
        choices = [name.replace(".", r"\.") for name in names] + regexes
        return f"^({'|'.join(choices)})$" if choices else None


class NamesElseRegex(Regex):
    """Names or aliases, compared exactly. A matcher with any sign but `separators` and `name_signs` is a regex."""

    def __init__(
        self, separators: str = "", name_signs: str = "", *, flavour: str = "javascript", tries_aliases: bool = False
    ) -> None:
        super().__init__(flavour=flavour, tries_aliases=tries_aliases)
        self.separators = separators
        self.name_signs = name_signs

    def matches(self, matcher: str, names: list[str]) -> bool:
        listed = self._listed(matcher)
        return super().matches(matcher, names) if listed is None else any(name in listed for name in names)

    def names_in(self, matcher: str) -> tuple[list[str], bool] | None:
        listed = self._listed(matcher)
        return super().names_in(matcher) if listed is None else (listed, True)

    def _listed(self, matcher: str) -> list[str] | None:
        from ..text.patterns import is_word

        if not is_word(matcher, self.separators + self.name_signs):
            return None
        for separator in self.separators:
            matcher = matcher.replace(separator, "|")
        return [name.strip() for name in matcher.split("|") if name.strip()]
