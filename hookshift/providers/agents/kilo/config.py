from __future__ import annotations

from ...base.project import PROJECT, USER, Project
from ...base.provider import Provider
from ...base.published import Published
from ..opencode.family import OpenCodeLike, plugin_places, shared_capabilities

_HOMES = {PROJECT: (".kilo", ".kilocode"), USER: (".config/kilo", ".kilo", ".kilocode")}


def _settings_in(scope: str) -> tuple[str, ...]:
    return tuple(f"{home}/{stem}" for home in _HOMES[scope] for stem in ("kilo", "opencode"))


class Kilo(OpenCodeLike):
    name = "kilo"
    title = "Kilo"
    binary = "kilo"
    published = Published(npm=("@kilocode/cli",))
    fork_of = "opencode"
    detect_paths = (*_HOMES[USER], "kilo.json", "kilo.jsonc")
    folders = {scope: f"{homes[0]}/plugins" for scope, homes in _HOMES.items()}
    places = plugin_places(_HOMES)
    settings = {PROJECT: ("kilo", *_settings_in(PROJECT)), USER: (".config/kilo/config", *_settings_in(USER))}
    assets = ("providers/agents/opencode/adapter.mjs", *OpenCodeLike.assets)
    sign = r"""["']@kilocode/plugin"""  # a plugin that names neither agent is taken for OpenCode's
    supplied = ("@kilocode/plugin", "@kilocode/sdk", "bun")
    loads_only_plugins = False
    withholds_messages_in_a_run = True
    shells_without_exports = ("background_process",)
    capabilities = shared_capabilities(title, binary, "7.7.7")

    def claims(self, project: Project, file: str) -> bool:
        return Provider.claims(self, project, file) or super().claims(project, file)

    def also_runs(self, project: Project, file: str) -> bool:
        """It reads the settings that OpenCode keeps in a project's root, though not OpenCode's folders."""
        return project.scope == PROJECT and file in self.named_in(project, "opencode")


PROVIDER = Kilo()
