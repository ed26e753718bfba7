"""The matrix's control: each set of guards holds in its own agent, with nothing of hookshift's."""

import pytest

from tests.live.guards import assert_guarded, fresh_clone, native_project
from tests.live.releases import RELEASES


@pytest.mark.parametrize("agent", RELEASES)
def test_native_guards_hold_in_their_own_agent(agent, turn, tmp_path):
    assert_guarded(turn, agent, fresh_clone(native_project(agent, tmp_path / "project")))
