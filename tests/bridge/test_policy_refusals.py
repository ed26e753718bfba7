import pytest

from tests.bridge.test_policy import rule, verdict


@pytest.mark.parametrize(
    ("pattern", "url", "expected"),
    [
        ("example.com", "https://Example.COM./a", "deny"),
        ("example.com", "example.com:8080/a?b=http://c", "deny"),
        ("example.com", "https://ex%61mple.com\\@example.org", "deny"),
        ("example.com", "https://a.example.com", "pass"),
        ("example.com", "https://example.org/example.com", "pass"),
        ("*.example.com", "https://a.b.example.com", "deny"),
        ("*.example.com", "https://example.com", "pass"),
        ("example.*", "https://example.org", "deny"),
        ("example.*", "https://example.a.org", "pass"),
        ("*", "https://a.example.org", "deny"),
        ("example.com", "https://[", "deny"),
    ],
)
def test_a_domain(pattern, url, expected):
    assert verdict([rule("deny", domain=pattern)], "WebFetch", url=url) == expected


def test_a_domain_is_found_in_the_sentence_that_a_fetch_is_given():
    prompts = ["Compare https://example.org and (https://example.com).", "Read https://example.org"]
    rules = [rule("deny", domain="example.com")]
    assert [verdict(rules, "web_fetch", agent="gemini-cli", prompt=each) for each in prompts] == ["deny", "pass"]


@pytest.mark.parametrize(("agent", "spelling"), [("claude-code", "mcp__my-notes__"), ("gemini-cli", "mcp_my-notes_")])
def test_mcp_tools_by_a_glob_and_by_an_argument(agent, spelling):
    rules = [rule("deny", mcp_name="my-notes/drop_*"), rule("ask", "mcp:my-notes", arguments={"force": "true"})]
    assert verdict(rules, spelling + "drop_all", agent=agent) == "deny"
    assert [verdict(rules, spelling + "add", agent=agent, force=each) for each in (True, False)] == ["ask", "pass"]


def test_a_line_that_cannot_be_split_is_searched_roughly():
    assert verdict([rule("deny", runs="rm *")], "Bash", command="echo it's; nohup rm x") == "deny"


def test_a_command_that_cannot_be_read_is_refused():
    assert verdict([rule("ask", runs="rm *")], "Bash", cmd="ls") == "deny"


def test_an_ask_does_not_lift_the_default():
    assert verdict([rule("ask", runs="git push *")], "Bash", command="git push; rm x", default="deny") == "deny"


def test_a_shell_tool_that_is_sent_to_another_folder():
    rules = [rule("deny", files=["/a/b"], in_shell="read")]
    found = [verdict(rules, "run_shell_command", agent="gemini-cli", command="cat b", dir_path=at) for at in "ac"]
    assert found == ["deny", "pass"]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (rule("allow", runs="ls *"), "only a deny or ask rule"),
        (rule("deny", "file_read", runs="ls"), "has no runs"),
        (rule("deny", runs="ls", files=["a"]), "write two rules"),
        (rule("deny", path="a", in_shell="read"), "needs `files`"),
        (rule("deny", files=["~/.ssh"]), "`under`"),
        (rule("deny", files=["!a"]), "only takes files out"),
        (rule("deny", domain="https://example.com"), "without a scheme"),
        (rule("deny", "agent", arguments={"subagent_type": "a"}), "no argument 'subagent_type'"),
    ],
)
def test_a_rule_that_could_never_match_is_refused(workspace, bad, cause):
    workspace.manifest(["codex"], policy={"rules": [bad]})
    assert cause in workspace.cli("sync", expect=2).output
