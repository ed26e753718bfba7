"""Writing keeps every byte that is not ours."""

import json
import shutil
import tempfile
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hookshift.formats.jsonc import Document
from tests.workspace import Workspace

SETTINGS = ".gemini/settings.json"
THEIRS = {"matcher": "x", "hooks": [{"type": "command", "command": "echo é"}]}
EVENTS = st.dictionaries(
    st.sampled_from(["BeforeTool", "AfterTool"]), st.sampled_from([None, [], [THEIRS], [THEIRS] * 2])
)
VALUES = st.fixed_dictionaries(
    {}, optional={"a": st.just({"b": [1.50, "//"]}), "hooks": st.none() | EVENTS, "z": st.none()}
)


@st.composite
def saved_settings(draw):
    text = json.dumps(draw(VALUES), indent=draw(st.sampled_from([None, 0, 2, 4, "\t"])), ensure_ascii=False)
    lines = [line + draw(st.sampled_from(["", "", "", " // c", " /* c */", " "])) for line in text.split("\n")]
    text = draw(st.sampled_from(["\n", "\r\n"])).join(lines) + draw(st.sampled_from(["", "\n"]))
    return draw(st.sampled_from(["", "\ufeff"])) + draw(st.sampled_from([text] * 9 + ["", "\n", "// only this"]))


@given(saved_settings(), st.booleans())
def test_convert_then_uninstall_restores_every_byte(text, adopt):
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(folder)
        workspace.claude_guard()
        workspace.write(SETTINGS, text)
        before = workspace.snapshot()
        workspace.convert("claude-code", "gemini-cli", "--allow-loss")
        if adopt:
            workspace.convert("gemini-cli", "codex", "--adopt", "--allow-loss")
        entries = Document(workspace.read(SETTINGS)).root.value["hooks"]["BeforeTool"]
        assert sum("run.py" in json.dumps(entry) for entry in entries) == 1
        workspace.cli("uninstall")
        assert workspace.snapshot() == before


@pytest.fixture
def installed(workspace):
    workspace.claude_guard()
    workspace.convert("claude-code", "gemini-cli,cline")
    return workspace


def edit(workspace, change):
    settings = workspace.json(SETTINGS)
    change(settings)
    workspace.write(SETTINGS, settings)


def test_what_the_user_adds_later_survives_uninstall(installed):
    handler = THEIRS["hooks"][0]
    edit(
        installed, lambda settings: settings["hooks"]["BeforeTool"][0]["hooks"].append(handler) or settings.update(a=1)
    )
    assert installed.cli_json("sync")["files"] == []
    installed.cli("uninstall")
    settings = installed.json(SETTINGS)
    assert settings["a"] == 1 and [group["hooks"] for group in settings["hooks"]["BeforeTool"]] == [[handler]]


def test_an_entry_is_updated_where_it_stands(installed):
    edit(installed, lambda settings: settings["hooks"]["BeforeTool"].append(THEIRS))
    installed.claude_guard(matcher="Read")
    installed.convert("claude-code", "gemini-cli")
    assert [group["matcher"] for group in installed.json(SETTINGS)["hooks"]["BeforeTool"]] == ["^(read_file)$", "x"]


@pytest.mark.parametrize("command", ["sync", "uninstall"])
@pytest.mark.parametrize("file", [SETTINGS, ".clinerules/hooks/PreToolUse", ".hookshift/run.py"])
def test_an_edited_generated_file_needs_force(installed, file, command):
    installed.write(file, installed.read(file).replace("python3", "python9").replace("import gc", "import python9"))
    before = installed.snapshot()
    assert any(
        line.startswith("+") and "python9" in line for line in installed.cli(command, expect=2).stderr.split("\n")
    )
    assert installed.snapshot() == before
    installed.cli(command, "--force")
    assert not (installed / file).exists() or "python9" not in installed.read(file)


