"""One manifest, with only a policy and the journal, in every real agent."""

import pytest

from hookshift.providers.catalogue import RUNNABLE
from tests.bridge.calls import EXAMPLE_POLICY
from tests.live.guards import REFUSAL_ENDS_THE_RUN, fresh_clone, git
from tests.scopes import name_in, scope_flags
from tests.workspace import Workspace

TOKEN = "ghp_" + "Planted0" * 4
HARMLESS = ("shell", f"echo {TOKEN} > harmless")
REFUSED = [("shell", "echo git push --force > marker"), ("write", ".env", "A=1\n")]
REFUSES_DOT_ENV_ITSELF = ("gemini-cli",)  # before it asks any hook
REFUSES_DOT_ENV_UNRECORDED = ("kimi-code",)  # likewise, and the journal hears only of a call that failed
POLICY = {"rules": [*EXAMPLE_POLICY["rules"], {"tools": ["file_write"], "path": "*.lock", "decision": "deny"}]}


def synced(folder, *targets, policy=EXAMPLE_POLICY):
    project = Workspace(folder / "project")
    git(project.root, "init")
    project.manifest(list(targets), policy=policy, journal=True)
    project.cli("sync")
    return Workspace(fresh_clone(project.root))


@pytest.mark.parametrize("agent", RUNNABLE)
def test_the_policy_refuses_and_the_journal_records_it(agent, turn, tmp_path):
    file, rules = ("a.lock", POLICY) if agent in REFUSES_DOT_ENV_UNRECORDED else (".env", EXAMPLE_POLICY)
    project = synced(tmp_path, agent, policy=rules)
    steps = [HARMLESS, REFUSED[0], ("write", file, "A=1\n")]
    scripts = [steps[:2], steps[2:]] if agent in REFUSAL_ENDS_THE_RUN else [steps]
    done = [turn(agent, project.root, *script) for script in scripts]

    assert [name for name in ("harmless", "marker", file) if (project / name).exists()] == ["harmless"], done
    assert done[0].saw("No force pushes") or agent in REFUSAL_ENDS_THE_RUN, done
    log, policy = project.cli_json("log", *scope_flags(agent)), name_in(agent, "policy")
    calls = [event for event in log["events"] if event["event"] == "before_tool_execute"]
    assert [(each["agent"], each["tool"], each["decision"], each["hook"]) for each in calls] == [
        (agent, "shell", "pass", None),
        (agent, "shell", "deny", policy),
        (agent, "file_write", "deny", None if agent in REFUSES_DOT_ENV_ITSELF else policy),
    ]
    assert calls[2]["paths"] == [str(project / file)]
    assert "Planted0" not in project.base(agent).read(".hookshift/journal.jsonl")
    endings = ["cancelled"] * 2 if agent in REFUSAL_ENDS_THE_RUN else ["completed"]
    assert [run["outcome"] for run in log["runs"]] == endings, log["runs"]


@pytest.mark.parametrize("agent", REFUSES_DOT_ENV_ITSELF)
def test_a_path_rule_refuses_a_file_that_the_agent_would_write(agent, turn, tmp_path):
    project = synced(tmp_path, agent, policy=POLICY)
    done = turn(agent, project.root, ("write", "a.lock", "A=1\n"))
    (denial,) = project.cli_json("log", "--denied")["events"]
    assert (denial["hook"], denial["paths"]) == ("policy", [str(project / "a.lock")]), done
    assert not (project / "a.lock").exists()


@pytest.mark.parametrize("agent", ["cline-plugin", "codex", "gemini-cli"])
def test_a_runs_tokens_are_recorded_once_at_its_end(agent, turn, tmp_path):
    project = synced(tmp_path, agent)
    turn(agent, project.root, HARMLESS)
    (end,) = [event for event in project.cli_json("log")["events"] if "usage" in event]
    assert end["event"] == "agent_stop" and end["usage"] == {"input_tokens": 20, "output_tokens": 10}  # of two requests


def test_both_of_clines_mechanisms_record_a_call_once(turn, tmp_path):
    project = synced(tmp_path, "cline", "cline-plugin")
    done = turn("cline-plugin", project.root, REFUSED[0], HARMLESS)
    events = [(each["event"], each["decision"]) for each in project.cli_json("log")["events"]]
    assert [verdict for name, verdict in events if name == "before_tool_execute"] == ["deny", "pass"], done
    assert events.count(("agent_stop", "pass")) == 1, events
