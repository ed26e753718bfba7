"""What is read out of a hook's command and scripts, for scripts written as people write them."""

import pytest

from hookshift.bridge.text.redaction import masked
from hookshift.canonical.hook import Hook
from hookshift.convert.assess.features import traits_of
from hookshift.convert.assess.hook_notes import text_notes
from hookshift.convert.scripts.hook_code import code_of
from hookshift.providers.registry import open_project

DENIES = "#!/bin/sh\ngrep -q MARK && exit 2\nexit 0\n"
PYTHON_DENIES = "import sys\ndef check():\n    sys.exit(2)\n"
MAY = "may"
PIP_BODY = "import sys\nfrom guard.cli import main\nif __name__ == '__main__':\n    sys.exit(main())\n"
LAUNCHERS = {
    "pip": f"#!/p/.venv/bin/python\n{PIP_BODY}",
    "pip, with a space in the path": f"#!/bin/sh\n'''exec' '/a b/python' \"$0\" \"$@\"\n' '''\n{PIP_BODY}",
    "python module": "#!/usr/bin/env python3\nimport guard.cli as cli\ncli.run()\n",
    "npm": "#!/usr/bin/env node\nrequire('guard/cli');\n",
    "npm, as a module": "#!/usr/bin/env node\nimport { run } from '@acme/guard';\nawait run(process.argv);\n",
    "gem": "#!/usr/bin/env ruby\nrequire 'rubygems'\nload Gem.activate_bin_path('guard', 'guard', version)\n",
}


def read(workspace, run, files=(), event="before_tool_execute", **fields):
    for name, text in dict(files).items():
        workspace.write(name, text, executable=True)
    hook, project = Hook("h", event, run=run, speaks="claude-code", **fields), open_project(workspace.root)
    return project, hook, code_of(project, hook)


def answers(workspace, run, files=(), **fields):
    uses = traits_of(*read(workspace, run, files, **fields)[1:]).uses
    return {use.pattern.field: use.certain or MAY for use in uses}


@pytest.mark.parametrize(
    "run",
    [
        "h/g.sh",
        "bash ./h/g.sh",
        "bash -e h/g.sh",
        '"$CLAUDE_PROJECT_DIR"/h/g.sh --strict',
        '"${CLAUDE_PROJECT_DIR:-.}/h/g.sh"',
        'sh "$(git rev-parse --show-toplevel)/h/g.sh"',
        "X=1 env Y=2 h/g.sh",
        "timeout 5 h/g.sh",
        "set -e; h/g.sh; exit 0",
        "h/g.sh || exit; true",
        "cat | sh h/g.sh 2>/dev/null",
        "sh -c 'exec h/g.sh'",
        "command -v jq >/dev/null || exit 0; h/g.sh",
        "uv run --script h/g.py",
        "/usr/bin/python3 -u h/g.py",
        "npx tsx h/g.ts",
    ],
)
def test_the_script_behind_a_command_is_read(workspace, run):
    files = {"h/g.sh": DENIES, "h/g.py": PYTHON_DENIES, "h/g.ts": "process.exit(2);\n"}
    assert answers(workspace, run, files) == {"exit 2": True}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("h/a.sh", '#!/bin/sh\nexec "$(dirname "$0")/../lib/g.sh"\n'),
        ("h/a.sh", '#!/bin/bash\nHERE="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"\nsource "$HERE/../lib/g.sh"\n'),
        ("h/a.sh", '#!/bin/sh\n. "${0%/*}/../lib/g.sh"\n'),
        ("h/a.sh", '#!/bin/sh\npython3 "$CLAUDE_PROJECT_DIR/h/rules.py"\n'),
        ("h/a.py", "#!/usr/bin/env python3\nimport json, rules\nrules.check()\n"),
        ("h/a.sh", "#!/usr/bin/env python3\nfrom rules import check\ncheck()\n"),
        ("h/a.js", "#!/usr/bin/env node\nrequire('../lib/rules');\n"),
    ],
)
def test_a_file_that_a_script_hands_over_to_is_read(workspace, name, text):
    files = {"lib/g.sh": DENIES, "h/rules.py": PYTHON_DENIES, "lib/rules.js": "process.exit(2)\n", name: text}
    assert answers(workspace, name, files) == {"exit 2": True}


@pytest.mark.parametrize(
    ("run", "text"),
    [
        ("npx some-guard", ""),
        ("npx @scope/guard", ""),
        ("python3 -m guards", ""),
        ("./missing.sh", ""),
        ("./a", "\x7fELF\0"),
        ("./a", "#!/bin/sh\nsome-guard check\n"),
        ("./a", "#!/bin/sh\nif [ -d .git ]; then\n  some-guard 2>/dev/null\nfi\n"),
        ("./a", "#!/bin/sh\nsome-guard check\nexit $?\n"),
        ("./a", '#!/bin/sh\nif true; then\n  "$GUARD"\nfi\n'),
        ("./a", '#!/bin/sh\n. "$(dirname "$0")/gone.sh"\n'),
        ("./a", "#!/usr/bin/env python3\nimport cchooks\n"),
        *(("./a", text) for text in LAUNCHERS.values()),
        ("python3 -c 'from guard import main; main()'", ""),
        ("./a", "#!/usr/bin/env python3\nimport subprocess, sys\nsys.exit(subprocess.call(['guard']))\n"),
    ],
)
def test_what_cannot_be_read_may_use_anything(workspace, run, text):
    found = answers(workspace, run, {"a": text})
    assert {"exit 2", "ask", "updatedInput"} <= set(found) and set(found.values()) == {MAY}


