"""Two branches that each change the hooks, merged by real git."""

import json

import pytest

from hookshift.formats import conflicts, yaml_merge
from tests.repositories import Repository
from tests.workspace import notes_with

AGENTS = ["claude-code", "codex", "mistral-vibe", "cline"]
MANIFEST, LEDGER, SETTINGS = ".hookshift/hooks.yaml", ".hookshift/ledger.json", ".claude/settings.json"
OWN_SETTINGS = {"model": "opus", "env": {"A": "1"}}


@pytest.fixture
def repo(tmp_path):
    return Repository(tmp_path / "project")


def refusing(word):
    return f"! grep -q {word} || {{ echo no {word} >&2; exit 2; }}"


def hook_text(word, tools="shell", event="before_tool_execute"):
    fields = f'    event: {event}\n    tools: [{tools}]\n    run: "{refusing(word)}"\n'
    return f"  # About {word}.\n  - name: {word.lower()}\n{fields}"


def start(repo, targets=AGENTS):
    repo.write(SETTINGS, OWN_SETTINGS)
    repo.write(MANIFEST, f"version: 1\ntargets: [{', '.join(targets)}]\nhooks:\n{hook_text('BASE')}")
    repo.cli("sync")
    repo.commit()


def edit(repo, file, old, new):
    assert old in repo.read(file)
    repo.write(file, repo.read(file).replace(old, new, 1))


def add(repo, text):
    repo.write(MANIFEST, repo.read(MANIFEST) + text)
    repo.cli("sync", "--allow-loss")


def part(repo, ours, theirs):
    repo.git("checkout", "-q", "-b", "theirs")
    theirs()
    repo.commit()
    repo.git("checkout", "-q", "main")
    ours()
    repo.commit()


def each_adds_a_hook(repo):
    later = hook_text("LATER", event="after_tool_execute")
    part(
        repo,
        lambda: add(repo, hook_text("OURS", "shell, file_read")),
        lambda: add(repo, later + hook_text("THEIRS", "shell, file_write")),
    )


def assert_guarded(repo, words=("BASE", "OURS", "THEIRS"), agents=AGENTS):
    for agent in agents:
        assert [repo.shell(agent, f"echo {word}").verdict for word in words] == ["deny"] * len(words), agent
        assert repo.shell(agent, "echo fine").verdict == "pass"
        assert len(repo.answers) == 1
    assert not [name for name, state in repo.files().items() if b"\n<<<<<<< " in _data(state)]
    repo.cli("sync", "--check")


def _data(state):
    return state[0] if isinstance(state, tuple) else b""


def assert_uninstalls(repo, settings=OWN_SETTINGS):
    repo.cli("uninstall")
    assert repo.json(SETTINGS) == settings
    assert set(repo.files()) <= {".claude", SETTINGS, ".hookshift", MANIFEST}


@pytest.mark.parametrize(
    "command",
    ["merge theirs", "rebase theirs", "-c merge.conflictStyle=diff3 cherry-pick theirs", "merge --squash theirs"],
)
def test_one_sync_finishes_the_merge(repo, command):
    start(repo)
    each_adds_a_hook(repo)
    repo.git(*command.split(), expect=1)
    assert conflicts.first_line(repo.read(MANIFEST)) and conflicts.first_line(repo.read(SETTINGS))
    status = repo.cli_json("status", expect=1)
    assert status["hooks"] and all(notes_with(hook["problems"], code="merge-conflict") for hook in status["hooks"])
    repo.cli("sync", "--check", expect=1)

    assert "git add" in repo.cli("sync").output
    assert_guarded(repo)
    assert "# About OURS." in repo.read(MANIFEST) and "# About THEIRS." in repo.read(MANIFEST)
    assert_uninstalls(repo)


@pytest.mark.parametrize("command", ["merge", "merge --squash"])
def test_markers_that_were_committed(repo, command):
    start(repo)
    each_adds_a_hook(repo)
    repo.git(*command.split(), "theirs", expect=1)
    repo.commit()
    repo.cli("sync")
    assert_guarded(repo)
    assert_uninstalls(repo)


@pytest.mark.parametrize(("side", "commits"), [("--ours", False), ("--theirs", True)])
def test_one_side_was_taken_for_all_but_the_manifest(repo, side, commits):
    start(repo)
    each_adds_a_hook(repo)
    repo.git("merge", "theirs", expect=1)
    repo.git("checkout", side, "--", *repo.git("diff", "--name-only", "--diff-filter=U").split())
    add_on = hook_text("THEIRS" if side == "--ours" else "OURS")
    repo.write(MANIFEST, repo.read(MANIFEST) + add_on)
    if commits:
        repo.commit()
    repo.cli("sync")
    assert_guarded(repo)
    assert_uninstalls(repo)


