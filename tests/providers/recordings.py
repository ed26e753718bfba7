"""The payloads and answers under tests/fixtures/agents/, recorded from real agents or composed from their docs."""

import json
from pathlib import Path

from hookshift.bridge.wire.lookup import wire_for
from hookshift.providers import catalogue, registry
from hookshift.providers.families.settings.provider import SettingsProvider

FIXTURES = Path(__file__).parent.parent / "fixtures" / "agents"
ROOT = "/project"
# Those whose hooks are commands.
AGENTS = tuple(each.name for each in catalogue.agents() if isinstance(each, SettingsProvider) or each.name == "cline")
RUNNABLE = tuple(agent for agent in AGENTS if registry.provider(agent).capabilities.version)


class Recording:
    """A payload file. It is named `EVENT.json` or `EVENT.what.json`."""

    def __init__(self, path):
        self.id = path.relative_to(FIXTURES).as_posix().removesuffix(".json")
        self.agent = self.id.partition("/")[0]
        self.native, _, self.what = path.stem.partition(".")
        self.speaks = "kiro/cli-2" if path.parent.name == "cli-2" else self.agent
        self.payload = json.loads(path.read_text("utf-8"))

    @property
    def wire(self):
        return wire_for(self.speaks)

    @property
    def is_portable(self):
        return self.native in self.wire.events

    def event(self):
        return self.wire.parse_event(self.native, self.payload, ROOT)[-1]


def recordings(*agents):
    files = (path for agent in agents or AGENTS for path in sorted((FIXTURES / agent).glob("*/**/*.json")))
    return [Recording(path) for path in files]


def recording(name):
    return Recording(FIXTURES / f"{name}.json")


def answers(agent):
    return json.loads((FIXTURES / agent / "answers.json").read_text("utf-8"))
