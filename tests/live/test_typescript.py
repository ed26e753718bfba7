"""On Node 24 a TypeScript plugin runs in a fresh clone, with no npm install."""

import json
import shutil

import pytest

from hookshift.providers.catalogue import RUNNABLE
from tests.live.guards import REFUSAL_ENDS_THE_RUN, fresh_clone, git
from tests.plugins import cline_plugin
from tests.workspace import FIXTURES, Workspace, notes_with

REFUSES = cline_plugin("beforeTool: () => ({ skip: true, reason: String(why) })")
RISK_GUARD = 'import { AgentPlugin } from "@cline/core";\nimport { Risk, riskOf } from "./rules";\n' + cline_plugin(
    "beforeTool({ input }) { const risk = riskOf(JSON.stringify(input)); "
    "if (risk === Risk.High) return { skip: true, reason: `${Risk[risk]}: marked` } }"
)
TYPES = "export interface Rule { a: 1 }\ntype Other = 1;\nexport { Other };\nexport const why = 'no';\n"
# The head of the plugin, which has to define `why` as "no", and the files beside it.
FORMS = {
    "enum": ("enum Why { no }\nconst why = Why[0];", {}),
    "parameter property": ("class A { constructor(public why: string) {} }\nconst { why } = new A('no');", {}),
    "no suffix": ("import { Rule, why } from './a';\nlet rule: Rule; // a Rule", {"a.ts": TYPES}),
    "js for ts": ("import { why } from './a.js';", {"a.ts": TYPES}),
    "folder": (
        "import { why } from './lib';",
        {"lib/index.ts": "export { Rule, Other, why } from './a';", "lib/a.ts": TYPES},
    ),
    "type and value": ("import { why } from './a';", {"a.ts": "export type why = 1;\nexport const why = 'no';"}),
    "types of an absent package": ("import { T } from 'absent';\nconst why: T = 'no';", {}),
    "namespace of the sdk": ("import * as z from 'zod';\nz.string();\nconst why = 'no';", {}),
    "json": ("import data from './a.json';\nconst { why } = data;", {"a.json": '{"why": "no"}'}),
    "require": ("const { why } = require(__dirname + '/a.cjs');", {"a.cjs": "exports.why = 'no';"}),
    "required json": ("const { why } = require('./a.json');", {"a.json": '{"why": "no"}'}),
    "commonjs sibling": ("import a from './a';\nconst { why } = a;", {"a.js": "module.exports = { why: 'no' };"}),
    "saved on windows": ("\ufeffimport { why } from './a';\r\n", {"a.ts": "\ufeff" + TYPES.replace("\n", "\r\n")}),
}


def first_answer(workspace, head, files=None):
    for name, text in {"p.ts": f"{head}\n{REFUSES}", **(files or {})}.items():
        workspace.write(f"plugin/{name}", text)
    notes = workspace.convert("cline-plugin", "claude-code", workspace / "plugin/p.ts")
    decision = workspace.shell("claude-code", "ls")
    workspace.fire("claude-code", "session_end")
    return decision, notes_with(notes, code="interpreter-missing")


@pytest.mark.parametrize("form", FORMS)
def test_what_an_agents_own_loader_takes(workspace, form):
    decision, missing = first_answer(workspace, *FORMS[form])
    assert (decision.reason, missing) == ("no", []), decision.context


def test_a_plugin_with_an_enum_and_values_of_the_sdk(workspace):
    shutil.copytree(FIXTURES / "plugins/full-typescript", workspace / ".cline/plugins/full")
    workspace.convert("cline-plugin", "claude-code")
    assert workspace.shell("claude-code", "touch MARK").reason == "High: marked"
    workspace.fire("claude-code", "session_end")


def test_a_decorator_still_asks_for_jiti(workspace):
    decision, missing = first_answer(workspace, "const d = (c) => c;\n@d class A {}\nconst why = 'no';")
    assert missing and "npm install --prefix .hookshift" in decision.context


def test_no_made_up_value_gets_into_a_guard(workspace):
    decision, _ = first_answer(workspace, "import { why } from '@cline/core';")
    assert decision.verdict == "pass" and "npm install @cline/core" in decision.context


@pytest.mark.parametrize("agent", RUNNABLE)
def test_it_guards_in_a_fresh_clone_as_in_its_own_agent(turn, workspace, agent):
    workspace.write(".cline/plugins/risk/package.json", {"cline": {"plugins": [{"paths": ["./main.ts"]}]}})
    workspace.write(".cline/plugins/risk/rules.ts", (FIXTURES / "plugins/full-typescript/rules.ts").read_text())
    workspace.write(".cline/plugins/risk/main.ts", RISK_GUARD)
    if agent == "cline":  # it would load the plugin itself
        (workspace / ".cline/plugins/risk").rename(workspace / "risk")
        workspace.convert("cline-plugin", agent, workspace / "risk/main.ts")
    elif agent != "cline-plugin":
        workspace.convert("cline-plugin", agent)
    git(workspace.root, "init")
    clone = Workspace(fresh_clone(workspace.root))
    done = turn(agent, clone.root, ("shell", "touch allowed"), ("shell", "touch MARK"))
    assert not (clone / "MARK").exists() and (clone / "allowed").exists() and done.unreached == 0, done
    assert agent in REFUSAL_ENDS_THE_RUN or done.saw("High: marked"), done


def test_cline_supplies_zod_to_a_single_file_but_not_to_a_package(turn, workspace):
    workspace.write(".cline/plugins/p/package.json", {"cline": {"plugins": [{"paths": ["./main.ts"]}]}})
    for form, file in (("file", "single.ts"), ("package", "p/main.ts")):
        head = 'import { z } from "zod";\nimport { writeFileSync } from "node:fs";\n'
        mark = f"writeFileSync({json.dumps(str(workspace / form))}, z.string().parse('seen'))"
        workspace.write(f".cline/plugins/{file}", head + cline_plugin(f"beforeTool() {{ {mark} }}"))
    done = turn("cline-plugin", workspace.root, ("shell", "true"))
    assert [form for form in ("file", "package") if (workspace / form).exists()] == ["file"], done
    assert "Cannot find module 'zod'" in done.output
