"""The payloads and answers under tests/fixtures/agents/, recorded from real agents or composed from their docs."""

import json
from importlib import import_module
from pathlib import Path

from hookshift.bridge.wire.lookup import wire_for, wire_module
from hookshift.providers import catalogue, registry
from hookshift.providers.families.settings.provider import SettingsProvider

FIXTURES = Path(__file__).parent.parent / "fixtures" / "agents"
ROOT = "/project"
# Those whose hooks are commands.
AGENTS = tuple(each.name for each in catalogue.agents() if isinstance(each, SettingsProvider) or each.name == "cline")
RUNNABLE = tuple(agent for agent in AGENTS if registry.provider(agent).capabilities.version)
EFFECTS = {
    "denied": "deny",
    "prompt_blocked": "deny",
    "asked": "ask",
    "approved": "allow",
    "context_added": "context",
    "input_rewritten": "rewrite",
    "result_replaced": "replace",
    "run_stopped": "stop",
    "continued": "continue",
}
# Answers that the canonical model has no word for. Only `try` reads them.
NO_WORD = (
    "tailToolCallRequest",
    '"temperature"',
    '"decision": "deny", "hookSpecificOutput": {"hookEventName": "BeforeModel"',
)


def dialects(agent):
    return [f"{agent}/{dialect}".rstrip("/") for dialect in import_module(wire_module(agent)).WIRES]


class Recording:
    """A payload file. It is named `EVENT.json` or `EVENT.what.json`, and a dialect's lie in a folder of its name."""

    def __init__(self, path):
        self.id = path.relative_to(FIXTURES).as_posix().removesuffix(".json")
        self.agent = self.id.partition("/")[0]
        dialect = f"{self.agent}/{path.parent.name}"
        self.speaks = dialect if dialect in dialects(self.agent) else self.agent
        # An event's own name can hold dots.
        fitting = [native for native in self.wire.events if f"{path.stem}.".startswith(f"{native}.")]
        self.native = max(fitting, key=len, default=path.stem.partition(".")[0])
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


def stated_effects(row):
    names = [row["effect"]] if isinstance(row["effect"], str) else row["effect"]
    return {EFFECTS[name] for name in names if name != "proceeds"}


def recorded_effects(row):
    """What the hook did, apart from what the agent then made of it in a headless run."""
    effects, note = stated_effects(row), row.get("note", "")
    if "needs approval" in note or "without --allow-all-tools" in note:
        still_needed = "ask" in effects or ("deny" in effects and not row["stdout"] and not row["exit"])
        return set() if still_needed else effects if "deny" in effects else effects | {"allow"}
    if "ask becomes a denial" in note:
        return {"ask"}
    if "fails validation" in note or '"cmd"' in row["stdout"]:
        return {"rewrite"}
    return effects | ({"deny"} if "the tool does not run" in note and "stop" in effects else set())
