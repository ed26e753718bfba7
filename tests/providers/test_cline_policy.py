import pytest

from tests.bridge.calls import call
from tests.workspace import notes_with

MANIFEST = ".hookshift/hooks.yaml"
POLICIES = {"read_files": {"autoApprove": True}, "editor": {"enabled": False}, "run_commands": {"autoApprove": False}}
PROGRAM = """\
import { Agent, createTool, type ToolPolicy } from "@cline/sdk";
throw new Error("never run");
const ASK = { autoApprove: false } as const;
const toolPolicies: Record<string, ToolPolicy> = {
  read_files: { autoApprove: true }, // reading is safe
  "editor": { enabled: false },
  run_commands: ASK,
  deploy: ASK,
};
const lookup = createTool({ name: "lookup", async execute() {} });
new Agent({ tools: [lookup], toolPolicies, requestToolApproval: async () => ({ approved: true }) });
"""


def convert(workspace, content, *flags, file="policy.json", expect=0):
    path = workspace.write(file, content)
    return workspace.cli("convert", path, "--from", "cline-policy", "--to", "claude-code", *flags, expect=expect)


def notes(workspace, content, *flags, file="policy.json"):
    return workspace.convert("cline-policy", "claude-code", workspace.write(file, content), *flags)


def verdicts(workspace):
    files = [workspace.file("claude-code", kind, "a.txt") for kind in ("file_read", "file_write", "file_edit")]
    return " ".join(each.verdict for each in (*files, workspace.shell("claude-code", "ls")))


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("policy.json", POLICIES),
        ("policy.json", {"model": "m", "toolPolicies": POLICIES}),
        ("agent.ts", PROGRAM),
        ("agent.ts", "\ufeff" + PROGRAM.replace("\n", "\r\n")),
        (
            "policy.mjs",
            f"export const toolPolicies = {str(POLICIES).replace('True', 'true').replace('False', 'false')}",
        ),
    ],
)
def test_the_converted_policy_holds_without_its_source(workspace, file, content):
    convert(workspace, content, file=file)
    before = workspace.snapshot()
    convert(workspace, content, file=file)
    assert workspace.snapshot() == before
    (workspace / file).unlink()
    workspace.cli("sync")
    assert verdicts(workspace) == "allow deny deny ask"


def test_notes_name_what_cannot_be_carried(workspace):
    found = notes_with(notes(workspace, PROGRAM, file="agent.ts"), code="policy", status="not-portable")
    unlisted = "apply_patch search_codebase fetch_web_content spawn_agent skills ask_question submit_and_exit"
    assert [note["field"] for note in found] == [*unlisted.split(), "lookup", "deploy", "requestToolApproval"]


@pytest.mark.parametrize(
    ("policies", "expected"),
    [
        ({"*": {"autoApprove": False}, "read_files": {"autoApprove": True}}, "allow ask ask ask"),
        (
            {"*": {"enabled": False}, "read_files": {"autoApprove": True}, "editor": {"enabled": True}},
            "deny pass pass deny",
        ),
        ({"*": {"autoApprove": True}, "run_commands": {"autoApprove": False}}, "allow allow allow ask"),
    ],
)
def test_an_entry_is_laid_over_the_wildcard(workspace, policies, expected):
    convert(workspace, policies)
    assert verdicts(workspace) == expected


def test_an_mcp_tool_keeps_its_entry(workspace):
    convert(workspace, {"notes__drop": {"enabled": False}})
    found = [call(workspace, "claude-code", "mcp", server="notes", name=name).verdict for name in ("drop", "add")]
    assert found == ["deny", "pass"]


def test_converting_again_follows_the_source_and_keeps_the_users_rules(workspace):
    workspace.write(MANIFEST, "policy:\n  rules:\n    # mine\n    - {command: MARK, decision: deny}\n")
    convert(workspace, POLICIES)
    changed = {"editor": {"autoApprove": False}, "run_commands": {"autoApprove": True}}
    assert notes_with(notes(workspace, changed), code="source-vanished")
    assert verdicts(workspace) == "allow ask ask allow"
    convert(workspace, changed, "--prune")
    assert verdicts(workspace) == "pass ask ask allow"
    assert workspace.shell("claude-code", "touch MARK").verdict == "deny" and "# mine" in workspace.read(MANIFEST)


def test_a_rule_that_was_edited_in_the_manifest_wins(workspace):
    convert(workspace, POLICIES)
    workspace.write(MANIFEST, workspace.read(MANIFEST).replace("decision: ask", "decision: deny"))
    assert notes_with(notes(workspace, POLICIES | {"run_commands": {"autoApprove": True}}), code="both-edited")
    assert verdicts(workspace) == "allow deny deny deny"


def test_it_can_be_printed_as_a_manifest(workspace):
    path = workspace.write("policy.json", POLICIES)
    text = workspace.cli("convert", path, "--from", "cline-policy", "--to", "canonical").stdout
    workspace.write(MANIFEST, text.replace("targets: []", "targets: [claude-code]"))
    workspace.cli("sync")
    assert verdicts(workspace) == "allow deny deny ask"


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("a.json", '{\n"editor": {"enable": false}}', "a.json:2: editor: unknown key 'enable'. Did you mean enabled?"),
        ("a.json", '{"editor": {"enabled": "false"}}', "true or false"),
        ("a.json", "[]", "must be an object"),
        ("a.json", "{}", "nothing to convert"),
        (
            "a.ts",
            "start({\n toolPolicies: { editor: { enabled: isAdmin() } } })",
            "a.ts:2: toolPolicies cannot be read",
        ),
        ("a.ts", "start({ toolPolicies: { ...base, editor: {} } })", "cannot be read without running"),
        ("a.ts", "const toolPolicies = {}; toolPolicies.editor = {}; start({ toolPolicies })", "cannot be read"),
        ("a.ts", "a({ toolPolicies: {} }); b({ toolPolicies: { editor: {} } })", "several different"),
        ("a.ts", "start({})", "has no toolPolicies"),
        ("a.ts", "start({ toolPolicies: {", "not valid"),
    ],
)
def test_what_cannot_be_read_is_refused(workspace, file, content, cause):
    assert cause in convert(workspace, content, file=file, expect=2).stderr
    assert not (workspace / ".hookshift").exists()
