import math
import os
import re
import subprocess
import time

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from hookshift import api
from hookshift.bridge import policy
from hookshift.canonical.event import BEFORE_TOOL
from hookshift.convert.manifest.built_in import policy_hook, route_settings
from hookshift.providers.registry import provider
from tests.bridge.calls import EXAMPLE_POLICY, call, journal, modules_loaded, send, tool_payload
from tests.names import AGENTS
from tests.scopes import name_in


def verdict(rules, tool, *, agent="claude-code", default="pass", root="/project", seconds=math.inf, **given):
    target = provider(agent)
    route = {"name": "policy", **route_settings(policy_hook("policy", {"default": default, "rules": rules}), target)}
    native = next(native for native, on in target.wire.events.items() if on.names[0] == BEFORE_TOOL)
    payload = tool_payload(tool, **given) | {"toolCall": {"toolName": tool, "input": given}}
    return policy.judge(route, target.wire, target.wire.parse_event(native, payload, str(root))[0], seconds).verdict


def rule(decision, *tools, **more):
    return {"decision": decision, **({"tools": list(tools)} if tools else {}), **more}


@pytest.mark.parametrize("agent", [name for name in AGENTS if provider(name).is_source])  # whose answers we can read
def test_the_example_holds_in_every_agent(workspace, agent):
    workspace.manifest([agent], policy=EXAMPLE_POLICY, journal=True)
    workspace.cli("sync")
    pushed = call(workspace, agent, "shell", command="echo git push --force > marker")
    assert pushed.verdict == "deny" and "No force pushes." in pushed.reason
    assert call(workspace, agent, "file_write", path=f"{workspace.root}/a/../.env", content="A=1").verdict == "deny"
    assert call(workspace, agent, "shell", command="git push").verdict == "pass"
    recorded = journal(workspace.base(agent))
    assert [(each["agent"], each["tool"], each["decision"], each["hook"]) for each in recorded] == [
        (agent, "shell", "deny", name_in(agent, "policy")),
        (agent, "file_write", "deny", name_in(agent, "policy")),
        (agent, "shell", "pass", None),
    ]


def test_a_policy_alone_is_reached_through_the_agents_own_matcher(workspace):
    workspace.manifest(["claude-code", "gemini-cli"], policy=EXAMPLE_POLICY)
    workspace.cli("sync")
    assert workspace.shell("gemini-cli", "git push --force").verdict == "deny"
    assert workspace.file("claude-code", "file_edit", "sub/.env").verdict == "deny"
    assert workspace.file("claude-code", "file_read", "a.txt").verdict == "allow"
    assert call(workspace, "claude-code", "web_fetch", url="https://example.com").verdict == "ask"
    assert call(workspace, "gemini-cli", "web_fetch", url="https://example.com", prompt="x").verdict == "deny"
    assert not (workspace / ".hookshift/journal.jsonl").exists()


@pytest.mark.parametrize(
    "command",
    [
        "rm -rf x",
        "ls; rm -rf x",
        "ls &&\n  rm -rf x",
        "A=1 rm  '-rf' x",
        "echo $(rm -rf x)",
        "rm \\\n-rf x",
        "{ rm -rf x; }",
        'A="a b" rm -rf x',
        "bash <<EOF\nrm -rf x\nEOF",
    ],
)
def test_a_denial_finds_its_command_within_a_line(command):
    assert verdict([rule("deny", command="^rm -rf")], "Bash", command=command) == "deny"


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("git status", "allow"),
        ("git status -s 2>&1 | grep 'a|b;c'", "allow"),
        ("git status; touch x", "pass"),
        ("git status\ntouch x", "pass"),
        ("git status & touch x", "pass"),
        ("touch x git status", "pass"),
        ("git status > x", "pass"),
        ("git status $(grep x)", "pass"),
        ('git status "`touch x`"', "pass"),
        ("git status \\'; touch x; grep \\'", "pass"),
        ("git status # '\ntouch x # '", "pass"),
        ("PAGER=x git status", "pass"),
        ("", "pass"),
    ],
)
def test_an_allow_has_to_cover_every_part(command, expected):
    rules = [rule("allow", command="git status.*"), rule("allow", command="grep ")]
    assert verdict(rules, "Bash", command=command) == expected
    assert verdict(rules, "Bash", command=command, default="deny") == expected.replace("pass", "deny")


@given(
    st.lists(st.sampled_from([*" ;&|'\"\\#\n$`(){}<", "ok ", "mark ", " mark", "2>&1", "$'"]), max_size=9).map("".join)
)
@example("'; mark ; ok '")
def test_bash_runs_no_other_command_in_an_allowed_line(tail):
    commands, is_plain = policy.commands_in("ok " + tail)
    if is_plain and all(command.startswith("ok") for command in commands):
        script = f"ok() {{ :; }}; mark() {{ echo MARKED >&3; }}; exec 3>&1\nok {tail}"
        assert "MARKED" not in subprocess.run(["bash", "-c", script], input="", capture_output=True, text=True).stdout


