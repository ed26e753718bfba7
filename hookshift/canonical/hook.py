"""A hook as the manifest keeps it."""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

CANONICAL = "canonical"
MATCHING_ALL = (None, "", "*", ".*")  # the matchers that pick nothing out
# Where the manifest's key is a Python keyword.
_KEYS = {"condition": "if", "background": "async"}
# These come from the setup around a hook's entry, so a change in them is no change of the hook.
FROM_SETUP = ("settings_env", "plugin_id")


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:16]


class Origin(NamedTuple):
    agent: str
    file: str
    hash: str = ""  # of the hook when it was imported


@dataclass(frozen=True)
class Hook:
    """Each field is a manifest key; docs/manifest.md describes them."""

    name: str
    event: str
    source_event: str | None = None
    matcher: str | None = None
    tools: list[str] | None = None
    condition: str | None = None
    type: str = "command"
    run: str = ""
    args: list[str] | None = None
    run_on: dict[str, str] = field(default_factory=dict)
    shell: str | None = None
    url: str | None = None
    headers: dict[str, str] = field(default_factory=dict)
    allowed_env: list[str] = field(default_factory=list)
    speaks: str = CANONICAL
    cwd: str | None = None
    env: dict[str, str] = field(default_factory=dict)
    settings_env: dict[str, str] = field(default_factory=dict)
    plugin_root: str | None = None
    plugin_id: str | None = None
    project_dir: str | None = None
    scripts_dir: str | None = None
    timeout: float | None = None
    on_failure: str | None = None
    on_timeout: str | None = None
    background: bool = False
    once: bool = False
    blocking: bool = True
    cancel: str = "deny"
    loop_limit: int | None = None
    degradation: dict[str, str] = field(default_factory=dict)
    only_in: str | None = None
    targets: list[str] | None = None
    enabled: bool = True
    bridge: bool = True
    extra: dict[str, Any] = field(default_factory=dict)
    origin: Origin | None = None
    within: str | None = None

    @property
    def agent(self) -> str:
        """The agent whose dialect it speaks."""
        return self.speaks.partition("/")[0]

    def to_dict(self) -> dict[str, Any]:
        """Its manifest entry: the fields that differ from their defaults."""
        data = {
            key: getattr(self, name)
            for name, key in KEY_OF.items()
            if name == "speaks" or getattr(self, name) != getattr(_BLANK, name)
        }
        if self.origin:
            data["origin"] = self.origin._asdict()
        return data

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Hook:
        values = {name: data[key] for name, key in KEY_OF.items() if data.get(key) is not None}
        if "origin" in values:
            values["origin"] = Origin(**values["origin"])
        return cls(**values)

    def fingerprint(self) -> str:
        left_out = ("name", "targets", "origin", *FROM_SETUP)
        return digest({key: value for key, value in self.to_dict().items() if key not in left_out})


KEY_OF = {each.name: _KEYS.get(each.name, each.name) for each in fields(Hook)}
_BLANK = Hook("", "")
