"""Runs one routed hook on one event, as its own agent would, and applies its failure rules."""

from __future__ import annotations

import os
import sys
import time

from ..canonical.decision import DENY, PASS, Answer, Decision
from ..canonical.event import GUARD_EVENTS, SESSION_START
from . import process
from .surroundings.variables import variables_for
from .text.fastjson import dumps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..canonical.event import Event
    from .wire.base import Json, Wire

    Route = dict[str, Any]
    Trace = Callable[[str, Any], None]

PACK_VARIABLE = "HOOKSHIFT_PACK_DIR"
SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")


class Runner:
    """`base` is the folder that holds `.hookshift`. The agent stops waiting soon after `seconds`."""

    def __init__(self, base: str, seconds: float, trace: Trace | None = None) -> None:
        self.base = base
        self.deadline = time.monotonic() + seconds
        self.trace = trace or (lambda step, detail: None)
        self.answers: list[Answer] = []
        self._linked: dict[str, str] = {}  # the packs whose link is a plain file, with their folders

    def locate(self, path: str, start: str = "") -> str:
        """Makes a route's path absolute, from `start` or else from `base`."""
        for pack, folder in self._linked.copy().items():  # another hook's thread may add to it
            if f"{path}/".startswith(f"{pack}/"):
                path = folder + path[len(pack) :]
        return os.path.normpath(os.path.join(start or self.base, os.path.expanduser(path)))

    def run(self, route: Route, source: Wire, event: Event, payload: Json) -> Decision:
        own_seconds = route.get("timeout") or source.default_timeout
        seconds = min(own_seconds, self.deadline - time.monotonic())
        started = time.monotonic()
        self.trace("sent", {"hook": route["name"], "payload": payload})
        try:
            answer = self._answer(route, source, event, payload, seconds) if seconds > 0 else Answer(code=None)
        except (OSError, ValueError) as error:
            answer = Answer(stderr=str(error), code=127)
        self.answers.append(answer)
        elapsed = round((time.monotonic() - started) * 1000, 1)
        self.trace("printed", {"hook": route["name"], **vars(answer), "ms": elapsed})
        decision = source.parse_answer(event, answer)
        if answer.code == 127 and not decision.failure:
            decision.failure = answer.stderr
        if decision.failure:
            cut_short = answer.code is None and seconds < own_seconds
            decision = _failed(route, event, decision, answer, cut_short)
        if route.get("background") or route.get("blocking") is False:
            decision = Decision(context=decision.context, message=decision.message, failure=decision.failure)
        if decision.verdict == DENY and route.get("cancel") == "stop":
            decision.stop = True
        return decision.but(hook=route["name"], exports=answer.exports)

    def _answer(self, route: Route, source: Wire, event: Event, payload: Json, seconds: float) -> Answer:
        if "pack" in route and not _has_files(self.locate(route["pack"])) and not self._follow_link(route["pack"]):
            name = os.path.basename(route["pack"])
            raise FileNotFoundError(f"pack-missing: the pack {name} is not on this machine; run hookshift install")
        if route.get("type") == "plugin":
            return self._plugin_answer(route, source, event, payload, seconds)
        stdin = (dumps(payload) + "\n").encode(errors="backslashreplace")
        if route.get("type") == "http":
            from .http import post

            return post(route, stdin, seconds, self._environment(route, source, event))
        if "scripts_dir" in route or "plugin_root" in route:
            from .surroundings.placeholders import with_folders

            route = with_folders(route, source, event.root, self.locate, SYSTEM)
        env = self._environment(route, source, event)
        argv = self._argv(route, source, env)
        cwd = self.locate(route["cwd"], self.base if "pack" in route else event.root) if "cwd" in route else event.root
        if route.get("in_call_folder") and event.cwd != event.root:
            from .surroundings.folder import folder_of_the_call

            cwd = folder_of_the_call(event)
        if SYSTEM == "windows":
            argv, env = self.on_windows(route, source, argv, cwd, env)
        if route.get("background"):
            from .portable_process import start

            start(argv, stdin, cwd, env)
            return Answer()
        if event.name == SESSION_START and source.env_file_variable and event.agent not in ("", source.agent):
            from .surroundings.env_file import run_with_env_file

            return run_with_env_file(source, argv, stdin, cwd, env, seconds)
        return process.run(argv, stdin, cwd, env, seconds, source.output_wait)

    def _follow_link(self, pack: str) -> bool:
        from .link_files import linked_folder

        folder = linked_folder(os.path.join(self.base, pack), self.base)
        if folder:
            self._linked[pack] = folder
        return bool(folder and _has_files(folder))

    def on_windows(
        self, route: Route, source: Wire, argv: list[str], cwd: str, env: dict[str, str]
    ) -> tuple[list[str], dict[str, str]]:
        from .windows.launch import adapted

        shell_line = route["run"] if argv[:-1] == [source.shell, "-c"] else ""
        return adapted(argv, shell_line, source, cwd, env)

    def _plugin_answer(self, route: Route, source: Wire, event: Event, payload: Json, seconds: float) -> Answer:
        from .plugin_host.client import call

        file = self.locate(route.get("script") or route["run"])
        if not os.path.exists(file):
            from .plugin_host.aside import aside

            if not os.path.exists(aside(file)):
                raise FileNotFoundError(f"{file} is missing")
            file = aside(file)
        place = {"session": event.session, "root": event.root, "cwd": event.cwd or event.root}
        request = {"agent": route["speaks"], "file": file, "event": event.native, "payload": payload, **place}
        env = {**source.fixed_variables, **route.get("env", {})}
        return call(self.base, event.session, {**request, "env": env}, seconds)

    def _environment(self, route: Route, source: Wire, event: Event) -> dict[str, str]:
        env = variables_for(source, event, route.get("root", self.base), route.get("settings_env", {}))
        if "project_dir" in route:
            env.update(dict.fromkeys(source.project_variables, self.locate(route["project_dir"])))
        if "pack" in route and route["pack"] != route.get("within"):  # a linked project's hooks know of no pack
            env[PACK_VARIABLE] = self.locate(route["pack"])
        if "plugin_root" in route:
            env.update(dict.fromkeys(source.plugin_variables, self.locate(route["plugin_root"])))
        return {**env, **route.get("env", {})}

    def _argv(self, route: Route, source: Wire, env: dict[str, str]) -> list[str]:
        own = route.get("run_on", {}).get(SYSTEM)
        run = own or route.get("run")
        if not run:
            raise FileNotFoundError(f"it has no command for {SYSTEM}")
        if "args" in route and not own:
            words = [run, *route["args"]]
            for name in (*source.project_variables, *source.plugin_variables, PACK_VARIABLE):
                words = [word.replace("${" + name + "}", env.get(name, "")) for word in words]
            return words
        if own and "script" in route:
            from .surroundings.placeholders import twin_of

            if twin := twin_of(route["script"], own):
                return source.argv(own, self.locate(twin))
        if route.get("shell") == "powershell" or (own and SYSTEM == "windows"):
            from .windows.programs import powershell_argv

            return powershell_argv(run)
        return source.argv(run, self.locate(route["script"]) if "script" in route and not own else None)


def _failed(route: Route, event: Event, decision: Decision, answer: Answer, cut_short: bool) -> Decision:
    """Applies `on_timeout` and `on_failure`. Without either, the hook's own agent has set the verdict."""
    cause = "had not answered when the agent's own time limit came" if cut_short else decision.failure
    failure = f"hookshift: the hook {route['name']} {cause}"
    rule = (route.get("on_timeout") if answer.code is None else None) or route.get("on_failure")
    may_have_refused = cut_short and not route.get("cannot_refuse")
    blocks = may_have_refused or rule == "block" or (rule is None and decision.verdict == DENY)
    if event.name in GUARD_EVENTS and blocks:
        return Decision(DENY, reason=failure, failure=failure)
    if rule or decision.verdict == DENY:
        return Decision(PASS, failure=failure)
    return decision.but(failure=failure)


def _has_files(folder: str) -> bool:
    """A submodule that is not checked out is an empty folder."""
    return os.path.isdir(folder) and bool(os.listdir(folder))
