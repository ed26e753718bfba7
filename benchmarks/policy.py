"""Calls that a policy judges and the journal records, in Gemini CLI, against a bare Python start."""

from measure import against_bare_python, bridge_call, scratch

from hookshift import api

MANIFEST = r"""
targets: [gemini-cli]
journal: true
policy:
  rules:
    - {tools: [shell], command: 'git\s+push.*--force', decision: deny, reason: No force pushes.}
    - {tools: [file_write, file_edit], path: '**/.env', decision: deny}
    - {tools: [web_fetch], decision: ask}
    - {tools: [file_read, search], decision: allow}
"""
CALLS = {
    "a command that passes": ("run_shell_command", {"command": "ls -l"}, "{}"),
    "a write that is denied": ("write_file", {"file_path": ".env", "content": "A=1"}, "deny"),
    "a command that the regex denies": ("run_shell_command", {"command": "git push --force"}, "deny"),
    "a command with a secret to redact": ("run_shell_command", {"command": "API_TOKEN=abcd1234efgh make"}, "{}"),
    "both at once": ("run_shell_command", {"command": "API_TOKEN=abcd1234efgh git push --force"}, "deny"),
}

with scratch() as folder:
    (folder / ".hookshift").mkdir()
    (folder / ".hookshift/hooks.yaml").write_text(MANIFEST)
    api.sync(folder=folder)
    calls = {
        label: bridge_call(folder, "gemini-cli", "BeforeTool", {"tool_name": tool, "tool_input": given}, prints)
        for label, (tool, given, prints) in CALLS.items()
    }
    against_bare_python(calls)
    recorded = (folder / ".hookshift/journal.jsonl").read_bytes().splitlines()
    if len(recorded) < sum(len(call.seconds) for call in calls.values()):
        raise SystemExit("some calls were not recorded")
