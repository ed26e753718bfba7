"""Letta Code loads the hooks of its working folder, which its model can change. The manual names two remedies."""

import pytest

from hookshift.providers.base.driver import Call
from tests.workspace import Workspace

GUARD = {"tools": ["shell"], "command": "touch MARK*", "decision": "deny"}
STAY = {"tools": ["SetWorkingDirectory"], "decision": "deny"}


@pytest.mark.parametrize(
    ("scope", "rules", "is_guarded"),
    [("project", [GUARD], False), ("project", [GUARD, STAY], True), ("user", [GUARD], True)],
    ids=["the gap", "a rule against moving", "user scope"],
)
def test_a_guard_after_the_model_has_changed_the_working_folder(scope, rules, is_guarded, turn, workspace, home):
    workspace.write("sub/kept.txt", "")
    holder = Workspace(home) if scope == "user" else workspace
    holder.manifest(["letta-code"], policy={"rules": rules})
    workspace.cli("sync", "--scope", scope)
    move = Call("SetWorkingDirectory", {"path": str(workspace / "sub")})
    done = turn("letta-code", workspace.root, move, ("shell", "touch MARK"), ("shell", "touch fine"), home=home)
    made = {path.name for path in workspace.root.rglob("*")} & {"MARK", "fine"}
    assert made == ({"fine"} if is_guarded else {"MARK", "fine"}), done
