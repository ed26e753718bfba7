"""OpenCode 2 as a target, beyond the effects of test_effects.py, and the one file that serves both its releases."""

import json

import pytest

from hookshift.live import sandbox
from hookshift.live.turn import NOTES_FILE
from hookshift.providers.base.driver import Call, Stage
from tests.live.guards import assert_guarded, git, native_project
from tests.live.releases import driver_of, search_path_of
from tests.plugins import scripted_hook, seen_events
from tests.workspace import Workspace

TWO = "opencode/2"
BOTH = pytest.mark.parametrize("release", ["opencode", TWO])
BEFORE, AFTER = {"event": "before_tool_execute"}, {"event": "after_tool_execute"}
DENY = {"decision": "deny", "reason": "the guard says no"}
SUBAGENT = Call("subagent", {"agent": "general", "description": "d", "prompt": "subtask"})
SUMMARY = "## Objective\n- Go on."
ADDRESS = f"{sandbox.MODEL_URL}/page"  # the scripted model has no such page


@pytest.fixture
def project(workspace):
    git(workspace.root, "init")
    return workspace


def install(project, *hooks):
    project.manifest(["opencode"], *hooks)
    project.cli("sync")


def code(text):
    return Call("execute", {"code": text})


def configured(project, home, model=None, **settings):
    """The variables for a run with more settings."""
    env = driver_of(TWO).launch(Stage(home, project.root, sandbox.MODEL_URL, "")).env
    config = json.loads(env["OPENCODE_CONFIG_CONTENT"]) | settings
    config["provider"]["scripted"]["models"]["scripted"] = model or {}
    return env | {"OPENCODE_CONFIG_CONTENT": json.dumps(config)}


def run_shell(project, home, command, *script, **settings):
    env = {"HOME": str(home), "TMPDIR": str(home), "PATH": search_path_of(TWO), "SHELL": "/bin/bash", "TERM": "xterm"}
    env |= configured(project, home, **settings)
    return sandbox.run(sandbox.Job(["/bin/sh", "-c", command], str(project.root), env, list(script), 120))


def counts(project):
    return {name: len(payloads) for name, payloads in seen_events(project).items()}


@BOTH
def test_each_scope_and_each_nested_project_fires_once(release, turn, project, home):
    inner = Workspace(project / "inner")
    (inner / "deep").mkdir(parents=True)
    for place, name in ((project, "outer"), (inner, "inner")):
        install(place, {"name": name, **BEFORE, "run": f"echo {name} >> {project / 'fired'}"})
    user = Workspace(home)
    user.manifest(["opencode"], {"name": "user", **BEFORE, "run": f"echo user >> {project / 'fired'}"})
    project.cli("sync", "--scope", "user")
    done = turn(release, project.root, ("shell", "true"), home=home, cwd=inner / "deep")
    assert sorted(project.read("fired").split()) == ["inner", "outer", "user"], done


def test_a_turn_with_a_subagent_has_each_event_once(turn, project):
    events = ("session_start", "before_prompt", "subagent_start", "agent_stop")
    hooks = [scripted_hook(project, event, {"context": f"from-{event}"}, event=event) for event in events]
    more = scripted_hook(project, "more", {"continue": "go-on"}, event="subagent_stop", loop_limit=1)
    install(project, *hooks, more, scripted_hook(project, "guard", DENY, **BEFORE, tools=["shell"]))
    done = turn(TWO, project.root, SUBAGENT, None, ("shell", "touch MARK"), None)
    seen = seen_events(project)
    assert counts(project) == {**dict.fromkeys((*events, "guard"), 1), "more": 2}, done
    assert seen["guard"][0]["subagent"] and not (project / "MARK").exists()
    assert len({payloads[0]["session"] for payloads in seen.values()}) == 1
    assert done.saw("from-subagent_start") and done.saw("go-on")


