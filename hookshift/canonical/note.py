"""What a conversion has to say, as data."""

from __future__ import annotations

import dataclasses
from typing import Any, NamedTuple

TRANSLATED = "translated"
APPROXIMATED = "approximated"
NOT_PORTABLE = "not-portable"
ACTION = "action"
SEVERITY = (TRANSLATED, ACTION, APPROXIMATED, NOT_PORTABLE)

CODES = {
    # What becomes of a hook in a target.
    "event": "Whether, when and on which hosts the hook's event fires in the target.",
    "matcher": "Which of the tools or causes that the hook watches exist in the target.",
    "answer": "What becomes of an answer that the hook gives, such as `cancel` or `ask`.",
    "payload-field": "Whether the target supplies a payload field that the hook reads.",
    "variable": "A variable that the hook reads is not what its own agent would set.",
    "working-folder": "The hook starts in another folder than in its own agent.",
    "handler-field": "What becomes of a handler setting, such as `async` or `timeout`.",
    "handler-type": "The target runs, or cannot run, a prompt, agent or MCP tool handler.",
    "scoped": "The hook belongs to one skill or subagent, and is not widened to the whole project.",
    "protocol": "Without the bridge, the target sends or reads something other than the hook expects.",
    "fires-twice": "The target also runs the original, or the same hook at the other scope. No file holds this note.",
    "held": "The target still holds the hook's original registration, so it is not routed there.",
    "disabled": "The hook is switched off.",
    "target-gap": "A gap in the target that no entry can close.",
    "target-step": "A step to take before the target runs new hooks, such as trusting the project.",
    "user-scope-only": "The agent loads no hooks from a project, so it was left out.",
    "displaced": "A hook in a slot that hookshift needs was renamed, and keeps running.",
    # What reading the source found.
    "dialect": "Which of its agent's vocabularies the script was taken to expect.",
    "plugin-feature": "A part of a plugin that no hook can carry, or that could not be read without running it.",
    "policy": "A part of a tool policy, and what becomes of it.",
    "left-behind": "An enabled plugin, or the agent's other form of hooks, that this conversion does not carry.",
    "settings-env": "The hook reads a variable or a plugin option that each user has to set.",
    "moved-folder": "To find its own files, a pack's hook takes the pack for its project or its working folder.",
    "not-copied": "A hook needs, or may need, something that the copy of its pack could not bring.",
    "local-skipped": "Git-ignored hooks are converted only when their file is named.",
    "not-shareable": "A path or secret that will not travel to a teammate.",
    "source-vanished": "The hook is no longer in its source file, and stays until `convert --prune`.",
    "source-changed": "The source has changed since it was converted.",
    "both-edited": "The source and the manifest were both edited; the manifest wins.",
    "hook-removed": "A hook that was installed is taken out of one or more agents.",
    "manifest-kept": "`uninstall` kept the manifest, because it holds something that is nowhere else.",
    # Why a hook will not fire in its own agent.
    "bad-entry": "An entry is malformed.",
    "file-dropped": "The agent ignores, or refuses to start with, this whole file.",
    "unknown-event": "The agent has no event of this name.",
    "dead-matcher": "No tool of the agent can match.",
    "dead-guard": "The hook cannot do its job even in its own agent, so it does not in the target.",
    "timeout-unit": "The timeout looks as if it were written in another unit.",
    "never-loaded": "The agent, or one of its hosts or releases, skips the file for its name, mode, folder or form.",
    "old-vocabulary": "The script tests for tool names that today's hosts no longer send.",
    "input-variable": "The command expects the tool's input in a variable that the agent does not set.",
    "hooks-off": "Hooks are switched off in the agent's settings.",
    "script-missing": "A script that the command names is missing, a dangling link, or not executable.",
    "interpreter-missing": "A program that the hook needs is not installed.",
    "pack-missing": "A linked pack is not on this machine.",
    "merge-conflict": "A file holds the conflict markers of a merge, or held them until this run.",
    "not-installed": "The bridge or its routes are missing.",
    "bridge-outdated": "The copied bridge is from another version of hookshift.",
    "drift": "The installed files differ from what the manifest says.",
    "untrusted": "The agent's files show that a trust or review step is still to take.",
    "nested-project": "The project lies inside a bigger repository that the agent will not look into.",
    "newer-agent": "The installed agent is newer than the release that hookshift was run with.",
    "slow-python": "`python3` is a version manager's shim, which slows every hook call.",
}
# The message of such a note starts from the file or pack that it is about.
_NAMING_THEIR_PLACE = (
    *("bad-entry", "file-dropped", "hooks-off", "never-loaded", "unknown-event", "plugin-feature"),
    *("local-skipped", "displaced", "pack-missing", "source-vanished", "left-behind"),
)


class Arrival(NamedTuple):
    """What the target is sent for one effect of an answer."""

    effect: str
    becomes: str | None  # the effect itself, one that stands in for it, or none
    status: str


def _private(default: object) -> Any:
    return dataclasses.field(default=default, kw_only=True, compare=False, repr=False)


@dataclasses.dataclass(frozen=True)
class Note:
    code: str
    status: str
    message: str
    field: str | None = None
    hook: str | None = None
    target: str | None = None
    remedy: str | None = None
    guard_lost: bool = False
    # The rest is no part of the public API.
    is_guess: bool = _private(False)  # the hook may use the feature, and its text does not show whether it does
    defeats_hook: bool = _private(False)  # the hook cannot do its job at all
    weakens_guard: bool = _private(False)  # a guard keeps only some of its tools
    arrivals: tuple[Arrival, ...] = _private(())  # of a bridged hook's answer

    def __post_init__(self) -> None:
        if self.code not in CODES:
            raise ValueError(f"{self.code} is not a note code")

    @property
    def subject(self) -> str:
        """What to say before the message, so that a reader knows what it is about."""
        if not self.hook and self.code in _NAMING_THEIR_PLACE:
            return ""
        return ", ".join(filter(None, (self.hook, self.field)))

    def to_dict(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in dataclasses.fields(self) if not each.kw_only}


def said(note: Note) -> str:
    return " ".join(filter(None, (note.message, note.remedy)))
