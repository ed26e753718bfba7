from __future__ import annotations

import posixpath
from dataclasses import replace

from ....bridge.text.values import listed
from ....canonical import event as ev
from ....canonical.capability import COMMANDS_AND_MCP, EVERY_EVENT, FIRES, Capabilities, Caveat
from ....canonical.decision import ASK, CONTEXT, CONTINUE, DENY
from ....canonical.hook import Hook
from ....canonical.note import Note
from ....formats.typescript import Module
from ...base.nesting import nested
from ...base.project import PROJECT, USER, Project
from ...base.provider import AnswerPattern, Found, Reading, fault
from ...base.published import Published
from ...families.plugins.source import SUFFIXES, PluginSource, Survey, returns
from ..cline.capabilities import VERSION
from . import plugin_object

_FOLDER = ".cline/plugins"
_FOLDERS = {PROJECT: (_FOLDER,), USER: (_FOLDER, "Documents/Cline/Plugins")}
_APPROVE = r"\bautoApprove\W{0,2}:\s*"


class ClinePlugin(PluginSource):
    name = "cline-plugin"
    title = "Cline SDK plugin"
    binary = "cline"
    published = Published(npm=("cline", "@cline/cli"))
    partner = "cline"
    detect_paths = (".cline",)
    folders = dict.fromkeys((PROJECT, USER), _FOLDER)
    places = {
        scope: tuple(f"{folder}/**/*{suffix}" for folder in folders for suffix in SUFFIXES)
        for scope, folders in _FOLDERS.items()
    }
    home_variables = {".cline": ("CLINE_DIR", "")}
    sign = r"""["']@cline/|\bAgentPlugin\b|\bmanifest\W{1,8}capabilities\b"""
    supplied = ("@cline/core", "@cline/sdk", "@cline/shared", "@cline/agents", "@cline/llms", "zod")
    stubbed = ("createTool",)
    registrations = {
        "registerTool": "a tool",
        "registerCommand": "a command",
        "registerRule": "a rule",
        "registerMessageBuilder": "a message builder",
        "registerProvider": "a model provider",
        "registerAutomationEventType": "an automation",
        "registerMcpServer": "an MCP server",
    }
    capabilities = Capabilities(
        VERSION,
        caveats=(
            Caveat(
                (ev.BEFORE_TOOL,), ASK, "without a terminal the call is refused, and the hook's reason is not shown"
            ),
            Caveat((ev.BEFORE_PROMPT,), DENY, "the run ends without showing the reason"),
            Caveat(ev.TOOL_EVENTS, CONTEXT, "when several plugins add context to one call, only the last one's stays"),
            Caveat((ev.TOOL_FAILURE,), FIRES, "it also fires for a call that was refused"),
            Caveat((ev.AGENT_STOP,), CONTINUE, "only an interactive session continues; a one-shot run ends"),
        ),
        plain_results=COMMANDS_AND_MCP,
        supplies={
            **dict.fromkeys(("result", "reply", "messages", "usage"), EVERY_EVENT),
            "call_id": ev.TOOL_EVENTS,
            "model": (*ev.TOOL_EVENTS, ev.AFTER_MODEL, *ev.STOP_EVENTS),
        },
        start_causes=("start", "resume"),
        max_wait={"": 2.7},  # at 3 s Cline gives up on a plugin, and runs the tool
        gaps=(
            "Cline's CLI 2 and its VS Code and JetBrains hosts load no plugins; for them, also convert --to cline.",
            "Model providers that run tools themselves bypass Cline's tool hooks.",
        ),
    )
    answer_patterns = (
        AnswerPattern("skip", (r"\bskip\W?\s*[:,}]",), '{"skip":true,"reason":"why"}'),
        AnswerPattern("stop", (r"\bstop\W?\s*:",), '{"stop":true,"reason":"why"}'),
        AnswerPattern("input", (returns("input"),), '{"input":{"commands":["x"]}}'),
        AnswerPattern("policy.autoApprove: false", (rf"{_APPROVE}(?!true)",), '{"policy":{"autoApprove":false}}'),
        AnswerPattern("policy.autoApprove: true", (rf"{_APPROVE}(?!false)",), '{"policy":{"autoApprove":true}}'),
        AnswerPattern("policy.enabled", (r"\bpolicy\b", r"\benabled\W?\s*:"), '{"policy":{"enabled":false}}'),
        AnswerPattern("result", (returns("result"),), '{"result":{"output":"text"}}'),
        AnswerPattern("messages", (returns("messages"),), '{"messages":[{"content":[{"type":"text","text":"x"}]}]}'),
        AnswerPattern("appendContext", ("appendContext",), '{"appendContext":"text"}'),
        AnswerPattern(
            "queue_message", ("queue_message",), '{"emit":{"name":"queue_message","payload":{"prompt":"text"}}}'
        ),
    )
    payload_keys = {"usage": "usage", "reply": "outputText"}

    def files(self, project: Project) -> list[str]:
        return [file for folder in _FOLDERS[project.scope] for file in self._below(project, folder)]

    def _below(self, project: Project, folder: str) -> list[str]:
        path = project.path(folder)
        found = []
        for child in sorted(path.iterdir()) if path.is_dir() else ():
            name = f"{folder}/{child.name}"
            if child.name.startswith(".") or child.name == "node_modules":
                continue
            if child.is_dir() and not child.is_symlink():
                found += self.entry_files(project, name) or self._below(project, name)
            elif child.suffix in SUFFIXES and child.is_file():
                found.append(name)
        return found

    def entry_files(self, project: Project, folder: str) -> list[str]:
        plugins = listed(self.package_json(project, folder), "cline", "plugins")
        paths = [path for each in plugins for path in listed(each, "paths") or [each] if isinstance(path, str)]
        return [posixpath.normpath(posixpath.join(folder, path)) for path in paths]

    def read_plugin(self, project: Project, file: str, text: str) -> Reading:
        reading = super().read_plugin(project, file, text)
        if project.path(file).is_symlink() and file.startswith(_FOLDERS[USER]):
            message = f"{project.shown(file)} is a symlink, which Cline skips."
            reading.notes.append(fault("never-loaded", message, "Copy the file instead.", file))
        return reading

    def obstacles(self, project: Project, found: list[Found]) -> list[Note]:
        return nested("Cline's CLI", project)

    def skipped_by(self, major: int, project: Project, found: Found) -> Note | None:
        message = "The installed Cline is CLI 2, which loads no plugins."
        return fault("never-loaded", message, "Install Cline's CLI 3.") if major == 2 else None

    def survey(self, module: Module) -> Survey | None:
        return plugin_object.survey(module)

    def every_event(self) -> list[str]:
        return [*plugin_object.HOOKS, *plugin_object.RUNTIME_EVENTS]

    def hook(self, file: str, native: str, plugin: str = "hookshift") -> Hook:
        return replace(super().hook(file, native, plugin), blocking=not native.startswith("onEvent"))


PROVIDER = ClinePlugin()
