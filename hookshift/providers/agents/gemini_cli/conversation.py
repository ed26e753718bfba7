"""Gemini CLI's transcript: a line for each message, which is written again whenever the message changes."""

from __future__ import annotations

from ....bridge.surroundings.conversation.reader import FileReader, text_in, usage_of_total
from ....bridge.surroundings.conversation.writer import Writer, counts, new_uuid
from ....bridge.text.values import dig, listed, mapping, number_after, string, text_of
from ....canonical.message import PROMPT, REPLY, RESULT, Message, call
from .results import response

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ....bridge.wire.base import Json
    from ....canonical.event import Event

_CONTEXT_START, _CONTEXT_END = "<hook_context>", "</hook_context>"
_MOST_UNFINISHED = 8  # replies that are kept, to be written again with their results


class GeminiReader(FileReader):
    reply_spans_turn = True

    def messages_in(self, record: Json) -> Iterator[Message]:
        time, own = string(record, "timestamp"), string(record, "id")
        if record.get("type") not in ("user", "gemini"):
            return
        told = self.place.setdefault("told", {"id": "", "time": "", "calls": []})
        is_new = own != told["id"] and time >= told["time"]
        if is_new:
            told.update(id=own, time=time, calls=[])
        if record["type"] == "user":
            if is_new:
                yield Message(PROMPT, text=_typed(text_in(record.get("content"))), time=time)
            return
        made = [each for each in listed(record, "toolCalls") if isinstance(each, dict)]
        if own == told["id"]:
            calls = [call(string(each, "id"), string(each, "name"), each.get("args")) for each in made]
            new_calls = [each for each in calls if each["id"] not in told["calls"]]
            told["calls"] += [each["id"] for each in new_calls]
            usage = usage_of_total(*(dig(record, "tokens", key) for key in ("input", "output", "cached")))
            about = {"time": time, "reply_id": own, "model": string(record, "model"), "usage": usage}
            yield Message(REPLY, text=text_in(record.get("content")) if is_new else "", calls=new_calls, **about)
        yield from (_result(each) for each in made if each.get("result"))


def _typed(text: str) -> str:
    """The user's words, without what Gemini CLI and its hooks have added."""
    if text.startswith("<session_context>"):
        return ""
    first, *others = text.split(_CONTEXT_START)
    return "".join([first, *(each.partition(_CONTEXT_END)[2] for each in others)]).strip()


def _result(made: Json) -> Message:
    answer = mapping(made, "result", 0, "functionResponse", "response")
    text = text_of(answer.get("output", answer.get("error")))
    text = text.removeprefix("<untrusted_context>\n").removesuffix("\n</untrusted_context>")
    outcome: Json = {"text": text, "failed": "error" in answer}
    if made.get("name") == "run_shell_command" and text.startswith("Output: "):
        output = "" if text.startswith("Output: (empty)") else string(made, "resultDisplay") or text
        outcome.update(text=output, exit_code=number_after("\nExit Code: ", text))
    return Message(RESULT, time=string(made, "timestamp"), call_id=string(made, "id"), **outcome)


class GeminiWriter(Writer):
    lacks = "thoughts projectHash displayName resultDisplay displayContent rewindTo"
    usage_words = "tokens"
    reply_spans_turn = True

    def opening(self, time: str) -> list[Json]:
        return [{"sessionId": self.event.session, "startTime": time, "lastUpdated": time, "kind": "main"}]

    def prompt(self, message: Message) -> list[Json]:
        return [_user_line(message, {"text": message.text})]

    def reply(self, message: Message, calls: list[Event]) -> list[Json]:
        if self.is_new_reply(message):
            used = counts(message)
            tokens = {"input": used["all_input"], "output": used["output_tokens"], "cached": used["cache_read_tokens"]}
            tokens |= {"thoughts": 0, "tool": 0, "total": used["total"]}
            line: Json = {"id": new_uuid(), "timestamp": message.time, "type": "gemini", "content": ""}
            unfinished = [each for each in self.place.get("replies", ()) if _awaits_results(each)]
            line |= {"thoughts": [], "tokens": tokens, "model": message.model}
            self.place["replies"] = [*unfinished, line][-_MOST_UNFINISHED:]
        last = self.place["replies"][-1]
        last["content"] = "\n".join(filter(None, (last["content"], message.text)))
        for each in calls:
            last.setdefault("toolCalls", []).append({**_call_entry(message, each), "status": "scheduled"})
        return [last]

    def result(self, message: Message, call: Event) -> list[Json]:
        given = response(call)
        answer = {"error": call.result} if "error" in given else {"output": text_of(given["llmContent"])}
        part = {"functionResponse": {"id": call.call_id, "name": call.tool_name, "response": answer}}
        status = "error" if "error" in given else "success"
        outcome = {
            "status": status,
            "timestamp": message.time,
            "result": [part],
            "resultDisplay": given["returnDisplay"],
        }
        for reply in self.place.get("replies", ()):
            for entry in listed(reply, "toolCalls"):
                if entry["id"] == call.call_id:
                    entry.update(outcome)
                    return [reply, _user_line(message, part)]
        return [_user_line(message, part)]


def _awaits_results(reply: Json) -> bool:
    return any("result" not in entry for entry in listed(reply, "toolCalls"))


def _call_entry(message: Message, made: Event) -> Json:
    return {"id": made.call_id, "name": made.tool_name, "args": made.tool_input, "timestamp": message.time}


def _user_line(message: Message, part: Json) -> Json:
    return {"id": new_uuid(), "timestamp": message.time, "type": "user", "content": [part]}


READER, WRITER = GeminiReader, GeminiWriter
