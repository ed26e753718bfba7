"""Carried rules refuse the calls that Claude Code refuses, and no others."""

import pytest

from hookshift.providers.agents.claude_code import permissions
from hookshift.providers.registry import open_project
from tests.bridge import permission_cases as cases
from tests.bridge.test_policy import verdict

TOOLS = {"shell": ("Bash", "command"), "read": ("Read", "file_path"), "write": ("Write", "file_path")}


@pytest.fixture
def refuses(workspace):
    cases.lay_out(workspace)

    def judge(written, steps):
        workspace.write(".claude/settings.json", {"permissions": {"deny": written}})
        found = permissions.read(open_project(workspace.root), ".claude/settings.json")
        rules = [each.rule for each in found if each.rule]
        return [step for step in steps if verdict_on(rules, *step) == "deny"]

    def verdict_on(rules, kind, subject, content=""):
        tool, key = TOOLS[kind]
        given = {key: subject if kind == "shell" else str(workspace / subject), "content": content}
        return verdict(rules, tool, root=workspace.root, **given)

    return judge


def test_the_same_calls_are_refused(refuses):
    assert set(refuses(cases.DENY_RULES, cases.REFUSED + cases.PASSED)) == set(cases.REFUSED)


@pytest.mark.parametrize(("rule", "refused"), cases.WHOLE_TOOLS.items())
def test_a_rule_on_a_whole_tool(refuses, rule, refused):
    assert [step[0] for step in refuses([rule], cases.ONE_OF_EACH)] == refused
