"""What an agent's fixtures show, in the form in which the contract tests compare it with the agent's tables.

docs/adding-an-agent.md describes the fixture files.
"""

import json
from functools import cache
from typing import NamedTuple

from hookshift.bridge.wire.lookup import wire_for
from hookshift.canonical.decision import Answer
from hookshift.providers import catalogue
from tests.providers import recordings
from tests.providers.recordings import FIXTURES, NO_WORD, dialects

AGENTS = catalogue.agent_names()
DIALECTS = [speaks for agent in AGENTS for speaks in dialects(agent)]


class KnownAnswer(NamedTuple):
    id: str
    speaks: str
    native: str
    answer: Answer
    effects: set[str]
    row: dict
    is_recorded: bool


def agent_of(speaks):
    return speaks.partition("/")[0]


@cache
def contract(agent):
    return json.loads((FIXTURES / agent / "contract.json").read_text("utf-8"))


@cache
def payloads(agent):
    return recordings.recordings(agent)


@cache
def known_answers(agent):
    return [*_recorded(agent), *_composed(agent)]


def _recorded(agent):
    if not (FIXTURES / agent / "answers.json").exists():
        return
    for number, row in enumerate(recordings.answers(agent)):
        note = row.get("note", "")
        is_one_plain_hook = not row.keys() & {"second_hook", "handler"} and "strict" not in note
        has_words = not any(text in row["stdout"] for text in NO_WORD)
        is_for_all_surfaces = row["event"] not in contract(agent).get("recorded_on_one_surface", ())
        if not (is_one_plain_hook and has_words and is_for_all_surfaces and row["event"] in wire_for(agent).events):
            continue
        code = row["exit"] if isinstance(row["exit"], int) else None
        answer = Answer(row["stdout"], row["stderr"], -9 if "SIGKILL" in note else code)
        effects = recordings.recorded_effects(row)
        yield KnownAnswer(f"{agent}-recorded-{number}", agent, row["event"], answer, effects, row, is_recorded=True)


def _composed(agent):
    file = FIXTURES / agent / "composed-answers.json"
    if not file.exists():
        return
    for number, row in enumerate(json.loads(file.read_text("utf-8"))["answers"]):
        stdout = row.get("stdout", "")
        answer = Answer(stdout if isinstance(stdout, str) else json.dumps(stdout), row.get("stderr", ""))
        answer.code = row.get("exit", 0)
        speaks = f"{agent}/{row['dialect']}" if "dialect" in row else agent
        effects = recordings.stated_effects(row)
        yield KnownAnswer(f"{agent}-composed-{number}", speaks, row["event"], answer, effects, row, is_recorded=False)


def answers_on(speaks, native):
    return [each for each in known_answers(agent_of(speaks)) if each.native == native]


def leaves(value, path="", *, whole=()):
    """Each value in a JSON document with its path, such as `edits[].old`. A value in `whole` is not entered."""
    if value in whole or not isinstance(value, (dict, list)) or not value:
        yield path, value
    elif isinstance(value, list):
        for item in value:
            yield from leaves(item, f"{path}[]", whole=whole)
    else:
        for key, item in value.items():
            yield from leaves(item, f"{path}.{key}" if path else key, whole=whole)


def is_shown(path, shown):
    """Whether one of the paths `shown` is this path, or goes on from it."""
    return any(each == path or each.startswith((f"{path}.", f"{path}[]")) for each in shown)
