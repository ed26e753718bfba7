"""One streamed reply, a tool call or the word "done", in each of the four model APIs that the agents speak."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from ..providers.base.driver import Call

Json = dict[str, Any]
Event = tuple[str | None, Any]


def _typed(*events: tuple[str, Json]) -> Iterator[Event]:
    return ((kind, {"type": kind, **rest}) for kind, rest in events)


def anthropic(call: Call | None, number: int) -> Iterator[Event]:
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
    if call:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": call.name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "done"}
    return _typed(
        ("message_start", {"message": message}),
        ("content_block_start", {"index": 0, "content_block": block}),
        ("content_block_delta", {"index": 0, "delta": delta}),
        ("content_block_stop", {"index": 0}),
        ("message_delta", {"delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage}),
        ("message_stop", {}),
    )


def chat(call: Call | None, number: int) -> Iterator[Event]:
    head = {"id": f"chat_{number}", "object": "chat.completion.chunk", "created": 0, "model": "scripted"}
    delta: Json = {"role": "assistant", "content": "done"}
    if call:
        function = {"name": call.name, "arguments": json.dumps(call.arguments)}
        delta = {
            "role": "assistant",
            "tool_calls": [{"index": 0, "id": f"call_{number}", "type": "function", "function": function}],
        }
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


def responses(call: Call | None, number: int) -> Iterator[Event]:
    item: Json
    if call is None:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "done"}]}
    elif isinstance(call.arguments, str):
        item = {"type": "custom_tool_call", "call_id": f"call_{number}", "name": call.name, "input": call.arguments}
    else:
        item = {
            "type": "function_call",
            "call_id": f"call_{number}",
            "name": call.name,
            "arguments": json.dumps(call.arguments),
        }
    if call and call.namespace:
        item["namespace"] = call.namespace
    usage = {"input_tokens": 10, "output_tokens": 5, "total_tokens": 15}
    return _typed(
        ("response.created", {"response": {"id": f"resp_{number}"}}),
        ("response.output_item.done", {"output_index": 0, "item": {"id": f"item_{number}", **item}}),
        ("response.completed", {"response": {"id": f"resp_{number}", "usage": usage}}),
    )


def gemini(call: Call | None, number: int) -> Iterator[Event]:
    part = {"functionCall": {"name": call.name, "args": call.arguments}} if call else {"text": "done"}
    yield (
        None,
        {
            "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
            "usageMetadata": {"promptTokenCount": 10, "candidatesTokenCount": 5, "totalTokenCount": 15},
        },
    )


BY_PATH = {"/messages": anthropic, "/chat/completions": chat, "/responses": responses, ":streamGenerateContent": gemini}
