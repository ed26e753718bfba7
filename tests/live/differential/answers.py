"""Gives each form of answer that a source accepts to a real agent, and sees what comes of it."""

import re
import shlex
from dataclasses import dataclass

from hookshift.bridge.wire.lookup import wire_for
from hookshift.canonical import event as ev
from hookshift.canonical.decision import Answer
from hookshift.convert.place.matched_tools import sample_event
from tests.live.differential import calls
from tests.live.differential.probe import SPEAKS
from tests.providers.recordings import answers
from tests.scopes import USER_SCOPE_ONLY

TEXTS = ("REASON", "CONTEXT", "STDERR", "NEW")  # what stands for a text in the recorded answers
OPENING = (ev.SESSION_START, ev.BEFORE_PROMPT)
PLAYED = (*OPENING, ev.BEFORE_TOOL, ev.AFTER_TOOL, ev.AGENT_STOP)
RAN, ENDED = "the call ran", "the run ended"


@dataclass(frozen=True)
class Form:
    source: str
    number: int  # its row in the source's answers.json
    native: str
    stdout: str
    stderr: str
    code: int
    ends: bool  # it was recorded to end the run; that only decides the order of play

    @property
    def event(self):
        return wire_for(self.source).events[self.native].names[0]

    @property
    def mark(self):
        return f"{self.source}-{self.number:03}"

    @property
    def file(self):
        return f"{self.source}.{self.native}.{self.mark if self.event in ev.TOOL_EVENTS else ''}"

    @property
    def script(self):
        stdout, stderr = (shlex.quote(self._marked(text)) for text in (self.stdout, self.stderr))
        printing = f"printf %s {stdout}\n" if self.stdout else ""
        printing += f"printf %s {stderr} >&2\n" if self.stderr else ""
        return f"{printing}exit {self.code}\n"

    def _marked(self, text):
        text = re.sub(r"touch (rewritten|other)", f"touch rewritten-{self.mark}", text)
        return re.sub("|".join(TEXTS), rf"\g<0>-{self.mark}", text)

    def call(self, agent):
        # The output is no part of the command, so the model can have it only from the result.
        printing = f"; printf 'output-%s' {self.mark}; {calls.PAUSE}" if self.event == ev.AFTER_TOOL else ""
        return calls.shell(agent, f"touch ran-{self.mark}{printing}")


def forms_of(source):
    """The recorded answers of one plain hook that had an effect."""
    events, forms = wire_for(source).events, []
    for number, row in enumerate(answers(source)):
        effects = {row["effect"]} if isinstance(row["effect"], str) else set(row["effect"])
        is_plain = not row.keys() & {"second_hook", "handler", "tool"} and isinstance(row["exit"], int)
        hangs = source == "gemini-cli" and "asked" in effects  # it waits for a user
        is_played = row["event"] in events and events[row["event"]].names[0] in PLAYED
        if is_plain and is_played and not hangs and effects != {"proceeds"}:
            ends = bool(effects & {"run_stopped", "prompt_blocked"})
            forms.append(Form(source, number, row["event"], row["stdout"], row["stderr"], row["exit"], ends))
    return forms


def outcomes(turn, probed, forms):
    """What came of each form. One that the agent never asked the probe for has None."""
    found, pending = {}, sorted(forms, key=lambda form: form.ends)
    while pending:
        played = _play(turn, probed, _one_turn(probed, pending))
        assert played, f"{probed.agent} reached none of {pending}"
        for form, outcome in played.items():
            # Such a form costs a turn, and so stands for all those that the bridge reads alike.
            if not probed.is_native and outcome is not None and (ENDED in outcome or form.event not in ev.TOOL_EVENTS):
                found |= {other: outcome for other in pending if _as_read(other) == _as_read(form)}
        found |= played
        pending = [form for form in pending if form not in found]
    return found


def _as_read(form):
    """What the bridge takes the form for."""
    source = wire_for(SPEAKS[form.source])
    decision = source.parse_answer(sample_event(source, form.native), Answer(form.stdout, form.stderr, form.code))
    texts = {name: re.findall("|".join(TEXTS), str(value)) for name, value in vars(decision).items()}
    return form.event, decision.effects(), {name: found for name, found in texts.items() if found}


def _one_turn(probed, pending):
    """Every call, and one form for each event that comes once. A form that ends the run at its start plays alone."""
    going_on = [form for form in pending if not (form.ends and form.event in OPENING)]
    if not going_on:
        return pending[:1]
    once = {form.event: form for form in reversed(going_on) if form.event not in ev.TOOL_EVENTS}
    return [*(form for form in going_on if form.event in ev.TOOL_EVENTS), *once.values()]


def _play(turn, probed, forms):
    on_calls = [form for form in forms if form.event in ev.TOOL_EVENTS]
    script = [form for form in on_calls if not form.ends]
    if any(form.event == ev.AGENT_STOP for form in forms):
        script.append(None)
    script += [*(form for form in on_calls if form.ends), None]
    probed.prepare(forms)
    steps = [form and form.call(probed.agent) for form in script]
    home = probed.home if probed.agent in USER_SCOPE_ONLY else None
    done = turn(probed.agent, probed.project.root, *steps, prompt=calls.prompt(probed.agent), home=home, seconds=300)
    assert done.exit is not None, done
    reached = script[: len(script) - done.unreached]
    played = {}
    for form in forms:
        if form.event in OPENING or (None if form.event == ev.AGENT_STOP else form) in reached:
            ended = not reached if form.event in OPENING else reached[-1] is form
            played[form] = _outcome(probed, form, done, ended) if probed.gave(form) else None
    return played


def _outcome(probed, form, done, ended):
    signs = {
        ENDED: ended,
        RAN: (probed.project / f"ran-{form.mark}").exists(),
        "the rewritten call ran": (probed.project / f"rewritten-{form.mark}").exists(),
        "the model got the output": done.saw(f"output-{form.mark}"),
        **{f"the model got {text}": done.saw(f"{text}-{form.mark}") for text in TEXTS},
    }
    return frozenset(sign for sign, is_there in signs.items() if is_there)
