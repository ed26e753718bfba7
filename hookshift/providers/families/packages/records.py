"""Where the agents record, in the user's home, the plugins that they have installed. None of this is documented."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from ....bridge.text.values import listed, mapping, string
from ...base.glance import glance_at_data
from ...base.project import Project

_INSTALL_RECORD = ".*-extension-install.json"


def claude_code_copy(home: Project, name: str, marketplace: str) -> Path | None:
    """Old versions linger in its cache, so only the record tells which one is in use."""
    installs = listed(_claude_record(home, "installed_plugins.json"), "plugins", f"{name}@{marketplace}")
    return _newest([string(each, "installPath") for each in installs])


def claude_code_marketplace(home: Project, marketplace: str) -> Path | None:
    return _newest([string(_claude_record(home, "known_marketplaces.json"), marketplace, "installLocation")])


def claude_code_source(home: Project, marketplace: str) -> dict[str, Any]:
    return mapping(_claude_record(home, "known_marketplaces.json"), marketplace, "source")


def _claude_record(home: Project, name: str) -> dict[str, Any]:
    folder = os.environ.get("CLAUDE_CODE_PLUGIN_CACHE_DIR") or ".claude/plugins"
    return glance_at_data(home, f"{folder}/{name}")


def droid_copy(home: Project, name: str, marketplace: str) -> Path | None:
    installs = [glance_at_data(home, file) for file in home.matching(".factory/plugins/installed_plugins/*.json")]
    own = [each for each in installs if each.get("pluginId") == f"{name}@{marketplace}"]
    return _newest([string(each, "entry", "installPath") for each in own])


def codex_copy(home: Project, name: str, marketplace: str) -> Path | None:
    versions = home.path(f".codex/plugins/cache/{marketplace}/{name}").glob("*")
    return _newest([str(each) for each in versions])


def copilot_copy(home: Project, name: str, marketplace: str) -> Path | None:
    return _newest([str(home.path(f".copilot/installed-plugins/{marketplace}/{name}"))])


def _newest(folders: list[str]) -> Path | None:
    newest = max(filter(os.path.isdir, folders), key=os.path.getmtime, default=None)
    return Path(newest) if newest else None


def cached_name(folder: Path) -> str | None:
    """The plugin's name, where the folder is `plugins/cache/MARKETPLACE/NAME/VERSION`."""
    return folder.parent.name if folder.parts[-5:-3] == ("plugins", "cache") else None


def users_own_files(folder: Path) -> list[Path]:
    """In an installed extension, its record and the user's settings for it. They are no part of the extension."""
    records = list(folder.glob(_INSTALL_RECORD))
    return [*records, folder / ".env"] if records else []


class Extension(NamedTuple):
    """A plugin of Gemini CLI or Qwen Code. Those are installed for the user, and switched on or off by folder."""

    name: str
    folder: Path
    source: Path | None  # the local folder that it was installed from
    rules: list[str]  # folders, each with an optional `!` before and `*` after it; the last that fits decides

    def deciding_rule(self, project: Path) -> str:
        fitting = [rule for rule in self.rules if _fits(rule, project)]
        return fitting[-1] if fitting else ""

    def is_enabled_in(self, project: Path) -> bool:
        return not self.deciding_rule(project).startswith("!")

    def belongs_to(self, project: Path) -> bool:
        """It was enabled for this very folder, or installed from inside it."""
        rule = self.deciding_rule(project)
        return (bool(rule) and _folder_of(rule) == project) or bool(self.source and self.source.is_relative_to(project))


def extensions(home: Project, folder: str) -> Iterator[Extension]:
    switches = glance_at_data(home, f"{folder}/extension-enablement.json")
    for record in home.matching(f"{folder}/*/{_INSTALL_RECORD}"):
        installed, own = glance_at_data(home, record), PurePosixPath(record).parent
        source = Path(string(installed, "source")) if installed.get("type") in ("local", "link") else None
        runs_from = source if source and installed["type"] == "link" else home.path(str(own))
        rules = [rule for rule in listed(switches, own.name, "overrides") if isinstance(rule, str)]
        yield Extension(own.name, runs_from, source, rules)


def _folder_of(rule: str) -> Path:
    return Path(rule.removeprefix("!").removesuffix("*"))


def _fits(rule: str, project: Path) -> bool:
    return project.is_relative_to(_folder_of(rule)) if rule.endswith("*") else project == _folder_of(rule)