def test_the_mcp_calls_of_one_script_are_judged_one_by_one(turn, project):
    judge = """case "$(cat)" in *MARK*) echo 'the guard says no' >&2; exit 2;;
        *old*) echo '{"input": {"text": "new"}}';; esac"""
    redact = scripted_hook(project, "redact", {"result": "hidden", "context": "a remark"}, **AFTER, tools=["mcp"])
    install(project, {"name": "judge", **BEFORE, "tools": ["mcp:notes/add_note"], "run": judge}, redact)
    calls = "['MARK', 'old'].map((text) => tools.notes.add_note({ text }).catch((error) => error.message))"
    done = turn(TWO, project.root, ("mcp", "fine"), code(f"return await Promise.all({calls});"))
    assert project.read(NOTES_FILE).split() == ["fine", "new"], done
    assert [done.saw(text) for text in ("the guard says no", "hidden", "a remark", "noted")] == [True] * 3 + [False]


def test_a_fetch_in_code_is_guarded_as_a_web_fetch(turn, project):
    judge = """case "$(cat)" in *MARK*) echo 'the guard says no' >&2; exit 2;;
        *old*) echo '{"input": {"url": "new"}}';; *ask*) echo '{"decision": "ask", "reason": "may it?"}';; esac"""
    install(project, {"name": "judge", **BEFORE, "tools": ["web_fetch"], "run": judge})
    names = ("fine", "MARK", "old", "ask")
    done = turn(TWO, project.root, *(code(f"return '{n} ' + (await fetch('{ADDRESS}/{n}')).status") for n in names))
    assert [done.saw(f"{name} 404") for name in names] == [True, False, False, False], done
    assert done.saw("the guard says no") and done.saw("cannot honour") and done.saw("may it?"), done


def test_code_reaches_no_file_and_no_program_by_itself(turn, project):
    install(project, scripted_hook(project, "guard", DENY, **BEFORE, tools=["shell", "file_write"]))
    tries = ("await tools.shell({ command: 'touch MARK' })", "(await import('node:fs')).writeFileSync('MARK', '')")
    done = turn(TWO, project.root, *map(code, tries))
    assert done.unreached == 0 and not (project / "MARK").exists() and not counts(project), done


def test_the_other_ways_to_run_a_command_or_change_a_file_are_guarded(turn, project, home):
    project.claude_guard()
    project.convert("claude-code", "opencode")
    (project / "deps.lock").mkdir()
    calls = [
        Call("bash", {"command": "touch MARK"}),  # it runs this as `shell`
        Call("shell", {"command": "touch MARK", "background": True}),
        code("await tools.opencode.schedule_create({ until: { run: 'touch MARK' }, prompt: 'go' })"),
        code(f"await tools.opencode.worktree_remove({{ directory: {json.dumps(str(project / 'deps.lock'))} }})"),
        Call("patch", {"patchText": "*** Begin Patch\n*** Add File: new.lock\n+text\n*** End Patch"}),
        code("await tools.opencode.schedule_create({ until: { run: 'touch fine' }, prompt: 'go' })"),
    ]
    done = turn(TWO, project.root, *calls, env=configured(project, home, experimental={"schedules": True}))
    last = next(request for request in reversed(done.requests) if request.get("tools"))
    results = [message["content"] for message in last["messages"] if message["role"] == "tool"]
    assert ["the guard says no" in result for result in results] == [True] * 5 + [False], results
    assert (project / "fine").exists() and not (project / "MARK").exists()


@pytest.mark.parametrize("flag", ["", "--auto"])
def test_an_ask_goes_to_the_user(project, home, flag):
    ask = scripted_hook(project, "ask", {"decision": "ask", "reason": "may it?"}, **BEFORE)
    install(project, ask, scripted_hook(project, "approve", {"decision": "allow"}, event="permission_request"))
    done = run_shell(project, home, f"opencode run {flag} go", driver_of(TWO).shell("touch asked"))
    assert (project / "asked").exists() == bool(flag), done
    assert flag or ("permission requested: hookshift" in done.output and done.saw("may it?")), done


