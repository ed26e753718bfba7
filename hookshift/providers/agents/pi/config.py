from __future__ import annotations

import os
import posixpath
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from ....bridge.text.values import listed, string
from ....canonical import event as ev
from ....canonical.capability import COMMANDS_AND_MCP, EVERY_EVENT, Capabilities, Caveat
from ....canonical.decision import ASK
from ....canonical.note import ACTION, APPROXIMATED, Note
from ....formats.jsonc import Document
from ....formats.typescript import FUNCTIONS, Module, parts, source
from ...base.project import PROJECT, USER, Project
from ...base.provider import AnswerPattern, Found
from ...base.published import Published
from ...base.registration import Registration, Request
from ...families.plugins.source import SUFFIXES, PluginSource, Survey, feature, returns

if TYPE_CHECKING:
    from tree_sitter import Node

_FOLDERS = {PROJECT: ".pi/extensions", USER: ".pi/agent/extensions"}
_KEPT = r"\s*\[\s*\.\.\.\w+\.content\s*,"  # a result's blocks, with more after them
_TOOLS = ("Bash", "Read", "Write", "Edit", "Grep", "Find", "Ls")


class Pi(PluginSource):
    name = "pi"
    title = "Pi"
    binary = "pi"
    published = Published(npm=("@earendil-works/pi-coding-agent",))
    detect_paths = (".pi",)
    folders = _FOLDERS
    places = {
        scope: tuple(f"{folder}/{name}{suffix}" for name in ("*", "*/index") for suffix in SUFFIXES)
        for scope, folder in _FOLDERS.items()
    }
    sign = r"""/pi-coding-agent["']|\.on\(\s*["']tool_(call|result)["']"""
    supplied = (
        *(
            f"{owner}/pi-{name}"
            for owner in ("@earendil-works", "@mariozechner")
            for name in ("coding-agent", "agent-core", "ai", "tui")
        ),
        "typebox",
        "@sinclair/typebox",
    )
    stubbed = ("defineTool", "isToolCallEventType", *(f"is{tool}ToolResult" for tool in _TOOLS))
    registrations = {
        "registerTool": "a tool",
        "registerCommand": "a command",
        "registerShortcut": "a shortcut",
        "registerFlag": "a flag",
        "registerProvider": "a model provider",
        "registerMessageRenderer": "a renderer",
        "setActiveTools": "a choice of tools",
    }
    redacting = ("context", "context_with_system", "before_provider_request", "user_bash")
    capabilities = Capabilities(
        "1.10.0",
        caveats=(Caveat((ev.BEFORE_TOOL,), ASK, "in print mode there is nobody to ask, so the call is refused"),),
        plain_results=COMMANDS_AND_MCP,
        general_variables=("PI_OFFLINE", "PI_SKIP_VERSION_CHECK"),
        supplies={
            **dict.fromkeys(("transcript", "model", "result"), EVERY_EVENT),
            "reply": (ev.AGENT_STOP,),
            "call_id": ev.TOOL_EVENTS,
        },
        start_causes=("start", "resume", "clear"),
        steps=("Trust the project. Untrusted, `pi -p` skips its extensions without a word.",),
        project_gaps=("Started in a subfolder, Pi loads none of the project's extensions.",),
        gaps=("A shell command that the user runs with ! passes no tool hook.",),
    )
    answer_patterns = (
        AnswerPattern("block", (r"\bblock\W?\s*:",), '{"return":{"block":true,"reason":"why"}}'),
        AnswerPattern("throw", (r"\bthrow\b",), '{"throw":"why"}'),
        AnswerPattern("terminate", (r"\bterminate\W?\s*:",), '{"return":{"block":true,"terminate":true}}'),
        AnswerPattern("abort", (r"\bctx\.abort\(",), '{"abort":true}'),
        AnswerPattern(
            "input", (r"\binput\.\w+\s*\+?=(?![=>])|Object\.assign\([\w.]*input\b",), '{"input":{"command":"x"}}'
        ),
        AnswerPattern("handled", (r"""["']handled["']""",), '{"return":{"action":"handled"}}'),
        AnswerPattern("transform", (r"""["']transform["']""",), '{"return":{"action":"transform","text":"x"}}'),
        AnswerPattern(
            "content",
            (returns("content"), "tool_result", rf"(?<!\.)\bcontent\W?\s*([,}}]|:(?!{_KEPT}))"),
            '{"return":{"content":[{"type":"text","text":"x"}]}}',
        ),
        AnswerPattern("content", (rf"\bcontent\W?\s*:{_KEPT}",), '{"send":{"content":"text"}}'),
        AnswerPattern("message", (returns("(message|systemPrompt)"),), '{"return":{"message":{"content":"text"}}}'),
        AnswerPattern("sendMessage", (r"\bsendMessage\(",), '{"send":{"content":"text"}}'),
        AnswerPattern("sendUserMessage", (r"\bsendUserMessage\(",), '{"send":{"content":"text"},"turn":true}'),
        AnswerPattern(
            "continue", (r"\bcontinue\W?\s*:",), '{"return":{"continue":true,"entries":[{"content":"text"}]}}'
        ),
    )
    payload_keys = {"transcript": "getSessionFile"}

    def entry_files(self, project: Project, folder: str) -> list[str]:
        paths = [
            path for path in listed(self.package_json(project, folder), "pi", "extensions") if isinstance(path, str)
        ]
        files = [posixpath.normpath(posixpath.join(folder, path)) for path in paths]
        return [each for file in files for each in self._loaded_at(project, file, folder)]

    def _loaded_at(self, project: Project, path: str, package: str) -> list[str]:
        if project.path(path).is_file():
            return [path]
        inside = path.startswith(posixpath.normpath(package) + "/") or (package in ("", ".") and path[:1] != ".")
        return self.files_in(project, path) if inside else []

    def files(self, project: Project) -> list[str]:
        folder = project.path(_FOLDERS[project.scope])
        packages = [project.name(each.parent) for each in sorted(folder.glob("*/package.json"))]
        named = [file for package in packages for file in self.entry_files(project, package)]
        return list(dict.fromkeys([*super().files(project), *named, *_listed_files(project)]))

    def unread_plugins(self, project: Project) -> list[str]:
        """A folder is among them: once its entry file was adopted, Pi would load its other files as extensions."""
        items = [item for item in _listed_items(project) if item and not item.startswith(("-", "!"))]
        return [item for item in items if not _is_listed_file(project, item)]

    def survey(self, module: Module) -> Survey | None:
        exported = module.exports().get("default")
        if not exported:
            return None
        factory = module.resolve(exported)
        parameter = _first_parameter(factory)
        api = source(parameter) if parameter else ""
        calls = module.method_calls()
        names = [module.text(given[0]) for owner, method, given in calls if (owner, method) == (api, "on") and given]
        # Passed on, the API could be given handlers anywhere.
        is_passed_on = any(use != parameter and not _is_in_member_access(use) for use in module.uses(api))
        is_plain = factory.type in FUNCTIONS and (not parameter or parameter.type == "identifier")
        events = [name for name in names if name]
        found = Survey(events, is_plain and not is_passed_on and None not in names, notes=self.uncarried(events))
        if any(owner.endswith("ui") and method in ("confirm", "select", "input") for owner, method, _ in calls):
            message = "Outside Pi it runs as in print mode: hasUI is false, and each question to the user is declined."
            found.notes.append(feature("ui", message, APPROXIMATED))
        if module.keys() & {"getBranch", "getEntries"}:
            found.notes.append(feature("sessionManager", "Outside Pi, the session has no entries.", APPROXIMATED))
        return found

    def every_event(self) -> list[str]:
        return [native for native in self.wire.events if "." not in native]

    def register(self, request: Request) -> list[Registration]:
        notes = self._hidden(request.project) if request.entries and not request.project.package else []
        return [*super().register(request), *notes]

    def obstacles(self, project: Project, found: list[Found]) -> list[Note]:
        return self._hidden(project) if any(PurePosixPath(each.file).stem != "index" for each in found) else []

    def _hidden(self, project: Project) -> list[Note]:
        """What keeps Pi from loading the files in its folder of extensions."""
        folder, moved = _FOLDERS[project.scope], os.environ.get("PI_CODING_AGENT_DIR")
        causes = {
            f"Pi loads {project.shown(index)} and nothing else in that folder": "Give that file another name."
            for index in (f"{folder}/index{suffix}" for suffix in SUFFIXES)
            if project.path(index).is_file()
        }
        if project.scope == USER and moved and Path(moved, "extensions").resolve() != project.path(folder).resolve():
            causes[f"PI_CODING_AGENT_DIR keeps Pi from reading ~/{folder}"] = "Link its extensions folder to that one."
        return [
            Note("never-loaded", ACTION, f"{cause}, so the hooks there never run.", folder, remedy=fix, guard_lost=True)
            for cause, fix in causes.items()
        ]


