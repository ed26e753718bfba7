"""How the agents' plugin systems differ. A plugin is a folder with a manifest and hook files; a marketplace is a
folder whose catalogue lists plugins. Each row was seen in the real agent, unless a comment says otherwise.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ...base.project import Project
from . import records

_CLAUDE_MANIFEST, _CLAUDE_CATALOGUE = ".claude-plugin/plugin.json", ".claude-plugin/marketplace.json"


@dataclass(frozen=True)
class PluginSystem:
    # A plugin's folder.
    manifest: str
    borrowed_manifests: tuple[str, ...] = ()  # those of other agents, which this one installs too
    sign: str | None = None  # what a hook file mentions, by which a plugin without a manifest is known
    needs_manifest: bool = True
    hook_files: tuple[str, ...] = ("hooks/hooks.json",)  # the first that exists is loaded
    manifest_has_hooks: bool = True
    manifest_replaces_file: bool = False  # the hooks that a manifest declares stand in for `hook_files`
    skips_wrapped_events: bool = False  # in a manifest, it ignores events that stand under a second `hooks` key
    starts_in_plugin: bool = False  # a hook's working folder is the plugin's

    # Marketplaces.
    catalogues: tuple[str, ...] = ()
    entries_have_hooks: bool = False
    named_by_folder: bool = False  # a local marketplace has its folder's name, not its catalogue's
    runs_from_marketplace: bool = False  # a local marketplace's plugin runs in place, and not from a copy

    # What is enabled. `settings` is the shared file, in a project and in the home.
    settings: str | None = None
    user_settings: str | None = None  # where the home's has another name
    enabled_key: str = "enabledPlugins"
    marketplace_keys: tuple[str, ...] = ("extraKnownMarketplaces",)
    loose_folder: str | None = None  # each plugin in it is loaded without a marketplace
    extension_folder: str | None = None  # in the home, which then also records where each is enabled
    installed: Callable[[Project, str, str], Path | None] | None = None  # (home, name, marketplace) -> its copy
    fetched: Callable[[Project, str], Path | None] | None = None  # (home, marketplace) -> its copy
    recorded_source: Callable[[Project, str], object] | None = None  # (home, marketplace) -> where it is from
    also_loaded_by: tuple[str, ...] = ()  # the agents that load the marketplace plugins that `settings` enables


CLAUDE_CODE = PluginSystem(
    _CLAUDE_MANIFEST,
    sign="CLAUDE_PLUGIN_ROOT",
    needs_manifest=False,
    skips_wrapped_events=True,
    catalogues=(_CLAUDE_CATALOGUE,),
    entries_have_hooks=True,
    runs_from_marketplace=True,
    settings=".claude/settings.json",
    marketplace_keys=("extraKnownMarketplaces", "additionalMarketplaces"),
    loose_folder=".claude/skills",
    installed=records.claude_code_copy,
    fetched=records.claude_code_marketplace,
    recorded_source=records.claude_code_source,
    also_loaded_by=("copilot-cli",),
)
CODEX = PluginSystem(
    ".codex-plugin/plugin.json",
    borrowed_manifests=(_CLAUDE_MANIFEST,),
    manifest_replaces_file=True,  # from its documentation
    catalogues=(".agents/plugins/marketplace.json", _CLAUDE_CATALOGUE),
    settings=".codex/config.toml",
    enabled_key="plugins",
    marketplace_keys=("marketplaces",),
    installed=records.codex_copy,
)
COPILOT_CLI = PluginSystem(
    "plugin.json",
    borrowed_manifests=(_CLAUDE_MANIFEST,),
    hook_files=("hooks/hooks.json", "hooks.json"),
    starts_in_plugin=True,
    catalogues=(".github/plugin/marketplace.json", _CLAUDE_CATALOGUE),  # the first is from its documentation
    runs_from_marketplace=True,
    settings=".github/copilot/settings.json",
    user_settings=".copilot/settings.json",
    installed=records.copilot_copy,
)
FACTORY_DROID = PluginSystem(
    ".factory-plugin/plugin.json",
    borrowed_manifests=(_CLAUDE_MANIFEST,),
    sign="DROID_PLUGIN_ROOT",
    hook_files=("hooks/hooks.json", "hooks.json"),
    catalogues=(".factory-plugin/marketplace.json", _CLAUDE_CATALOGUE),
    named_by_folder=True,
    settings=".factory/settings.json",
    installed=records.droid_copy,
)
GEMINI_CLI = PluginSystem("gemini-extension.json", manifest_has_hooks=False, extension_folder=".gemini/extensions")
QWEN_CODE = PluginSystem(
    "qwen-extension.json", borrowed_manifests=(_CLAUDE_MANIFEST,), extension_folder=".qwen/extensions"
)
