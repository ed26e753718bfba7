"""Packs from repositories that the tests make. Git is allowed no other protocol than file."""

import json
import os
import shlex
import shutil
import signal
import subprocess

import pytest

from hookshift import api, git
from hookshift.install import apply
from hookshift.install.packs import copying
from tests.repositories import Repository
from tests.workspace import Workspace, notes_with

MANIFEST, COPY = ".hookshift/hooks.yaml", ".hookshift/packs/guards"
CATALOGUE = ".claude-plugin/marketplace.json"


@pytest.fixture(autouse=True)
def only_local_repositories(monkeypatch):
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")


def script(word):
    return f"#!/bin/sh\ngrep -q {word} || exit 0\necho no {word} >&2\nexit 2\n"


def events(*commands):
    return {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": each} for each in commands]}]}


def write_plugin(place, folder=".", name="guards", **words):
    """One hook for each script's name, which refuses that word."""
    place.write(f"{folder}/.claude-plugin/plugin.json", {"name": name})
    commands = [f'"${{CLAUDE_PLUGIN_ROOT}}"/{file}.sh' for file in words]
    place.write(f"{folder}/hooks/hooks.json", {"hooks": events(*commands)})
    for file, word in words.items():
        place.write(f"{folder}/{file}.sh", script(word), executable=True)


@pytest.fixture
def origin(tmp_path):
    repository = Repository(tmp_path / "origin")
    write_plugin(repository, guard="ONE")
    repository.commit()
    repository.url = repository.root.as_uri()
    return repository


@pytest.fixture
def project(tmp_path):
    return Repository(tmp_path / "project")


@pytest.fixture
def installed(project, origin):
    project.cli("install", origin.url, "--to", "codex")
    return project


def refused(project, words=("ONE", "TWO", "THREE")):
    return [word for word in words if project.shell("codex", f"echo {word}").verdict == "deny"]


def stand_in_for(home, address, folder):
    """Git reads the folder in place of the address."""
    with (home / ".gitconfig").open("a") as file:
        file.write(f'[url "{folder.as_uri()}"]\n\tinsteadOf = {address}\n')


def test_a_pack_is_installed_and_updated_and_guards_a_clone_after_its_origin_is_gone(installed, origin, tmp_path):
    first = origin.git("rev-parse", "HEAD")
    assert refused(installed) == ["ONE"] and first in installed.read(MANIFEST)
    assert not (installed / COPY / ".git").exists()
    assert installed.cli("update", "--check").output == "Nothing to change. 1 pack is up to date.\n"

    write_plugin(origin, guard="TWO", more="THREE")
    second = origin.commit()
    before = installed.files()
    installed.cli("sync")
    (pack,) = installed.cli_json("update", "--check", expect=1)["packs"]
    assert (pack["old"]["commit"], pack["new"]["commit"], pack["hooks"]) == (first, second, {"guards/more": "added"})
    assert "+grep -q TWO" in installed.cli("update", "--dry-run").output
    assert installed.files() == before

    assert installed.cli("update").output.splitlines()[:6] == [
        "Updated 2 hooks for 1 agent. No guard is lost.",
        "",
        f"guards: {first[:10]} to {second[:10]}",
        "  - Hooks added: more",
        "  - Files added: more.sh",
        "  - Files changed: guard.sh and hooks/hooks.json",
    ]
    installed.commit()
    shutil.rmtree(origin.root)
    clone = installed.cloned_to(tmp_path / "clone")
    assert refused(clone) == ["TWO", "THREE"]
    clone.cli("sync", "--check")
    assert "cannot be reached" in clone.cli("update", expect=2).stderr and refused(clone) == ["TWO", "THREE"]
    clone.cli("uninstall")
    assert os.listdir(clone.root) == [".git"]


@pytest.mark.parametrize("kind", ["tag", "commit", "short"])
def test_a_pin_stays_until_it_is_moved(project, origin, kind):
    origin.git("tag", "-a", "-m", "One", "1.0")
    commit = origin.git("rev-parse", "HEAD")
    write_plugin(origin, guard="TWO")
    origin.commit()
    revision = {"tag": "1.0", "commit": commit, "short": commit[:8]}[kind]
    project.cli("install", origin.url, "--rev", revision, "--to", "codex")
    assert refused(project) == ["ONE"] and commit in project.read(MANIFEST)
    assert not api.update(folder=project.root).files
    assert api.update("guards", rev="main", folder=project.root).files
    assert refused(project) == ["TWO"] and project.cli_json("update")["packs"][0]["old"]["rev"] == "main"


def test_installing_for_another_agent_does_not_update(installed, origin):
    write_plugin(origin, guard="TWO")
    origin.commit()
    installed.cli("install", origin.url, "--to", "claude-code")
    assert refused(installed) == ["ONE"] and installed.shell("claude-code", "ONE").verdict == "deny"


def test_a_nameless_pack_is_named_for_its_repository_or_path(project, tmp_path):
    origin = Repository(tmp_path / "team.git")
    for folder, word in ((".", "ONE"), ("more/strict", "TWO")):
        origin.write(f"{folder}/.claude/settings.json", {"hooks": events('"$CLAUDE_PROJECT_DIR"/g.sh')})
        origin.write(f"{folder}/g.sh", script(word), executable=True)
    origin.commit()
    project.cli("install", origin.root.as_uri(), "--to", "codex")
    project.cli("install", origin.root.as_uri(), "--path", "./more/strict/", "--to", "codex")
    assert sorted(os.listdir(project / ".hookshift/packs")) == ["strict", "team"]
    assert refused(project) == ["ONE", "TWO"]
    project.cli("sync", "--check")


def test_another_pack_of_that_name_is_not_replaced_unasked(installed, tmp_path):
    other = Repository(tmp_path / "other")
    write_plugin(other, guard="TWO")
    other.commit()
    assert "--name" in installed.cli("install", other.root.as_uri(), "--to", "codex", expect=2).stderr
    assert refused(installed) == ["ONE"]


def test_credentials_are_neither_recorded_nor_shown(project, origin, home):
    address = "https://someone:hunter2secret@git.invalid/guards"
    stand_in_for(home, address, origin.root)
    said = project.cli("install", address, "--to", "codex", "-v").output
    said += project.cli("install", address, "--to", "codex", "--rev", "nothing", expect=2).output
    said += project.cli("install", f"{address}/gone", "--to", "codex", expect=2).output
    assert refused(project) == ["ONE"] and "url: https://git.invalid/guards" in project.read(MANIFEST)
    assert "hunter2" not in said + str(project.files())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["{url}-gone"], "cannot be reached"),
        (["{url}", "--rev", "v9"], "no branch, tag or commit named v9"),
        (["{url}", "--rev", "0123456789abcdef"], "no branch, tag or commit"),
        (["{url}", "--rev=--upload-pack=touch {mark}"], "is no revision"),
        (["{url}", "--rev", "main:refs/heads/x"], "is no revision"),
        (["{url}", "--path", "../origin"], "leads out of it"),
        (["{url}", "--path", "absent"], "has no folder absent"),
        (["{url}", "--plugin", "x"], "is no marketplace"),
        (["ext::touch {mark}"], "is no git URL"),
        (["--", "-u:touch {mark}"], "is no git URL"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(installed, origin, tmp_path, arguments, cause):
    before, mark = installed.files(), tmp_path / "mark"
    given = [each.format(url=origin.url, mark=mark) for each in arguments]
    said = installed.cli("install", "--to", "codex", *given, expect=2).stderr
    assert cause in said and "hookshift-packs-" not in said
    assert installed.files() == before and not mark.exists()


def test_nothing_of_the_pack_runs_and_what_stays_behind_is_named(project, origin, home, tmp_path):
    mark, library = tmp_path / "mark", Repository(tmp_path / "library")
    library.write("words.sh", "WORD=ONE\n")
    library.commit()
    origin.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root.as_uri(), "vendor")
    origin.write("guard.sh", '#!/bin/sh\n. "$(dirname "$0")/vendor/words.sh"\n', executable=True)
    origin.write(".gitattributes", "*.sh filter=marking\n")
    for name in ("post-checkout", "reference-transaction"):
        origin.write(f".githooks/{name}", f"#!/bin/sh\ntouch {mark}\n", executable=True)
    origin.commit()
    (home / ".gitconfig").write_text(
        f'[core]\n\thooksPath = {origin / ".githooks"}\n[filter "marking"]\n\tsmudge = touch {mark}\n'
    )
    notes = project.cli_json("install", origin.url, "--to", "codex")["notes"]
    assert not mark.exists() and not (project / COPY / "vendor").exists()
    assert "vendor (which is a submodule)" in notes_with(notes, code="not-copied")[0]["message"]


