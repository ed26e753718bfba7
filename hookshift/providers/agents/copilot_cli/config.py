from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any

from ....bridge.text.values import listed, mapping
from ....canonical import event as ev
from ....canonical.capability import COMMANDS_AND_MCP, EVERY_EVENT, FIRES, Capabilities, Caveat
from ....canonical.decision import ASK, Answer
from ....canonical.hook import Hook
from ....canonical.note import Note
from ....formats.jsonc import BOM, COMMENT, TRAILING_COMMA
from ...base.nesting import nested
from ...base.project import PROJECT, USER, Project
from ...base.provider import EXIT_2, AnswerPattern, Found, fault
from ...base.published import Published
from ...base.registration import BROKEN, Entry
from ...base.trust import untrusted, user_json
from ...families.claude_patterns import CONTEXT, REWRITE, decision, top_key, verdict
from ...families.packages import system
from ...families.packages.provider import PackageProvider
from ...families.settings.fields import HTTP_FIELDS, SECONDS, Alias, CommandFor, Field, same_name
from ...families.settings.reader import EventMapReader
from ...families.settings.switch import Switch
from .simulation import SimulationWire
from .wire import is_pascal

HOOK_FOLDERS = {PROJECT: ".github/hooks", USER: ".copilot/hooks"}
VS_CODE_FILE = "hookshift-vscode.json"


