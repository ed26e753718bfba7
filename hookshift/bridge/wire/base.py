"""An agent's events and answers, in both directions. Each provider's wire.py states how it differs from this."""

from __future__ import annotations

from ...canonical.decision import DENY, PASS, Answer, Decision
from ...canonical.event import AFTER_TOOL, RESULT_EVENTS, SESSION_START, TOOL_EVENTS, TOOL_FAILURE, Event
from ...canonical.tool import FOLDER, SHELL
from ..clock import iso_now
from ..text.values import dig, put, string, text_of
from .answers import Answers
from .matchers import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection
    from typing import Any

Json = dict[str, "Any"]
UNTIL_TIMEOUT = float("inf")
INHERITED = "inherited"  # among `variable_files`, the environment that the agent was started in


class On:
    """A native event.

    A hook written for it fires on the canonical events `names`; as a target the agent also reports `also` through it.
    `can` is the effects that it honours dependably; `reads` is those that only a hook written for it can count on.
    `kinds` limits it to some tools. An event that is not `entry` is read, but never registered.
    """

    def __init__(
        self,
        *names: str,
        also: tuple[str, ...] = (),
        can: str = "",
        reads: str = "",
        kinds: tuple[str, ...] = (),
        entry: bool = True,
    ) -> None:
        self.names = names
        self.also = also
        self.can = frozenset(can.split())
        self.reads = frozenset(reads.split())
        self.kinds = kinds
        self.entry = entry


class Neutral:
    """Keys that an agent always sends on these canonical events, with values for where the true ones are not known."""

    def __init__(self, events: Collection[str], **values: Any) -> None:
        self.events = events
        self.values = values


