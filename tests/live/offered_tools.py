"""The tools that a real agent offers its model, held against the classes in its `tools.json`."""

import json
import re

from hookshift.bridge.wire.lookup import wire_for
from hookshift.canonical.tool import OTHER
from hookshift.providers.registry import provider
from tests.live.releases import OTHER_FIXTURES, OTHER_RELEASES, agent_of
from tests.providers.contract.evidence import leaves
from tests.providers.recordings import FIXTURES

# Some agents name further tools only in the prompt: a regex for that passage, and one for each name in it.
IN_THE_PROMPT = {
    "claude-code": (r"deferred tools are now available.*\n((?:\w+\n)+)", r"\w+"),
    "codebuddy": (r"(?s)<available_deferred_tools>(.*?)</", r"(?m)^(\w+):"),
    "codex": (r"Deferred tool namespaces:\n((?:- .*\n)+)", r"(?m)^- (\w+):"),
    "factory-droid": (r"Deferred tools:\n((?:\w+\n)+)", r"\w+"),
    "mistral-vibe": (r"(?s)## Background processes(.*)", r"`tools\.(\w+\.\w+)"),
    "opencode/2": (r"(?m)^ +- (tools\.[\w.]+)\(", r"tools\.([\w.]+)"),
    "qwen-code": (r"### Bundled\n((?:- .*\n)+)", r'(?m)^- "(\w+)"'),
}
WITH_OWN_WIRE = ("opencode/2",)  # a release whose tools are those of the dialect of that name


def offered(agent, requests):
    names = {name for request in requests for name in _declared(request.get("tools") or [])}
    if agent in IN_THE_PROMPT:
        passage, name = IN_THE_PROMPT[agent]
        texts = [text for _, text in leaves(requests) if isinstance(text, str)]
        further = {each for text in texts for found in re.findall(passage, text) for each in re.findall(name, found)}
        assert further, f"{agent} no longer lists its further tools where it did"
        names |= further
    return names


def _declared(tools):
    for tool in tools:
        if members := tool.get("functionDeclarations") or tool.get("tools"):
            yield from _declared(members)
        else:
            yield tool.get("function", tool).get("name") or tool["type"]


def classes(agent):
    # Cline offers the same tools, whichever way its hooks come.
    folder = "cline" if agent == "cline-plugin" else agent
    fixtures = OTHER_FIXTURES if agent in OTHER_RELEASES else FIXTURES
    return json.loads((fixtures / folder / "tools.json").read_text("utf-8"))


def needing_no_guard(agent):
    return {name for names in classes(agent)["need_no_guard"].values() for name in names}


def unclassed(agent, names):
    owner, hook_names = provider(agent_of(agent)), classes(agent).get("hooks_see_as", {})
    wire = wire_for(agent) if agent in WITH_OWN_WIRE else owner.wire
    guarded = {tool.name for tool in wire.tools if tool.kind != OTHER}
    known = guarded | set(owner.unhooked_tools) | needing_no_guard(agent)
    return sorted(name for name in names if hook_names.get(name, name) not in known)


def assert_tools_are_classed(agent, turn):
    names = offered(agent, turn.requests)
    assert names, turn
    new = unclassed(agent, names)
    assert not new, f"{agent} offers {new}. Class each: docs/adding-an-agent.md says how."
