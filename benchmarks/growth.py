"""How time and memory grow at ten times the usual size."""

import shutil

from measure import HOOKSHIFT, Command, bridge_call, claude_project, scratch, side_by_side

from hookshift import api


def conversion(project, count):
    def fresh():
        shutil.rmtree(project, ignore_errors=True)
        claude_project(project, [("PreToolUse", "Bash|Edit", f"grep -q {number} && exit 2") for number in range(count)])

    return Command([*HOOKSHIFT, "convert", "--to", "codex"], project, prints=f"{count} hooks", before=fresh)


def write(project, megabytes):
    claude_project(project, [("PreToolUse", "Write", "cat >/dev/null; exit 2")])
    api.convert(to="codex", folder=project)
    patch = "*** Begin Patch\n*** Add File: a\n" + ("+" + "x" * 48 + "\n") * 20_000 * megabytes + "*** End Patch\n"
    return bridge_call(
        project, "codex", "PreToolUse", {"tool_name": "apply_patch", "tool_input": {"command": patch}}, "deny"
    )


with scratch() as folder:
    for label, build, usual in (("convert, 100 and 1,000 hooks", conversion, 100), ("a 1 and a 10 MB write", write, 1)):
        small, large = (build(folder / f"{build.__name__}{size}", size) for size in (usual, usual * 10))
        side_by_side([small, large], rounds=5)
        memory = f"{small.peak_mib():.0f} and {large.peak_mib():.0f} MiB"
        print(f"{label}: {small.ms:.0f} and {large.ms:.0f} ms ({large.ms / small.ms:.1f} times), {memory}")
