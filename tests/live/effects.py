"""For each event, a turn that reaches it; for each effect, what shows that it happened."""

from dataclasses import dataclass
from pathlib import Path

from hookshift.canonical import event as ev
from hookshift.live.sandbox import Turn
from hookshift.live.turn import NOTES_FILE

PROMPT, SECRET, TEXT = "the first prompt", "the-secret-output", "the-text-of-the-hook"
RUN, LATER = ("shell", "touch ran"), ("shell", "touch later")
SCRIPTS = {
    ev.SESSION_START: [RUN, LATER],
    ev.BEFORE_PROMPT: [RUN, LATER],
    ev.BEFORE_MODEL: [RUN, LATER],
    ev.AFTER_MODEL: [RUN, LATER],
    ev.BEFORE_TOOL: [RUN, LATER],
    ev.PERMISSION: [RUN, LATER],
    # The pause is for Qwen Code, which can miss the output of a quick command.
    ev.AFTER_TOOL: [("shell", "touch ran; cat .secret; sleep 0.3"), LATER],
    ev.TOOL_FAILURE: [("shell", "touch ran; cat .secret; sleep 0.3; (exit 3)"), LATER],
    ev.AGENT_STOP: [RUN, None, LATER],
}
# Without a user, these agents ask about an MCP call alone.
ASKS_ABOUT_MCP = ("codex",)
HAS_NO_APPROVALS = (
    "kimi-code",
    "openhands",
    "pi",
)
# Declared for the agent's other hosts or modes. Here they must not happen, and a note must say so.
NOT_HEADLESS = {
    ("cline", ev.SESSION_START),
    ("cline", ev.BEFORE_PROMPT),
    ("cline-plugin", ev.AGENT_STOP),
    ("codebuddy", ev.AGENT_STOP),
    ("factory-droid", ev.BEFORE_PROMPT),
    ("kilo", ev.AGENT_STOP),
    ("kilo", ev.PERMISSION),
    ("letta-code", ev.SESSION_START),
    ("letta-code", ev.BEFORE_PROMPT),
    ("letta-code", ev.AGENT_STOP),
    ("opencode", ev.AGENT_STOP),
    ("opencode", ev.PERMISSION),
    ("qwen-code", ev.PERMISSION),
}


@dataclass
class Scene:
    event: str
    project: Path
    turn: Turn

    def has(self, name):
        return (self.project / name).exists() or (name == "ran" and (self.project / NOTES_FILE).exists())

    def shows(self, effect):
        saw_text, ran = self.turn.saw(TEXT), self.has("ran")
        if effect == "deny" and self.event == ev.BEFORE_PROMPT:
            return self.turn.rounds == 0
        if effect == "deny" and self.event == ev.PERMISSION:
            return saw_text and not ran  # without the hook, too, the call would not have run
        if effect == "rewrite" and self.event in ev.TOOL_EVENTS:
            return self.has("rewritten") and not ran
        return {
            "deny": not ran,
            "ask": not ran,  # nobody is there to answer
            "allow": ran,
            "context": saw_text and ran and (self.event not in ev.RESULT_EVENTS or self.turn.saw(SECRET)),
            "rewrite": saw_text and not self.turn.saw(PROMPT),
            "replace": saw_text and not self.turn.saw(SECRET),
            "stop": self.turn.unreached > 0 and not self.has("later"),
            "continue": saw_text and self.has("later"),
        }[effect]


def play(turn, agent, project, event, effect):
    """An allow, and a permission request, show only where calls need approval."""
    approved = event != ev.PERMISSION and effect != "allow"
    steps = [("mcp", "a note")] if agent in ASKS_ABOUT_MCP and not approved else SCRIPTS[event]
    (project / ".secret").write_text(f"{SECRET}\n")
    return Scene(event, project, turn(agent, project, *steps, prompt=PROMPT, approved=approved))
