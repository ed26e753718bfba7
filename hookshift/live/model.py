"""A scripted model on loopback. It makes the given tool calls in order, and keeps every request."""

from __future__ import annotations

import json
import re
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from ..providers.base.driver import Call
from .replies import BY_PATH, chat, whole_chat

_DONE = Call("", {}, says="done")


class ScriptedModel(ThreadingHTTPServer):
    """A None in the script, and the script's end, is a reply without a call."""

    def __init__(self, address: tuple[str, int], script: list[Call | None]) -> None:
        super().__init__(address, _Handler)
        self.pending = list(script)
        self.requests: list[dict[str, Any]] = []

    def next_call(self, request: dict[str, Any]) -> Call | None:
        self.requests.append(request)
        # Side requests, for titles and summaries, offer no tools.
        call = self.pending.pop(0) if self.pending and request.get("tools") else None
        return _with_numbers(call, json.dumps(request)) if call and call.numbers else call


def _with_numbers(call: Call, request: str) -> Call:
    found = {name: int(number) for name, regex in call.numbers.items() for number in re.findall(regex, request)}
    return replace(call, arguments=call.arguments | found) if isinstance(call.arguments, dict) else call


class _Handler(BaseHTTPRequestHandler):
    server: ScriptedModel

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        path = self.path.partition("?")[0]
        reply = next((reply for ending, reply in BY_PATH.items() if path.endswith(ending)), None)
        if reply is None:
            self.send_error(404)
            return
        request = json.loads(body)
        step = self.server.next_call(request) or _DONE
        call, number = step if step.name else None, len(self.server.requests)
        is_whole = reply is chat and not request.get("stream")
        self.send_response(200)
        self.send_header("content-type", "application/json" if is_whole else "text/event-stream")
        self.end_headers()
        if is_whole:
            self.wfile.write(json.dumps(whole_chat(step.says, call, number)).encode())
            return
        for kind, data in reply(step.says, call, number):
            head = f"event: {kind}\n" if kind else ""
            self.wfile.write(f"{head}data: {data if isinstance(data, str) else json.dumps(data)}\n\n".encode())

    def do_GET(self) -> None:
        self.send_error(404)

    def log_message(self, format: str, *args: Any) -> None:
        pass
