"""Other people's real configs, read where they lie and never run. They are not part of the project."""

import os
from pathlib import Path

import pytest

from hookshift import api
from hookshift.canonical.event import EVENTS
from hookshift.providers.registry import open_project, provider
from hookshift.status.check import status
from tests.names import AGENTS
from tests.scopes import in_projects

CORPUS = Path(os.environ.get("HOOKSHIFT_CORPUS") or Path(__file__).parents[3] / "shared/corpus")
CONFIGS = sorted(
    path
    for agent in AGENTS
    for path in CORPUS.glob(f"{agent}/**/*")
    if path.is_file() and (provider(agent).aside(path.name) or path.suffix in (".json", ".toml", ".hook"))
)


@pytest.mark.skipif(not CONFIGS, reason="there is no corpus here")
@pytest.mark.parametrize("path", CONFIGS, ids=lambda path: str(path.relative_to(CORPUS)))
def test_every_handler_is_routed_or_noted_in_every_agent(workspace, path):
    source = path.relative_to(CORPUS).parts[0]
    targets = [provider(name) for name in in_projects(AGENTS) if name != source]
    try:
        result = api.convert(path, source=source, to=[each.name for each in targets], folder=workspace.root)
    except api.HookshiftError as error:
        assert (
            "nothing to convert" in error.cause
            and not provider(source).read(open_project(workspace.root), str(path)).found
        )
        return
    for target in targets:
        file = workspace / f".hookshift/routes/{target.name}.json"
        events = workspace.json(file)["events"].values() if file.exists() else []
        routed = {hook["name"] for entry in events for hook in entry["hooks"]}
        has = {name for on in target.wire.events.values() if on.entry for name in (*on.names, *on.also)}
        for hook in result.hooks:
            is_shared = hook["event"] in set(EVENTS) & has and hook.get("type", "command") == "command"
            if is_shared and hook.get("enabled", True):
                assert hook["name"] in routed, (target.name, hook)
            elif hook["name"] not in routed:
                assert any((note.hook, note.target) == (hook["name"], target.name) for note in result.notes), hook
    alarms = {note.code for row in status(open_project(workspace.root)).rows for note in row.problems}
    assert alarms <= {"script-missing", "interpreter-missing"}  # the config came without these
