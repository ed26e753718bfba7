import pytest

from hookshift.bridge.wire.lookup import wire_for
from hookshift.canonical.event import BEFORE_TOOL, Event
from hookshift.canonical.tool import ToolCall
from tests.bridge import permission_cases as cases


def holds(rule, kind, root="/project", **args):
    event = Event(BEFORE_TOOL, root=str(root), tool_name=rule.partition("(")[0], calls=(ToolCall(kind, args),))
    return wire_for("claude-code").holds(rule, event)


@pytest.mark.parametrize("rule", ["Bash(git push *)", "Bash(git push:*)"])
def test_the_hook_runs_for_the_commands_that_it_runs_for_in_claude_code(rule):
    assert [each for each in cases.PUSHES + cases.IN_DOUBT if not holds(rule, "shell", command=each)] == []
    assert [each for each in cases.NO_PUSHES + cases.PUSHES_BY_PATH if holds(rule, "shell", command=each)] == []


def test_a_line_that_cannot_be_split_runs_the_hook():
    assert holds("Bash(git push *)", "shell", command="echo 'open")


def test_only_a_final_colon_and_star_is_the_old_form():
    assert holds("Bash(npm run test:* -w)", "shell", command="npm run test:unit -w")


@pytest.mark.parametrize(("rule", "hits", "misses"), cases.IF_PATHS)
def test_paths_are_matched_as_in_claude_code(workspace, rule, hits, misses):
    cases.lay_out(workspace)
    found = [each for each in hits + misses if holds(rule, "file_read", workspace.root, path=str(workspace / each))]
    assert found == hits


def test_paths_from_the_top_and_from_home(home):
    assert holds("Read(//etc/**)", "file_read", path="/etc/a/b")
    assert holds("Read(~/.ssh/*)", "file_read", path=f"{home}/.ssh/id")
    assert not holds("Read(~/.ssh/*)", "file_read", path="/project/.ssh/id")


def test_a_domain_is_the_host_that_would_be_reached():
    assert holds("WebFetch(domain:example.com)", "web_fetch", url="https://me@EXAMPLE.com.:8443?a")
    assert not holds("WebFetch(domain:example.com)", "web_fetch", url="https://example.com@example.org/")
