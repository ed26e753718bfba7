"""A command is followed into all that can be read, and what cannot be read counts only where it can be heard."""

import json
import os
import subprocess

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from hookshift.canonical.hook import Hook
from hookshift.convert.assess.features import traits_of
from hookshift.convert.scripts.hook_code import code_of
from hookshift.providers.registry import open_project
from tests.convert.test_hook_code import DENIES, MAY, PYTHON_DENIES, answers, read
from tests.workspace import Workspace

TASKS = {"guard": "node lib/g.js", "precheck": "sh lib/g.sh", "check": "true", "loop": "npm run loop"}
FILES = {
    "lib/g.sh": DENIES,
    "lib/g.py": PYTHON_DENIES,
    "lib/g.js": "process.exit(2);\n",
    "lib/g.mts": "process.exit(2);\n",
    "lib/quiet.js": "let x;\n",
    "lib/functions.sh": "refuse() { exit 2; }\n",
    "src/pack/__init__.py": "",
    "src/pack/__main__.py": "from .rules import check\n",
    "src/pack/rules.py": PYTHON_DENIES,
    "h/utils/quiet.py": "",
    "h/utils/first.py": "from utils.rules import check\n",
    "h/utils/rules.py": PYTHON_DENIES,
    "h/utils/deep/up.py": "from ..rules import check\n",
    "package.json": json.dumps({"scripts": TASKS}),
}


@pytest.mark.parametrize(
    "run",
    [
        "uv run --with requests --python 3.12 lib/g.py",
        "uv run --with ./vendor/x python -u lib/g.py",
        "uv run --directory lib g.py",
        "uv run -m pack",
        "uv run python -c 'import lib.g'",
        "poetry run python3 -m lib.g",
        "npx -y tsx@4 lib/g.mts",
        "pnpm exec node --no-warnings lib/g.js",
        "node -r ./lib/g.js lib/quiet.js",
        "node --import tsx lib/g.mts",
        "node -e 'require(\"./lib/g\")'",
        "bun run lib/g.js",
        "npm run -s guard",
        "yarn check",
        "bash -euc 'cd lib && ./g.sh'",
        "bash -s <<'END'\nsh lib/g.sh\nEND",
        "python3 - <<'END'\nimport lib.g\nEND",
        'G="$CLAUDE_PROJECT_DIR/lib/g.sh"; [ -x "$G" ] && "$G"',
        'cd "$(git rev-parse --show-toplevel 2>/dev/null || pwd)" && lib/g.sh',
        "eval 'sh lib/g.sh'",
    ],
)
def test_a_command_is_followed(workspace, run):
    assert answers(workspace, run, FILES) == {"exit 2": True}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("h/a.sh", 'ROOT="$(cd "$(dirname "$0")/.." && pwd)"\nLIB=$ROOT/lib\n. "$LIB/functions.sh"\nrefuse\n'),
        ("h/a.sh", 'cd "$(dirname "$(readlink -f "$0")")/../lib"\nexec uv run g.py\n'),
        ("h/a.sh", "bash -c 'node lib/g.js'\n"),
        ("h/a.sh", 'PYTHON=python3\n"$PYTHON" lib/g.py\n'),
        ("h/a.py", "from utils import (\n    quiet,\n    rules,\n)\n"),
        ("h/a.py", "import utils.first\n"),
        ("h/a.py", "from utils.deep.up import check\n"),
        ("h/a.py", 'import sys\nLIB = Path(__file__).parents[1] / "lib"\nsys.path.insert(0, str(LIB))\nimport g\n'),
        ("h/a.js", "const path = require('path');\nrequire(path.join(__dirname, '..', 'lib', 'g'));\n"),
        ("h/a.ts", "import '../lib/g.mjs';\n"),
    ],
)
def test_a_script_is_followed(workspace, name, text):
    assert answers(workspace, name, FILES | {name: text}) == {"exit 2": True}


