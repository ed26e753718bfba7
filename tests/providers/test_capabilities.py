"""What a provider declares beyond its wire holds against the wire and the agent's payloads."""

import pytest

from hookshift.providers.registry import provider
from tests.providers.recordings import AGENTS, recordings


@pytest.mark.parametrize("agent", AGENTS)
def test_declarations_name_what_the_wire_has(agent):
    owner = provider(agent)
    reported = {name: on for on in owner.wire.events.values() if on.entry for name in (*on.names, *on.also)}
    for caveat in owner.capabilities.caveats:
        assert set(caveat.events) <= set(reported), caveat
    assert set(owner.capabilities.max_wait) <= {"", *owner.wire.events}
    assert not set(owner.own_events) & set(owner.wire.events)
    unconfirmed = [tool.name for tool in owner.wire.tools if tool.unconfirmed]
    assert all(any(name in gap for gap in owner.gaps) for name in unconfirmed)


@pytest.mark.parametrize("agent", AGENTS)
def test_a_supplied_field_is_filled_in_the_agents_payloads(agent):
    events = [each.event() for each in recordings(agent) if each.is_portable]
    for field, names in provider(agent).capabilities.supplies.items():
        relevant = [event for event in events if event.name in names]
        assert not relevant or any(getattr(event, field) for event in relevant), field
