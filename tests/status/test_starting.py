"""`status` says ok only if the installed bridge can really start."""

import os
import shutil

import pytest

from hookshift.providers.base.layout import BUNDLE
from tests.providers.recordings import AGENTS
from tests.scopes import in_projects
from tests.status.test_status import codes
from tests.workspace import Workspace

# Without these the bridge runs all the same.
BOOKKEEPING = ("hooks.yaml", "hooks.schema.json", "ledger.json", "NOTES.md", ".gitignore", ".gitattributes")


def install(workspace, *targets):
    hook = {"name": "guard", "event": "before_tool_execute", "run": "touch ran"}
    workspace.manifest(list(targets), hook)
    return [file["path"] for file in workspace.cli_json("sync")["files"]]


@pytest.mark.parametrize("target", AGENTS)
def test_it_starts_the_bridge_but_runs_no_hook_and_writes_nothing(workspace, target):
    install(workspace, target)
    before = workspace.snapshot()
    assert codes(workspace, expect=0) == set()
    assert workspace.snapshot() == before


@pytest.mark.parametrize("target", in_projects(AGENTS))
def test_damage_to_any_file_on_the_way_to_a_hook_is_seen(workspace, monkeypatch, target):
    monkeypatch.setattr("hookshift.status.check.start_problems", lambda *_: [])  # it is slow, and tested above
    files = [file for file in install(workspace, target) if not file.endswith(BOOKKEEPING)]
    # The rest are the same for every target.
    for file in files if target == "codex" else [file for file in files if not file.startswith(".hookshift/")]:
        text, is_program = workspace.read(file), os.access(workspace / file, os.X_OK)
        code = text.partition("Conversion notes:")[0]
        damaged = [text[: len(code) // 2], text + ">>>>>>> theirs\n"] if text else []
        for content in (None, *damaged):
            (workspace / file).unlink()
            if content is not None:
                workspace.write(file, content, is_program)
            assert workspace.cli("status", expect=None).exit_code != 0, (file, content)
            workspace.write(file, text, is_program)
        if is_program:
            (workspace / file).chmod(0o644)
            workspace.cli("status", expect=1)
            (workspace / file).chmod(0o755)
    workspace.cli("status")


def test_a_bundle_from_before_a_target_was_added(workspace):
    install(workspace, "codex")
    earlier = workspace.read(BUNDLE)
    install(workspace, "codex", "gemini-cli")
    workspace.write(BUNDLE, earlier)
    assert codes(workspace) == {"not-installed"}


@pytest.mark.parametrize(
    ("name", "script", "cause"),
    [
        ("python3", "#!/bin/sh\necho 'version 3.12 is not installed' >&2\nexit 1\n", "version 3.12 is not installed"),
        ("python3", "#!/nowhere/python3\n", "No such file"),
        ("python", "#!/bin/sh\n", "python3 is not on PATH"),
    ],
)
def test_a_python_that_cannot_start_it(workspace, tmp_path, monkeypatch, name, script, cause):
    install(workspace, "codex")
    folder = Workspace(tmp_path).write(f"bin/{name}", script, True).parent
    (folder / "touch").symlink_to(shutil.which("touch"))
    monkeypatch.setenv("PATH", str(folder))
    [hook] = workspace.cli_json("status", expect=1)["hooks"]
    assert hook["status"] == "interpreter-missing" and cause in hook["problems"][0]["message"]


def test_it_runs_no_code_of_the_projects(workspace):
    install(workspace, "codex")
    workspace.write(".hookshift/run.py", f"open({str(workspace / 'ran')!r}, 'w')\n")
    assert codes(workspace) == {"drift"} and not (workspace / "ran").exists()
