from __future__ import annotations

import re
from typing import Any

from ....bridge.text.values import mapping
from ....canonical import event as ev
from ....canonical.capability import COMMANDS_AND_MCP, EVERY_EVENT, FIRES, Capabilities, Caveat, Habit
from ....canonical.decision import ASK, REPLACE, STOP
from ....canonical.errors import HookshiftError
from ....canonical.hook import Hook
from ....canonical.note import ACTION, Note
from ....formats.jsonc import COMMENT, TRAILING_COMMA, Path
from ...base.permissions import Permission
from ...base.project import PROJECT, USER, Project
from ...base.provider import AnswerPattern, Reading, fault
from ...base.published import Published
from ...base.registration import BROKEN, STARTER, Request
from ...families.claude_like import ClaudeLike
from ...families.claude_patterns import own
from ...families.packages import system
from ...families.packages.provider import PackageProvider
from ...families.settings.fields import COMMON_FIELDS, HTTP_FIELDS, FailClosed, Field, same_name
from ...families.settings.provider import JUDGED_EVENTS
from ...families.settings.reader import EventMapReader
from ...families.settings.switch import Switch
from . import permissions, scoped
from .key_limits import KEY_LIMITS

_OPTION = re.compile(r"\bCLAUDE_PLUGIN_OPTION_(\w+)|\$\{user_config\.(\w+)")


