"""What OpenCode 1 shares with its forks: how plugins are found and read, and what their callbacks can do."""

from __future__ import annotations

import re

from ....canonical import event as ev
from ....canonical.capability import COMMANDS_AND_MCP, FIRES, Capabilities, Caveat
from ....canonical.decision import ALLOW, CONTINUE, DENY
from ....canonical.note import APPROXIMATED, Note
from ....formats.typescript import FUNCTIONS, Module
from ...base.project import Project
from ...base.provider import AnswerPattern, Reading, fault
from ...families.plugins.source import SUFFIXES, PluginSource, Survey, feature
from .listing import entry_for_1, listed_elsewhere, listed_paths
from .throws import THROWS

_BUS_EVENT = r"(session|message|file|permission|todo|command|lsp|tui|server|installation)\.[a-z.]+"
_CONSTANTS = ("string", "template_string", "number", "array", "regex", "true", "false")
_ADDITIONS = {
    "tool": "tools",
    "auth": "sign-in methods",
    "provider": "model providers",
    "config": "changes to settings",
}
# What follows a name where code changes its value, or a part of that, in place.
CHANGED = r"[\w.\[\]\"']*\s*(?:\+?=(?![=>])|\.(?:push|splice|unshift)\()"
STARTS_WITH_A_PROMPT = Caveat((ev.SESSION_START,), FIRES, "it fires with the session's first prompt")


