"""`hookshift package`. The packaged hooks are really run, as each agent would start them."""

import json
import os
import shutil
import subprocess

import pytest

from hookshift.canonical import event as ev
from hookshift.canonical.decision import Answer, combine
from hookshift.canonical.event import Event
from hookshift.canonical.tool import ToolCall
from hookshift.providers.base.provider import native_event
from hookshift.providers.catalogue import package_format
from hookshift.providers.registry import provider
from tests.packaging import (
    FOLDER_CONTEXT,
    MANIFEST,
    PLUGIN_CONTEXT,
    claude_plugin,
    cline_folder,
    command_hook,
    packaged,
    run_package,
)
from tests.plugins import cline_plugin, run_module
from tests.repositories import Repository
from tests.workspace import GUARD, Workspace, notes_with

WITH_ENTRIES = ("claude-code", "codex", "copilot-cli", "cursor", "factory-droid", "gemini-cli", "qwen-code")
PACK = ".hookshift/packs/team-guards"


def fire(agent, package, project, name=ev.BEFORE_TOOL, command=None):
    """Runs a package's entries for one event, and reads their answers by the agent's rules."""
    owner, root = provider(agent), str(project.root)
    wire = owner.wire
    event = Event(name, native=native_event(wire, name), root=root, cwd=root, session="s", cause="start")
    if command:
        call = ToolCall("shell", {"command": command})
        event = event.but(calls=(call,), tool_name=wire.name_of(call), tool_input=wire.input_of(call, event))
    groups = json.loads((package / "hooks/hooks.json").read_text())["hooks"][event.native]
    decisions = []
    for handler in (handler for group in groups for handler in group.get("hooks", [group])):
        text = (handler.get("command") or handler["bash"]).replace(package_format(agent).root, str(package))
        done = subprocess.run(
            ["sh", "-c", text],
            input=json.dumps(wire.write_event(event)),
            cwd=package if agent in ("copilot-cli", "cursor") else root,
            env={**os.environ, **wire.environment(event), "PWD": root},
            capture_output=True,
            text=True,
        )
        decisions.append(wire.parse_answer(event, Answer(done.stdout, done.stderr, done.returncode)))
    return combine(decisions)


def verdicts(agent, package, project, *commands):
    return [fire(agent, package, project, command=command).verdict for command in commands]


@pytest.fixture
def plugin(tmp_path):
    return claude_plugin(tmp_path / "plugin")


@pytest.fixture
def out(tmp_path):
    return Workspace(tmp_path / "dist")


@pytest.fixture(scope="module")
def shipped(tmp_path_factory):
    """Every package of both sources, moved to another place, with the sources gone."""
    top = tmp_path_factory.mktemp("shipped")
    for make, folder in ((claude_plugin, "plugin"), (cline_folder, "rules/.clinerules/hooks")):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("HOME", str(top / "home"))
            run_package(make(top / "made" / folder).root, top / "made/dist", "all")
        shutil.copytree(top / "made/dist", top / "it's here", dirs_exist_ok=True)
        shutil.rmtree(top / "made")
    return top / "it's here"


@pytest.mark.parametrize("agent", WITH_ENTRIES)
def test_two_packages_each_run_their_own_hooks_in_any_project(agent, shipped, workspace):
    guards, rules = shipped / agent / "team-guards", shipped / agent / "rules"
    assert verdicts(agent, guards, workspace, "touch MARK", "touch OTHER") == ["deny", "pass"]
    assert verdicts(agent, rules, workspace, "touch MARK", "touch OTHER") == ["pass", "deny"]
    assert fire(agent, guards, workspace, ev.SESSION_START).context == PLUGIN_CONTEXT
    assert fire(agent, rules, workspace, ev.SESSION_START).context == FOLDER_CONTEXT
    assert list(workspace.snapshot()) == ["started"]


