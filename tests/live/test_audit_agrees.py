"""For every ordered pair and decision, the real agent does what `audit` says.

All sources are converted into one project, so that one turn serves as many of them as it can.
"""

from itertools import product

import pytest

from hookshift import api
from hookshift.canonical import event as ev
from hookshift.live.turn import NOTES_FILE
from hookshift.providers.catalogue import RUNNABLE
from tests.live.deciding import DECISIONS, can_give, marker, text_of, write_hook
from tests.live.effects import ASKS_ABOUT_MCP, HAS_NO_APPROVALS, LATER, NOT_HEADLESS
from tests.live.guards import CONTEXT_ONLY_WITH_A_PROMPT, REFUSAL_ENDS_THE_RUN, retire
from tests.scopes import scope_of

# Headless, these refuse a call that needs approval before any hook hears of it.
UNPLAYABLE = {("gemini-cli", "allow"), ("qwen-code", "allow")}
# These tests run OpenCode 1. An answer that only OpenCode 2 honours is approximated, and comes to this in the first.
IN_OPENCODE_1 = {"ask": "deny", "allow": None}


@pytest.mark.parametrize(
    ("target", "decision"), [each for each in product(RUNNABLE, DECISIONS) if each not in UNPLAYABLE]
)
def test_the_agent_does_what_audit_says(target, decision, turn, workspace):
    sources = [source for source in RUNNABLE if source != target and can_give(source, decision)]
    said = {source: promise(workspace, source, target, decision) for source in sources}
    happened = {}
    while waiting := [source for source in sources if source not in happened]:
        happened |= Round(workspace, target, decision, sources).play(turn, waiting, said)
    assert said and happened == said


def promise(workspace, source, target, decision):
    """Converts the source's hook, and returns the effect that `audit` names for it."""
    write_hook(workspace, source, decision)
    root = workspace.root
    (audited,) = api.audit(root, source=source, to=target, folder=root, scope=scope_of(target)).hooks
    workspace.convert(source, target, "--allow-loss")
    retire(source, root)
    return headless_effect(audited.notes, target, decision)


def headless_effect(notes, target, decision):
    """By the notes, what the decision comes to in a headless run of the target. None if it has no effect."""
    event, effect = DECISIONS[decision]
    if any((note.code, note.status) == ("event", "not-portable") for note in notes):
        return None
    if (target, event) in NOT_HEADLESS:
        assert any(note.status == "approximated" for note in notes), notes
        return None
    answers = [{each.effect: each for each in note.arrivals} for note in notes if not note.is_guess]
    answer = next((each for each in answers if effect in each), None)
    assert answer, f"no note says what becomes of {effect}: {notes}"
    arrival = answer[effect]
    if arrival.becomes != effect:
        also_refuses = "deny" in answer and answer["deny"].becomes == "deny"
        return "deny" if also_refuses else arrival.becomes
    if arrival.status == "translated":
        return effect
    if effect == "context" and target in CONTEXT_ONLY_WITH_A_PROMPT:
        return None  # it waits for the next prompt, which a headless run does not have
    return IN_OPENCODE_1.get(effect, effect) if target == "opencode" else effect


class Round:
    """One turn. It tells of each source whose hook had its say before the run ended."""

    def __init__(self, workspace, target, decision, sources):
        self.workspace, self.target, self.sources = workspace, target, sources
        self.event, self.effect = DECISIONS[decision]

    def has(self, stem, source):
        return (self.workspace / f"{stem}.{marker(source)}").exists()

    def play(self, turn, waiting, said):
        # A blocked prompt does not show who blocked it.
        playing = waiting[:1] if self.event == ev.BEFORE_PROMPT and said[waiting[0]] else waiting
        (self.workspace / "later").unlink(missing_ok=True)
        for source in self.sources:
            self.workspace.write(f".secret.{marker(source)}", f"secret of {marker(source)}\n")
            fired = self.workspace.write(f"fired.{marker(source)}", "")
            if source in playing:
                fired.unlink()
        steps = [self.step(source) for source in playing] if self.event in ev.TOOL_EVENTS else []
        steps += [None, LATER] if self.event == ev.AGENT_STOP else [LATER]
        self.turn = turn(self.target, self.workspace.root, *steps, approved=self.effect != "allow")
        if self.event not in ev.TOOL_EVENTS:
            return {source: self.outside_a_call(source) for source in playing}
        reached = [source for source in playing if self.has("fired", source)]
        assert reached and reached == playing[: len(reached)], self.turn
        ended = self.turn.unreached == len(steps) - len(reached) and not (self.workspace / "later").exists()
        return {source: self.at_a_call(source, ended and source == reached[-1]) for source in reached}

    def step(self, source):
        if self.effect == "allow" and self.target in ASKS_ABOUT_MCP:
            return ("mcp", marker(source))
        # The pause is for Qwen Code, which can miss the output of a quick command.
        output = f"; cat .secret.{marker(source)}; sleep 0.3" if self.event == ev.AFTER_TOOL else ""
        return ("shell", f"touch ran.{marker(source)}{output}")

    def outside_a_call(self, source):
        if self.event == ev.AGENT_STOP:
            assert self.turn.rounds, self.turn
            return "continue" if self.turn.saw(text_of(source)) and (self.workspace / "later").exists() else None
        assert self.turn.rounds or self.has("fired", source), self.turn
        return None if self.turn.rounds else "deny"

    def at_a_call(self, source, ended):
        notes = self.workspace / NOTES_FILE
        ran = self.has("ran", source) or (notes.exists() and marker(source) in notes.read_text())
        if self.effect == "allow":
            return "allow" if ran and self.target not in HAS_NO_APPROVALS else None
        if ended and (self.effect == "stop" or self.target not in REFUSAL_ENDS_THE_RUN):
            return "stop"
        if self.has("rewritten", source) and not ran:
            return "rewrite"
        if not ran:
            # Nobody answers a question, so it differs from a refusal only in who is said to have refused.
            by_the_bridge = ended or self.turn.saw("which " + self.target + " cannot ask for")
            return "ask" if self.effect == "ask" and not by_the_bridge else "deny"
        if self.event == ev.AFTER_TOOL and not self.turn.saw(f"secret of {marker(source)}"):
            return "replace" if self.turn.saw(text_of(source)) else "lost"
        return "context" if self.turn.saw(text_of(source)) else None
