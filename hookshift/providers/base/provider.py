"""What every provider declares about its agent's hook files."""

from __future__ import annotations

import os
import pathlib
import re
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from ...bridge.wire.base import Wire
from ...bridge.wire.lookup import wire_for
from ...canonical.capability import Capabilities
from ...canonical.decision import Answer
from ...canonical.hook import Hook
from ...canonical.note import ACTION, Note
from ...formats.jsonc import Path
from ...formats.text import series
from .permissions import Permission
from .project import USER, Project
from .published import Published
from .registration import OwnedFile, Registration, Request, starts_bridge


class Found(NamedTuple):
    """A hook in an agent's own files."""

    hook: Hook
    file: str
    at: Path = ()
    line: int | None = None
    notes: tuple[Note, ...] = ()
    local: bool = False  # in a git-ignored file
    generated: bool = False  # its text says that hookshift wrote it

    @property
    def is_bridge(self) -> bool:
        return self.generated or starts_bridge(self.hook.run)

    def with_hook(self, **changes: Any) -> Found:
        return self._replace(hook=replace(self.hook, **changes))


@dataclass
class Reading:
    found: list[Found] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)  # about a whole file or entry; `field` names the file

    def add(self, other: Reading) -> None:
        self.found += other.found
        self.notes += other.notes


class GitSource(NamedTuple):
    url: str
    revision: str | None = None
    path: str | None = None


class OutsidePlugin(NamedTuple):
    """An enabled plugin that the project's shared files alone do not lead to."""

    id: str
    folder: str | None  # None when it is not on this machine
    has_listed_hooks: bool  # its marketplace entry declares some
    marketplace: GitSource | None = None  # where that is a git repository


@dataclass(frozen=True)
class AnswerPattern:
    """A sign in a script's text that it gives some answer. The wire says what the `sample` of it does."""

    field: str
    regexes: tuple[str, ...]  # all must occur
    stdout: str = ""  # EVENT stands for the native event's name
    code: int = 0
    remark: str = ""
    own_on: str = ""  # the native event on which it is an answer that no other agent has; `remark` says what it does

    def occurs_in(self, text: str) -> bool:
        return all(_occurs(regex, text) for regex in self.regexes)

    def sample(self, native: str) -> Answer:
        return Answer(self.stdout.replace("EVENT", native), "why" if self.code else "", self.code)


@lru_cache(maxsize=256)  # agents share their signs, and several checks ask about the same script
def _occurs(regex: str, text: str) -> bool:
    return re.search(regex, text) is not None


EXIT_2 = AnswerPattern(
    "exit 2",
    (r"\bexit\W{0,3}2\b|\bexit\s+\"?\$|[eE]xit\(\s*[a-zA-Z_]|exitCode\s*=|\breturn 2\b|SystemExit",),
    code=2,
)
PLAIN_TEXT = AnswerPattern("plain output", (r"\b(echo|printf|cat|print|console\.log|Write-Output)\b",), "text")


def fault(code: str, message: str, remedy: str | None = None, field: str | None = None) -> Note:
    return Note(code, ACTION, message, field, remedy=remedy)


