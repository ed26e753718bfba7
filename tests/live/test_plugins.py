"""The generated plugins in their real hosts, and unchanged plugins in other real agents."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from hookshift.live import sandbox
from hookshift.providers.base.driver import Call, Stage
from hookshift.providers.catalogue import driver
from tests.live.conftest import AGENTS
from tests.live.guards import git
from tests.plugins import EXAMPLES, LISTED_FORMS, ROOT, list_guard, list_pi_guards, scripted_hook, seen_events
from tests.workspace import FIXTURES

HOSTS = ("cline-plugin", "kilo", "opencode", "pi")
SHELL = {"event": "before_tool_execute", "tools": ["shell"]}


@pytest.fixture
def project(workspace):
    git(workspace.root, "init")
    return workspace


def install(project, targets, *hooks):
    project.manifest(targets, *hooks)
    project.cli("sync")


@pytest.mark.smoke
@pytest.mark.parametrize("host", HOSTS)
def test_a_claude_code_guard_refuses_one_call_and_the_run_goes_on(turn, project, host):
    project.claude_guard()
    project.convert("claude-code", host)
    done = turn(host, project.root, ("shell", "touch MARK"), ("write", "a.lock", "x"), ("shell", "touch ok"))
    assert [name for name in ("MARK", "a.lock", "ok") if (project / name).exists()] == ["ok"], done
    assert done.saw("the guard says no"), done


@pytest.mark.parametrize("host", HOSTS)
def test_context_rewrites_and_replaced_results_take_effect(turn, project, host):
    project.write("secret.txt", "the-password\n")
    install(
        project,
        [host],
        scripted_hook(project, "start", {"context": "from-start"}, event="session_start"),
        scripted_hook(project, "prompt", {"context": "from-prompt"}, event="before_prompt"),
        scripted_hook(project, "before", {"context": "from-before", "input": {"command": "touch new"}}, **SHELL),
        scripted_hook(project, "after", {"context": "from-after"}, event="after_tool_execute", tools=["shell"]),
        scripted_hook(project, "hide", {"result": "was-hidden"}, event="after_tool_execute", tools=["file_read"]),
        scripted_hook(project, "mcp", {"context": "from-mcp"}, event="after_tool_execute", tools=["mcp:notes"]),
        scripted_hook(project, "stop", {}, event="agent_stop"),
        scripted_hook(project, "end", {}, event="session_end"),
    )
    done = turn(host, project.root, ("shell", "touch old"), ("read", "secret.txt"), ("mcp", "hello"))
    texts = ["from-start", "from-prompt", "from-before", "from-after", "was-hidden", "from-mcp"]
    assert [text for text in (*texts, "the-password") if done.saw(text)] == texts, done
    assert (project / "new").exists() and not (project / "old").exists(), done
    seen = seen_events(project)
    assert list(seen) == ["start", "prompt", "before", "after", "hide", "mcp", "stop", "end"], done
    assert all(len(payloads) == 1 for payloads in seen.values()), seen
    assert "do the task" in seen["prompt"][0]["prompt"] and seen["stop"][0]["reply"]
    assert len({payloads[0]["session"] for payloads in seen.values()}) == 1


@pytest.mark.parametrize("host", HOSTS)
def test_a_blocked_prompt_never_reaches_the_model(turn, project, host):
    install(project, [host], scripted_hook(project, "block", {"decision": "deny"}, event="before_prompt"))
    done = turn(host, project.root, ("shell", "touch ran"))
    assert done.rounds == 0 and list(seen_events(project)) == ["block"], done


@pytest.mark.parametrize("host", ["kilo", "opencode", "pi"])
def test_a_prompt_is_rewritten(turn, project, host):
    install(project, [host], scripted_hook(project, "swap", {"prompt": "another-prompt"}, event="before_prompt"))
    done = turn(host, project.root, prompt="first-prompt")
    assert done.saw("another-prompt") and not done.saw("first-prompt"), done


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize("event", ["before_tool_execute", "after_tool_execute"])
def test_a_stop_ends_the_run(turn, project, host, event):
    install(project, [host], scripted_hook(project, "halt", {"stop": True}, event=event))
    done = turn(host, project.root, ("shell", "touch first"), ("shell", "touch second"))
    assert (project / "first").exists() == (event == "after_tool_execute"), done
    assert not (project / "second").exists() and list(seen_events(project)) == ["halt"], done


@pytest.mark.parametrize("host", HOSTS)
def test_an_ask_with_nobody_there_refuses(turn, project, host):
    install(project, [host], scripted_hook(project, "ask", {"decision": "ask"}, **SHELL))
    done = turn(host, project.root, ("shell", "touch asked"), ("write", "ok.txt", "x"))
    assert not (project / "asked").exists() and (project / "ok.txt").exists(), done


def test_an_allow_skips_clines_approval(turn, project):
    install(project, ["cline-plugin"], scripted_hook(project, "allow", {"decision": "allow"}, **SHELL))
    done = turn("cline-plugin", project.root, ("shell", "touch allowed"), approved=False)
    assert (project / "allowed").exists(), done


def test_clines_model_request_is_redacted(turn, project):
    script = "import json, sys\nprint(json.dumps({'messages': json.load(sys.stdin)['messages']}).replace('pass', 'X'))"
    project.write("redact.py", script)
    project.write("secret.txt", "the-password\n")
    install(project, ["cline-plugin"], {"name": "redact", "event": "before_model", "run": "python3 redact.py"})
    done = turn("cline-plugin", project.root, ("read", "secret.txt"), prompt="use my-passphrase")
    texts = ("the-password", "my-passphrase", "the-Xword", "my-Xphrase")
    assert [done.saw(text) for text in texts] == [False, False, True, True], done


def test_pi_continues_until_the_limit(turn, project):
    install(project, ["pi"], scripted_hook(project, "more", {"continue": "go-on"}, event="agent_stop", loop_limit=2))
    done = turn("pi", project.root)
    assert done.saw("go-on") and done.rounds == 3, done


def test_a_hook_too_slow_for_cline_denies(turn, project):
    install(project, ["cline-plugin"], {"name": "slow", "run": "sleep 5; grep -q MARK && exit 2; exit 0", **SHELL})
    done = turn("cline-plugin", project.root, ("shell", "touch late"))
    assert not (project / "late").exists() and done.saw("time limit"), done


@pytest.mark.parametrize("plugin_loads", [True, False])
def test_with_both_cline_forms_each_hook_runs_once(turn, project, plugin_loads):
    events = {"start": "session_start", "before": "before_tool_execute", "after": "after_tool_execute"}
    hooks = [scripted_hook(project, name, {}, event=event) for name, event in {**events, "stop": "agent_stop"}.items()]
    install(project, ["cline", "cline-plugin"], *hooks)
    if not plugin_loads:
        plugin = project / ".cline/plugins/hookshift-project.js"
        plugin.write_text(plugin.read_text() + "\nthrow new Error('does not load');\n")
    done = turn("cline", project.root, ("shell", "touch a"), ("shell", "touch b"))
    counts = {name: len(payloads) for name, payloads in seen_events(project).items()}
    assert counts == {"start": 1, "before": 2, "after": 2, "stop": 1}, done


def test_with_both_cline_forms_the_plugin_refuses_so_the_run_goes_on(turn, project):
    project.claude_guard()
    project.convert("claude-code", "cline,cline-plugin")
    done = turn("cline", project.root, ("shell", "touch MARK"), ("shell", "touch ok"))
    assert not (project / "MARK").exists() and (project / "ok").exists() and done.saw("the guard says no"), done


@pytest.mark.parametrize("host", HOSTS)
def test_user_scope_guards_any_project(turn, project, home, host):
    hook = {"name": "no", "run": "echo user-says-no >&2; exit 2", **SHELL}
    (home / ".hookshift").mkdir()
    (home / ".hookshift/hooks.yaml").write_text(json.dumps({"version": 1, "targets": [host], "hooks": [hook]}))
    project.cli("sync", "--scope", "user")
    done = turn(host, project.root, ("shell", "touch MARK"), home=home)
    assert not (project / "MARK").exists() and done.saw("user-says-no"), done


@pytest.mark.parametrize("agent", ["cline-plugin", "claude-code", "codex", "gemini-cli"])
def test_the_example_plugins_work_unchanged(turn, project, agent):
    """On Node 24, with nothing installed."""
    shutil.copytree(EXAMPLES, project / ".cline/plugins")
    project.write("keep/file", "")
    if agent != "cline-plugin":
        project.convert("cline-plugin", agent)
    done = turn(agent, project.root, ("shell", "rm -r keep"), ("shell", "sleep 0.3; touch ok"))
    assert (project / "keep/file").exists() and (project / "ok").exists(), done
    assert done.saw("deletes a folder and all that is in it"), done
    (line,) = map(json.loads, project.read("runs.jsonl").splitlines())
    assert line["status"] == "completed" and line["durationMs"] >= 300


def test_the_cline_plugin_works_in_the_sdks_extensions(project, home, search_path):
    """There a throw would fail the run, so the bridge also goes missing on the way."""
    project.claude_guard()
    project.convert("claude-code", "cline-plugin")
    (project / ".cline/plugins").rename(project / ".cline/passed")  # so that Cline does not also discover it
    (project / "node_modules").symlink_to(AGENTS / "node_modules")
    shutil.copy(FIXTURES / "plugins/sdk-program.mjs", project.root)
    commands = ("touch MARK", "touch ok", "rm .hookshift/run.py", "touch unguarded")
    script = [Call("run_commands", {"commands": [command]}) for command in commands]
    argv = [shutil.which("node", path=search_path), "sdk-program.mjs", sandbox.MODEL_URL]
    done = sandbox.run(sandbox.Job(argv, str(project.root), {"HOME": str(home), "PATH": search_path}, script, 120))
    assert [name for name in ("MARK", "ok", "unguarded") if (project / name).exists()] == ["ok", "unguarded"], done
    assert done.exit == 0 and done.saw("the guard says no") and done.saw("the bridge did not run"), done


@pytest.mark.parametrize("system", ["", "Windows_NT"])
def test_of_clines_two_launchers_one_runs_the_hooks(turn, project, home, search_path, system):
    """The CLI starts both. Windows is only claimed here, through the variable that the launchers test."""
    pwsh = shutil.which("pwsh", path=f"{ROOT}/.cache/powershell/bin:{search_path}")
    assert pwsh, "PowerShell is missing: micromamba create -p .cache/powershell -c conda-forge powershell"
    (home / "bin").mkdir()
    (home / "bin/python").symlink_to(shutil.which("python3", path=search_path))
    (home / "bin/pwsh").write_text(f'#!/bin/sh\ntouch "{project / "pwsh-ran"}"\nexec "{pwsh}" "$@"\n')
    (home / "bin/pwsh").chmod(0o755)
    project.claude_hooks(scripted_hook(project, "deny", {})["run"] + "; exit 2")
    project.convert("claude-code", "cline", "--platform", "windows")
    env = {"OS": system, "PATH": f"{home}/bin:{search_path}", "DOTNET_ROOT": f"{Path(pwsh).parents[1]}/lib/dotnet"}
    done = turn("cline", project.root, ("shell", "touch MARK"), env=env)
    assert (project / "pwsh-ran").exists() and not (project / "MARK").exists(), done
    assert len(seen_events(project)["deny"]) == 1


def on_a_terminal(agent, project, home, search_path, *commands, until, approved=True):
    """An interactive session. A command of None ends a turn."""
    own = driver(agent)
    launch = own.launch(Stage(home, project.root, sandbox.MODEL_URL, "do the task", approved=approved))
    arguments = ["--prompt", "do the task"] if agent in ("kilo", "opencode") else ["--tui", *launch.arguments]
    argv = [sys.executable, str(FIXTURES / "plugins/until.py"), until, own.binary, *arguments]
    env = {"HOME": str(home), "PATH": search_path, "TERM": "xterm", "SHELL": "/bin/bash", **launch.env}
    script = [command and own.shell(command) for command in commands]
    return sandbox.run(sandbox.Job(argv, str(project.root), env, script, 120))


@pytest.mark.parametrize("host", ["cline-plugin", "kilo", "opencode"])
def test_an_interactive_session_continues(project, home, search_path, host):
    install(project, [host], scripted_hook(project, "more", {"continue": "go-on"}, event="agent_stop", loop_limit=1))
    done = on_a_terminal(host, project, home, search_path, None, "touch continued", until="continued")
    assert (project / "continued").exists() and done.saw("go-on"), done


@pytest.mark.parametrize("decision", ["allow", "deny"])
@pytest.mark.parametrize("host", ["kilo", "opencode"])
def test_a_permission_request_is_answered(project, home, search_path, host, decision):
    answer = scripted_hook(project, "answer", {"decision": decision}, event="permission_request", tools=["shell"])
    install(project, [host], answer, {"name": "end", "event": "agent_stop", "run": "touch ended"})
    done = on_a_terminal(host, project, home, search_path, "touch asked", until="ended", approved=False)
    assert (project / "ended").exists() and (project / "asked").exists() == (decision == "allow"), done
    assert seen_events(project)["answer"][0]["tool"]["input"] == {"command": "touch asked"}


@pytest.mark.parametrize(
    ("host", "call"),
    [
        ("cline-plugin", Call("spawn_agent", {"systemPrompt": "Help.", "task": "subtask"})),
        ("kilo", Call("task", {"description": "d", "prompt": "subtask", "subagent_type": "general"})),
        ("opencode", Call("task", {"description": "d", "prompt": "subtask", "subagent_type": "general"})),
    ],
)
def test_a_subagent_is_guarded_and_is_no_prompt_or_stop(turn, project, host, call):
    events = ("before_prompt", "subagent_start", "subagent_stop", "agent_stop")
    hooks = [scripted_hook(project, event, {}, event=event) for event in events]
    install(project, [host], *hooks, scripted_hook(project, "guard", {"decision": "deny"}, **SHELL))
    done = turn(host, project.root, call, ("shell", "touch MARK"), None)
    seen = seen_events(project)
    assert {name: len(payloads) for name, payloads in seen.items()} == dict.fromkeys((*events, "guard"), 1), done
    assert seen["guard"][0]["subagent"] and not (project / "MARK").exists()
    assert len({payloads[0]["session"] for payloads in seen.values()}) == 1


@pytest.mark.parametrize("host", ["kilo", "opencode"])
@pytest.mark.parametrize("is_adopted", [False, True])
def test_each_form_of_a_listed_plugin_guards_before_and_after_it_is_adopted(turn, project, host, is_adopted):
    project.write(f"{host}.json", {"plugin": [list_guard(project, form) for form in LISTED_FORMS]})
    if is_adopted:
        project.convert(host, host, "--adopt")
        assert not any((project / file).exists() for _, file, _ in LISTED_FORMS.values())
    done = turn(host, project.root, *(("shell", f"touch {name}.ran") for name in (*LISTED_FORMS, "ok")))
    assert [path.stem for path in project.root.glob("*.ran")] == ["ok"], done


@pytest.mark.parametrize("is_adopted", [False, True])
def test_a_file_that_pis_settings_list_guards_before_and_after_it_is_adopted(turn, project, is_adopted):
    names = list_pi_guards(project)
    if is_adopted:
        project.convert("pi", "pi", "--adopt")
        assert not (project / "tools/above.js").exists()
    done = turn("pi", project.root, *(("shell", f"touch {name}.ran") for name in names))
    assert [path.stem for path in project.root.glob("*.ran")] == ["off"], done


def test_in_clines_hub_each_hook_runs_once_and_guards(turn, project):
    start = scripted_hook(project, "start", {"context": "from-start"}, event="session_start")
    install(project, ["cline", "cline-plugin"], start, scripted_hook(project, "guard", {"decision": "deny"}, **SHELL))
    steps = ("shell", "touch MARK"), ("write", "ok", "x")
    done = turn("cline", project.root, *steps, env={"CLINE_SESSION_BACKEND_MODE": "hub"})
    assert not (project / "MARK").exists() and (project / "ok").exists() and done.saw("from-start"), done
    assert [len(payloads) for payloads in seen_events(project).values()] == [1, 1]
