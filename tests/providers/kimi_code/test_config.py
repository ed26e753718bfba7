"""Kimi Code's config.toml, which also holds the user's keys, and which one faulty hook voids."""

import tomllib

import pytest
import tomli_w

from tests.workspace import Workspace, notes_with

CONFIG, USER = ".kimi-code/config.toml", ("--scope", "user")
KEY = "plain words that no pattern takes for a key"
SETTINGS = f'# mine\ndefault_model = "k"\n\n[providers.mine]\ntype = "openai"\nhandshake = "{KEY}"'
GUARD = {"name": "guard", "event": "before_tool_execute", "run": "echo no >&2; exit 2"}
OWN = {"event": "PreToolUse", "command": "exit 2"}


@pytest.fixture
def mine(home):
    mine = Workspace(home)
    mine.write(CONFIG, SETTINGS).chmod(0o600)
    return mine


def hooks_in(mine):
    return tomllib.loads(mine.read(CONFIG).removeprefix("\ufeff")).get("hooks", [])


def install(mine, *flags, expect=0, **fields):
    mine.manifest(["kimi-code"], GUARD | fields)
    return mine.cli("sync", *USER, *flags, expect=expect)


@pytest.mark.parametrize("text", [SETTINGS, SETTINGS + "\n", "\ufeff" + SETTINGS.replace("\n", "\r\n") + "\r\n"])
def test_the_users_settings_keep_every_byte_and_their_mode(mine, text):
    mine.write(CONFIG, text)
    install(mine)
    assert mine.read(CONFIG).startswith(text) and mine.shell("kimi-code", "ls").verdict == "deny"
    mine.cli("uninstall", *USER)
    assert (mine.read(CONFIG), (mine / CONFIG).stat().st_mode & 0o777) == (text, 0o600)


def test_no_report_and_no_file_of_ours_holds_the_users_settings(mine, workspace):
    mine.write(CONFIG, "[[hooks]]\n" + tomli_w.dumps(OWN) + SETTINGS.partition("\n\n")[2])
    to_itself = ("convert", "--from", "kimi-code", "--to", "codex", "--adopt", *USER)
    shown = [mine.cli(*to_itself, "--dry-run", *flags).output for flags in ((), ("--json",))]
    assert all("kimi-code PreToolUse" in each for each in shown)
    shown += [workspace.cli("convert", mine / CONFIG, "--to", "codex").output, mine.cli(*to_itself, "-v").output]
    shown += [mine.cli(each, "--json", *USER, expect=None).output for each in ("status", "list", "audit")]
    shown.append(mine.cli("uninstall", "--dry-run", *USER).output)
    assert not [each for each in shown if KEY in each]
    files = [path for root in (mine.root, workspace.root) for path in root.rglob("*") if path.is_file()]
    assert [path for path in files if KEY.encode() in path.read_bytes()] == [mine / CONFIG]


def test_settings_that_have_got_into_our_block_are_neither_shown_nor_discarded(mine):
    install(mine)
    text = mine.write(CONFIG, mine.read(CONFIG).replace("# <<<", f'[services.a]\nword = "{KEY}"\n# <<<')).read_text()
    said = mine.cli("sync", "--force", *USER, expect=2).output
    assert "other settings inside" in said and KEY not in said and mine.read(CONFIG) == text


@pytest.mark.parametrize("fields", [{}, {"bridge": False, "speaks": "claude-code"}], ids=["bridged", "plain"])
def test_our_entries_are_still_ours_after_kimi_code_has_saved_the_file_without_comments(mine, fields):
    mine.write(CONFIG, f"{SETTINGS}\n{tomli_w.dumps({'hooks': [OWN | {'command': 'true ' * 30}]})}")
    own = hooks_in(mine)
    install(mine, "--allow-loss", **fields)

    def save():
        mine.write(CONFIG, tomli_w.dumps(tomllib.loads(mine.read(CONFIG))))

    save()
    mine.cli("sync", "--check", "--allow-loss", *USER)
    assert [hook["managed"] for hook in mine.cli_json("list", *USER)["hooks"]].count(False) == 1
    long_guard = {"run": GUARD["run"] + " " * 80, "tools": ["shell"]}
    install(mine, "--allow-loss", **fields, **long_guard)
    assert [hook.get("matcher") for hook in hooks_in(mine)] == [None, "^(Bash)$"]
    save()
    mine.cli("uninstall", *USER)
    assert hooks_in(mine) == own and KEY in mine.read(CONFIG)


def test_kimi_code_home_moves_the_file(home, tmp_path, monkeypatch):
    monkeypatch.setenv("KIMI_CODE_HOME", str(tmp_path))
    install(Workspace(home))
    assert "kimi-code PreToolUse" in (tmp_path / "config.toml").read_text() and not (home / ".kimi-code").exists()


FAULTS = [
    ({"name": "mine"}, "the key name"),
    ({"event": "PreToolCall"}, "unknown event PreToolCall"),
    *(({"timeout": seconds}, "timeout") for seconds in (0, 601, 1.5, "5", True)),
    ({"command": ""}, "no command"),
    ({"matcher": 1}, "wrong type"),
]


@pytest.mark.parametrize(("fault", "cause"), FAULTS)
def test_one_faulty_hook_is_said_to_cost_them_all(mine, fault, cause):
    tables = "".join(f"[[hooks]]\n{tomli_w.dumps(hook)}" for hook in (OWN, OWN | {"event": "Stop"} | fault))
    mine.write(CONFIG, tables)
    rows = mine.cli_json("status", *USER, expect=1)["hooks"]
    assert any(cause in note["message"] for note in notes_with(rows[0]["problems"], code="file-dropped"))
    assert notes_with(mine.convert("kimi-code", "codex", "--dry-run", "--allow-loss", *USER), code="file-dropped")
    mine.manifest(["kimi-code"], GUARD)
    assert notes_with(mine.cli_json("sync", *USER, expect=1)["notes"], code="file-dropped", guard_lost=True)


@pytest.mark.parametrize("speaks", ["kimi-code", "claude-code"])
@pytest.mark.parametrize(("timeout", "written"), [(0.2, 1), (5000, 600)])
@pytest.mark.parametrize("bridge", [True, False])
def test_nothing_is_written_that_kimi_code_refuses(mine, speaks, timeout, written, bridge):
    extra = {"name": "mine", "provider_data": {"kimi-code": {"other": 1}}}
    install(mine, "--allow-loss", speaks=speaks, timeout=timeout, bridge=bridge, extra=extra, env={"A": "b"})
    (hook,) = hooks_in(mine)
    assert (hook.keys(), hook["timeout"]) == ({"event", "command", "timeout"}, 600 if bridge else written)


@pytest.mark.parametrize("event", ["PreToolUse", "UserPromptSubmit", "Stop"])
def test_a_star_matches_nothing(mine, event):
    mine.write(CONFIG, tomli_w.dumps({"hooks": [OWN | {"event": event, "matcher": "*"}]}))
    assert notes_with(mine.cli_json("status", *USER, expect=1)["hooks"][0]["problems"], code="dead-matcher")
    notes = mine.convert("kimi-code", "codex", "--allow-loss", *USER)
    assert notes_with(notes, code="dead-matcher") and not notes_with(notes, status="translated", target="codex")


def test_status_says_that_a_projects_file_is_never_loaded(workspace):
    workspace.write(CONFIG, tomli_w.dumps({"hooks": [OWN]}))
    assert "user scope only" in " ".join(workspace.cli("status", expect=1).output.split())