class Provider:
    name = ""
    title = ""
    capabilities = Capabilities(None)
    binary: str | None = None
    published = Published()
    detect_paths: tuple[str, ...] = ()  # folders and files, in a project or a home, that show that the agent is used
    places: dict[str, tuple[str, ...]] = {}  # scope -> patterns of the files that it loads
    has_project_scope = True  # else it loads hooks from the user's files alone
    local_places: tuple[str, ...] = ()
    home_variables: dict[str, tuple[str, str]] = {}  # user folder -> the variable that moves it, and the path below
    also_loads: dict[str, tuple[str, ...]] = {}  # other agent -> the scopes at which its files are loaded too
    # Another agent names this one in its `also_loads`. Saying so here spares most conversions loading every provider.
    has_guests = False
    partner: str | None = None  # another hook mechanism of the same agent
    fork_of: str | None = None  # the agent whose plugin template it shares, and some of whose files it may load
    own_events: tuple[str, ...] = ()  # those that no other agent has
    unhooked_tools: dict[str, str] = {}  # those that run commands or change files, and fire no hook: what each does
    shells_without_exports: tuple[str, ...] = ()  # the shell tools that miss the variables which a hook has exported
    answer_patterns: tuple[AnswerPattern, ...] = ()
    payload_keys: dict[str, str] = {}  # Event field -> its payload key, where the wire's tables do not say
    assets: tuple[str, ...] = ()  # package files, other than Python modules, that the bridge needs to run its hooks
    review_step = ""  # for an agent that skips an entry which has changed: how its user trusts that again
    is_source = True
    is_target = True
    takes_plain_entries = False
    reads_permissions = False
    one_command = False  # it appends the payload to a command as a here-document, which reaches the last command only

    @cached_property
    def wire(self) -> Wire:
        return wire_for(self.name)

    @property
    def simulation_wire(self) -> Wire:
        """The wire by which `try` acts as this agent. It may know events and answers that the bridge cannot carry."""
        return self.wire

    @property
    def label(self) -> str:
        return self.title if self.capabilities.version else f"{self.title} ({self.capabilities.evidence})"

    @property
    def versions_run(self) -> list[str]:
        """One for each major."""
        return [self.capabilities.version, *self.published.other_lines] if self.capabilities.version else []

    @property
    def gaps(self) -> tuple[str, ...]:
        """What no entry can close: those that it declares, and those that follow from its tools."""
        gaps = list(self.capabilities.gaps)
        for name, what_it_does in self.unhooked_tools.items():
            gaps.append(f"{self.title} fires no hook for {name}, which {what_it_does}, so no guard sees that.")
        if names := series([tool.name for tool in self.wire.tools if tool.unconfirmed]):
            gaps.append(
                f"The arguments of {names} are not confirmed, so a guard refuses such a call unless it can read them."
            )
        return tuple(gaps)

    def loads_hooks_in(self, project: Project) -> bool:
        return self.has_project_scope or project.scope == USER

    def has_setting(self, name: str) -> bool:
        """Whether its plain entries have a key for this field of `Hook`."""
        return False

    def moved_folders(self) -> dict[str, pathlib.Path]:
        """Those of its folders in the home that lie elsewhere on this machine."""
        return {
            folder: pathlib.Path(os.environ[variable], below)
            for folder, (variable, below) in self.home_variables.items()
            if os.environ.get(variable)
        }

    def simulated_files(self, project: Project) -> list[str]:
        """What one run loads, where its surfaces look in different folders."""
        return self.files(project)

    def files(self, project: Project) -> list[str]:
        patterns = (*self.places.get(project.scope, ()), *self.local_places)
        return list(dict.fromkeys(name for pattern in patterns for name in project.matching(pattern)))

    def unloaded_files(self, project: Project) -> list[str]:
        """Hook files in the project that the agent does not load by itself, such as a plugin's."""
        return []

    def claims(self, project: Project, file: str) -> bool:
        """Whether a file named on the command line looks like one of this agent's."""
        patterns = (*self.local_places, *(each for scope in self.places.values() for each in scope))
        return any(PurePosixPath(project.path(file)).match(pattern.replace("**/", "")) for pattern in patterns)

    def files_in(self, project: Project, folder: str) -> list[str]:
        """Its hook files in a folder that is not laid out like a project."""
        return []

    def has_manifest_in(self, project: Project, folder: str) -> bool:
        """Whether the folder says that it is a plugin for this very agent."""
        return False

    def plugin_name(self, project: Project, folder: str) -> str | None:
        """What the folder calls itself, where it is a plugin for this very agent."""
        return None

    def plugin_files(self, project: Project, folder: str) -> list[str]:
        """The hook files that it would load from this folder as a plugin, even from one made for another agent."""
        return []

    def files_of_plugins(self, project: Project, enabled: bool = True) -> list[str]:
        """The hook files of the plugins in the project that its settings switch on, or off."""
        return []

    def outside_plugins(self, project: Project) -> list[OutsidePlugin]:
        """This reads the user's own files, so nothing of it may be stored in the project."""
        return []

    def unread_plugins(self, project: Project) -> list[str]:
        """What its settings list as a plugin, and `files` does not lead to: an npm name or a URL, for instance."""
        return []

    def shares_file(self, project: Project, file: str, guest: str) -> bool:
        """Whether an agent that also loads this one's settings loads this file too. None loads a skill's hooks."""
        return not file.endswith(".md")

    def also_runs(self, project: Project, file: str) -> bool:
        """Whether it loads this one file of the agent that it is a fork of."""
        return False

    def read(self, project: Project, file: str, text: str | None = None) -> Reading:
        """`text` stands in for the file's content."""
        raise NotImplementedError

    def permissions(self, project: Project, file: str) -> list[Permission]:
        """The rules in one of its files by which it refuses a call or asks about it, if it `reads_permissions`."""
        return []

    def script(self, hook: Hook) -> str | None:
        """The file that a hook is, where the agent loads files and not command lines."""
        return None

    def scripts_by_system(self, hook: Hook) -> dict[str, str]:
        """As `script`, for its commands under `run_on`."""
        scripts = {system: self.script(replace(hook, run=run)) for system, run in hook.run_on.items()}
        return {system: script for system, script in scripts.items() if script}

    def support(self, project: Project, hooks: list[Hook]) -> list[OwnedFile | Note]:
        """Files under `.hookshift/` that these bridged hooks of its dialect need, and notes on what is missing."""
        return []

    def dialect(self, script: str) -> tuple[str, Note | None]:
        """The `speaks` of a script with this text, and a note where that was inferred."""
        return self.name, None

    def script_notes(self, hook: Hook, script: str) -> list[Note]:
        """What the text of a script shows that holds for every target."""
        return []

    def obstacles(self, project: Project, found: list[Found]) -> list[Note]:
        """What, beyond the hook files themselves, keeps these hooks from running."""
        return []

    def skipped_by(self, major: int, project: Project, found: Found) -> Note | None:
        """Why this major version of the agent does not load a hook that another one does."""
        return None

    def register(self, request: Request) -> list[Registration]:
        raise NotImplementedError

    def takes_own_event(self, native: str) -> bool:
        """Whether a hook on one of its `own_events` can be written back as a plain entry."""
        return self.takes_plain_entries and native in self.own_events

    def aside(self, file: str) -> str | None:
        """Where a hook that is a whole file goes so that the agent no longer loads it."""
        return None

    def text_moved_from(self, project: Project, file: str) -> str | None:
        """An adopted plugin lies `aside`, where it can still gain a hook. It is read as if it had not moved."""
        return None

    def tool_filter(self, tools: list[str] | None, mcp: bool) -> str | None:
        """A native matcher for at least these tools."""
        return None

    def named_tools(self, matcher: str) -> tuple[list[str], bool] | None:
        """The names in a matcher that is only a list of them, and whether it matches whole names alone."""
        return self.wire.matcher.names_in(matcher)

    def event_fields(self, native: str) -> dict[str, str | None]:
        """The manifest's `event` and `source_event` for a native event."""
        if native not in self.wire.events:
            return {"event": f"{self.name}:{native}"}
        event = self.wire.events[native].names[0]
        return {"event": event, "source_event": None if native == native_event(self.wire, event) else native}


def native_event(wire: Wire, event: str) -> str | None:
    """The native event that a hook on this canonical event was written for, unless it says otherwise."""
    exact = [native for native, on in wire.events.items() if on.names[0] == event]
    return next(iter(exact or [native for native, on in wire.events.items() if event in on.names]), None)


def native_of(wire: Wire, hook: Hook) -> str:
    """The native event that this hook was written for, also where it is `agent:Event`. Empty when there is none."""
    return hook.source_event or native_event(wire, hook.event) or hook.event.partition(":")[2]