def test_a_checkout_with_windows_line_ends(repo):
    repo.git("config", "core.autocrlf", "true")
    start(repo)
    each_adds_a_hook(repo)
    repo.git("merge", "theirs", expect=1)
    assert "\r\n" in repo.read(MANIFEST)
    repo.cli("sync")
    assert_guarded(repo)


def claude_settings(*words):
    groups = [{"matcher": "Bash", "hooks": [{"type": "command", "command": refusing(word)}]} for word in words]
    return {**OWN_SETTINGS, "hooks": {"PreToolUse": groups}}


def converting(repo, word, target):
    def convert():
        settings = repo.json(SETTINGS)
        group = claude_settings(word)["hooks"]["PreToolUse"][0]
        group["matcher"] = {"OURS": "Bash|Read", "THEIRS": "Write|Bash"}[word]
        settings["hooks"]["PreToolUse"].append(group)
        repo.write(SETTINGS, settings)
        repo.convert("claude-code", target, "--adopt", "--allow-loss")

    return convert


@pytest.mark.parametrize("ledger", ["marked", "ours", "deleted"])
def test_both_branches_convert_and_adopt_for_the_first_time(repo, ledger):
    repo.write(SETTINGS, claude_settings("BASE"))
    repo.commit()
    part(repo, converting(repo, "OURS", "codex"), converting(repo, "THEIRS", "cline"))
    (our_id,) = (repo / ".hookshift").glob("id-*")
    repo.git("merge", "theirs", expect=1)
    assert len(list((repo / ".hookshift").glob("id-*"))) == 2
    if ledger == "ours":
        repo.git("checkout", "--ours", LEDGER)
    elif ledger == "deleted":
        (repo / LEDGER).unlink()

    repo.cli("sync", "--allow-loss")
    assert list((repo / ".hookshift").glob("id-*")) == [our_id]
    assert_guarded(repo, agents=["claude-code", "codex", "cline"])
    assert repo.shell("codex", "echo THEIRS", cwd=".claude").verdict == "deny"

    repo.cli("uninstall")
    assert set(repo.files()) == {".claude", SETTINGS}
    assert len(repo.json(SETTINGS)["hooks"]["PreToolUse"]) == 3
    assert [repo.shell("claude-code", word).verdict for word in ("BASE", "OURS", "THEIRS")] == ["deny"] * 3


def test_the_users_own_edits_beside_our_entries_are_all_kept(repo):
    start(repo, ["claude-code"])

    def ours():
        add(repo, hook_text("OURS", "shell, file_read"))
        repo.write(SETTINGS, repo.json(SETTINGS) | {"cleanupPeriodDays": 3})

    def theirs():
        add(repo, hook_text("THEIRS", "shell, file_write") + hook_text("LATER", event="after_tool_execute"))
        edit(repo, SETTINGS, "opus", "sonnet")

    part(repo, ours, theirs)
    repo.git("merge", "theirs", expect=1)
    repo.cli("sync")
    assert_guarded(repo, agents=["claude-code"])
    assert_uninstalls(repo, OWN_SETTINGS | {"model": "sonnet", "cleanupPeriodDays": 3})


def test_a_conflict_between_the_users_own_edits_is_left_to_them(repo):
    start(repo, ["claude-code"])

    def branch(word, tools):
        return lambda: (add(repo, hook_text(word, tools)), edit(repo, SETTINGS, "opus", word))

    part(repo, branch("OURS", "shell, file_read"), branch("THEIRS", "shell, file_write"))
    repo.git("merge", "theirs", expect=1)
    before = repo.files()
    for command in (["sync"], ["sync", "--force"], ["uninstall"], ["status"]):
        said = repo.cli(*command, expect=2).stderr
        assert f"{SETTINGS}:2" in said and "then run hookshift sync" in said
    assert repo.files() == before

    repo.git("checkout", "--theirs", SETTINGS)
    repo.cli("sync")
    assert_guarded(repo, agents=["claude-code"])
    assert_uninstalls(repo, OWN_SETTINGS | {"model": "THEIRS"})


def test_one_name_for_two_hooks_is_left_to_the_user(repo):
    start(repo, ["codex"])
    other = hook_text("OURS").replace("-q OURS", "-q THEIRS")
    part(repo, lambda: add(repo, hook_text("OURS")), lambda: add(repo, other))
    repo.git("merge", "theirs", expect=1)
    before = repo.files()
    said = repo.cli("sync", expect=2).stderr
    assert MANIFEST in said and "disagree on ours" in said and repo.files() == before


