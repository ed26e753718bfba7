"""What the probe was given in one turn, without what must differ between any two runs."""

import json
import re
import tempfile
from functools import partial
from pathlib import Path
from typing import NamedTuple

from hookshift.bridge.text.values import dig
from hookshift.live.sandbox import MODEL_URL
from hookshift.providers.base.driver import Stage
from tests.live.differential import calls
from tests.live.releases import driver_of

ABSENT = "<absent>"
ROOT = repr("/project")
# Of these only the form is compared. An empty one stays empty, and so still differs from a real one.
IDS = re.compile(r"(?i)(_|session|task)id$|(^|\.)id$")
MODELS = re.compile(r"(^|\.)model$")
# The harness starts each agent in the mode that lets it work unattended.
MODES = ("default", "acceptEdits", "plan", "dontAsk", "bypassPermissions")
# The bridge makes these itself, and tests/live/test_transcripts.py and test_setups.py show what they are good for.
OWN_FILES = ("transcript_path", "CLAUDE_ENV_FILE")
DURATIONS = re.compile(r"(duration_ms|durationMs|executionTimeMs)$")
LAST_BREAK = re.compile(r'(step-(?:shell|stderr|failure|folder))(\n$|\\n(?="))')
ISO_TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+Z")
# The harness gives these to every agent, or a shell keeps them for itself.
NOT_THE_AGENTS = {"HOME", "TMPDIR", "PATH", "PWD", "OLDPWD", "SHLVL", "_"}


class Given(NamedTuple):
    tool: str  # as the probe's own agent names it
    folder: str
    keys: dict  # by dotted path, with positions in lists
    variables: dict


class Run(NamedTuple):
    steps: set
    firings: dict  # (source, native event, step) -> Given; the first, where there are several


def run(turn, probed):
    root = probed.project.root
    for name, text in calls.FILES.items():
        probed.project.write(name, text)
    script = calls.script(probed.agent, root)
    probed.listen()
    done = turn(probed.agent, root, *script, prompt=calls.prompt(probed.agent), home=probed.home)
    assert done.exit == 0 and not done.unreached, done
    return from_firings(probed.agent, probed.folder, probed.firings())


def from_firings(agent, folder, firings):
    users = NOT_THE_AGENTS | _set_by_the_user(agent)
    found = {}
    for firing in firings:
        payload = firing.payload
        call = payload.get("tool_call") or payload.get("tool_result") or {}
        tool = payload.get("tool_name") or call.get("name", "")
        steps = calls.steps_in(payload.get("tool_input") or call.get("input"))
        is_read = re.search("(?i)read|view", tool) or dig(payload, "tool_input", "command") == "view"
        if tool and (not steps or (steps[0] in ("edit", "every") and is_read)):
            continue  # it only prepares a step
        if (agent, tool) in (("letta-code", "CodeMode"), ("opencode/2", "execute")):
            continue  # its code makes the call of the step
        plain = partial(_plain, folder=folder, is_native=firing.source == agent)
        keys = {path: plain(path, value) for path, value in leaves(payload)}
        variables = {name: plain(name, text) for name, text in firing.variables.items() if name not in users}
        given = Given(tool, plain("", firing.folder), keys, variables)
        found.setdefault((firing.source, firing.native, steps[0] if tool else ""), given)
    return Run({"", *calls.steps_in(calls.script(agent, Path("/")))}, found)


def leaves(value, path=""):
    if isinstance(value, (dict, list)) and value:
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, f"{path}.{key}" if path else key)
    else:
        yield path, value


def _plain(name, value, folder, is_native):
    if DURATIONS.search(name) and isinstance(value, (int, float)):
        return "<duration>"
    if not isinstance(value, str) or not value:
        return json.dumps(value)
    if IDS.search(name):
        return "<id>"
    if name == "permission_mode" and value in MODES:
        return "<mode>"
    if name in OWN_FILES and (is_native or "/hookshift-" in value.removeprefix(str(folder))):
        return "<a file for this hook>"
    if MODELS.search(name):
        return "<model>"
    # Agents differ in whether they keep the line break that ends a command's output.
    text = LAST_BREAK.sub(r"\1", value)
    text = text.replace(f"; {calls.PAUSE}", "")  # not every agent is asked to pause
    text = text.replace(calls.ONE_WORD_PROMPT, calls.PROMPT)
    return repr(ISO_TIME.sub("<time>", text.replace(str(folder), "")))


def _set_by_the_user(agent):
    """Such as the key and the address of the model."""
    with tempfile.TemporaryDirectory() as home:
        return set(driver_of(agent).launch(Stage(Path(home), Path(home), MODEL_URL, "")).env)
