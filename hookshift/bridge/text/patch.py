"""The `*** Begin Patch` text of `apply_patch`, read as leniently as the agents that apply it."""

from __future__ import annotations

from ...canonical.tool import DELETE, EDIT, WRITE, ToolCall
from .paths import absolute, relative

_HEADERS = {"*** Add File:": WRITE, "*** Update File:": EDIT, "*** Delete File:": DELETE}
_MOVE = "*** Move to:"
_END_OF_FILE = "*** End of File"


def parse(text: object, cwd: str) -> list[ToolCall]:
    """One call per added file, hunk and deleted file. A move also deletes one path and writes another.

    Text that names no file gives one unreadable call.
    """
    sections: list[tuple[str, str, list[str]]] = []  # each one's kind, path and body
    for line in text.replace("\r\n", "\n").split("\n") if isinstance(text, str) else ():
        bare = line.strip()
        header = next((each for each in _HEADERS if bare.startswith(each)), None) if bare[:1] == "*" else None
        if header:
            sections.append((_HEADERS[header], bare[len(header) :].strip(), []))
        elif sections:
            sections[-1][2].append(line)
    calls = []
    for kind, path, body in sections:
        ends = [at for at, line in enumerate(body) if line.rstrip() == "*** End Patch"]
        body = body[: ends[-1]] if ends else body
        calls += _section(kind, absolute(path, cwd), body, cwd) if path else [ToolCall(kind, {})]
    return calls or [ToolCall(EDIT, {})]


def _section(kind: str, path: str, body: list[str], cwd: str) -> list[ToolCall]:
    if kind == DELETE:
        return [ToolCall(DELETE, {"path": path})]
    if kind == WRITE:
        content = "".join(line[1:] + "\n" for line in body if line[:1] == "+")
        return [ToolCall(WRITE, {"path": path, "content": content})]
    hunks: list[tuple[str, list[str], list[str]]] = []  # each one's anchor, old lines and new lines
    moves = []
    for line in body:
        if line.strip().startswith(_MOVE):
            moves.append(absolute(line.strip()[len(_MOVE) :].strip(), cwd))
        elif line.startswith("@@"):
            hunks.append((line[2:].strip(), [], []))
        elif line.strip() != _END_OF_FILE:
            if not hunks:
                hunks.append(("", [], []))
            mark, rest = (line[0], line[1:]) if line[:1] in ("+", "-", " ") else (" ", line)
            _, old, new = hunks[-1]
            if mark != "+":
                old.append(rest)
            if mark != "-":
                new.append(rest)
    calls = [
        ToolCall(EDIT, {"path": path, "old": "\n".join(old), "new": "\n".join(new), "anchor": anchor})
        for anchor, old, new in hunks or [("", [], [])]
    ]
    content = "\n".join(call.args["new"] for call in calls)
    for target in moves:
        calls += [ToolCall(DELETE, {"path": path}), ToolCall(WRITE, {"path": target, "content": content})]
    return calls


def can_render(text: str) -> bool:
    """Whether `render(parse(text))` does the same as `text`."""
    return _MOVE not in text and _END_OF_FILE not in text


def render(calls: list[ToolCall], cwd: str) -> str:
    lines = ["*** Begin Patch"]
    updating = None
    for call in calls:
        path = relative(call.args["path"], cwd)
        if call.kind == WRITE:
            lines += [f"*** Add File: {path}", *("+" + line for line in _lines(call.args.get("content", "")))]
        elif call.kind == DELETE:
            lines.append(f"*** Delete File: {path}")
        else:
            if updating != path:
                lines.append(f"*** Update File: {path}")
            lines += [f"@@ {call.args.get('anchor', '')}".rstrip(), *_hunk(call.args)]
        updating = path if call.kind == EDIT else None
    return "\n".join([*lines, "*** End Patch", ""])


def _lines(content: str) -> list[str]:
    return content.removesuffix("\n").split("\n") if content else []


def _hunk(args: dict[str, str]) -> list[str]:
    old, new = (args[side].split("\n") if args.get(side) else [] for side in ("old", "new"))
    return ["-" + line for line in old] + ["+" + line for line in new]
