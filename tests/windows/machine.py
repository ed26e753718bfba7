"""A Windows machine under Wine, as the tests see it. Its drive Z: is this machine's root."""

import json
from pathlib import Path

from hookshift.canonical.decision import Answer, combine
from hookshift.providers.registry import open_project, provider
from tests.providers.simulated_agent import firings, shell

CHECKOUT = Path(__file__).parents[2]
INSTALLED = (CHECKOUT / ".cache/windows").resolve()


def on_z(path):
    return "Z:" + str(path).replace("/", "\\")


class Machine:
    """It has `python` and `node`, and neither `python3`, Git nor PowerShell. Wine's own PowerShell is an empty stub."""

    def __init__(self, wine, workspace, home):
        self.wine, self.workspace = wine, workspace
        self.root = on_z(workspace.root)
        (home / "Temp").mkdir()
        folders = [on_z(INSTALLED / "tools"), on_z(INSTALLED / "tools/Library/bin"), "C:\\windows\\system32"]
        self.env = {"PATH": ";".join(folders), "USERPROFILE": on_z(home), "APPDATA": on_z(home / "AppData")}
        self.env |= dict.fromkeys(("TEMP", "TMP"), on_z(home / "Temp"))

    def add_git(self):
        self.env["PATH"] += ";" + on_z(INSTALLED / "Git/cmd")

    def run(self, command, stdin="", cwd=".", **env):
        return self._ask("run", [command, stdin, on_z(self.workspace / cwd)], env)

    def python(self, code, *arguments):
        answer = self.run(["python", "-c", code, *arguments], PYTHONPATH=on_z(CHECKOUT))
        assert answer.code == 0, answer.stderr
        return answer.stdout

    def cli(self, command, *arguments, expect=0):
        answer = self._ask("cli", [[command, "-C", self.root, *arguments]], {})
        assert expect in (None, answer.code), answer.stdout + answer.stderr
        return answer.stdout + answer.stderr

    def cli_json(self, command, *arguments, expect=0):
        return json.JSONDecoder().raw_decode(self.cli(command, "--json", *arguments, expect=expect))[0]

    def event(self, agent, call):
        call = shell(call) if isinstance(call, str) else call
        return next(firings(agent, self.root, call))

    def bridge(self, agent, call, **changes):
        """Starts the bridge as an entry would. `changes` are made to the payload."""
        wire, event = provider(agent).wire, self.event(agent, call)
        payload = json.dumps(wire.write_event(event) | changes, ensure_ascii=False)
        answer = self.run(["python", "-I", "-S", ".hookshift/run.py", agent, event.native], payload)
        answer.code = wire.relayed_codes.get(answer.code, answer.code)
        return wire.parse_answer(event, answer)

    def in_cmd(self, agent, call, cwd=".", scope="project"):
        """Starts the agent's entries in cmd.exe, and returns what it makes of their answers."""
        owner, project, event = provider(agent), open_project(self.workspace.root, scope), self.event(agent, call)
        hooks = [found.hook for file in owner.files(project) for found in owner.read(project, file).found]
        lines = [hook.run for hook in hooks if f" {agent} {event.native} " in hook.run]
        assert lines
        payload = json.dumps(owner.wire.write_event(event), ensure_ascii=False)
        return combine([owner.wire.parse_answer(event, self.run(line, payload, cwd)) for line in lines])

    def _ask(self, job, arguments, env):
        print(json.dumps({"job": job, "arguments": arguments, "env": self.env | env}), file=self.wine.stdin, flush=True)
        reply = self.wine.stdout.readline()
        assert reply, self.wine.stderr.read()
        return Answer(*json.loads(reply))