def _listed_items(project: Project) -> list[str]:
    file = _in_settings_folder(project, "settings.json")
    text = project.text(file)
    settings = Document(text, project.shown(file)).root.value if text else {}
    items = [*listed(settings, "extensions"), *listed(settings, "packages")]
    return [string(item) or string(item, "source") for item in items]


def _listed_files(project: Project) -> list[str]:
    """The files that the settings list by a relative path, and do not switch off with a `-` before that path."""
    items = _listed_items(project)
    files = [_in_settings_folder(project, item) for item in items if _is_listed_file(project, item)]
    switched_off = [_in_settings_folder(project, item[1:]) for item in items if item.startswith("-")]
    return [file for file in files if file not in switched_off]


def _is_listed_file(project: Project, item: str) -> bool:
    return not item.startswith(("/", "~", "-")) and project.path(_in_settings_folder(project, item)).is_file()


def _in_settings_folder(project: Project, path: str) -> str:
    return posixpath.normpath(f"{posixpath.dirname(_FOLDERS[project.scope])}/{path}")


def _first_parameter(function: Node) -> Node | None:
    """The parameter's name or pattern, without its type."""
    in_brackets = parts(function.child_by_field_name("parameters"))
    first = function.child_by_field_name("parameter") or next(iter(in_brackets), None)
    return first and (first.child_by_field_name("pattern") or first)


def _is_in_member_access(node: Node) -> bool:
    return node.parent is not None and node.parent.type == "member_expression"


PROVIDER = Pi()