def test_a_node_package_runs_the_guard(shipped, workspace):
    shutil.copytree(shipped / "opencode/team-guards", workspace / "installed")
    script = """
    const hooks = await plugin.hookshift_user({ directory: process.cwd(), worktree: "/" });
    for (const command of ["touch MARK", "ls"]) {
      const asked = hooks["tool.execute.before"]({ tool: "bash", sessionID: "s" }, { args: { command } });
      report(await asked.then(() => "ran", (error) => error.message));
    }"""
    (workspace / "installed/package.json").unlink()  # an older Node needs the "type" that run_module writes
    assert run_module(workspace, "installed/index.js", script) == ["the guard says no", "ran"]


def test_it_works_where_nothing_can_be_written(plugin, out, workspace):
    run_package(plugin.root, out.root, "codex")
    package = out / "codex/team-guards"
    (package / ".hookshift/__pycache__").touch()  # this stops root too, whom no mode does
    subprocess.run(["chmod", "-R", "a-w", out.root], check=True)
    before = out.snapshot()
    assert verdicts("codex", package, workspace, "touch MARK", "ls") == ["deny", "pass"]
    assert out.snapshot() == before
    subprocess.run(["chmod", "-R", "u+w", out.root], check=True)


def test_it_works_beside_the_projects_own_hookshift(shipped, workspace):
    workspace.manifest(["codex"], {"name": "own", "event": "before_tool_execute", "run": "! grep -q OWN || exit 2"})
    workspace.cli("sync")
    package = shipped / "codex/team-guards"
    assert verdicts("codex", package, workspace, "touch MARK", "touch OWN") == ["deny", "pass"]
    assert [workspace.shell("codex", each).verdict for each in ("touch MARK", "touch OWN")] == ["pass", "deny"]


def test_to_a_project_a_package_is_a_plugin_like_any_other(plugin, workspace):
    run_package(plugin.root, workspace / "market", "claude-code")
    market = {"team-guards": {"source": {"source": "directory", "path": "./market"}}}
    settings = {"extraKnownMarketplaces": market, "enabledPlugins": {"team-guards@team-guards": True}}
    workspace.write(".claude/settings.json", settings)
    before = workspace.snapshot()
    workspace.cli("uninstall")
    assert workspace.snapshot() == before
    workspace.convert("claude-code", "gemini-cli", "--allow-loss")
    assert [workspace.shell("gemini-cli", each).verdict for each in ("touch MARK", "ls")] == ["deny", "pass"]


def test_the_same_input_gives_the_same_bytes(plugin, out, tmp_path):
    run_package(plugin.root, out.root, "all")
    elsewhere = claude_plugin(tmp_path / "deeper/copy")
    (elsewhere / "context.txt").chmod(0o600)
    run_package(elsewhere.root, elsewhere / "first", "pi")
    run_package(elsewhere.root, elsewhere / "build", "qwen-code,codex")
    run_package(elsewhere.root, elsewhere / "build", "all")
    assert Workspace(elsewhere / "build").snapshot() == out.snapshot()
    assert not [file for file in out.root.rglob("*") if file.is_file() and str(tmp_path).encode() in file.read_bytes()]


def test_check_tells_stale_output_and_writes_nothing(plugin, out, workspace):
    run_package(plugin.root, out / "absent", "codex", "--check", expect=1)
    assert out.snapshot() == {}
    run_package(plugin.root, out.root, "codex")
    fire("codex", out / "codex/team-guards", workspace, command="ls")  # this leaves a cache
    assert packaged(plugin.root, out.root, "codex", "--check")["files"] == []
    (plugin / "context.txt").rename(plugin / "renamed.txt")
    (out / f"codex/team-guards/{PACK}/scripts/guard.py").chmod(0o644)
    before = out.snapshot()
    stale = packaged(plugin.root, out.root, "codex", "--check", expect=1)["files"]
    assert {file["path"].rpartition("/")[2]: file["action"] for file in stale} == {
        "context.txt": "remove",
        "renamed.txt": "create",
        "guard.py": "update",
        "hookshift-packages.json": "update",
    }
    assert out.snapshot() == before
    run_package(plugin.root, out.root, "codex")
    assert "is up to date" in " ".join(run_package(plugin.root, out.root, "codex", "--check").stdout.split())


