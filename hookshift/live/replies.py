"""One reply, with a text, a tool call or both, in each of the four model APIs that the agents speak."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from ..providers.base.driver import Call

Json = dict[str, Any]
Event = tuple[str | None, Any]


def _typed(*events: tuple[str, Json]) -> Iterator[Event]:
    return ((kind, {"type": kind, **rest}) for kind, rest in events)


def anthropic(text: str, call: Call | None, number: int) -> Iterator[Event]:
    usage = {"input_tokens": 10, "output_tokens": 5}
    message: Json = {
        "id": f"msg_{number}",
        "type": "message",
        "role": "assistant",
        "model": "scripted",
        "content": [],
        "stop_reason": None,
        "usage": usage,
    }
    blocks: list[tuple[Json, Json]] = []  # each with the delta that fills it
    if text:
        blocks.append(({"type": "text", "text": ""}, {"type": "text_delta", "text": text}))
    if call:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": call.name, "input": {}}
        blocks.append((block, {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}))
    yield from _typed(("message_start", {"message": message}))
    for index, (block, delta) in enumerate(blocks):
        yield from _typed(
            ("content_block_start", {"index": index, "content_block": block}),
            ("content_block_delta", {"index": index, "delta": delta}),
            ("content_block_stop", {"index": index}),
        )
    yield from _typed(
        ("message_delta", {"delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage}),
        ("message_stop", {}),
    )


def chat(text: str, call: Call | None, number: int) -> Iterator[Event]:
    head = {"id": f"chat_{number}", "object": "chat.completion.chunk", "created": 0, "model": "scripted"}
    delta: Json = {"role": "assistant", "content": text} if text else {"role": "assistant"}
    if call:
        function = {"name": call.name, "arguments": json.dumps(call.arguments)}
        delta["tool_calls"] = [{"index": 0, "id": f"call_{number}", "type": "function", "function": function}]
    yield None, {**head, "choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
    yield (
        None,
        {
            **head,
            "usage": {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15},
            "choices": [{"index": 0, "delta": {}, "finish_reason": "tool_calls" if call else "stop"}],
        },
    )
    yield None, "[DONE]"


def whole_chat(text: str, call: Call | None, number: int) -> Json:
    """The same reply in one piece, for an agent that asks for no stream."""
    first, last, _ = (data for _, data in chat(text, call, number))
    message, reason = first["choices"][0]["delta"], last["choices"][0]["finish_reason"]
    return {**last, "object": "chat.completion", "choices": [{"index": 0, "message": message, "finish_reason": reason}]}


def responses(text: str, call: Call | None, number: int) -> Iterator[Event]:
    items: list[Json] = []
    if text:
        content = [{"type": "output_text", "text": text}]
        items.append({"id": f"text_{number}", "type": "message", "role": "assistant", "content": content})
    if call:
        items.append({"id": f"item_{number}", "call_id": f"call_{number}", **_call_item(call)})
    usage = {"input_tokens": 10, "output_tokens": 5, "total_tokens": 15}
    return _typed(
        ("response.created", {"response": {"id": f"resp_{number}"}}),
        *(("response.output_item.done", {"output_index": index, "item": item}) for index, item in enumerate(items)),
        ("response.completed", {"response": {"id": f"resp_{number}", "usage": usage}}),
    )


def _call_item(call: Call) -> Json:
    named = {"name": call.name, "namespace": call.namespace} if call.namespace else {"name": call.name}
    if isinstance(call.arguments, str):
        return {"type": "custom_tool_call", **named, "input": call.arguments}
    return {"type": "function_call", **named, "arguments": json.dumps(call.arguments)}


def gemini(text: str, call: Call | None, number: int) -> Iterator[Event]:
    parts: list[Json] = [{"text": text}] if text else []
    if call:
        parts.append({"functionCall": {"name": call.name, "args": call.arguments}})
    yield (
        None,
        {
            "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
            "usageMetadata": {"promptTokenCount": 10, "candidatesTokenCount": 5, "totalTokenCount": 15},
        },
    )


BY_PATH = {"/messages": anthropic, "/chat/completions": chat, "/responses": responses, ":streamGenerateContent": gemini}
