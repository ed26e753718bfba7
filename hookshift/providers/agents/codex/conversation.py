"""Codex's rollout file. What the model is sent is in `response_item` lines, and what the user sees in `event_msg`."""

from __future__ import annotations

from ....bridge.surroundings.conversation.reader import FileReader, text_in, usage_of_total
from ....bridge.surroundings.conversation.writer import Writer, counts, new_uuid
from ....bridge.text.fastjson import dumps
from ....bridge.text.values import dig, listed, mapping, number_after, parsed, string, text_of
from ....canonical import tool as kind
from ....canonical.event import TOOL_FAILURE
from ....canonical.message import PROMPT, REPLY, RESULT, Message, call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ....bridge.wire.base import Json
    from ....canonical.event import Event

_SHELL, _PATCH = "exec_command", "apply_patch"
_USAGE_KEYS = ("input_tokens", "output_tokens", "cached_input_tokens", "cache_write_input_tokens")
_HEADERS = ("Chunk ID: ", "Exit code: ", "Wall time: ")


class CodexReader(FileReader):
    """The parts of a reply come ahead of its usage, so they wait for that in `place`."""

    def messages_in(self, record: Json) -> Iterator[Message]:
        told, time = mapping(record, "payload"), string(record, "timestamp")
        of = string(told, "type") or string(record, "type")
        if of == "turn_context":
            self.place["model"] = string(told, "model")
        elif of == "message" and told.get("role") == "assistant":
            reply = self._reply(time)
            reply["text"] = "\n".join(filter(None, (reply["text"], text_in(told.get("content")))))
        elif of in ("function_call", "custom_tool_call"):
            self._reply(time)["calls"].append(_call(told))
        elif of in ("token_usage_record", "token_count"):
            used = mapping(told, "usage") or mapping(told, "info", "last_token_usage")
            yield from self._finished_reply(usage_of_total(*map(used.get, _USAGE_KEYS)))
        elif of in ("function_call_output", "custom_tool_call_output"):
            yield from self._finished_reply(None)
            yield _result(told, time)
        elif dig(told, "item", "type") in ("UserMessage", "HookPrompt"):
            yield from self._finished_reply(None)
            fragments = listed(told, "item", "fragments")
            text = text_of(fragments) or text_in(dig(told, "item", "content"))
            yield Message(PROMPT, text=text, time=time, from_hook=bool(fragments))

    def _reply(self, time: str) -> Json:
        reply: Json = self.place.setdefault("reply", {"text": "", "calls": [], "time": time})
        return reply

    def _finished_reply(self, usage: Json | None) -> Iterator[Message]:
        if "reply" in self.place:
            yield Message(REPLY, **self.place.pop("reply"), model=self.place.get("model", ""), usage=usage)


def _call(told: Json) -> Json:
    """In the words that Codex has for it in a hook's payload."""
    name, given = string(told, "name"), parsed(told.get("arguments", told.get("input")))
    if name == _SHELL:
        name, given = "Bash", {"command": dig(given, "cmd")}
    elif name == _PATCH and isinstance(given, str):
        given = {"command": given}
    elif string(told, "namespace").startswith("mcp__"):
        name = f"{told['namespace']}__{name}"
    return call(string(told, "call_id"), name, given)


def _result(told: Json, time: str) -> Message:
    text = text_in(told.get("output"))
    header, found, output = text.partition("\nOutput:\n")
    outcome: Json = {"text": text, "failed": " blocked by PreToolUse hook" in text.partition(":")[0]}
    if found and header.startswith(_HEADERS):
        exit_code = number_after("exited with code ", header) or number_after("Exit code: ", header)
        outcome = {"text": output, "exit_code": exit_code}
    return Message(RESULT, time=time, call_id=string(told, "call_id"), **outcome)