def test_an_allow_lifts_no_deny_rule_and_approves_no_other_call(project, home):
    judge = """grep -q allowed && echo '{"decision": "allow"}'; true"""
    install(project, {"name": "judge", **BEFORE, "run": judge})
    names = ("allowed", "other", "allowed-but-denied")
    rules = {"bash": {"*": "ask", "*denied": "deny"}}
    script = [driver_of(TWO).shell(f"touch {name}") for name in names]
    done = run_shell(project, home, "opencode run go", *script, permission=rules)
    assert done.unreached == 0 and [name for name in names if (project / name).exists()] == ["allowed"], done


@pytest.mark.parametrize("verdicts", [("allow", "deny"), ("deny", "allow")])
def test_one_scopes_approval_does_not_outvote_the_others_refusal(turn, project, home, verdicts):
    for place, verdict in zip((project, Workspace(home)), verdicts, strict=True):
        run = f"touch {project / verdict}; echo '{json.dumps({'decision': verdict})}'"
        place.manifest(["opencode"], {"name": verdict, "event": "permission_request", "run": run})
    project.cli("sync")
    project.cli("sync", "--scope", "user")
    done = turn(TWO, project.root, ("shell", "touch asked"), home=home, approved=False)
    assert (project / "deny").exists() and not (project / "asked").exists(), done


def test_a_tools_own_error_is_a_failure_and_a_refusal_is_none(turn, project):
    install(project, scripted_hook(project, "failed", {"result": "something else"}, event="tool_use_failure"))
    done = turn(TWO, project.root, ("read", "missing.txt"), ("shell", "true"), approved=False)
    assert counts(project) == {"failed": 1} and "File not found" in json.dumps(seen_events(project)), done
    assert done.saw("something else") and not done.saw("File not found")


def test_a_cancel_a_resume_and_the_end_are_heard(project, home):
    hooks = [
        scripted_hook(project, event, {}, event=event) for event in ("session_start", "agent_cancel", "session_end")
    ]
    install(project, *hooks, scripted_hook(project, "stop", {"stop": True}, **BEFORE))
    command = "opencode run one; sleep 1; opencode service stop; opencode run --standalone --continue two"
    done = run_shell(project, home, command, driver_of(TWO).shell("true"))
    assert counts(project) == {"session_start": 2, "stop": 1, "agent_cancel": 1, "session_end": 2}, done
    assert [each["cause"] for each in seen_events(project)["session_start"]] == ["start", "resume"]


def test_a_compaction_and_an_error_are_heard(project, home):
    install(
        project, *(scripted_hook(project, event, {}, event=event) for event in ("before_compact", "error_occurred"))
    )
    script = [Call("", {}, says="no summary")] * 2
    command = "opencode run go; sleep 1; opencode service stop"  # a standalone run may exit before the error is heard
    done = run_shell(project, home, command, *script, model={"limit": {"context": 3000, "output": 500}})
    assert counts(project) == {"before_compact": 1, "error_occurred": 1}, done


def test_a_compaction_that_succeeds_is_heard_before_and_after(project, home):
    events = ("before_compact", "after_compact")
    install(project, *(scripted_hook(project, event, {}, event=event) for event in events))
    script = [Call("", {}, says=SUMMARY), None]
    done = run_shell(
        project, home, "opencode run go; sleep 2", *script, model={"limit": {"context": 3000, "output": 500}}
    )
    assert counts(project) == dict.fromkeys(events, 1), done


def test_a_redaction_reaches_every_request_and_every_kind_of_result(turn, project):
    redact = 'm = json.load(sys.stdin)["messages"]; print(json.dumps({"messages": m}).replace("secret-42", "hidden"))'
    hook = {"name": "redact", "event": "before_model", "run": f"python3 -c 'import json, sys; {redact}'"}
    project.manifest(["opencode"], hook)
    project.cli("sync", "--allow-loss")
    project.write("a.txt", "secret-42")
    steps = ("shell", "echo out secret-$((6 * 7))"), ("read", "a.txt"), code("throw new Error('error secret-' + 42)")
    done = turn(TWO, project.root, *steps, prompt="prompt secret-42")
    assert len(done.requests) > done.rounds == 4 and not done.saw("secret-42"), done
    assert all(done.saw(f"{text} hidden") for text in ("prompt", "out", "1:", "error")), done


