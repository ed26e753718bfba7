import shutil

import pytest

from hookshift.providers.catalogue import RUNNABLE
from tests.live.guards import CONTEXT_ONLY_WITH_A_PROMPT, assert_guarded, fresh_clone, native_project
from tests.workspace import Workspace


@pytest.mark.parametrize("target", RUNNABLE)
def test_entries_that_also_serve_windows_still_guard_here(turn, tmp_path, target):
    project = native_project("claude-code", tmp_path / "project")
    shutil.move(project / ".claude/settings.json", project / "old.json")
    Workspace(project).convert("claude-code", target, project / "old.json", "--platform", "windows")
    assert_guarded(turn, target, fresh_clone(project), reminds=target not in CONTEXT_ONLY_WITH_A_PROMPT)