@given(
    st.lists(st.sampled_from([*"ab*+?|^. ", "{0}", "(a)", r"\b", "[ab]"]), max_size=5).map("".join),
    st.text("ab ", max_size=5),
)
@example("ab?", "a")
@example("a|b", "b")
def test_the_shortcut_never_hides_a_match(pattern, text):
    try:
        matches = re.search(pattern, text)
    except re.error:
        return
    assert not matches or policy.literal_opening(pattern) in text


def test_the_strictest_rule_wins_in_any_order():
    rules = [
        rule("allow", "shell"),
        rule("pass", command="git"),
        rule("ask", command="push"),
        rule("deny", command="-f"),
    ]
    for order in (rules, rules[::-1]):
        commands = ("ls", "git log", "git push", "git push -f")
        assert [verdict(order, "Bash", command=each) for each in commands] == ["allow", "pass", "ask", "deny"]


def test_an_ask_for_one_part_does_not_lift_the_default_for_the_rest():
    rules = [rule("ask", command="git push")]
    assert verdict(rules, "Bash", command="git push", default="deny") == "ask"
    assert verdict(rules, "Bash", command="git push; touch x", default="deny") == "deny"


def test_each_command_of_a_batch_is_judged():
    rules = [rule("allow", command="ls"), rule("deny", command="^rm")]
    batches = (["ls", "ls -l"], ["ls", "pwd"], ["ls", "rm x"])
    found = [verdict(rules, "run_commands", agent="cline-plugin", commands=each) for each in batches]
    assert found == ["allow", "pass", "deny"]


@pytest.mark.parametrize("path", [".env", "./a/../.env", "/project/.env", "//project//sub/.env", "../project/.env"])
def test_every_spelling_of_a_path_is_caught(path):
    assert verdict(EXAMPLE_POLICY["rules"], "Write", file_path=path) == "deny"
    assert verdict(EXAMPLE_POLICY["rules"], "Write", file_path=path + ".example") == "pass"


@pytest.mark.parametrize(
    "section",
    ["*** Add File: .env\n+A=1", "*** Delete File: .env", "*** Update File: b\n*** Move to: .env\n@@\n-a\n+b"],
)
def test_each_file_of_a_patch_is_judged(section):
    patch = f"*** Begin Patch\n*** Add File: a.txt\n+text\n{section}\n*** End Patch"
    assert verdict(EXAMPLE_POLICY["rules"], "apply_patch", agent="codex", command=patch) == "deny"
    assert verdict(EXAMPLE_POLICY["rules"], "apply_patch", agent="codex", command=patch.replace(".env", "c")) == "pass"


def test_links_neither_dodge_a_denial_nor_stretch_an_allow(workspace, tmp_path):
    workspace.write("src/a.txt", "")
    (workspace / "src/settings").symlink_to("../.env")
    (workspace / "src/out").symlink_to(tmp_path)
    rules = [rule("deny", path=".env"), rule("allow", path="./src/")]
    paths = ("src/a.txt", "src/settings", "src/out/x")
    assert [verdict(rules, "Write", root=workspace.root, file_path=each) for each in paths] == ["allow", "deny", "pass"]


def test_paths_outside_the_project(home):
    rules = [rule("allow", path="**"), rule("deny", path="~/.ssh/**")]
    paths = ("a", "/etc/hosts", f"{home}/.ssh/id", "~/.ssh/id")
    assert [verdict(rules, "Read", file_path=each) for each in paths] == ["allow", "pass", "deny", "deny"]


@pytest.mark.parametrize(
    ("agent", "spelling"), [("claude-code", "mcp__{}__{}"), ("gemini-cli", "mcp_{}_{}"), ("cline-plugin", "{}__{}")]
)
def test_mcp_servers_and_tools_can_be_named(agent, spelling):
    rules = [rule("ask", "mcp:my-notes"), rule("deny", "mcp:my-notes/drop_all")]
    tools = [spelling.format(*each) for each in (("my-notes", "add"), ("my-notes", "drop_all"), ("other", "drop_all"))]
    assert [verdict(rules, tool, agent=agent) for tool in tools] == ["ask", "deny", "pass"]


@pytest.mark.parametrize(
    ("agent", "plain", "ambiguous"),
    [
        ("claude-code", "mcp__notes__add", "mcp__notes__other__add"),
        ("copilot-cli", "notes-add", "notes-other-add"),
        ("factory-droid", "notes___add", "notes___other___add"),
        ("cline-plugin", "notes__add", "notes__other__add"),
        ("gemini-cli", "mcp_notes_add", "mcp_notes_other_add"),
    ],
)
@pytest.mark.parametrize("decision", ["allow", "pass", "ask"])
def test_a_name_that_may_be_another_servers_keeps_the_default(agent, plain, ambiguous, decision):
    rules = [rule(decision, "mcp:notes")]
    assert [verdict(rules, tool, agent=agent, default="deny") for tool in (plain, ambiguous)] == [decision, "deny"]
    assert verdict(rules, ambiguous, agent=agent) == ("ask" if decision == "ask" else "pass")
    assert verdict([rule(decision, "mcp")], ambiguous, agent=agent, default="deny") == decision


