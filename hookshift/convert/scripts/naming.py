"""A name for a hook that has none, taken from its script or from what it is for."""

from __future__ import annotations

import re
from pathlib import Path

from ...bridge.text.values import string
from ...canonical.hook import Hook
from .command_words import INTERPRETER
from .hook_code import HookCode

_LONGEST = 40
_LABELS = ("description", "statusMessage", "comment")
# These say how a command works, and not what it is for.
_PLUMBING = re.compile(
    r"awk|basename|cat|cd|command|cut|date|dirname|echo|e?grep|env|exit|export|false|find|head|jq|ls|mkdir|npx|printf"
    r"|pwd|read|rg|rm|sed|set|sleep|sort|tail|tee|test|touch|tr|true|uvx?|wc|which|xargs|[\[:]+"
)
_PACKAGE = re.compile(r"\b(?:npx|bunx|uvx)(?: -\S+)* (?:@[\w.-]+/)?([\w.-]+)")


def suggested_name(hook: Hook, hook_code: HookCode) -> str:
    stems = [Path(script.word).stem for script in hook_code.scripts]
    labels = [string(hook.extra, key).lower() for key in _LABELS]
    programs = [name for name in hook_code.programs if not (INTERPRETER.fullmatch(name) or _PLUMBING.fullmatch(name))]
    candidates = [*stems, *labels, *_PACKAGE.findall(hook.run), *programs, occasion(hook)]
    return next(filter(None, map(_as_name, candidates)), "hook")


def occasion(hook: Hook) -> str:
    """When it runs, such as `before-bash` or `session-start`."""
    event = hook.event.rpartition(":")[2]
    tools = re.findall(r"[A-Za-z]\w*", hook.matcher or " ".join(hook.tools or ()))[:2]
    if event.endswith("_tool_execute"):
        event = "-".join([event.partition("_")[0], *(tools or ["tool"])])
    return _as_name(re.sub(r"(?<=[a-z])(?=[A-Z])|_+", "-", event).lower())


def _as_name(text: str) -> str:
    return re.sub(r"[^\w.-]+", "-", text).strip("-.")[:_LONGEST].rstrip("-.")
