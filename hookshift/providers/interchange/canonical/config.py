from __future__ import annotations

import re

from ....bridge.text.values import listed, mapping
from ....canonical.capability import Capabilities
from ....canonical.errors import HookshiftError, check_version
from ....canonical.event import BEFORE_TOOL
from ....canonical.hook import Hook
from ....canonical.note import NOT_PORTABLE, Note
from ...base.glance import glance
from ...base.project import Project
from ...base.provider import EXIT_2, AnswerPattern, Found, Reading
from .. import documents

_VERSION = 1
_HEAD = re.compile(r"^\ufeff?version: *\d+\s", re.MULTILINE)
_HOOKS = re.compile(r"^\ufeff?(policy:|hooks:.*\n([ \t]*(#.*)?\r?\n)*[ \t]*- )", re.MULTILINE)


def key_pattern(name: str, sample: str) -> AnswerPattern:
    return AnswerPattern(name, (rf"""["']{name}\\?["']\s*:|[{{,]\s*{name}\s*:""",), f'{{"{name}":{sample}}}')


class Canonical(documents.DocumentFormat):
    name = "canonical"
    title = "hookshift"
    capabilities = Capabilities("1")
    answer_patterns = (
        EXIT_2,
        *(
            AnswerPattern(name, ("decision", rf"\b{name}\b"), f'{{"decision":"{name}"}}')
            for name in ("deny", "ask", "allow")
        ),
        *(key_pattern(name, '"text"') for name in ("context", "result", "prompt", "continue")),
        key_pattern("input", "{}"),
        key_pattern("messages", "[]"),
        key_pattern("stop", "true"),
    )

    def claims(self, project: Project, file: str) -> bool:
        text = glance(project, file)
        return bool(_HEAD.search(text) and _HOOKS.search(text))

    def read(self, project: Project, file: str, text: str | None = None) -> Reading:
        """Takes the hooks and the policy of a manifest, such as `--to canonical` prints."""
        shown = project.shown(file)
        text = (project.text(file) if text is None else text) or ""
        data, line_of = documents.load(text, shown)
        check_version(mapping(data).get("version"), _VERSION, shown)
        if not isinstance(data, dict) or not isinstance(data.get("hooks") or [], list):
            raise HookshiftError("is not a manifest: it has no list of hooks", shown)
        reading = Reading()
        for index, entry in enumerate(listed(data, "hooks")):
            at = ("hooks", index)
            if not isinstance(entry, dict):
                raise HookshiftError("this hook is not a mapping", shown, line_of(at))
            reading.found.append(Found(documents.hook_of(entry, shown, line_of(at)), file, at, line_of(at)))
        if policy := mapping(data, "policy"):
            hook = Hook("policy", BEFORE_TOOL, type="policy", extra=policy)
            reading.found.append(Found(hook, file, line=line_of(("policy",))))
        left_out = [f"policy.{key}" for key in policy if key not in ("default", "rules")]
        if data.get("packs"):
            left_out.append("packs")
        for key in left_out:
            message = f"{shown} also has {key}, which is not imported."
            remedy = f"Copy {key} into the manifest that is to have it."
            reading.notes.append(Note("bad-entry", NOT_PORTABLE, message, key, remedy=remedy, guard_lost=True))
        return reading


PROVIDER = Canonical()