def test_the_variables_of_a_git_hook_do_not_lead_to_the_project(project, origin, monkeypatch):
    before = {name: state for name, state in project.snapshot().items() if name.startswith(".git/")}
    monkeypatch.setenv("GIT_DIR", str(project / ".git"))
    monkeypatch.setenv("GIT_OBJECT_DIRECTORY", str(project / ".git/objects"))
    project.cli("install", origin.url, "--to", "codex")
    assert {name: state for name, state in project.snapshot().items() if name.startswith(".git/")} == before


def leaving_link(origin):
    (origin / "out").symlink_to("../private")


def missing_script(origin):
    (origin / "guard.sh").unlink()


def misspelt_event(origin):
    origin.write(
        "hooks/hooks.json",
        {
            "hooks": {
                "PreTolUse": events("true")["PreToolUse"],
                "Stop": [{"hooks": [{"type": "command", "command": "true"}]}],
            }
        },
    )


def misspelt_matcher(origin):
    origin.write("hooks/hooks.json", origin.read("hooks/hooks.json").replace("Bash", "Bsah"))


def no_hooks(origin):
    (origin / "hooks/hooks.json").unlink()


def file_becomes_folder(origin):
    origin.write("hooks/hooks.json", origin.read("hooks/hooks.json").replace("guard.sh", "guard.sh/main"))
    (origin / "guard.sh").unlink()
    origin.write("guard.sh/main", script("TWO"), executable=True)


