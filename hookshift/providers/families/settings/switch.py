"""The setting that switches all of an agent's hooks off."""

from __future__ import annotations

from typing import Any, NamedTuple

from ....bridge.text.values import dig


class Switch(NamedTuple):
    key: str  # with dots
    off: bool  # the value that switches hooks off
    reaches_projects: bool = True  # in the user's settings, it also switches every project's hooks off
    project_overrides: bool = True  # a project's settings can then switch its own on again

    def is_off_in(self, settings: Any) -> bool:
        return dig(settings, *self.key.split(".")) is self.off

    def is_on_in(self, settings: Any) -> bool:
        """Only where the settings say so."""
        return dig(settings, *self.key.split(".")) is (not self.off)
