"""The manifest, `.hookshift/hooks.yaml`: the only truth about what is installed."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...bridge.text.values import mapping
from ...canonical.errors import HookshiftError, check_version
from ...canonical.hook import Hook, digest
from ...formats import yaml_text
from ...providers.base.layout import MANIFEST
from ...providers.base.project import Project
from .built_in import built_in_hooks

VERSION = 1
LINK, OUTSIDE_LINK, COPY = "link", "outside-link", "copy"
POSIX, WINDOWS = "posix", "windows"


class Upstream(NamedTuple):
    """Where a copied pack came from. Each field is a key of the pack's entry."""

    url: str | None = None
    rev: str | None = None
    commit: str | None = None
    folder: str | None = None  # in place of a URL
    path: str | None = None
    plugin: str | None = None
    plugin_url: str | None = None  # where a marketplace keeps the plugin in another repository
    plugin_commit: str | None = None

    def to_dict(self) -> dict[str, str]:
        return {key: value for key, value in self._asdict().items() if value is not None}


class Pack(NamedTuple):
    name: str
    targets: list[str] | None = None  # None for the manifest's own
    via: str = LINK
    source: str | None = None
    on_failure: str | None = None
    upstream: Upstream = Upstream()
    only_inside: bool | None = None

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Pack:
        own = {"source" if key == "from" else key: value for key, value in data.items() if key not in Upstream._fields}
        return cls(**own, upstream=Upstream(*map(data.get, Upstream._fields)))

    def to_dict(self) -> dict[str, Any]:
        own = {key: value for key, value in self._asdict().items() if value is not None and key != "upstream"}
        return {"from" if key == "source" else key: value for key, value in own.items()} | self.upstream.to_dict()


@dataclass
class Manifest:
    targets: list[str] = field(default_factory=list)
    hooks: list[Hook] = field(default_factory=list)
    packs: list[Pack] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)  # platform, policy, journal and cases
    text: str | None = None  # as it was read; None when there is no manifest yet
    is_blank: bool = field(default=True, compare=False)  # it was missing, or stated nothing but its version

    @classmethod
    def load(cls, project: Project) -> Manifest:
        text = project.text(MANIFEST)
        if text is None:
            return cls()
        return cls.parse(text, project.shown(MANIFEST))

    @classmethod
    def parse(cls, text: str, file: str) -> Manifest:
        from .checks import first_fault  # it loads jsonschema, which is large and which a first conversion never needs

        document = yaml_text.load(text, file)
        data = yaml_text.plain({} if document is None else document, file)
        check_version(mapping(data).get("version"), VERSION, file)
        if fault := first_fault(data):
            raise HookshiftError(fault.cause, file, yaml_text.line_of(document, fault.at))
        return cls(
            data.get("targets") or [],
            [Hook.from_dict(hook) for hook in data.get("hooks") or []],
            [Pack.from_dict(pack) for pack in data.get("packs") or []],
            {key: value for key, value in data.items() if key not in ("version", "targets", "hooks", "packs")},
            text,
            is_blank=data.keys() <= {"version"},
        )

    def targets_of(self, pack: Pack) -> list[str]:
        return self.targets if pack.targets is None else pack.targets

    def hooks_for(self, target: str) -> list[Hook]:
        """The hooks that it installs in this target, packs aside."""
        return [hook for hook in self.own_hooks if target in (self.targets if hook.targets is None else hook.targets)]

    @property
    def own_targets(self) -> list[str]:
        """Its `targets`, and those that single hooks name."""
        return list(dict.fromkeys([*self.targets, *(name for hook in self.hooks for name in hook.targets or ())]))

    @property
    def all_targets(self) -> list[str]:
        of_packs = [name for pack in self.packs for name in self.targets_of(pack)]
        return list(dict.fromkeys([*self.own_targets, *of_packs]))

    @property
    def own_hooks(self) -> list[Hook]:
        """What it installs in `targets`, packs aside."""
        return self.hooks + built_in_hooks(self.settings, {hook.name for hook in self.hooks})

    @property
    def is_for_windows(self) -> bool:
        return self.settings.get("platform") == WINDOWS


def text_hash(text: str) -> str:
    return digest(text.replace("\r\n", "\n"))