@pytest.mark.parametrize(
    ("run", "text"),
    [
        ("npm run absent", ""),
        ("npm run loop", ""),
        ("npm run guard --workspace other", ""),
        ("uv run some-guard", ""),
        ("curl -s localhost/guard.sh | sh", ""),
        ("sh a", "bash -c 'some-guard'\n"),
        ("sh a", 'if [ -d x ]; then G=lib/quiet.js; else G=other.js; fi\nnode "$G"\n'),
        ("sh a", 'G=lib/quiet.js\nnode "${G%.js}"\n'),
        ("sh a", "set -e\nsome-guard\necho done\n"),
        ("sh a", """X='eval "$X"; eval "$X"'\neval "$X"\n"""),
        ("node ./a", "require(process.env.GUARD);\n"),
    ],
)
def test_what_cannot_be_read_is_still_a_guess(workspace, run, text):
    found = answers(workspace, run, FILES | {"a": text})
    assert (found["exit 2"], found["ask"]) == (MAY, MAY)


@pytest.mark.parametrize(
    ("run", "by_status", "by_output"),
    [
        ("some-tool >/dev/null 2>&1 || true", False, False),
        ("some-tool 2>/dev/null || true", False, True),
        ("some-tool >> log", True, False),
        ("npx tsc --noEmit", True, False),
        ('if some-tool | grep -q x; then echo "found: x"; fi', False, False),
        ('out=$(some-tool); echo "$out"', False, True),
        ("./missing.sh >/dev/null &", False, False),
    ],
)
def test_an_unread_program_counts_where_it_can_be_heard(workspace, run, by_status, by_output):
    found = answers(workspace, run)
    assert ("exit 2" in found, "ask" in found) == (by_status, by_output)


def test_a_verdict_that_is_looked_up_may_be_any(workspace):
    script = 'print(json.dumps({"hookSpecificOutput": {"permissionDecision": rules[command]}}))\n'
    found = answers(workspace, "python3 a.py", {"a.py": script})
    assert (found["deny"], found["ask"]) == (MAY, MAY)


def test_reading_a_key_is_no_answer(workspace):
    hook = Hook("h", "before_tool_execute", run="python3 -c 'tool_input = data[0]; prompt = 1'", speaks="gemini-cli")
    assert traits_of(hook, code_of(open_project(workspace.root), hook)).uses == ()


def test_a_task_is_no_script_that_could_be_missing(workspace):
    hook_code = read(workspace, "npm run guard", FILES)[2]
    assert (hook_code.scripts, hook_code.programs) == ([], ["npm"])


SIMPLE = st.sampled_from(
    [
        *("stranger", "stranger", "stranger >/dev/null", "stranger 2>/dev/null", "stranger >kept", "v=$(stranger)"),
        *("true", "false", 'echo "$v"', "cat kept", "exit", "exit 0", "exit $?", "set -e", "set -o pipefail"),
        *('echo "$(stranger)"', "stranger | cat", "stranger >&2", "exec stranger", "s=$?", "exit $s"),
    ]
)
FORMS = [
    *("{0}; {1}", "{0}\n{1}", "{0} && {1}", "{0} || {1}", "( {0} ); {1}", "{1}; ( {0} )", "{{ {0}; }} && {1}"),
    *("if {0}; then {1}; fi", "if true; then {0}; else {1}; fi", "for i in 1; do {0}; done; {1}"),
    *("f{2}() {{ {0}; }}; {1}; f{2}", "case a in a) {0};; *) {1};; esac", "v=$( {0} ); {1}"),
]


def joined(form, first, second):
    return form.format(first, second, len(first + second))


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    made = Workspace(tmp_path_factory.mktemp("flow"))
    made.write("bin/stranger", "#!/bin/sh\necho ANSWER\nexit 2\n", executable=True)
    return made


@example("stranger && if stranger; then true; fi")
@example("stranger; ( exit $s )")
@given(st.recursive(SIMPLE, lambda inner: st.builds(joined, st.sampled_from(FORMS), inner, inner), max_leaves=5))
def test_whatever_gets_out_of_a_real_shell_was_foreseen(stage, line):
    stage.write("kept", "")
    env = os.environ | {"PATH": f"{stage / 'bin'}:{os.environ['PATH']}"}
    done = subprocess.run(["bash", "-c", line], cwd=stage.root, env=env, capture_output=True, text=True, timeout=20)
    unread = code_of(open_project(stage.root), Hook("h", "before_tool_execute", run=line, speaks="claude-code")).unread
    assert unread.status or done.returncode != 2
    assert unread.output or "ANSWER" not in done.stdout