def too_large(origin):
    origin.write("data", "x" * 20_000)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (leaving_link, "origin/out: is a link that leaves the pack"),
        (missing_script, "could not run"),
        (misspelt_event, "add --force"),
        (misspelt_matcher, "would no longer fire"),
        (no_hooks, "holds no hooks any more"),
        (file_becomes_folder, "install the pack again"),
        (too_large, "too large"),
    ],
)
def test_a_bad_version_leaves_the_installed_one_working(installed, origin, monkeypatch, damage, cause):
    monkeypatch.setattr(copying, "MOST_BYTES", 10_000)
    before = installed.files()
    damage(origin)
    origin.commit()
    assert cause in installed.cli("update", expect=2).stderr
    assert installed.cli("update", "--check", expect=None).exit_code != 0
    assert installed.files() == before and refused(installed) == ["ONE"]


def test_a_path_that_git_would_not_check_out_is_refused(project, origin):
    def tree(listing):
        return git.answer(origin.root, "mktree", given=listing.encode()).strip()

    inner = tree(f"100644 blob {origin.git('rev-parse', 'HEAD:guard.sh')}\tmark\n")
    origin.git("branch", "odd", origin.git("commit-tree", "-m", "Odd", tree(f"040000 tree {inner}\t..\n")))
    assert (
        "cannot be written safely"
        in project.cli("install", origin.url, "--rev", "odd", "--to", "codex", expect=2).stderr
    )


def test_a_hook_file_outside_the_pack_is_refused(project, origin):
    project.write("private.json", {"hooks": events("true")})
    origin.write(".claude-plugin/plugin.json", {"name": "guards", "hooks": "../../../private.json"})
    origin.commit()
    assert "leaves the pack" in project.cli("install", origin.url, "--to", "codex", expect=2).stderr


def test_two_branches_that_each_install_a_pack_are_merged(project, origin, market):
    project.commit()
    project.git("checkout", "-q", "-b", "theirs")
    project.cli("install", origin.url, "--to", "codex")
    project.commit()
    project.git("checkout", "-q", "main")
    project.cli("install", market.root.as_uri(), "--plugin", "safety", "--to", "codex")
    project.commit()
    project.git("merge", "theirs", expect=1)
    project.cli("sync")
    assert refused(project) == ["ONE", "TWO"]
    project.cli("update", "--check")
    project.cli("uninstall")
    assert not project.files()


def test_two_branches_that_update_one_pack_are_merged_by_a_forced_update(installed, origin):
    start = installed.commit()
    for word in ("TWO", "THREE"):
        write_plugin(origin, guard=word)
        origin.commit()
        installed.git("checkout", "-q", "-b", word, start)
        installed.cli("update")
        installed.commit()
    installed.git("merge", "TWO", expect=1)
    assert "disagree on guards" in installed.cli("sync", expect=2).stderr
    installed.git("checkout", "--ours", MANIFEST)
    installed.cli("update", "guards", "--force")
    assert refused(installed) == ["THREE"]
    installed.cli("sync", "--check")


