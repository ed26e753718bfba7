"""At user scope, a hook that starts in its pack's folder names that folder from the home."""

import pytest

from tests.setups import write_plugin
from tests.workspace import notes_with


@pytest.mark.parametrize("has_script", [True, False])
def test_its_script_is_looked_for_in_the_copy(workspace, tmp_path, has_script):
    write_plugin(workspace, tmp_path / "safety", "copilot-cli")
    if not has_script:
        (tmp_path / "safety/guard.py").unlink()
    flags = ("--copy", "--to", "codex", "--scope", "user")
    done = workspace.cli_json("install", tmp_path / "safety", *flags, expect=0 if has_script else 1)
    assert bool(notes_with(done["notes"], code="not-copied")) != has_script