def test_each_package_carries_the_description_and_the_unchanged_scripts(plugin, out):
    options = {"token": {"type": "string", "title": "Token", "description": "Yours", "sensitive": True}}
    plugin.write(".claude-plugin/plugin.json", {**MANIFEST, "userConfig": options})
    plugin.write("LICENSE", "The licence.")
    packages = packaged(plugin.root, out.root, "all")["packages"]
    assert sorted(each["agent"] for each in packages) == sorted([*WITH_ENTRIES, "cline", "opencode", "pi"])
    for each in packages:
        package = Workspace(out / each["path"])
        manifest = package.json(package_format(each["agent"]).manifest)
        assert {key: manifest[key] for key in MANIFEST} == MANIFEST
        assert manifest.get("userConfig") == (options if each["agent"] == "claude-code" else None)
        assert (package.read("LICENSE"), package.read(f"{PACK}/scripts/guard.py")) == ("The licence.", GUARD)


def test_flags_describe_a_folder_that_has_no_manifest(tmp_path, out):
    flags = [word for key, value in MANIFEST.items() for word in (f"--{key}", value)]
    run_package(cline_folder(tmp_path / "hooks").root, out.root, "gemini-cli", *flags)
    assert out.json("gemini-cli/team-guards/gemini-extension.json") == MANIFEST


def test_a_manifest_is_packaged_with_its_policy(tmp_path, out, workspace):
    source = Workspace(tmp_path / "Our Rules")
    source.write("refuse.sh", "#!/bin/sh\n! grep -q MARK || exit 2\n", executable=True)
    hook = {"name": "refuse", "event": "before_tool_execute", "run": "./refuse.sh"}
    source.manifest(["cline"], hook, policy={"rules": [{"tools": ["shell"], "command": "^rm ", "decision": "deny"}]})
    run_package(source / ".hookshift/hooks.yaml", out.root, "codex")
    assert verdicts("codex", out / "codex/our-rules", workspace, "touch MARK", "rm x", "ls") == ["deny", "deny", "pass"]


def test_a_manifests_packs_are_not_dropped_in_silence(plugin, out, workspace):
    workspace.manifest(["codex"], {"name": "own", "event": "session_start", "run": "true"})
    workspace.cli("install", plugin.root, "--copy", "--to", "codex")
    notes = packaged(workspace.root, out.root, "codex", expect=1)["notes"]
    assert [note["field"] for note in notes_with(notes, guard_lost=True)] == ["team-guards"]


def test_a_plugin_is_picked_from_a_marketplace(tmp_path, out, workspace):
    market = Workspace(tmp_path / "market")
    claude_plugin(market / "plugins/guards")
    listed = [{"name": "guards", "source": "./plugins/guards"}]
    market.write(".claude-plugin/marketplace.json", {"name": "ours", "owner": {"name": "us"}, "plugins": listed})
    assert "--plugin" in run_package(market.root, out.root, "codex", expect=2).stderr
    run_package(market.root, out.root, "codex", "--plugin", "guards")
    assert verdicts("codex", out / "codex/team-guards", workspace, "touch MARK") == ["deny"]


def test_a_lost_guard_exits_1_and_is_said_first(plugin, out):
    guard = command_hook('"${CLAUDE_PLUGIN_ROOT}/scripts/guard.py"', matcher="Read")
    plugin.write("hooks/hooks.json", {"hooks": {"PreToolUse": guard}})
    shown = run_package(plugin.root, out.root, "codex,pi", expect=1).stdout
    assert "1 guard is lost in Codex." in " ".join(shown.partition("GUARD LOST")[0].split())
    assert "pi install ./pi/team-guards" in shown
    run_package(plugin.root, out.root, "codex,pi", "--allow-loss")


