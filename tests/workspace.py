"""A scratch project, and a stand-in for the agent that starts what the project's files register."""

import json
import os
import subprocess
from pathlib import Path

from click.testing import CliRunner

from hookshift.canonical import event as ev
from hookshift.canonical.decision import Answer, combine
from hookshift.canonical.event import Event
from hookshift.canonical.tool import ToolCall
from hookshift.cli.main import main
from hookshift.providers.base.provider import native_event
from hookshift.providers.registry import open_project, provider
from tests.scopes import LINKED, STAND_IN, USER_SCOPE_ONLY, in_projects, scope_of

FIXTURES = Path(__file__).parent / "fixtures"

# A Claude Code guard: it denies a command that holds MARK, or a path that ends in .lock.
GUARD = """#!/usr/bin/env python3
import json, sys
given = json.load(sys.stdin)["tool_input"]
if "MARK" in given.get("command", "") or given.get("file_path", "").endswith(".lock"):
    sys.stderr.write("the guard says no")
    sys.exit(2)
"""


class Workspace:
    def __init__(self, root):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)
        self.to_link = []  # the agents that were asked of its manifest, and that have user scope only

    def __truediv__(self, name):
        return self.root / name

    def write(self, name, content, executable=False):
        """Text, bytes, or a value to write as JSON."""
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, (str, bytes)) else json.dumps(content, indent=2) + "\n"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        if executable:
            path.chmod(0o755)
        return path

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def json(self, name):
        return json.loads(self.read(name))

    def snapshot(self):
        """Every file, link and folder, with bytes and modes."""
        return {
            str(path.relative_to(self.root)): (
                os.readlink(path) if path.is_symlink() else path.is_dir() or (path.read_bytes(), path.stat().st_mode)
            )
            for path in self.root.rglob("*")
        }

    def claude_hooks(self, *commands, event="PreToolUse", matcher=None, **fields):
        group = {"hooks": [{"type": "command", "command": command, **fields} for command in commands]}
        self.write(".claude/settings.json", {"hooks": {event: [({"matcher": matcher} if matcher else {}) | group]}})

    def claude_guard(self, matcher="Bash|Write|Edit", **fields):
        self.write(".claude/hooks/guard.py", GUARD, executable=True)
        self.claude_hooks('"$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.py', matcher=matcher, **fields)

    def manifest(self, targets, *hooks, **more):
        self.to_link = [name for name in targets if name in USER_SCOPE_ONLY and self.root != Path.home()]
        targets = (in_projects(targets) or [STAND_IN]) if self.to_link else targets
        self.write(".hookshift/hooks.yaml", {"version": 1, "targets": targets, "hooks": list(hooks), **more})

    def cli(self, command, *args, expect=0):
        result = CliRunner().invoke(main, [command, "-C", str(self.root), *map(str, args)], catch_exceptions=False)
        if command == "sync" and self.to_link and "user" not in args:
            linked = self.link(self.to_link, *args, expect=None)
            result = linked if self.json(".hookshift/hooks.yaml")["targets"] == [STAND_IN] else result
        assert expect is None or result.exit_code == expect, result.output
        return result

    def base(self, agent):
        """The folder that holds the agent's hooks, and their bridge."""
        return Workspace(Path.home()) if agent in USER_SCOPE_ONLY else self

    def link(self, agents, *flags, expect=0):
        """Installs the project's hooks for the user, to run in this project alone."""
        where = ("--only-inside", "--to", ",".join(agents), "--scope", "user", "--name", LINKED, "--force")
        return self.cli("install", self.root, *flags, *where, expect=expect)

    def cli_json(self, command, *args, expect=0):
        return json.loads(self.cli(command, "--json", *args, expect=expect).stdout)

    def convert(self, source, to, *flags, expect=0):
        """Returns the notes."""
        to_link = [name for name in to.split(",") if name in USER_SCOPE_ONLY and "--scope" not in flags]
        others = [name for name in to.split(",") if name not in to_link]
        if not others:
            self.cli("convert", "--from", source, "--to", STAND_IN, *flags, "--allow-loss")
        notes = self._converted(source, ",".join(others), flags, expect) if others else []
        if to_link:
            kept = [flag for flag in flags if flag in ("--allow-loss", "--strict")]
            kept += ["--platform", "windows"] if "windows" in flags else []
            notes += json.loads(self.link(to_link, "--json", *kept, expect=expect).stdout)["notes"]
        return notes

    def _converted(self, source, to, flags, expect):
        return self.cli_json("convert", "--from", source, "--to", to, *flags, expect=expect)["notes"]

    def shell(self, agent, command, **options):
        return self.fire(agent, call=ToolCall("shell", {"command": command}), **options)

    def file(self, agent, kind, path, **options):
        args = {"path": str(self.root / path), "content": "text", "old": "old", "new": "new"}
        return self.fire(agent, call=ToolCall(kind, args), **options)

    def fire(self, agent, name=ev.BEFORE_TOOL, call=None, payload=None, cwd=".", scope=None, **fields):
        """Runs the agent's command hooks for one event, and reads their answers by the agent's rules."""
        owner, project = provider(agent), open_project(self.root, scope or scope_of(agent))
        wire, root = owner.wire, str(self.root)
        event = Event(name, native=native_event(wire, name), root=root, cwd=str(self.root / cwd), session="s", **fields)
        if call:
            event = event.but(calls=(call,), tool_name=wire.name_of(call), tool_input=wire.input_of(call, event))
        if payload and name in ev.TOOL_EVENTS:
            event = wire.parse_event(event.native, payload, root)[0]
        self.answers = []
        for found in (each for file in owner.files(project) for each in owner.read(project, file).found):
            hook, subject = found.hook, wire.subject(event)
            is_loaded = found.at[:1] == (found.file,) or not owner.script(hook)
            is_due = (hook.source_event or native_event(wire, hook.event)) == event.native
            if is_loaded and is_due and (subject is None or wire.matches(hook.matcher or "", subject, event.native)):
                self.answers.append(self._run(wire, hook, event, payload or wire.write_event(event)))
        return combine([wire.parse_answer(event, answer) for answer in self.answers])

    def _run(self, wire, hook, event, payload):
        env = {**os.environ, **wire.environment(event), "PWD": event.cwd}
        given = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        done = subprocess.run(
            ["sh", "-c", hook.run], input=given, cwd=event.cwd, env=env, capture_output=True, timeout=100
        )
        return Answer(done.stdout.decode(), done.stderr.decode(), done.returncode)


def notes_with(notes, **wanted):
    return [note for note in notes if all(note[key] == value for key, value in wanted.items())]