def plugin_places(homes: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    """For each scope, the plugins in the agent's folders."""
    return {
        scope: tuple(f"{home}/{name}/*{end}" for home in folders for name in ("plugins", "plugin") for end in SUFFIXES)
        for scope, folders in homes.items()
    }


def shared_capabilities(title: str, binary: str, version: str, *gaps: str) -> Capabilities:
    run = f"`{binary} run`"
    return Capabilities(
        version,
        caveats=(
            Caveat((ev.BEFORE_PROMPT,), DENY, "the user sees a generic server error, and the reason goes to stderr"),
            Caveat((ev.TOOL_FAILURE,), FIRES, "it fires for a command that exits non-zero, not for other tool errors"),
            STARTS_WITH_A_PROMPT,
            Caveat((ev.SESSION_END,), FIRES, f"it fires when {title} exits"),
            Caveat((ev.AGENT_STOP,), CONTINUE, f"{run} exits without continuing; an interactive session continues"),
            Caveat((ev.PERMISSION,), ALLOW, f"under {run} the approval races {title}'s own refusal"),
            Caveat((ev.PERMISSION,), DENY, "the request is rejected without the reason"),
        ),
        plain_results=COMMANDS_AND_MCP,
        general_variables=("npm_config_user_agent",),
        supplies={
            "result": ev.RESULT_EVENTS,
            "reply": ev.STOP_EVENTS,
            "call_id": ev.TOOL_EVENTS,
            "model": tuple(ev.EVENTS),
        },
        start_causes=("start", "resume"),
        gaps=(f"A shell command that the user runs directly in {title} passes no tool hook.", *gaps),
    )


def lost_options(project: Project, file: str, title: str) -> Note:
    message = f"{project.shown(file)} gets its options from the settings only where {title} itself loads it."
    return feature(file, message, remedy="Write their values into the plugin.", guard_lost=True)


class OpenCodeLike(PluginSource):
    settings: dict[str, tuple[str, ...]] = {}  # scope -> the files that can name more plugins, without their suffix
    loads_only_plugins = True  # it drops a file that exports anything else
    withholds_messages_in_a_run = False  # the model is not sent a message that a plugin adds while it works
    home_variables = {".config": ("XDG_CONFIG_HOME", "")}
    assets: tuple[str, ...] = ("providers/agents/opencode/shell.mjs",)
    sign = r"""["']@opencode-ai/plugin|["'](tool\.execute\.(before|after)|chat\.message|session\.idle)["']"""
    supplied = ("@opencode-ai/plugin", "@opencode-ai/sdk", "bun")
    stubbed = ("tool", "$")
    redacting = ("experimental.chat.messages.transform", "command.execute.before")
    answer_patterns = (
        *THROWS,
        AnswerPattern(
            "output.args", (rf"\bargs[.\[]{CHANGED}|Object\.assign\([\w.]*args\b",), '{"args":{"command":"x"}}'
        ),
        AnswerPattern("output.output", (r"\.output\s*=(?![=>])",), '{"output":{"output":"text"}}'),
        AnswerPattern("output.output +=", (r"\.output\s*\+=|\.content\.push\(",), '{"output":{"output":"\\ntext"}}'),
        AnswerPattern(
            "output.parts", (r"\.text\s*\+?=(?![=>])", r"\bparts\b"), '{"parts":[{"type":"text","text":"x"}]}'
        ),
        AnswerPattern("parts.push", (r"\bparts\.push\(",), '{"parts":[{"type":"text","text":"x","synthetic":true}]}'),
        AnswerPattern("session.prompt", (r"\bsession\.prompt",), '{"send":{"parts":[{"type":"text","text":"x"}]}}'),
        AnswerPattern("session.abort", (r"\bsession\.abort\b",), '{"abort":true}'),
    )

    def files(self, project: Project) -> list[str]:
        return list(dict.fromkeys([*super().files(project), *self.named_in(project, *self.settings[project.scope])]))

    def unread_plugins(self, project: Project) -> list[str]:
        return listed_elsewhere(project, self.settings[project.scope])

    def named_in(self, project: Project, *stems: str) -> dict[str, bool]:
        """The files of the plugins that these settings list, and whether they give the plugin options."""
        files = {}
        for path, has_options in listed_paths(project, stems, "plugin").items():
            if project.path(path).is_file():
                files[path] = has_options
            elif entry := entry_for_1(project, path, self.package_json(project, path)):
                files[entry] = has_options
        return files

    def read_plugin(self, project: Project, file: str, text: str) -> Reading:
        reading = super().read_plugin(project, file, text)
        if self.named_in(project, *self.settings[project.scope]).get(file):
            reading.notes.append(lost_options(project, file, self.title))
        return reading

    def survey(self, module: Module) -> Survey | None:
        exported = [module.resolve(node) for node in module.exports().values()]
        plugins = [module.resolve(module.members(node).nodes.get("server", node)) for node in exported]
        functions = [node for node in plugins if node.type in FUNCTIONS]
        constants = [node for node in plugins if node.type in (*_CONSTANTS, "object")]
        if len(constants) == len(plugins):
            return None
        tables = [module.members(value) for function in functions for value in module.returned(function)]
        names, keys = [name for table in tables for name in table.nodes], module.keys()
        settled = len(functions) + len(constants) == len(plugins) and all(table.complete for table in tables)
        found = Survey([*names, *(key for key in keys if "." in key)], settled)
        if "event" in names:
            heard = sorted(f"event.{key}" for key in keys if re.fullmatch(_BUS_EVENT, key))
            found.events += heard or [native for native in self.wire.events if native.startswith("event.")]
            found.notes += self.uncarried(heard)
            if not heard:
                message = f"Outside {self.title}, `event` hears only of sessions, permission requests and edited files."
                found.notes.append(feature("event", message, APPROXIMATED))
        found.notes += self.uncarried([name for name in names if name != "event" and name not in _ADDITIONS])
        found.notes += [
            feature(key, f"Its {what} exist only in {self.title}.") for key, what in _ADDITIONS.items() if key in names
        ]
        if constants and self.loads_only_plugins:
            message = f"The file exports something other than plugins, so {self.title} drops all of it without a word."
            found.notes.append(fault("file-dropped", message, "Export only the plugin.", "export"))
        if module.uses("Bun"):
            message = f"It runs on Node outside {self.title}, so a hook that uses Bun throws."
            found.notes.append(feature("Bun", message))
        if any(owner.startswith("client") for owner, _, _ in module.method_calls()):
            able = "send a prompt, abort and answer a permission request"
            found.notes.append(
                feature("client", f"Outside {self.title}, its client can {able}; no more.", APPROXIMATED)
            )
        return found