def test_ignored_files_stay_out_and_an_ignored_script_is_a_lost_guard(plugin, out):
    Repository(plugin.root)
    plugin.write(".gitignore", ".env\n")
    plugin.write(".env", "TOKEN=secret")
    run_package(plugin.root, out.root, "codex")
    assert not list(out.root.rglob(".env")) and not list(out.root.rglob(".git"))
    plugin.write(".gitignore", ".env\nguard.py\n")
    assert notes_with(packaged(plugin.root, out.root, "codex", expect=1)["notes"], guard_lost=True, target="codex")


def test_links_become_files(plugin, out, workspace):
    (plugin / "scripts").rename(plugin / "real")
    (plugin / "scripts").symlink_to("real")
    (plugin / "real/guard.py").rename(plugin / "guard.py")
    (plugin / "real/guard.py").symlink_to("../guard.py")
    run_package(plugin.root, out.root, "codex")
    assert not any(path.is_symlink() for path in out.root.rglob("*"))
    assert verdicts("codex", out / "codex/team-guards", workspace, "touch MARK") == ["deny"]


@pytest.mark.parametrize(
    ("agent", "manifest", "script"),
    [
        ("claude-code", ".claude-plugin/plugin.json", '"$CLAUDE_PLUGIN_ROOT/say.sh"'),
        ("qwen-code", "qwen-extension.json", '"${CLAUDE_PLUGIN_ROOT}/say.sh"'),
    ],
)
def test_a_hook_on_an_agents_own_event_finds_its_script(agent, manifest, script, out, workspace):
    workspace.write(manifest, MANIFEST)
    workspace.write("say.sh", "#!/bin/sh\necho found\n", executable=True)
    workspace.write("hooks/hooks.json", {"hooks": {"PostToolBatch": command_hook(script)}})
    shown = packaged(workspace.root, out.root, f"{agent},pi", "--from", agent)
    assert [each["agent"] for each in shown["packages"]] == [agent]
    assert not notes_with(shown["notes"], target=agent, status="not-portable")
    package = Workspace(out / shown["packages"][0]["path"])
    command = package.json("hooks/hooks.json")["hooks"]["PostToolBatch"][0]["hooks"][0]["command"]
    if agent == "qwen-code":  # it pastes the folder, and sets no variable
        command, variables = command.replace("${CLAUDE_PLUGIN_ROOT}", str(package.root)), {}
    else:
        variables = {"CLAUDE_PLUGIN_ROOT": str(package.root)}
    assert subprocess.check_output(command, shell=True, env=variables, text=True) == "found\n"


def test_a_plugin_module_is_packaged_with_word_of_node(out, workspace, tmp_path):
    source = Workspace(tmp_path / "sdk")
    source.write("guard.js", cline_plugin('beforeTool: () => ({ skip: true, reason: "never" })'))
    notes = packaged(source.root, out.root, "codex")["notes"]
    assert notes_with(notes, code="interpreter-missing", field="node")
    assert fire("codex", out / "codex/sdk", workspace, command="ls").reason == "never"
    fire("codex", out / "codex/sdk", workspace, ev.SESSION_END)  # this ends the plugin host


def test_fail_closed_refuses_when_the_bridge_is_gone(plugin, out, workspace):
    run_package(plugin.root, out.root, "claude-code", "--fail-closed")
    (out / "claude-code/team-guards/.hookshift/bridge.bundle").unlink()
    refusal = fire("claude-code", out / "claude-code/team-guards", workspace, command="ls")
    assert refusal.verdict == "deny" and "the hooks of team-guards did not run" in refusal.reason


def test_only_its_own_files_are_replaced(plugin, out, tmp_path):
    out.write("README.md", "Mine.")
    out.write(".claude-plugin/marketplace.json", "{}")
    before = out.snapshot()
    assert "--force" in run_package(plugin.root, out.root, "claude-code", expect=2).stderr
    assert out.snapshot() == before
    run_package(plugin.root, out.root, "claude-code", "--force")
    other = cline_folder(tmp_path / "rules")
    assert "holds the packages of team-guards" in run_package(other.root, out.root, "pi", expect=2).stderr
    run_package(other.root, out.root, "pi", "--force")
    assert sorted(os.listdir(out.root)) == ["README.md", "hookshift-packages.json", "pi"]