@pytest.mark.parametrize(
    ("run", "text"),
    [
        ("./a", "#!/bin/sh\n# exit 2 blocks; permissionDecision: deny does too\ncat >> log  # never exit 2\n"),
        ("./a", '#!/usr/bin/env python3\n"""Logs.\n\nexit 2 would block.\n"""\nopen("log", "a")\n'),
        ("./a", "#!/usr/bin/env node\n/*\n * exit 2 blocks\n */\n// process.exit(2)\nlet x;\n"),
        ("./a", "#!/usr/bin/env python3\nimport sys, yaml\ndef main():\n    return 0\nsys.exit(main())\n"),
        ("./a", '#!/bin/sh\nlog() { cat >> log; }\ncurl -s "$URL" >/dev/null\nlog\n'),
        ("./a", '#!/bin/sh\ncurl -s "$URL" >/dev/null\nexit 0\n'),
        ("./a || true", DENIES),
        ("./a; exit 0", DENIES),
        ("jq -r .tool_input.file_path | xargs -r npx prettier --write", ""),
        ("osascript -e 'display notification \"done\"'", ""),
    ],
)
def test_a_hook_that_cannot_refuse_is_not_said_to(workspace, run, text):
    assert answers(workspace, run, {"a": text}) == {}


def test_a_script_saved_on_windows_reads_the_same(workspace):
    assert answers(workspace, "sh a.sh", {"a.sh": "\ufeff" + DENIES.replace("\n", "\r\n")}) == {"exit 2": True}


def test_a_computed_exit_code_may_be_2(workspace):
    script = "import sys\nBLOCK = 2\nsys.exit(BLOCK if input() else 0)\n"
    assert answers(workspace, "python3 a.py", {"a.py": script}) == {"exit 2": MAY}


def test_scripts_that_source_each_other_are_read_once(workspace):
    files = {"a.sh": '. "$(dirname "$0")/b.sh"\n', "b.sh": '. "$(dirname "$0")/./a.sh"\nexit 2\n'}
    assert answers(workspace, "sh a.sh", files) == {"exit 2": True}


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        ("echo hello", {"plain output": True}),
        ("git status", {"plain output": MAY}),
        ("""echo '{"hookSpecificOutput":{"additionalContext":"x"}}'""", {"additionalContext": True}),
    ],
)
def test_start_up_context_is_named_once(workspace, run, expected):
    assert answers(workspace, run, event="session_start") == expected


def unshareable(workspace, run, **fields):
    return [note.field for note in text_notes(*read(workspace, run, **fields)) if note.code == "not-shareable"]


@pytest.mark.parametrize("run", ["/Users/ann/bin/g.sh", "sh ~/g.sh", '"$HOME/g.sh"', "../g.sh", "cat >> /home/ann/log"])
def test_a_path_that_a_teammate_lacks(workspace, run):
    assert unshareable(workspace, run) == ["run"]


@pytest.mark.parametrize(
    "run",
    [
        "cat >> ~/.claude/log",
        "/usr/bin/python3 src/home/page.py",
        'curl -H "Authorization: Bearer $TOKEN" https://example.com/home/x',
        "TOKEN_FILE=config/token.txt ./g.sh",
        "node -e 'const token=process.env.TOKEN'",
        """python3 -c 'token = os.getenv("TOKEN")'""",
        'curl -u "me:$PASS" -d "$(date -u +%H:%M:%S)" https://me:${PASS}@example.com',
        'API_KEY="${API_KEY:-}" TOKEN=$(cat x) ./g.sh --password "$PASS"',
    ],
)
def test_what_travels_gets_no_note(workspace, run):
    assert unshareable(workspace, run) == [] and masked(run) == run


@pytest.mark.parametrize(
    "run",
    [
        "API_TOKEN=s3cr3tVALUE12 ./g.sh",
        "./g.sh --api-key s3cr3tVALUE12",
        "curl -H 'Authorization: Bearer s3cr3tVALUE12' x",
        "curl -H 'X-Api-Key: s3cr3tVALUE12' x",
        "curl -u me:s3cr3t x",
        "curl -sSu 'me:s3cr3t' x",
        "./g.sh glpat-s3cr3tVALUE12abcdefg",
        "./g.sh hf_s3cr3tVALUE12abcdefghijk",
        "./g.sh AIzas3cr3tVALUE12abcdefghijklmnopqrstuv",
        "./g.sh ${TOKEN:-s3cr3tVALUE12}",
        "./g.sh ghp_s3cr3tVALUE12abc",
        "curl https://ann:s3cr3tVALUE12@example.com",
        "curl https://hooks.slack.com/services/T0/B0/s3cr3tVALUE12",
    ],
)
def test_a_secret_is_noted_and_masked(workspace, run):
    assert unshareable(workspace, run) == ["run"]
    assert "s3cr3t" not in masked(run) and "***" in masked(run)


def test_a_secret_in_env(workspace):
    assert unshareable(workspace, "./g.sh", env={"GITHUB_TOKEN": "s3cr3tVALUE12"}) == ["env"]


@pytest.mark.parametrize("run", ["guard", ".venv/bin/guard"])
def test_a_read_guard_behind_a_launcher_is_lost_where_no_hook_sees_reads(workspace, run):
    workspace.write(".venv/bin/guard", LAUNCHERS["pip"], executable=True)
    workspace.claude_hooks(run, matcher="Read")
    notes = workspace.convert("claude-code", "codex", expect=1)
    assert [note["field"] for note in notes if note["guard_lost"]] == ["matcher"]
