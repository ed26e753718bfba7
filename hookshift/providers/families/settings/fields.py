"""The keys of a handler, each as a codec that both reads it into a hook's field and writes it back."""

from __future__ import annotations

import math
import re
from typing import Any

from ....canonical.hook import Hook

HookFields = dict[str, Any]

_TYPES: dict[str, type] = {
    "args": list,
    "allowed_env": list,
    "env": dict,
    "headers": dict,
    "background": bool,
    "once": bool,
    "enabled": bool,
    "loop_limit": int,
}
_BLANK = Hook("", "", type="")


class Field:
    """A key that holds the field `name` of `Hook` as it is."""

    def __init__(self, name: str) -> None:
        self.name = name

    def read(self, key: str, value: Any, fields: HookFields) -> None:
        """Raises ValueError for a value of the wrong kind. Of two keys for one field, the first wins."""
        if self.name not in fields:
            fields[self.name] = self.parsed(key, value)

    def parsed(self, key: str, value: Any) -> Any:
        if not isinstance(value, _TYPES.get(self.name, str)):
            raise ValueError(f"has a {key} of the wrong type")
        if isinstance(value, dict):
            return {name: str(item) for name, item in value.items()}
        return [str(item) for item in value] if isinstance(value, list) else value

    def written(self, hook: Hook) -> Any:
        """None leaves the key out."""
        value = getattr(hook, self.name)
        return None if value == getattr(_BLANK, self.name) else value


class Timeout(Field):
    """In seconds, unless the number reaches `milliseconds_from`."""

    def __init__(self, milliseconds_from: float = math.inf) -> None:
        super().__init__("timeout")
        self.milliseconds_from = milliseconds_from

    def parsed(self, key: str, value: Any) -> float | None:
        if isinstance(value, str) and re.fullmatch(r"\d+(\.\d+)?", value):
            value = float(value)
        if isinstance(value, bool) or not isinstance(value, (int, float)) or not 0 <= value < math.inf:
            raise ValueError(f"has a {key} that is not a number of at least 0")
        seconds: float = value / 1000 if value >= self.milliseconds_from else value
        return (int(seconds) if seconds == int(seconds) else seconds) or None

    def written(self, hook: Hook) -> int | None:
        if not hook.timeout:
            return None
        seconds = math.ceil(hook.timeout)
        return math.ceil(hook.timeout * 1000) if seconds >= self.milliseconds_from else seconds


SECONDS, MILLISECONDS = Timeout(), Timeout(milliseconds_from=0)


class FailClosed(Field):
    """With `value`, the key makes a hook that fails refuse. It is written only on `events`, where some are given."""

    def __init__(self, value: object, events: tuple[str, ...] = (), *, with_async: bool = True) -> None:
        super().__init__("on_failure")
        self.value = value
        self.events = events
        self.with_async = with_async

    def read(self, key: str, value: Any, fields: HookFields) -> None:
        if value == self.value and type(value) is type(self.value):
            fields[self.name] = "block"

    def written(self, hook: Hook) -> object:
        is_allowed = (not self.events or hook.event in self.events) and (self.with_async or not hook.background)
        return self.value if hook.on_failure == "block" and is_allowed else None


class CommandFor(Field):
    """The command on these systems. Of two keys for one system, the first wins."""

    def __init__(self, *systems: str) -> None:
        super().__init__("run_on")
        self.systems = systems

    def read(self, key: str, value: Any, fields: HookFields) -> None:
        if isinstance(value, str):
            fields[self.name] = dict.fromkeys(self.systems, value) | fields.get(self.name, {})
        else:
            fields["extra"][key] = value

    def written(self, hook: Hook) -> str | None:
        return hook.run_on.get(self.systems[0])


class Alias(Field):
    """A second key for a field, which is read and never written."""

    def __init__(self, field: Field) -> None:
        super().__init__(field.name)
        self.field = field

    def read(self, key: str, value: Any, fields: HookFields) -> None:
        self.field.read(key, value, fields)

    def written(self, hook: Hook) -> None:
        return None


FieldTable = dict[str, Field]
COMMON_FIELDS: FieldTable = {
    "type": Field("type"),
    "matcher": Field("matcher"),
    "command": Field("run"),
    "timeout": SECONDS,
}
HTTP_FIELDS: FieldTable = {"url": Field("url"), "headers": Field("headers"), "allowedEnvVars": Field("allowed_env")}


def same_name(*names: str) -> FieldTable:
    """Keys that are spelt as the fields are."""
    return {name: Field(name) for name in names}