class ClaudeCode(ClaudeLike, PackageProvider):
    name = "claude-code"
    title = "Claude Code"
    has_guests = True
    binary = "claude"
    published = Published(
        npm=("@anthropic-ai/claude-code",), version_folders=("claude/versions", "Caskroom/claude-code")
    )
    detect_paths = (".claude",)
    places = dict.fromkeys((PROJECT, USER), (".claude/settings.json",))
    local_places = (".claude/settings.local.json",)
    plugins = system.CLAUDE_CODE
    home_variables = {".claude": ("CLAUDE_CONFIG_DIR", "")}
    own_events = (
        *("Setup", "InstructionsLoaded", "UserPromptExpansion", "PermissionDenied", "PostToolBatch", "Interrupt"),
        *("TaskCreated", "TaskCompleted", "TeammateIdle", "MessageDisplay", "PreModelSwitch", "PostModelSwitch"),
        *("ConfigChange", "CwdChanged", "DirectoryAdded", "FileChanged", "WorktreeCreate", "WorktreeRemove"),
        *("Elicitation", "ElicitationResult"),
    )
    capabilities = Capabilities(
        "2.1.358",
        caveats=(
            Caveat((ev.BEFORE_TOOL,), ASK, "a headless run refuses the call instead"),
            Caveat(
                (ev.AFTER_TOOL,),
                REPLACE,
                "after a write, an edit or a search the text is added as context instead",
                kinds=("file_write", "file_edit", "search", "find"),
            ),
            Caveat((ev.ERROR,), FIRES, "it fires only when an API error ends the turn, and was not seen headless"),
        ),
        plain_results=COMMANDS_AND_MCP,
        habits=(Habit((ev.BEFORE_TOOL,), "The call itself may no longer run first.", effect=STOP),),
        constant_keys=("tool_response.stderr",),  # what a command prints there is in `stdout`
        key_limits=KEY_LIMITS,
        general_variables=("COREPACK_ENABLE_AUTO_PIN", "NoDefaultCurrentDirectoryInExePath"),
        supplies={
            **dict.fromkeys(("transcript", "mode", "call_id", "result", "reply"), EVERY_EVENT),
            "model": (*ev.TOOL_EVENTS, *ev.STOP_EVENTS),
        },
        late_context=True,
        start_causes=ev.START_CAUSES,
        retired_tools=("MultiEdit",),
        max_wait={"SessionEnd": 60},
        handler_types={
            "http": tuple(name for name in EVERY_EVENT if name != ev.SESSION_START),
            "mcp_tool": EVERY_EVENT,
            "prompt": JUDGED_EVENTS,
            "agent": tuple(name for name in JUDGED_EVENTS if name != ev.PERMISSION),
        },
        steps=("An interactive session runs hooks only once you accept the folder's trust dialog.",),
        project_gaps=("Started in a subfolder, Claude Code loads none of the project's hooks.",),
    )
    answer_patterns = (
        *ClaudeLike.answer_patterns,
        AnswerPattern("defer", ("permissionDecision", r"\bdefer\b"), own('"permissionDecision":"defer"')),
        AnswerPattern("updatedToolOutput", (r"updated(MCP)?ToolOutput",), own('"updatedToolOutput":{"stdout":"text"}')),
    )
    fields = {
        **COMMON_FIELDS,
        **same_name("args", "shell"),
        "if": Field("condition"),
        "async": Field("background"),
        **HTTP_FIELDS,
        "onFailure": FailClosed("block"),
    }
    reads_permissions = True
    refuses = (COMMENT, TRAILING_COMMA)
    off_switch = Switch("disableAllHooks", off=True, project_overrides=False)  # against its documentation
    # Copilot runs this entry too, and takes any exit but 0 for a denial.
    fallback = f"""echo '{{"systemMessage":"{BROKEN}"}}'"""

    def files(self, project: Project) -> list[str]:
        return super().files(project) + scoped.files(project, scoped.IN_PROJECT)

    def claims(self, project: Project, file: str) -> bool:
        return scoped.has_hooks(project, file) or super().claims(project, file)

    def files_in(self, project: Project, folder: str) -> list[str]:
        """A plugin's own `.claude` folder serves its authors, so it is no part of the plugin."""
        patterns = (scoped.SKILL, f"*/{scoped.SKILL}", "skills/*/" + scoped.SKILL, *scoped.IN_PROJECT)
        confined = scoped.files(project, patterns, folder)
        settings = project.matching(self.places[PROJECT][0], folder) if confined else []
        return super().files_in(project, folder) or settings + confined

    def files_beside_hooks(self, project: Project, folder: str) -> list[str]:
        return scoped.files_of_plugin(project, folder)

    def read(self, project: Project, file: str, text: str | None = None) -> Reading:
        if file.endswith(".md"):
            return self._read_frontmatter(project, file, (project.text(file) or "") if text is None else text)
        return super().read(project, file, text)

    def _read_frontmatter(self, project: Project, file: str, text: str) -> Reading:
        from ....formats import frontmatter_text, yaml_text

        shown = project.shown(file)
        try:
            document = frontmatter_text.load(text, "hooks", shown)
            events = yaml_text.plain(mapping(document).get("hooks"), shown)
        except HookshiftError as error:  # one broken skill must not hold up the settings beside it
            return Reading(notes=[fault("bad-entry", f"{error}. Its hooks were left out.", "Correct the YAML.", file)])
        reader = EventMapReader(self, file, shown, lambda at: yaml_text.line_of(document, at))
        reading = reader.read_events(events, ("hooks",))
        reading.found = [each._replace(hook=scoped.confined(project, file, each.hook)) for each in reading.found]
        return reading

    def permissions(self, project: Project, file: str) -> list[Permission]:
        return permissions.read(project, file) if file.endswith(".json") else []

    def script_notes(self, hook: Hook, script: str) -> list[Note]:
        options = (self.wire.option_prefix + "".join(found).upper() for found in _OPTION.findall(script))
        message = "It reads a plugin option. The bridge takes that from your Claude Code settings, but never a secret."
        remedy = "For a secret, or where it is not saved, set this variable in your own environment."
        unset = [name for name in dict.fromkeys(options) if name not in hook.env]
        return [Note("settings-env", ACTION, message, name, remedy=remedy) for name in unset]

    def drops_file_for(self, native: str, at: Path) -> bool:
        return native in ("PreToolUse", "PermissionRequest")

    def refine_fields(self, native: str, fields: dict[str, Any], extra: dict[str, Any]) -> None:
        if extra.get("asyncRewake") is True:
            fields["background"] = True

    def starter(self, request: Request) -> str:
        # VS Code runs this entry too: in the workspace folder, and without the variable.
        return request.starter if request.project.scope == USER else f'"${{CLAUDE_PROJECT_DIR:-.}}/{STARTER}"'


PROVIDER = ClaudeCode()