class CodexWriter(Writer):
    lacks = (
        "reasoning turn_context task_started task_complete last_agent_message compacted rate_limits "
        "model_context_window token_usage_record CommandExecution FileChange McpToolCall"
    )
    usage_words = "token_count total_token_usage last_token_usage"

    def opening(self, time: str) -> list[Json]:
        session = self.event.session
        meta = {"session_id": session, "id": session, "timestamp": time, "cwd": self.event.root}
        return [self._line(time, "session_meta", meta)]

    def prompt(self, message: Message) -> list[Json]:
        text = message.text
        shown: Json = {"type": "UserMessage", "content": [{"type": "text", "text": text}]}
        if message.from_hook:
            text, shown = f"<hook_prompt>{text}</hook_prompt>", {"type": "HookPrompt", "fragments": [{"text": text}]}
        sent = {"type": "message", "role": "user", "content": [{"type": "input_text", "text": text}]}
        return [self._sent(message, sent), self._shown(message, shown)]

    def reply(self, message: Message, calls: list[Event]) -> list[Json]:
        lines = []
        if message.text:
            shown = {"type": "AgentMessage", "content": [{"type": "Text", "text": message.text}]}
            sent = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": message.text}]}
            lines += [self._shown(message, shown), self._sent(message, sent)]
        lines += [self._sent(message, {**_call_item(each), "call_id": each.call_id}) for each in calls]
        if self.is_new_reply(message) and message.usage:
            lines.append(self._token_count(message))
        return lines

    def result(self, message: Message, call: Event) -> list[Json]:
        output, is_patch = call.result, call.tool_name == _PATCH
        has_run = call.name != TOOL_FAILURE or call.exit_code
        if has_run and call.calls[0].kind == kind.SHELL:
            output = f"Process exited with code {call.exit_code}\nOutput:\n{output}"
        elif has_run and is_patch:
            output = f"Exit code: {call.exit_code}\nOutput:\n{output}"
        of = "custom_tool_call_output" if is_patch else "function_call_output"
        return [self._sent(message, {"type": of, "call_id": call.call_id, "output": output})]

    def _token_count(self, message: Message) -> Json:
        used = counts(message)
        last = {
            "input_tokens": used["all_input"],
            "cached_input_tokens": used["cache_read_tokens"],
            "cache_write_input_tokens": used["cache_write_tokens"],
            "output_tokens": used["output_tokens"],
            "reasoning_output_tokens": 0,
            "total_tokens": used["total"],
        }
        before = self.place.get("total", {})
        total = self.place["total"] = {key: before.get(key, 0) + count for key, count in last.items()}
        info = {"total_token_usage": total, "last_token_usage": last}
        return self._line(message.time, "event_msg", {"type": "token_count", "info": info})

    def _sent(self, message: Message, item: Json) -> Json:
        return self._line(message.time, "response_item", item)

    def _shown(self, message: Message, item: Json) -> Json:
        told = {"type": "item_completed", "thread_id": self.event.session, "item": {**item, "id": new_uuid()}}
        return self._line(message.time, "event_msg", told)

    def _line(self, time: str, of: str, payload: Json) -> Json:
        ordinal = self.place["ordinal"] = self.place.get("ordinal", -1) + 1
        return {"timestamp": time, "ordinal": ordinal, "type": of, "payload": payload}


def _call_item(event: Event) -> Json:
    made = event.calls[0]
    if event.tool_name == _PATCH:
        return {"type": "custom_tool_call", "name": _PATCH, "input": string(event.tool_input, "command")}
    named, given = {"name": event.tool_name}, event.tool_input
    if made.kind == kind.SHELL:
        named, given = {"name": _SHELL}, {"cmd": made.args["command"]}
    elif made.kind == kind.MCP:
        named = {"name": made.name, "namespace": event.tool_name.removesuffix(f"__{made.name}")}
    return {"type": "function_call", **named, "arguments": dumps(given)}


READER, WRITER = CodexReader, CodexWriter