def test_a_hook_that_one_branch_removed_stays_removed(repo):
    start(repo, ["codex"])
    add(repo, hook_text("OLD"))
    repo.commit()
    part(repo, lambda: (edit(repo, MANIFEST, hook_text("OLD"), ""), add(repo, "")), lambda: add(repo, hook_text("NEW")))
    repo.git("merge", "theirs", expect=1)
    assert conflicts.first_line(repo.read(MANIFEST))
    repo.cli("sync")
    assert_guarded(repo, ["BASE", "NEW"], ["codex"])
    assert repo.shell("codex", "echo OLD").verdict == "pass"


@pytest.mark.parametrize("file", [".hookshift/routes/codex.json", ".codex/hooks.json"])
def test_an_edit_by_hand_during_a_merge_is_not_overwritten(repo, file):
    start(repo, ["codex"])
    each_adds_a_hook(repo)
    repo.git("merge", "theirs", expect=1)
    edit(repo, file, "3600", "1234")
    assert file in repo.cli("sync", expect=2).stderr
    repo.cli("sync", "--force")
    assert_guarded(repo, agents=["codex"])


def test_a_hook_that_one_branch_put_in_a_launchers_place_is_kept(repo):
    start(repo, ["cline"])
    slot, script = ".clinerules/hooks/PostToolUse", "#!/bin/sh\necho '{}'\n"
    part(
        repo,
        lambda: repo.write(slot, script, executable=True),
        lambda: add(repo, hook_text("LATER", event="after_tool_execute")),
    )
    repo.git("merge", "theirs", expect=1)
    assert slot in repo.cli("sync", "--force", expect=2).stderr
    repo.git("checkout", "--ours", slot)
    repo.cli("sync")
    repo.cli("uninstall")
    assert repo.read(slot) == script


def test_status_finds_markers_in_a_guards_script_and_in_its_source(repo):
    repo.claude_guard()
    repo.convert("claude-code", "codex")
    repo.commit()
    script = ".claude/hooks/guard.py"
    part(repo, lambda: edit(repo, script, "MARK", "MAR"), lambda: edit(repo, script, "MARK", "ARK"))
    repo.git("merge", "theirs", expect=1)
    assert repo.shell("codex", "echo MARK").verdict == "pass"
    hooks = repo.cli_json("status", expect=1)["hooks"]
    assert {hook["agent"] for hook in hooks if "guard.py holds a merge" in json.dumps(hook)} == {"claude-code", "codex"}
    assert "merge conflict" in repo.cli("sync").output

    repo.git("checkout", "--ours", script)
    repo.write(SETTINGS, f"<<<<<<< a\n{repo.read(SETTINGS)}=======\n{{}}\n>>>>>>> b\n")
    assert f"{SETTINGS}:1: holds a merge conflict" in json.dumps(repo.cli_json("status", expect=1))


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "merged"),
    [
        ("targets: [a, b]\n", "targets: [a, b, c]\n", "targets: [b, d]\n", "targets: [b, c, d]\n"),
        ("v: 1", "v: 1\ncases:\n- {a: 1}", "v: 1\ncases:\n- {b: 1}", "v: 1\ncases:\n- {a: 1}\n- {b: 1}\n"),
        ("h: []\n", "h:\n  - name: a\n", "h:\n  - name: b\n", "h:\n  - name: a\n  - name: b\n"),
        (
            "h:\n  - name: a\n# End.\n",
            "h:\n  - name: a\n  - name: b\n    run: |\n      x\n\n      # y\n# End.\n",
            "h:\n  - name: c\n  - name: a\np:\n  r: 1\n# End.\n",
            "h:\n  - name: c\n  - name: a\n  - name: b\n    run: |\n      x\n\n      # y\np:\n  r: 1\n# End.\n",
        ),
        ("r:\n- {a: 1}\n", "r:\n- {a: 2}\n", "r:\n- {a: 3}\n", None),
        ("h:\n- name: a\n- name: b\n", "h:\n- name: b\n", "h:\n- name: a\n  x: 1\n- name: b\n", None),
        ("h:\n- name: a\n- name: b\n", "h:\n- name: b\n- name: a\n", "h:\n- name: a\n- name: b\n- name: c\n", None),
        ("v: 1\n", "v: 2\n", "v: 3\n", None),
    ],
)
def test_merging_yaml(base, ours, theirs, merged):
    if merged:
        assert yaml_merge.merged(base, ours, theirs) == merged
    else:
        with pytest.raises(yaml_merge.ClashError):
            yaml_merge.merged(base, ours, theirs)