def test_a_record_cannot_lead_out_of_the_folder(plugin, out):
    out.write("hookshift-packages.json", {"name": "team-guards", "files": {"pi": {"../plugin/context.txt": "0"}}})
    run_package(plugin.root, out.root, "pi", "--force", expect=2)
    assert plugin.read("context.txt") == PLUGIN_CONTEXT


@pytest.mark.parametrize(
    ("path", "to", "flags", "cause"),
    [
        ("absent", "pi", (), "does not exist"),
        ("context.txt", "pi", (), "neither a folder nor a hooks.yaml"),
        ("scripts", "pi", (), "no hooks found"),
        (".", "pi,kiro", (), "no package can be made for kiro"),
        (".", "codx", (), "Did you mean codex?"),
        (".", "pi", ("--name", "../Up"), "lower-case letters"),
        (".", "pi", ("--version", "../1"), "is no version"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(plugin, out, path, to, flags, cause):
    assert cause in run_package(plugin / path, out.root, to, *flags, expect=2).stderr
    assert out.snapshot() == {}


def test_the_source_is_never_the_output(plugin):
    assert "another folder" in run_package(plugin.root, plugin.root, "pi", "--force", expect=2).stderr


def test_no_remedy_asks_for_a_step_that_a_package_does_not_have(tmp_path):
    plugin = claude_plugin(tmp_path / "plugin")
    plugin.write("package.json", {"dependencies": {"zod": "1"}})
    plugin.write("scripts/check.js", 'require("zod"); require("../../outside.js"); process.exit(2);\n')
    commands = ('node "${CLAUDE_PLUGIN_ROOT}/scripts/check.js"', '"${CLAUDE_PLUGIN_ROOT}/scripts/gone.sh"')
    late = {"type": "command", "command": 'echo \'{"systemMessage": "late"}\'', "async": True}
    guards = [group for command in (*commands, 'echo "$CLAUDE_CODE_ENTRYPOINT"') for group in command_hook(command)]
    plugin.write("hooks/hooks.json", {"hooks": {"PreToolUse": guards, "PostToolUse": [{"hooks": [late]}]}})
    notes = packaged(plugin.root, tmp_path / "out", "gemini-cli", "--allow-loss")["notes"]
    assert len(notes_with(notes, code="not-copied")) == 3 and notes_with(notes, code="variable")
    remedies = " ".join(note["remedy"] or "" for note in notes)
    assert not [step for step in ("link the pack", "each clone", "manifest", " sync") if step in remedies]

    (plugin / "link").symlink_to(tmp_path)
    refusal = run_package(plugin.root, tmp_path / "out", "gemini-cli", expect=2).stderr
    assert "leaves the pack" in refusal and "link the pack" not in " ".join(refusal.split())


def test_no_note_speaks_of_a_manifest_or_a_copy_that_the_author_does_not_have(plugin, out):
    labelled = {"type": "command", "command": "true", "statusMessage": "Wait", "unheard": 1, "timeout": 9000}
    handlers = [labelled, {"type": "prompt", "prompt": "Is it safe?"}, {"type": "prompt"}]
    plugin.write("hooks/hooks.json", {"hooks": {"PreToolUse": [{"hooks": handlers}], "Setup": command_hook("true")}})
    notes = packaged(plugin.root, out.root, "codex", "--allow-loss")["notes"]
    assert {"event", "handler-type", "handler-field"} <= {note["code"] for note in notes}
    said = " ".join(f"{note['message']} {note['remedy']}" for note in notes)
    assert "hooks/hooks.json:" in said
    assert not [words for words in ("manifest", "convert again", PACK) if words in said]
