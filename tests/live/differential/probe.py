"""A project in which probe.sh stands on every event of some sources, natively or converted."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

from hookshift.providers.registry import provider
from tests.live.releases import agent_of
from tests.scopes import USER_SCOPE_ONLY
from tests.workspace import Workspace

PROBE = Path(__file__).with_name("probe.sh")
SOURCES = ("claude-code", "cline", "codex", "gemini-cli")
SPEAKS = {source: source for source in SOURCES} | {"cline": "cline/sdk"}
SETTINGS = {
    "claude-code": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini-cli": ".gemini/settings.json",
}
# The word tool_call says that a Cline script is written for the CLI, which is the Cline that runs here.
CLINE_SCRIPT = "#!/bin/sh\n# It reads tool_call.\nexec {}\n"


@dataclass
class Firing:
    source: str
    native: str
    folder: str
    payload: dict
    variables: dict


class Probed:
    """`agent` runs the hooks of `sources`: its own directly, and any other through the bridge."""

    def __init__(self, folder, agent, sources):
        self.agent, self.sources = agent, sources
        self.folder = Path(folder)
        self.project = Workspace(self.folder / "project")
        self.home = Workspace(self.folder / "home").root
        shutil.copy(PROBE, self.folder)
        for source in sources:
            place = self._register(source)
            if not self.is_native:
                with patch.dict(os.environ, HOME=str(self.home)):
                    self.project.convert(source, agent_of(agent), self.project / place, "--allow-loss")
            if not self.is_native and source in SETTINGS:
                (self.project / place).unlink()  # some agents load another's file, and would run the probe twice
        if not self.is_native:
            self._compile_the_bridge()

    @property
    def is_native(self):
        return self.agent in self.sources

    def _register(self, source):
        """Returns the file or folder that holds the hooks."""
        commands = {native: f"sh {self.folder}/probe.sh {source} {native}" for native in provider(source).wire.events}
        if source in SETTINGS:
            hooks = {native: [{"hooks": [{"type": "command", "command": run}]}] for native, run in commands.items()}
            self.project.write(SETTINGS[source], {"hooks": hooks})
            return SETTINGS[source]
        folder = ".clinerules/hooks" if self.is_native else "cline-hooks"
        for native, run in commands.items():
            self.project.write(f"{folder}/{native}", CLINE_SCRIPT.format(run), executable=True)
        return folder

    def _compile_the_bridge(self):
        """A first call does that, and on a busy machine it may not fit into the time that a Cline plugin is given."""
        starter = (self.home if self.agent in USER_SCOPE_ONLY else self.project.root) / ".hookshift/run.py"
        argv = [f"{sys.base_prefix}/bin/python3", "-I", "-S", starter, agent_of(self.agent), "none"]
        subprocess.run(argv, input=b"{}", capture_output=True)

    def listen(self):
        self._empty("given")

    def firings(self):
        """In the order in which they came. It stops listening."""
        found = []
        for file in sorted((self.folder / "given").iterdir(), key=lambda file: int(file.name)):
            source, native, folder, payload, *variables = file.read_text().split("\0")[:-1]
            pairs = dict(each.split("=", 1) for each in variables)
            found.append(Firing(source, native, folder, json.loads(payload), pairs))
        shutil.rmtree(self.folder / "given")
        return found

    def prepare(self, forms):
        self._empty("ready")
        self._empty("gave")
        for form in forms:
            (self.folder / "ready" / form.file).write_text(form.script)

    def gave(self, form):
        return (self.folder / "gave" / form.file).exists()

    def _empty(self, name):
        shutil.rmtree(self.folder / name, ignore_errors=True)
        (self.folder / name).mkdir()