class Wire(Answers):
    agent = ""
    is_agent = True  # else it is a format, whose hooks expect no agent's surroundings
    events: dict[str, On] = {}
    # Event field -> payload key, dotted where it is nested: on every event, and on each canonical event.
    keys: dict[str, str] = {}
    event_keys: dict[str, dict[str, str]] = {}
    name_key = "hook_event_name"
    result_key = "tool_response"
    roots_key = ""  # lists the workspace's folders, where the payload has no working folder
    time_key = ""  # holds the time, in ISO form
    error_key = ""  # holds the text of a tool's failure, where one event reports both success and failure
    fixed_keys: dict[str, Json] = {}  # canonical event -> the keys that always have one value there
    neutral_keys: tuple[Neutral, ...] = ()
    unsent_keys: dict[str, tuple[str, ...]] = {}  # one of `keys` -> the canonical events that lack it
    cwd_is_root = False  # the folder of a command is among its arguments, and never in the payload's working folder
    causes: dict[str, str] = {}  # native -> canonical, where they differ
    modes: dict[str, str] = {}  # native -> canonical; of several for one, the first is written

    shell = "/bin/sh"
    windows_shell = ""  # "powershell", "cmd", or "git" for Git's shell and else PowerShell; empty where it is not known
    project_variables: tuple[str, ...] = ()
    session_variables: tuple[str, ...] = ()
    event_variables: dict[str, str] = {}  # variable -> the Event field that it holds
    plugin_variables: tuple[str, ...] = ()
    plugin_placeholders: tuple[str, ...] = ()  # `${NAME}`s that it replaces with the plugin's folder in a command
    plugin_data_variables: tuple[str, ...] = ()
    plugin_data_folder = ""  # with NAME and MARKETPLACE for the parts of the plugin's id
    option_prefix = ""  # starts the variables that hold a plugin's options
    # The files that set its hooks' variables, the weakest first. Of those joined by `|`, the first that exists counts.
    variable_files: tuple[str, ...] = ()
    shared_settings = ""  # the one of them that a project commits
    expands_settings = False  # a value in its JSON settings may name another variable
    env_file_variable = ""  # names a file in which a session's first hooks leave variables for later shell calls
    env_file_is_script = False  # a shell runs that file; else only its `export` lines count, literally
    answers_with_variables = False  # as a target, it takes such variables under `env` in the answer
    fixed_variables: dict[str, str] = {}
    marker_variables: tuple[str, ...] = ()  # all others by which a hook can tell that this agent runs it
    hooks_follow_shell = False  # a hook starts in the folder where the agent's shell is
    default_timeout = 60.0
    output_wait = 1.0  # seconds for which it awaits the output of a hook that has exited, which children hold open
    runs_side_by_side = False  # the hooks of one event start together
    runs_once_by: tuple[str, ...] = ()  # hooks that agree in these run once for an event: "run", and perhaps "name"
    loop_limit = 8
    exit_is_success = False  # a command that exits non-zero counts as a tool that succeeded
    shows_messages = True  # an answer can carry text for the user
    message_events: tuple[str, ...] = ()  # where it can on these events alone
    matcher = Regex()
    matched_fields: dict[str, str] = {}  # what a matcher is tested against, on events without a tool

    # As the target: read the agent's event, and answer it.

    def recognises(self, payload: Json) -> bool:
        """Whether this agent sent the payload, asked where several agents load one file."""
        return False

    def sender(self, native: str, payload: Json) -> tuple[Wire, str]:
        """The wire and the event that the payload belongs to, where one entry serves several releases of the agent."""
        return self, native

    def stated_root(self, payload: Json) -> str:
        if not self.roots_key:
            return ""
        from ..text.paths import slashed

        return slashed(string(payload, self.roots_key, 0))

    def claims_made(self, event: Event) -> dict[str, str]:
        """What this event tells the agent's other hook mechanism about us running here. An empty value withdraws."""
        return {}

    def claims_awaited(self, event: Event) -> dict[str, str]:
        """The signs on which this entry leaves the event to the agent's other hook mechanism."""
        return {}

    def parse_event(self, native: str, payload: Json, root: str) -> list[Event]:
        event = Event(self.events[native].names[0], agent=self.agent, native=native, payload=payload, root=root)
        for field, key in self._keys(event).items():
            value, blank = dig(payload, *key.split(".")), getattr(Event, field)
            if value is not None and (blank is None or isinstance(value, type(blank))):
                setattr(event, field, value)
        event.cwd = event.cwd or (self.roots_key and self.stated_root(payload)) or root
        if root[1:2] == ":" or root.startswith("\\"):
            from ..text.paths import absolute

            # On Windows, a hook has to find the folders spelt as the files in them are.
            event.root, event.cwd = absolute(root, root), absolute(event.cwd, root)
        event.cause = self.causes.get(event.cause, event.cause)
        event.mode = self.modes.get(event.mode, event.mode)
        if event.name == SESSION_START and "cause" not in self._keys(event):
            event.cause = "start"
        if event.name in RESULT_EVENTS:
            event.result = event.result or text_of(dig(payload, *self.result_key.split(".")))
            if self.error_key and (error := string(payload, *self.error_key.split("."))):
                event.name, event.result = TOOL_FAILURE, error
        self.refine(event, payload)
        if event.name in TOOL_EVENTS:
            if not event.tool_name:
                raise ValueError("the payload names no tool")
            event.calls = event.calls or tuple(self.parse_calls(event))
            folder = event.calls[0].options.get(FOLDER) if event.calls else None
            if folder and isinstance(folder, str):
                from ..text.paths import absolute

                event.cwd = absolute(folder, event.cwd)
        if event.name == AFTER_TOOL and event.exit_code:
            event.name = TOOL_FAILURE
        return [event]

    def refine(self, event: Event, payload: Json) -> None:
        """Fills what the key tables cannot."""

    def own_refusals(self, end: Event) -> list[tuple[Event, str]]:
        """The session's calls that the agent refused without asking a hook, each with its reason."""
        return []

    def own_variables(self, event: Event) -> tuple[str, ...]:
        """The variables that it sets for a hook, and that no other agent would."""
        placed = (*self.project_variables, *self.session_variables, *self.plugin_variables)
        return (*placed, *self.event_variables, *self.fixed_variables, *self.marker_variables)

    def effects(self, event: Event) -> frozenset[str]:
        return self.events[event.native].can

    def shows_message_on(self, event: Event) -> bool:
        return self.shows_messages and (not self.message_events or event.name in self.message_events)

    # As the source: show a hook the event as its own agent would, and read what it says.

    def understands(self, target: Wire, event: Event, native: str) -> bool:
        """Whether a hook written for `native` can be sent the target's payload as it is."""
        return target is self and event.native == native

    def fires(self, event: Event) -> bool:
        as_success = event.name == TOOL_FAILURE and event.exit_code and self.exit_is_success
        return (AFTER_TOOL if as_success else event.name) in self.events[event.native].names

    def write_event(self, event: Event) -> Json:
        name = self.events[event.native].names[0]
        own = self.event_keys.get(name, {})
        values = {**{field: getattr(event, field) for field in self._keys(event)}, "cause": self.native_cause(event)}
        values["mode"] = next((native for native, mode in self.modes.items() if mode == event.mode), event.mode)
        sent = {field: key for field, key in self.keys.items() if name not in self.unsent_keys.get(key, ())}
        payload = {key: values[field] for field, key in sent.items() if values[field]}
        if self.name_key:
            payload[self.name_key] = event.native
        if self.time_key:
            payload[self.time_key] = iso_now()
        if self.roots_key:
            payload[self.roots_key] = [event.root]
        for field, key in own.items():
            payload = put(payload, tuple(key.split(".")), values[field])
        payload |= self.fixed_keys.get(event.name, {}) | self.more_payload(event)
        if self.error_key and event.name == TOOL_FAILURE:
            payload = put(payload, tuple(self.error_key.split(".")), event.result)
        for neutral in self.neutral_keys:
            if name in neutral.events:
                payload |= {key: value for key, value in neutral.values.items() if key not in payload}
        return payload

    def more_payload(self, event: Event) -> Json:
        return {}

    def native_cause(self, event: Event) -> str:
        return next((native for native, cause in self.causes.items() if cause == event.cause), event.cause)

    def subject(self, event: Event) -> str | None:
        """What the matcher is tested against; None where the agent ignores it."""
        if self.matcher.is_ignored:
            return None
        if event.name in TOOL_EVENTS:
            return event.tool_name
        field = self.matched_fields.get(event.name)
        return None if field is None else self.native_cause(event) if field == "cause" else getattr(event, field)

    def matches(self, matcher: str, subject: str, native: str) -> bool:
        return self.matcher.matches(matcher, self.names_with_aliases(subject))

    def holds(self, condition: str, event: Event) -> bool:
        """Tests the handler's `if`."""
        return True

    def command_matches(self, regex: str, event: Event) -> bool:
        """Whether this is a shell call that the regex finds. One that cannot be read counts."""
        from ..text.patterns import search

        call = event.calls[0] if event.calls else None
        return call is not None and call.kind == SHELL and (not call.readable or search(regex, call.args["command"]))

    def argv(self, run: str, script: str | None) -> list[str]:
        return [self.shell, "-c", run]

    def other_placeholders(self, project: str) -> dict[str, str]:
        """What else it pastes into a plugin's command."""
        return {}

    def with_plugin_options(self, route: Json, folder: str, project: str) -> Json:
        """The route, with what the user has configured for the plugin in this folder."""
        return route

    def environment(self, event: Event) -> dict[str, str]:
        variables = {
            name: getattr(event, field) for name, field in self.event_variables.items() if getattr(event, field)
        }
        variables |= self.fixed_variables | dict.fromkeys(self.project_variables, event.root)
        return variables | dict.fromkeys(self.session_variables, event.session)

    def parse_answer(self, event: Event, answer: Answer) -> Decision:
        """What the agent would make of this answer."""
        if answer.code is None:
            return Decision(DENY if event.name in self.timeout_denies else PASS, failure="timed out")
        on = self.events[event.native]
        return self.decide(event, answer).only(on.can | on.reads)

    def _keys(self, event: Event) -> dict[str, str]:
        return {**self.keys, **self.event_keys.get(self.events[event.native].names[0], {})}
