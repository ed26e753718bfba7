"""A policy on Windows Python."""

import json

import pytest

pytestmark = pytest.mark.wine

# One process judges all the lines, which saves most of a second for each.
JUDGE = """import json, math, os
from hookshift.bridge.policy import judge
from hookshift.bridge.wire.lookup import wire_for
wire, given = wire_for("qwen-code"), json.load(open("given.json"))
route = {"name": "policy", "default": "pass", "rules": given["rules"]}
for line in given["lines"]:
    payload = {"tool_name": "run_shell_command", "tool_input": {"command": line}}
    print(judge(route, wire, wire.parse_event("PreToolUse", payload, os.getcwd())[0], math.inf).verdict)
"""
READS = [
    *(r"Get-Content secrets\a", r"get-content -Raw -Path '.\Secrets\a'", r'gc -LiteralPath:"secrets\a"'),
    *(r"Get-Content a,secrets\a", r"Get-Content a, secrets\a", "Get-Content `\n secrets/a", r"CAT.exe secrets\a"),
    *(r"type secrets\a", r"@TYPE secrets\a", r"more secrets\a", r"more <secrets\a", "dir /b secrets", "gci secrets"),
    *(r"$text = Get-Content secrets\a", r"$text=gc secrets\a", r"(Get-Content secrets\a).Length"),
    *(r"if ($true) {Get-Content secrets\a}", r'echo "is $(gc secrets\a)"', r"$f = 'secrets\a'; gc $f"),
    *(r"Select-String key secrets\a", r"sls -Pattern key secrets\a", r"sls secrets\a -Pattern key"),
    *(r"findstr /i key secrets\a", r'findstr /c:"a key" secrets\a', r"echo it's & type secrets\a"),
    *(r"Copy-Item secrets\a b", r"Copy-Item -Destination b -Path secrets\a", r"copy /y secrets\a", r"ren secrets\a b"),
    *(r"Set-Location docs; gc ..\secrets\a", r"cd /d docs && type ..\secrets\a", r"gc $PWD\secrets\a"),
    *(r"gc $env:USERPROFILE\.ssh\id", r"type %userprofile%\.ssh\id", r"gc ${HOME}\.ssh\id", r"gc ~\.ssh\id"),
    *(r"if exist secrets\a type secrets\a", r"Copy-Item -ErrorAction Stop secrets\a"),
]
WRITES = [
    *(r"Set-Content secrets\a x", r"Set-Content -Value x -Path secrets\a", r"'x' | ac -Encoding utf8 secrets\a"),
    *(r"'x' | Out-File -FilePath secrets\a", r"ls | Tee-Object secrets\a", r"Clear-Content secrets\a"),
    *(r"New-Item -ItemType File secrets\a", r"New-Item -Path docs\.. -Name secrets", r"md secrets\b"),
    *("Remove-Item -Recurse -Force secrets", r"del /q secrets\a", "rd /s /q secrets", r"if ($?) {ls *>secrets\a}"),
    *(r"Copy-Item a secrets\a -ErrorAction Stop", r"Copy-Item -Dest secrets\a -Path a", r"copy /y a secrets\a"),
    *(r"Move-Item secrets\a b", r"move docs\secrets .", "Rename-Item -NewName secrets -Path docs", r"ren secrets\a b"),
    *("gci a | Copy-Item -Destination secrets", r"Set-Content a, secrets\a x", r"Copy-Item secrets\a -Path b"),
    r"ni docs -Name ..\secrets\a",
]
NEITHER = [
    *(r"Get-Content docs\a", r"Write-Output secrets\a", r"echo 'type secrets\a; del secrets\a'", "Test-Path secrets"),
    *("Select-String secrets a", "sls -Path a -Pattern secrets", "findstr /i secrets a", r"ren docs\a secrets"),
    *("Add-Content .gitignore secrets", "Set-Content -Path a -Value secrets", "copy", "$a =", "gc -Path", "ren a"),
]


def refused(workspace, windows, rules, lines):
    workspace.write("given.json", json.dumps({"rules": rules, "lines": lines}))
    return [line for line, verdict in zip(lines, windows.python(JUDGE).split(), strict=True) if verdict == "deny"]


@pytest.mark.parametrize(
    ("use", "caught", "passed"),
    [("read", READS, [r"Set-Content secrets\a x", r"copy a secrets\a"]), ("write", WRITES, [r"copy /y secrets\a b"])],
    ids=["read", "write"],
)
def test_in_shell_knows_the_commands_of_powershell_and_cmd(workspace, windows, use, caught, passed):
    rule = {"tools": ["shell"], "in_shell": use, "decision": "deny"}
    rules = [rule | {"files": ["/secrets/"]}, rule | {"files": ["/.ssh"], "under": "~"}]
    assert set(refused(workspace, windows, rules, caught + passed + NEITHER)) == set(caught)


def test_a_rule_sees_a_backslashed_file_in_a_command(workspace, windows):
    rule = {"files": ["/secrets/"], "in_shell": "read", "decision": "deny"}
    workspace.manifest(["qwen-code"], policy={"rules": [rule]}, platform="windows")
    workspace.cli("sync")
    lines = (r"cat secrets\a", r"Get-Content secrets\a", r"cat docs\a")
    assert [windows.bridge("qwen-code", line).verdict for line in lines] == ["deny", "deny", "pass"]


def test_a_regex_that_takes_too_long_refuses_the_call(workspace, windows):
    rules = [{"command": "(a+)+$", "decision": "ask"}, {"command": "é|ls", "decision": "allow"}]
    workspace.manifest(["claude-code"], policy={"rules": rules}, platform="windows")
    workspace.cli("sync")
    assert [windows.bridge("claude-code", line).verdict for line in ("é", "echo é", "ls a")] == ["allow", "pass", "ask"]
    assert "took too long" in windows.bridge("claude-code", "a" * 40 + "!").reason