def test_a_server_that_the_agent_names_apart_is_in_no_doubt():
    wire, rules = provider("gemini-cli").wire, [rule("allow", "mcp:notes")]
    verdicts = []
    for server, tool in (("notes", "add_note"), ("notes_add", "note")):
        payload = tool_payload("mcp_notes_add_note") | {"mcp_context": {"server_name": server, "tool_name": tool}}
        event = wire.parse_event("BeforeTool", payload, "/project")[0]
        verdicts.append(policy.judge({"name": "p", "default": "deny", "rules": rules}, wire, event, math.inf).verdict)
    assert verdicts == ["allow", "deny"]


def test_a_tool_that_is_named_in_full_is_permitted():
    rules = [rule("allow", "mcp:my-notes/add-note")]
    assert verdict(rules, "my-notes-add-note", agent="copilot-cli", default="deny") == "allow"


def test_a_permission_tells_names_apart_where_the_agent_does():
    rules = [rule("allow", "mcp:my-notes")]
    tools = ["mcp__my-notes__add", "mcp__my_notes__add", "mcp__My-Notes__add"]
    assert [verdict(rules, tool) for tool in tools] == ["allow", "pass", "pass"]
    assert verdict(rules, "mcp__my_notes__add", agent="codex") == "allow"


def test_a_patch_that_cannot_be_read_needs_a_permission_for_every_change():
    some, every = [rule("allow", "file_edit")], [rule("allow", "file_edit", "file_write", "file_delete")]
    assert [verdict(rules, "apply_patch", agent="codex", command="?") for rules in (some, every)] == ["pass", "allow"]


def test_a_call_that_cannot_be_read_is_refused_only_where_a_refusal_might_match():
    assert verdict(EXAMPLE_POLICY["rules"], "Bash", cmd="ls") == "deny"
    assert verdict([rule("deny", "file_write", path=".env")], "apply_patch", agent="codex", command="?") == "deny"
    assert verdict([rule("allow", command=".*")], "Bash", cmd="ls") == "pass"


def test_a_regex_that_never_ends_refuses_the_call():
    assert verdict([rule("ask", command="(a+)+$")], "Bash", command="a" * 60 + "!", seconds=0) == "deny"


def test_the_time_limit_is_not_taken_for_an_error_of_the_file_system(monkeypatch):
    lstat = os.lstat
    monkeypatch.setattr(os, "lstat", lambda path: time.sleep(0.3 * (path == "/project")) or lstat(path))
    assert verdict([rule("ask", path=".env")], "Read", file_path="a", seconds=0) == "deny"


@pytest.mark.parametrize(("rewritten", "expected"), [("git push --force", "deny"), ("git push", "pass")])
def test_it_judges_the_input_that_the_hooks_have_left(workspace, rewritten, expected):
    workspace.write("answer.json", {"input": {"command": rewritten}})
    hook = {"name": "policy", "event": BEFORE_TOOL, "run": "cat answer.json"}
    workspace.manifest(["claude-code"], hook, policy=EXAMPLE_POLICY)
    workspace.cli("sync")
    assert workspace.shell("claude-code", "git push --force-with-lease").verdict == expected


def test_a_payload_that_cannot_be_read_is_refused_and_recorded(workspace):
    workspace.manifest(["claude-code"], policy=EXAMPLE_POLICY, journal=True)
    workspace.cli("sync")
    assert send(workspace, "claude-code", "PreToolUse", "{not json").verdict == "deny"
    assert [(each["decision"], each["tool"]) for each in journal(workspace)] == [("deny", None)]


def test_what_a_call_imports(workspace):
    def imported(**settings):
        workspace.manifest(["gemini-cli"], {"name": "hook", "event": BEFORE_TOOL, "run": "true"}, **settings)
        workspace.cli("sync")
        payload = tool_payload("run_shell_command", command="ls -l")
        return {name.rpartition(".")[2] for name in modules_loaded(workspace, "gemini-cli", "BeforeTool", payload)}

    assert not imported() & {"policy", "record", "trace", "log_file", "scrub", "redaction", "shell"}
    both = imported(policy=EXAMPLE_POLICY, journal=True)
    assert {"policy", "record"} <= both and not both & {"re", "json", "hashlib", "enum", "subprocess", "typing"}


@pytest.mark.parametrize(
    ("condition", "tried", "named"),
    [
        ("files: ['.env*', '!.env.example']", {"read": ".env"}, ".env*, !.env.example"),
        ("tools: [shell], arguments: {command: 'ls*'}", {"shell": "ls"}, "command: ls*"),
    ],
)
def test_a_reason_names_a_list_or_a_mapping_as_plain_text(workspace, condition, tried, named):
    rules = f"[{{{condition}, decision: deny}}]"
    workspace.write(".hookshift/hooks.yaml", f"targets: [claude-code]\npolicy: {{rules: {rules}}}\n")
    api.sync(folder=workspace.root)
    assert api.fire("claude-code", folder=workspace.root, **tried).reason.endswith(f"which matches {named}.")
