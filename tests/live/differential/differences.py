"""Where a converted probe fared otherwise than in its own agent, and whether a note announces it.

For each difference a hook is written that depends on just that, and the conversion is asked for its notes on it.
"""

import re
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from hookshift.canonical.hook import Hook
from hookshift.canonical.note import APPROXIMATED, NOT_PORTABLE
from hookshift.convert.assess.assessment import Assessment
from hookshift.convert.assess.features import traits_of
from hookshift.convert.place.placement import place
from hookshift.convert.scripts.hook_code import code_of
from hookshift.providers.registry import open_project, provider
from tests.live.differential.answers import RAN
from tests.live.differential.given import ABSENT, ROOT
from tests.live.differential.probe import PROBE, SPEAKS
from tests.live.releases import agent_of


class Comparison(NamedTuple):
    what: str
    native: object
    bridged: object
    announced: bool = False

    @property
    def differs(self):
        return self.native != self.bridged

    def __str__(self):
        return f"{self.what}: natively {str(self.native)[:200]}, bridged {str(self.bridged)[:200]}"


def of_given(source, target, native_run, bridged_run):
    own = {at[1:]: given for at, given in native_run.firings.items()}
    theirs = {at[1:]: given for at, given in bridged_run.firings.items() if at[0] == source}
    for native, step in dict.fromkeys([*own, *theirs]):
        if step not in native_run.steps & bridged_run.steps:
            continue
        before, after = own.get((native, step)), theirs.get((native, step))
        hook = Subject(source, target, native, (before or after).tool)
        where = f"{native} {step}".strip()
        fired = (before is not None, after is not None)
        yield _compared(f"{where}, fired", *fired, hook.says_of_firing)
        if all(fired):
            yield from _of_firing(where, hook, before, after)


def _of_firing(where, hook, before, after):
    yield _compared(f"{where}, working folder", before.folder, after.folder, hook.says_of_folder, before.folder)
    for path in dict.fromkeys([*before.keys, *after.keys]):
        values = (given.keys.get(path, ABSENT) for given in (before, after))
        yield _compared(f"{where}, {path}", *values, hook.says_of_key, path)
    # The one variable that a converted hook is promised beyond its agent's.
    expected = {**before.variables, "HOOKSHIFT_TARGET": repr(agent_of(hook.target))}
    for name in dict.fromkeys([*expected, *after.variables]):
        values = (variables.get(name, ABSENT) for variables in (expected, after.variables))
        yield _compared(f"{where}, ${name}", *values, hook.says_of_variable, name)


def of_answers(source, target, native_outcomes, bridged_outcomes):
    for form, before in native_outcomes.items():
        assert before is not None, f"{source} never asked for {form}"
        if form not in bridged_outcomes:
            continue
        after, hook = bridged_outcomes[form], Subject(source, target, form.native, "")
        what = f"{form.native} answer {form.number} ({form.stdout!r}, {form.stderr!r}, exit {form.code})"
        if after is None:
            yield Comparison(what, sorted(before), "never asked", hook.says_of_firing())
        else:
            is_weaker = RAN in after - before
            yield _compared(what, sorted(before), sorted(after), hook.says_of_answer, form.script, is_weaker)


def _compared(what, native, bridged, is_announced, *subject):
    return Comparison(what, native, bridged, native != bridged and is_announced(*subject))


class Subject(NamedTuple):
    """A hook of `source` on one event, and on one tool unless that is empty."""

    source: str
    target: str
    native: str
    tool: str

    def says_of_firing(self):
        return any(note.code == "event" or (self.tool and note.code == "matcher") for note in warnings(self, "true"))

    def says_of_folder(self, own_folder):
        """The probe itself is asked: its answers cannot be read, so it does not follow a call out of the root."""
        notes = warnings(self, PROBE.read_text()) if own_folder != ROOT else ()
        return any(note.code == "working-folder" for note in notes)

    def says_of_key(self, path):
        key = re.sub(r"\.\d+", "", path)
        notes = warnings(self, f"jq -r '.{key}' >>log")
        return any(note.code == "payload-field" and f".{note.field}." in f".{key}." for note in notes)

    def says_of_variable(self, name):
        return any((note.code, note.field) == ("variable", name) for note in warnings(self, f': "${name}"'))

    def says_of_answer(self, script, is_weaker):
        """A call that now runs is announced only as a lost guard."""
        return any(note.code == "answer" and (note.guard_lost or not is_weaker) for note in warnings(self, script))


@cache
def warnings(subject, code):
    """The notes, other than guesses, which say that a hook with this text is not simply translated."""
    source = provider(subject.source)
    hook = Hook("probe", speaks=SPEAKS[subject.source], **source.event_fields(subject.native))
    if subject.tool and source.takes_plain_entries:
        hook = replace(hook, matcher=subject.tool)
    elif subject.tool:  # without matchers, the script picks its tool
        code = f'[ "$tool" = "{subject.tool}" ] || exit 0\n{code}'
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "probe.sh")
        script.write_text(code)
        hook = replace(hook, run=f"sh {script}")
        traits = traits_of(hook, code_of(open_project(folder), hook))
    notes = Assessment(place(hook, provider(agent_of(subject.target))), traits, complete=False).notes()
    return [note for note in notes if note.status in (APPROXIMATED, NOT_PORTABLE) and not note.is_guess]