def test_a_hook_that_the_new_version_drops_is_named(project, origin):
    write_plugin(origin, guard="ONE", more="TWO")
    origin.commit()
    project.cli("install", origin.url, "--to", "codex")
    write_plugin(origin, guard="ONE")
    (origin / "more.sh").unlink()
    origin.commit()
    said = project.cli("update").output
    assert "1 hook is taken out" in said and "Hooks removed: more" in said
    assert refused(project) == ["ONE"] and not (project / COPY / "more.sh").exists()


def test_an_edited_copy_is_kept_until_forced(installed):
    installed.write(f"{COPY}/guard.sh", script("TWO"))
    assert "--force" in installed.cli("update", expect=2).stderr and refused(installed) == ["TWO"]
    installed.cli("update", "--force")
    assert refused(installed) == ["ONE"]


@pytest.fixture
def interruptible():
    """A test run that a script has started in the background inherits an ignored SIGINT."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.usefixtures("interruptible")
@pytest.mark.parametrize(
    ("module", "step", "words"), [(subprocess, "run", ["ONE"]), (apply, "_replace", ["TWO", "THREE"])]
)
def test_an_interrupt_leaves_one_whole_version(installed, origin, monkeypatch, module, step, words):
    write_plugin(origin, guard="TWO", more="THREE")
    origin.commit()
    original = getattr(module, step)

    def interrupted(subject, *more, **options):
        if step == "_replace" or "fetch" in subject:
            signal.raise_signal(signal.SIGINT)
        return original(subject, *more, **options)

    with monkeypatch.context() as patch:
        patch.setattr(module, step, interrupted)
        assert "interrupted" in installed.cli("update", expect=2).stderr
    assert refused(installed) == words
    installed.cli("sync", "--check")
    assert not [name for name in os.listdir(os.environ["TMPDIR"]) if name.startswith("hookshift-packs")]


def test_a_copy_leaves_out_what_its_repository_ignores_and_is_refreshed(project, origin):
    origin.write(".gitignore", ".env\nbuild/\n")
    origin.write(".env", "TOKEN=private\n")
    origin.write("build/big", "x")
    origin.write("not-yet-committed", "x")
    assert not notes_with(
        project.cli_json("install", origin.root, "--copy", "--to", "codex")["notes"], code="not-copied"
    )
    assert {".env", "build", "not-yet-committed"} & set(os.listdir(project / COPY)) == {"not-yet-committed"}
    assert str(origin.root) not in project.read(MANIFEST)

    origin.write("guard.sh", script("TWO"))
    project.cli("update", "--check", expect=1)
    assert "Files changed: guard.sh" in project.cli("update", "guards").output and refused(project) == ["TWO"]
    shutil.rmtree(origin.root)
    assert "not on this machine" in project.cli("update").output
    assert "not on this machine" in project.cli("update", "guards", expect=2).stderr


def test_a_pack_in_a_folder_that_some_repository_ignores_is_copied_whole(project):
    project.write(".gitignore", "/vendor/\n")
    write_plugin(project, "vendor/guards", guard="ONE")
    project.cli("install", project / "vendor/guards", "--copy", "--to", "codex")
    assert refused(project) == ["ONE"]


def test_a_guard_whose_script_is_ignored_is_lost(project, origin):
    write_plugin(origin, built="TWO")
    origin.write(".gitignore", "built.sh\n")
    notes = project.cli_json("install", origin.root, "--copy", "--to", "codex", expect=1)["notes"]
    assert "its repository ignores" in notes_with(notes, code="not-copied", guard_lost=True)[0]["message"]
    assert refused(project) == []


def test_packages_and_files_outside_the_pack_are_named(project, origin):
    write_plugin(origin, "sub", guard="ONE")
    origin.write("sub/guard.sh", '#!/bin/sh\n. "$(dirname "$0")/../common.sh"\nnode -e \'require("left-pad")\'\n', True)
    origin.write("sub/package.json", {"dependencies": {"left-pad": "1"}})
    origin.commit()
    said = json.dumps(project.cli_json("install", origin.url, "--path", "sub", "--to", "codex")["notes"])
    assert "../common.sh (which lies outside the pack)" in said and "It imports left-pad" in said


def test_the_projects_ignore_rules_are_found_and_the_remedy_works(project, origin, tmp_path):
    project.write(".gitignore", "*.sh\n")
    (note,) = notes_with(project.cli_json("install", origin.url, "--to", "codex")["notes"], code="not-shareable")
    project.commit()
    assert refused(project.cloned_to(tmp_path / "without")) == []
    project.git(*shlex.split(note["remedy"].partition("run: git ")[2]))
    project.commit()
    assert refused(project.cloned_to(tmp_path / "with")) == ["ONE"]


@pytest.fixture
def market(tmp_path, origin):
    market = Repository(tmp_path / "market")
    write_plugin(market, "plugins/safety", "safety", guard="TWO")
    write_plugin(market, "plugins/listed", "listed", guard="ONE", other="THREE")
    market.write("plugins/skills-only/.claude-plugin/plugin.json", {"name": "skills-only"})
    market.write("plugins/bare/other.sh", script("THREE"), executable=True)
    declared = {"hooks": events('"${CLAUDE_PLUGIN_ROOT}"/other.sh')}
    plugins = [{"name": name, "source": f"./plugins/{name}"} for name in ("safety", "skills-only")]
    plugins += [{"name": name, "source": f"./plugins/{name}", **declared} for name in ("listed", "bare")]
    plugins += [
        {"name": "remote", "source": {"source": "url", "url": origin.url}},
        {"name": "leaving", "source": "../origin"},
        {"name": "packaged", "source": {"source": "npm", "package": "x"}},
    ]
    market.write(CATALOGUE, {"name": "team", "owner": {"name": "Team"}, "plugins": plugins})
    market.commit()
    return market


@pytest.mark.parametrize("is_local", [False, True])
def test_a_marketplace_lists_its_plugins_and_gives_one(project, market, is_local):
    place = market.root if is_local else market.root.as_uri()
    assert project.cli("install", place, "--to", "codex", expect=2).stderr.splitlines() == [
        f"error: {place}: is a marketplace; pick a plugin with --plugin",
        "Its plugins with hooks:",
        *("  safety", "  listed", "  bare"),
        "In other repositories, which were not fetched: remote",
    ]
    for plugin, cause in (("safty", "Did you mean safety?"), ("leaving", "leads out"), ("packaged", "nor git")):
        assert cause in project.cli("install", place, "--plugin", plugin, "--to", "codex", expect=2).stderr
    assert not project.files()
    project.cli("install", place, "--plugin", "safety", "--to", "codex")
    assert refused(project) == ["TWO"] and (project / ".hookshift/packs/safety").is_symlink() == is_local


@pytest.mark.parametrize("plugin", ["listed", "bare"])
def test_the_hooks_of_a_marketplace_entry_replace_the_plugins_own(project, market, plugin):
    project.cli("install", market.root.as_uri(), "--plugin", plugin, "--to", "codex")
    assert refused(project) == ["THREE"]
    project.cli("sync", "--check")
    project.cli("update", "--check")


def test_a_plugin_in_another_repository_is_pinned_and_updated(project, market, origin):
    project.cli("install", market.root.as_uri(), "--plugin", "remote", "--to", "codex")
    assert refused(project) == ["ONE"] and origin.git("rev-parse", "HEAD") in project.read(MANIFEST)
    write_plugin(origin, guard="TWO")
    origin.commit()
    project.cli("update")
    assert refused(project) == ["TWO"]


def test_a_fetched_marketplace_cannot_name_a_repository_of_this_machine(project, market, home):
    stand_in_for(home, "https://git.invalid/market", market.root)
    said = project.cli("install", "https://git.invalid/market", "--plugin", "remote", "--to", "codex", expect=2).stderr
    assert "names a repository on this machine" in said


def test_the_note_on_an_enabled_plugin_gives_a_command_that_carries_it(project, market):
    source = {"source": "git", "url": market.root.as_uri(), "ref": "main"}
    settings = {"enabledPlugins": {"safety@team": True}, "extraKnownMarketplaces": {"team": {"source": source}}}
    project.write(".claude/settings.json", settings | {"hooks": events("true")})
    (note,) = notes_with(project.convert("claude-code", "codex", expect=1), code="left-behind")
    project.cli(*shlex.split(note["remedy"].partition(": hookshift ")[2]))
    assert refused(project) == ["TWO"]
    assert not notes_with(project.convert("claude-code", "codex"), code="left-behind")


def test_a_pack_for_the_user_is_updated_too(origin, home, tmp_path):
    anywhere = Workspace(tmp_path / "anywhere")
    anywhere.cli("install", origin.url, "--to", "codex", "--scope", "user")
    write_plugin(origin, guard="TWO")
    origin.commit()
    anywhere.cli("update", "--scope", "user")
    assert anywhere.shell("codex", "TWO", scope="user").verdict == "deny"