def test_uninstall_finds_our_entries_without_the_ledger(installed):
    shutil.rmtree(installed / ".hookshift")
    installed.cli("uninstall")
    assert [hook["agent"] for hook in installed.cli_json("list")["hooks"]] == ["claude-code"]


def test_uninstall_keeps_a_manifest_that_holds_the_only_copy(installed):
    (installed / ".claude/settings.json").unlink()
    [note] = installed.cli_json("uninstall")["notes"]
    assert note["code"] == "manifest-kept" and "delete" not in note["remedy"].lower()
    installed.cli("sync")
    assert installed.shell("gemini-cli", "touch MARK").verdict == "deny"


@pytest.mark.parametrize("ending", ["", "\n", "\r\n"])
def test_a_toml_target_keeps_its_bytes(workspace, ending):
    text = '# mine\n[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = "command"\ncommand = "true"'
    workspace.write(".codex/config.toml", text.replace("\n", ending or "\n") + ending)
    workspace.claude_guard()
    before = workspace.snapshot()
    workspace.convert("claude-code", "codex")
    assert not (workspace / ".codex/hooks.json").exists()
    assert workspace.shell("codex", "touch MARK").verdict == "deny"
    workspace.cli("uninstall")
    assert workspace.snapshot() == before


def test_a_symlinked_settings_file_keeps_its_link_and_mode(workspace):
    workspace.claude_guard()
    workspace.write("config/gemini.json", "{}\n").chmod(0o600)
    (workspace / ".gemini").mkdir()
    (workspace / SETTINGS).symlink_to("../config/gemini.json")
    before = workspace.snapshot()
    workspace.convert("claude-code", "gemini-cli")
    assert (workspace / SETTINGS).is_symlink() and (workspace / SETTINGS).stat().st_mode & 0o777 == 0o600
    assert workspace.shell("gemini-cli", "touch MARK").verdict == "deny"
    workspace.cli("uninstall")
    assert workspace.snapshot() == before


def toml_hook(command):
    return f'[[hooks.PreToolUse]]\n[[hooks.PreToolUse.hooks]]\ntype = "command"\ncommand = {command}\n'


REFUSING = "! grep -q MARK || { echo no >&2; exit 2; }"
TOML_WITH_TEXTS = {
    "a test in brackets": toml_hook(f"'''\n[ -d . ]\n\n# why\n{REFUSING}\n'''"),
    "a line separator": toml_hook(f"'{REFUSING} # one\u2028two'"),
    "a hook in a prompt": f"prompt = '''\n{toml_hook('1')}'''\n" + toml_hook(f"'{REFUSING}'"),
}


@pytest.mark.parametrize("case", TOML_WITH_TEXTS)
def test_adopting_from_toml_takes_no_text_for_a_table_or_a_line_end(workspace, case):
    workspace.write(".codex/config.toml", TOML_WITH_TEXTS[case])
    before = workspace.snapshot()
    workspace.convert("codex", "codex", "--adopt")
    assert tomllib.loads(workspace.read(".codex/config.toml")).get("prompt") in (None, toml_hook("1"))
    assert workspace.shell("codex", "touch MARK").verdict == "deny" and len(workspace.answers) == 1
    workspace.cli("uninstall")
    assert workspace.snapshot() == before


@pytest.mark.parametrize("value", [[], [{"a": 1}, 2], None])
def test_any_value_of_a_plain_entry_is_written_as_toml_or_named(workspace, value):
    workspace.write(".codex/config.toml", toml_hook("'true'"))
    hook = {"name": "g", "event": "before_tool_execute", "speaks": "codex", "run": REFUSING, "bridge": False}
    workspace.manifest(["codex"], hook | {"extra": {"own": value}})
    if value is None:
        assert "TOML" in workspace.cli("sync", expect=2).stderr
    else:
        workspace.cli("sync")
        assert workspace.shell("codex", "touch MARK").verdict == "deny"
