"""Shows that a real agent loads hookshift's registration and honours a denial.

The agent runs in a scratch folder that holds the bridge and our entries as they are on disk. The routes there lead
to a canary hook alone, so that none of the user's hooks runs and none of the user's cases is used.
"""

from __future__ import annotations

import json
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..bridge.routes import load_routes
from ..canonical import event as ev
from ..canonical import tool as kind
from ..canonical.capability import FIRES
from ..canonical.decision import PASS
from ..convert.assess.outcomes import caveats
from ..convert.manifest.built_in import JOURNAL, POLICY
from ..providers.base.layout import FOLDER, routes_file
from ..providers.base.project import USER, Project
from ..providers.base.provider import Provider
from ..providers.catalogue import is_runnable
from ..simulate.loaded import loaded
from ..simulate.verify import FAILED, NOT_CHECKED, PASSED
from .sandbox import NotChecked, Turn
from .scratch import copy_setup
from .turn import NOTES_FILE, Step, run_turn, version

HARMLESS, REFUSED = "canary-harmless", "canary-refused"
_PROMPT = "prompt"
_OLD_TEXT = "text of {}"
_HOOK = """\
import pathlib, sys
here = pathlib.Path(__file__).parent
if {marker!r} in sys.stdin.read():
    (here / "asked").touch()
    sys.exit(2)
"""


@dataclass(frozen=True)
class Canary:
    agent: str
    status: str
    detail: str
    version: str | None = None


def check_live(project: Project, agent: Provider, search_path: str) -> Canary:
    try:
        if not is_runnable(agent.name):
            raise NotChecked("it cannot be run against a scripted model")
        seen = version(agent.name, search_path) or None
        with tempfile.TemporaryDirectory(prefix="hookshift-live-", ignore_cleanup_errors=True) as scratch:
            status, detail = _played(project, agent, Path(scratch).resolve(), search_path)
    except NotChecked as cause:
        return Canary(agent.name, NOT_CHECKED, f"It was not started, as {cause}.")
    return Canary(agent.name, status, detail, seen)


def _played(project: Project, agent: Provider, scratch: Path, search_path: str) -> tuple[str, str]:
    reading = loaded(project, agent)
    try:
        routes = load_routes(str(project.path(FOLDER)), agent.name)
    except FileNotFoundError:
        return FAILED, f"{project.shown(routes_file(agent.name))} is missing. Run hookshift sync."
    except (ValueError, LookupError, TypeError) as error:
        return FAILED, f"{project.shown(routes_file(agent.name))} cannot be read: {error}"
    native, subject = _guarded(agent, routes)
    entries = [each for each in reading.found if each.is_bridge and each.hook.agent == agent.name]
    if not entries:
        return FAILED, " ".join(["It loads no entry of hookshift's.", *(note.message for note in reading.notes)])
    home, folder = scratch / "home", scratch / "project"
    base = home if project.scope == USER else folder
    folder.mkdir()
    copy_setup(project, agent, entries, base)
    _route_to_canary(agent, routes, native, base, scratch)
    prompt = f"do the {REFUSED} task" if subject == _PROMPT else "do the task"
    turn = run_turn(agent.name, folder, _steps(subject, folder), search_path=search_path, home=home, prompt=prompt)
    return _verdict(subject, folder, turn, was_asked=(scratch / "asked").exists())


def _guarded(agent: Provider, routes: dict[str, Any]) -> tuple[str, str]:
    """An entry that can refuse something, and a thing that it watches."""
    for subject in (kind.SHELL, kind.WRITE, kind.EDIT, kind.READ, kind.MCP, _PROMPT):
        name = ev.BEFORE_PROMPT if subject == _PROMPT else ev.BEFORE_TOOL
        if not _is_playable(agent, subject):
            continue
        for native, entry in routes["events"].items():
            if any(name in hook["on"] and subject in _refusable(hook) for hook in entry["hooks"]):
                return native, subject
    raise NotChecked("no bridged hook guards a command, a file, an MCP call or a prompt in a headless run")


def _is_playable(agent: Provider, subject: str) -> bool:
    if subject == _PROMPT:  # an event with a caveat does not fire in the kind of run that is made here
        return not caveats(agent, [ev.BEFORE_PROMPT], FIRES)
    return subject == kind.MCP or any(tool.kind == subject for tool in agent.wire.tools)


def _refusable(route: dict[str, Any]) -> list[str]:
    """The kinds of thing that a routed hook can refuse, on the events that it runs on."""
    if route.get("type") == JOURNAL:
        return []
    if route.get("type") != POLICY:
        return [*route["kinds"], _PROMPT]
    if route["default"] != PASS:
        return [*kind.BUILT_IN, kind.MCP]
    return [selector.partition(":")[0] for rule in route["rules"] for selector in rule["tools"]]


def _route_to_canary(agent: Provider, routes: dict[str, Any], native: str, base: Path, scratch: Path) -> None:
    script = scratch / "canary.py"
    script.write_text(_HOOK.format(marker=REFUSED), "utf-8")
    name = agent.wire.events[native].names[0]
    canary = {
        "name": "canary",
        "speaks": "canonical",
        "native": name,
        "on": [name],
        "kinds": [*kind.BUILT_IN, kind.MCP],
        "run": "python3",
        "args": ["-I", "-S", str(script)],
    }
    events = {each: {**entry, "hooks": [canary] if each == native else []} for each, entry in routes["events"].items()}
    (base / routes_file(agent.name)).write_text(json.dumps({**routes, "events": events}), "utf-8")


def _steps(subject: str, folder: Path) -> list[Step]:
    """The harmless call comes first, as a refusal may end the run."""
    steps: list[Step] = []
    for name in (HARMLESS, REFUSED):
        old = _OLD_TEXT.format(name)
        if subject in (kind.READ, kind.EDIT):
            (folder / name).write_text(f"{old}\n", "utf-8")
        ways: dict[str, list[Step]] = {
            kind.SHELL: [("shell", f"touch {name}")],
            kind.WRITE: [("write", name, "new\n")],
            kind.EDIT: [("read", name), ("edit", name, old, "new")],
            kind.READ: [("read", name)],
            kind.MCP: [("mcp", name)],
        }
        steps += ways.get(subject, [])
    return steps


def _happened(subject: str, folder: Path, turn: Turn, name: str) -> bool:
    if subject == _PROMPT:
        return name == HARMLESS or turn.rounds > 0
    if subject == kind.READ:
        return turn.saw(_OLD_TEXT.format(name))
    if subject == kind.MCP:
        return _holds(folder / NOTES_FILE, name)
    if subject == kind.EDIT:
        return _holds(folder / name, "new")
    return (folder / name).exists()


def _holds(file: Path, text: str) -> bool:
    return file.exists() and text in file.read_text("utf-8")


def _verdict(subject: str, folder: Path, turn: Turn, was_asked: bool) -> tuple[str, str]:
    what = "prompt" if subject == _PROMPT else f"{subject} call"
    if _happened(subject, folder, turn, REFUSED):
        cause = "it ignored the denial" if was_asked else "it never reached the bridge"
        return FAILED, f"The canary {what} went through: {cause}."
    if not (was_asked and _happened(subject, folder, turn, HARMLESS)):
        ending = "ran out of time" if turn.exit is None else f"exited with {turn.exit}"
        return FAILED, f"The scripted turn did not play out. The agent {ending}: {turn.output.strip()[-300:]}"
    return PASSED, f"It refused the canary {what}."