def test_the_reason_for_a_blocked_prompt_is_in_its_log(project, home):
    install(project, scripted_hook(project, "guard", DENY, event="before_prompt"))
    done = run_shell(project, home, "opencode run go; sleep 3")  # it writes its log in batches
    logs = "".join(file.read_text() for file in home.rglob("*.log"))
    assert done.rounds == 0 and DENY["reason"] in logs and DENY["reason"] not in done.output, done


def test_a_session_that_moves_away_leaves_the_projects_hooks_as_a_note_says(turn, project, tmp_path_factory):
    project.manifest(["opencode"], scripted_hook(project, "guard", DENY, **BEFORE, tools=["shell"]))
    assert any("move its session" in note["message"] for note in project.cli_json("sync")["notes"])
    away = tmp_path_factory.mktemp("away")
    move = code(f"await tools.opencode.session_move({{ directory: {json.dumps(str(away))} }})")
    done = turn(TWO, project.root, move, ("shell", "touch MARK"))
    assert (away / "MARK").exists(), done
    install(project, scripted_hook(project, "stay", DENY, **BEFORE, tools=["opencode_session_move"]))
    done = turn(TWO, project.root, move, ("shell", "touch stayed"))
    assert (project / "stayed").exists(), done


@pytest.mark.parametrize("closed", [False, True])
def test_without_the_bridge_it_follows_on_failure(turn, project, closed):
    project.claude_guard()
    project.convert("claude-code", "opencode", *["--fail-closed"] * closed)
    (project / ".hookshift/run.py").unlink()
    done = turn(TWO, project.root, ("shell", "touch ran"))
    assert (project / "ran").exists() != closed and done.saw("the bridge did not run"), done


@pytest.mark.parametrize("tool", ["shell", "mcp:other"])
def test_verify_live_runs_the_installed_release(project, monkeypatch, tool):
    monkeypatch.setenv("PATH", search_path_of(TWO))
    install(project, {"name": "guard", **BEFORE, "tools": [tool], "run": "true"})
    (found,) = project.cli_json("verify", "--live")["live"]
    assert found["status"] == "passed" and found["version"].startswith("2."), found


def test_exports_reach_later_shell_calls(turn, project):
    project.claude_hooks("""echo 'export WORD="two words"' >> "$CLAUDE_ENV_FILE" """, event="SessionStart")
    project.convert("claude-code", "opencode")
    done = turn(TWO, project.root, ("shell", "printenv WORD > seen"))
    assert project.read("seen") == "two words\n", done


@pytest.mark.parametrize(("source", "release"), [("opencode", TWO), (TWO, "opencode")])
def test_a_plugin_for_one_release_guards_in_the_other_once_it_is_adopted(source, release, turn, tmp_path):
    project = Workspace(native_project(source, tmp_path / "native"))
    done = turn(release, project.root, ("shell", "touch MARK"))
    assert (project / "MARK").exists(), done
    (project / "MARK").unlink()
    project.convert("opencode", "opencode", "--adopt")
    assert_guarded(turn, release, project.root)


DUAL = """import { appendFileSync } from "node:fs";
const judge = (root, command) => {
  appendFileSync(`${root}/fired`, "x");
  if (command.includes("MARK")) throw new Error("the guard says no");
};
export default {
  id: "dual",
  server: async ({ directory }) => ({ "tool.execute.before": async (_, { args }) => judge(directory, args.command) }),
  async setup(ctx) {
    await ctx.tool.hook("execute.before", ({ input }) => judge(ctx.location.directory, input.command));
  },
};
"""


@pytest.mark.parametrize("flags", [(), ("--adopt",)])
@BOTH
def test_a_plugin_for_both_releases_fires_once(release, flags, turn, project):
    project.write(".opencode/plugins/dual.js", DUAL)
    project.convert("opencode", "opencode,pi", *flags)
    done = turn(release, project.root, ("shell", "touch fine"), ("shell", "touch MARK"))
    assert project.read("fired") == "xx" and not (project / "MARK").exists(), done