class CopilotCli(PackageProvider):
    name = "copilot-cli"
    title = "Copilot CLI"
    has_guests = True
    binary = "copilot"
    published = Published(npm=("@github/copilot",))
    detect_paths = (".github/hooks", ".github/copilot", ".copilot")
    places = {
        PROJECT: (f"{HOOK_FOLDERS[PROJECT]}/**/*.json", ".github/copilot/settings.json"),
        USER: (f"{HOOK_FOLDERS[USER]}/*.json", ".copilot/settings.json"),
    }
    local_places = (".github/copilot/settings.local.json",)
    plugins = system.COPILOT_CLI
    home_variables = {".copilot": ("COPILOT_HOME", "")}
    also_loads = {"claude-code": (PROJECT,), "vs-code-copilot": (PROJECT, USER)}
    own_events = ("userPromptTransformed", "preMcpToolCall")
    simulation_wire = SimulationWire()
    capabilities = Capabilities(
        "1.0.102",
        caveats=(
            Caveat((ev.BEFORE_PROMPT,), FIRES, "it also fires for the text with which a stop hook continues the turn"),
            Caveat((ev.BEFORE_TOOL,), ASK, "a headless run refuses the call instead"),
            Caveat((ev.PERMISSION,), FIRES, "it also fires for calls that are already allowed, and never for reads"),
            Caveat((ev.NOTIFICATION,), FIRES, "it also fires when a command in the background has ended"),
        ),
        plain_results=COMMANDS_AND_MCP,
        general_variables=("GIT_CONFIG_COUNT", "GIT_CONFIG_KEY_0", "GIT_CONFIG_VALUE_0"),
        supplies={
            "result": EVERY_EVENT,
            "transcript": (*ev.STOP_EVENTS, ev.SUBAGENT_START, ev.BEFORE_COMPACT),
            "reply": (ev.SUBAGENT_STOP,),
        },
        start_causes=("start", "resume"),
        handler_types={"http": EVERY_EVENT, "prompt": (ev.SESSION_START,)},
        steps=("Trust the folder. Until then Copilot CLI skips project hooks, and a headless run does not say so.",),
        project_gaps=("Copilot CLI loads project hooks only from the root of the git repository.",),
    )
    answer_patterns = (
        *(EXIT_2, CONTEXT, REWRITE, decision("block"), *map(verdict, ("deny", "ask", "allow"))),
        *(
            AnswerPattern(name, ("permissionDecision", rf"\b{name}\b"), f'{{"permissionDecision":"{name}"}}')
            for name in ("deny", "ask", "allow")
        ),
        *(
            AnswerPattern(name, (r"\bbehavior\b", rf"\b{name}\b"), f'{{"behavior":"{name}"}}')
            for name in ("deny", "allow")
        ),
        AnswerPattern("exit 1", (r"\b[eE]xit\W{0,3}1\b",), code=1),
        top_key("additionalContext"),
        top_key("modifiedArgs", '{"command":"x"}'),
        top_key("modifiedPrompt"),
        top_key("modifiedResult", '{"textResultForLlm":"text"}'),
        top_key("handled", "true"),
    )
    payload_keys = {"result": "toolResult"}
    shell_may_print = True
    fields = {
        **same_name("type", "matcher", "cwd", "env"),
        "bash": Field("run"),
        "command": Alias(Field("run")),
        "powershell": CommandFor("windows"),
        "timeoutSec": SECONDS,
        "timeout": Alias(SECONDS),
        **HTTP_FIELDS,
    }
    grouped = None
    needs_type = False
    refuses = (COMMENT, TRAILING_COMMA, BOM)
    off_switch = Switch("disableAllHooks", off=True, reaches_projects=False)
    seed = '{"version": 1}'
    # Any exit but 0 would deny the call.
    fallback = f"""echo '{{"type":"progress","message":"{BROKEN}"}}'"""

    def files(self, project: Project) -> list[str]:
        return [file for file in super().files(project) if not file.endswith(VS_CODE_FILE)]

    def read_settings(self, reader: EventMapReader, data: Any) -> None:
        reader.all_or_nothing = Path(reader.file).name.startswith("settings.")
        super().read_settings(reader, data)
        if not reader.all_or_nothing and mapping(data).get("version", 1) != 1:
            reader.refuse_file(reader.place(("version",)), "a version other than 1", "Write 1")

    def refine_fields(self, native: str, fields: dict[str, Any], extra: dict[str, Any]) -> None:
        if isinstance(extra.get("exec"), str) and "run" not in fields:
            fields.update(run=extra.pop("exec"), args=[str(each) for each in listed(extra.pop("args", None))])

    def flaw(self, given: dict[str, Any]) -> str:
        return "this matcher is empty" if given.get("matcher") == "" else ""

    def why_matcher_is_dead(self, native: str, matcher: str | None) -> str:
        return f"under {native}, * matches no tool" if matcher == "*" and not is_pascal(native) else ""

    def remarks(self, native: str, given: dict[str, Any]) -> list[Note]:
        if "powershell" in given and not given.keys() & {"bash", "command", "exec"} and os.name != "nt":
            message = "this handler has only a PowerShell command, which fails here and, before a tool, denies it."
            return [fault("bad-entry", message, "Add a bash command.", "powershell")]
        return []

    def plain_handler(self, hook: Hook) -> dict[str, Any]:
        handler = super().plain_handler(hook)
        if hook.args is not None:
            handler.update(exec=handler.pop("bash"), args=hook.args)
        return handler

    def target_file(self, project: Project, native: str) -> str:
        return f"{HOOK_FOLDERS[project.scope]}/hookshift.json"

    def entry_filter(self, entry: Entry) -> str | None:
        return None if entry.native == "permissionRequest" else super().entry_filter(entry)  # it has names of its own

    def broken_denial(self, entry: Entry) -> Answer:
        # VS Code runs this entry too, and reads only the nested form.
        flat = json.loads(super().broken_denial(entry).stdout)
        return Answer(json.dumps({**flat, "hookSpecificOutput": flat}, separators=(",", ":")))

    def obstacles(self, project: Project, found: list[Found]) -> list[Note]:
        if notes := nested(self.title, project):
            return notes
        config = None if os.environ.get("COPILOT_ALLOW_ALL") == "true" else user_json(self, ".copilot/config.json")
        folders = {Path(str(folder)): True for folder in listed(config, "trustedFolders")}
        return super().obstacles(project, found) + untrusted(self, project, None if config is None else folders)


PROVIDER = CopilotCli()
