import pytest

from hookshift.canonical.hook import Hook
from hookshift.convert.scripts.hook_code import code_of
from hookshift.providers.registry import open_project

PYTHON_CONTEXT = """import json, subprocess, sys
def main():
    branch = subprocess.run(["git", "branch"], capture_output=True, text=True).stdout
    tickets = json.load(open("tickets.json"))
    output = {"hookSpecificOutput": {"hookEventName": "UserPromptSubmit", "additionalContext": f"{branch} {tickets}"}}
    print(json.dumps(output))
    return 0
sys.exit(main())
"""
PYTHON_LOGGER = """import json, sys
try:
    json.dump(json.load(sys.stdin), open("log.json", "w"))
except ValueError as error:
    print(error, file=sys.stderr)
    sys.exit(1)
"""
NAMES = {"sh": "a.sh", "python3": "a.py", "node": "a.js", "ruby": "a.rb"}


def cannot_refuse(workspace, program, text, event="before_prompt", speaks="claude-code", **fields):
    workspace.write(NAMES[program], text)
    hook = Hook("h", event, run=f"{program} {NAMES[program]}", speaks=speaks, **fields)
    return code_of(open_project(workspace.root), hook).cannot_refuse


@pytest.mark.parametrize(
    ("program", "text"),
    [
        ("sh", "cat >> log\n"),
        ("sh", 'sleep 3\necho "Branch: $(git branch --show-current)"\n'),
        ("sh", "cat NOTES.md\n"),
        ("sh", """jq -n --arg c "$(slow-search)" '{hookSpecificOutput: {additionalContext: $c}}'\n"""),
        ("sh", "curl -s -d @- localhost >/dev/null\nexit 0\n"),
        ("sh", """echo '{"continue": true}'\n"""),
        ("python3", PYTHON_CONTEXT),
        ("python3", PYTHON_LOGGER),
        ("python3", "import time\ntime.sleep(3)\nnotes = open('NOTES.md').read()\nprint(notes)\n"),
        ("node", "const r = await fetch(url);\nconsole.log(`Weather: ${await r.text()}`);\nprocess.exit(0);\n"),
    ],
)
def test_a_text_that_shows_it(workspace, program, text):
    assert cannot_refuse(workspace, program, text)


@pytest.mark.parametrize(
    ("program", "text"),
    [
        ("sh", "grep -q x && exit 2\n"),
        ("sh", 'exit "$STATUS"\n'),
        ("sh", "trap 'exit 2' EXIT\n"),
        ("sh", """echo '{"decision": "block"}'\n"""),
        ("sh", """echo "{\\"decision\\": \\"$VERDICT\\"}"\n"""),
        ("sh", """jq -n --arg v "$V" '{decision: $v}'\n"""),
        ("sh", "awk '/MARK/ { exit 2 }'\n"),
        ("sh", "jq 'select(.prompt) | halt_error(2)' >&2\n"),
        ("sh", "cat answer.json\n"),
        ("sh", "curl -s -d @- localhost\nexit 0\n"),
        ("sh", "set -e\nmake lint >&2\necho fine\n"),
        ("sh", "npx tsc --noEmit >&2\n"),
        ("sh", ". ./missing.sh\n"),
        ("python3", "import sys\nsys.exit(len(sys.argv))\n"),
        ("python3", "import sys\nsys.exit(0 if ok else BLOCK)\n"),
        ("python3", "import sys\ndef main():\n    return check()\nsys.exit(main())\n"),
        ("python3", "import json\nprint(json.dumps({'continue': is_fine}))\n"),
        ("python3", "import json\nprint(json.dumps(json.load(open('answer.json'))))\n"),
        ("python3", "from urllib.request import urlopen\nprint(urlopen(URL).read().decode())\n"),
        ("python3", "import json, requests\nprint(json.dumps({'hookSpecificOutput': requests.get(URL).json()}))\n"),
        ("python3", "import subprocess\nsubprocess.run(['some-guard'])\n"),
        ("python3", "import subprocess\nsaid = subprocess.check_output(['some-guard'], text=True)\nprint(said)\n"),
        ("python3", "import policies\npolicies.enforce()\nprint('fine')\n"),
        ("python3", "exec(open('rules').read())\n"),
        ("node", "process.exitCode = bad ? 2 : 0;\n"),
        ("node", "const r = await fetch(url);\nprocess.stdout.write(await r.text());\n"),
        ("ruby", "puts 'hello'\n"),
    ],
)
def test_a_text_that_leaves_a_doubt(workspace, program, text):
    assert not cannot_refuse(workspace, program, text)


def test_the_event_and_the_agent_say_what_an_answer_does(workspace):
    assert cannot_refuse(workspace, "sh", "exit 2\n", "after_tool_execute")  # there it is text for the model
    assert not cannot_refuse(workspace, "sh", "exit 2\n", "agent_stop")
    assert not cannot_refuse(workspace, "sh", "true\n", "before_tool_execute", "copilot-cli")  # a crash denies
    assert not cannot_refuse(workspace, "sh", "true\n", on_failure="block")


def test_a_cline_script_that_never_cancels(workspace):
    found = [
        cannot_refuse(workspace, "sh", f"echo '{{\"cancel\": {each}}}'", speaks="cline") for each in ("false", "'$C'")
    ]
    assert found == [True, False]
