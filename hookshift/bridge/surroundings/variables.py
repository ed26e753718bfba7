"""The variables of a hook: those of its own agent, and not those of the agent that really runs it."""

from __future__ import annotations

import os

from ..wire.lookup import wire_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...canonical.event import Event
    from ..wire.base import Wire


def variables_for(source: Wire, event: Event, base: str, kept: dict[str, str]) -> dict[str, str]:
    """A script that finds the target's variables would answer in the target's dialect, which nobody then reads."""
    variables = dict(os.environ)
    if variables.pop("HOOKSHIFT_SHLVL", None) is not None:  # the entry set these for the bridge alone
        variables.pop("HOOKSHIFT_BASH_ENV", None)
    target = event.agent or source.agent  # a simulated agent shows its own hooks an event that it made up
    if target != source.agent and source.is_agent:
        for name in wire_for(target).own_variables(event):
            variables.pop(name.upper() if os.name == "nt" else name, None)
    if source.variable_files:
        from .settings_env import with_settings

        # A user's hook runs in any project, trusted or not, so it takes no variables from there.
        is_projects_own = os.path.normcase(base) == os.path.normcase(event.root)
        variables = with_settings(variables, source, base if is_projects_own else None, kept)
    return {**variables, **source.environment(event), "HOOKSHIFT_TARGET": target}
