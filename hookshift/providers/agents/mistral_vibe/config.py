from __future__ import annotations

from pathlib import Path
from typing import Any

from ....bridge.text.values import listed
from ....canonical import event as ev
from ....canonical.capability import COMMANDS_AND_MCP, EVERY_EVENT, Capabilities, Caveat
from ....canonical.decision import CONTINUE
from ....canonical.hook import Hook
from ....canonical.note import Note
from ....formats import toml_text
from ...base.project import PROJECT, USER, Project
from ...base.provider import AnswerPattern, Found, fault
from ...base.published import Published
from ...base.registration import Entry, Request
from ...base.trust import untrusted, users_home
from ...families.claude_patterns import decision
from ...families.settings.fields import SECONDS, FailClosed, Field
from ...families.settings.provider import SettingsProvider

HOOKS, TRUSTED = ".vibe/hooks.toml", ".vibe/trusted_folders.toml"


class MistralVibe(SettingsProvider):
    name = "mistral-vibe"
    title = "Mistral Vibe"
    binary = "vibe"
    published = Published(pypi="mistral-vibe")
    detect_paths = (".vibe",)
    places = dict.fromkeys((PROJECT, USER), (HOOKS,))
    home_variables = {".vibe": ("VIBE_HOME", "")}
    capabilities = Capabilities(
        "3.0.2",
        caveats=(Caveat((ev.AGENT_STOP,), CONTINUE, "Vibe continues three times a turn at most"),),
        plain_results=COMMANDS_AND_MCP,
        general_variables=("PYDANTIC_ERRORS_INCLUDE_URL",),
        supplies=dict.fromkeys(("transcript", "call_id", "result"), EVERY_EVENT),
        steps=("Trust the folder. Until then Vibe skips project hooks, and `vibe -p` does not say so.",),
        gaps=("When a hook refuses an MCP call or a background command, Vibe does not tell the model why.",),
        project_gaps=("Started in a subfolder, Vibe loads none of the project's hooks.",),
    )
    answer_patterns = (
        decision("deny"),
        AnswerPattern(
            "additional_context", ("additional_context",), '{"hook_specific_output":{"additional_context":"text"}}'
        ),
        AnswerPattern(
            "tool_input",
            (r"(?s)hook_specific_output.{0,120}tool_input",),
            '{"hook_specific_output":{"tool_input":{"command":"x"}}}',
        ),
    )
    fields = {
        "name": Field("name"),
        "match": Field("matcher"),
        "command": Field("run"),
        "timeout": SECONDS,
        "strict": FailClosed(True, ev.TOOL_EVENTS),
    }
    unique_by = ("name",)
    event_key = "type"

    def flaw(self, given: dict[str, Any]) -> str:
        if "name" not in given:
            return "this hook has no name"
        return "this match is empty" if given.get("match") == "" else ""

    def remarks(self, native: str, given: dict[str, Any]) -> list[Note]:
        if native == "post_agent" and ("match" in given or given.get("strict")):
            return [fault("bad-entry", "Vibe skips a post_agent hook that has match or strict.", "Remove that key.")]
        return []

    def plain_handler(self, hook: Hook) -> dict[str, Any]:
        return {"name": hook.name, **super().plain_handler(hook)}

    def bridge_handler(self, request: Request, entry: Entry) -> dict[str, Any]:
        # Of two hooks with one name, in any scope, Vibe loads the first.
        return {**super().bridge_handler(request, entry), "name": f"{request.label}-{entry.native}"}

    def obstacles(self, project: Project, found: list[Found]) -> list[Note]:
        text = users_home(self).text(TRUSTED)
        if text is None:
            return []
        lists = toml_text.load(text, f"~/{TRUSTED}")
        decisions = {
            Path(str(each)): key == "trusted" for key in ("untrusted", "trusted") for each in listed(lists, key)
        }
        return untrusted(self, project, decisions)


PROVIDER = MistralVibe()
