"""In a package, the agent takes the package's folder for the plugin's. A plugin's own files lie further down."""

from __future__ import annotations

import shlex
from dataclasses import replace

from ...bridge.surroundings.placeholders import pasted
from .placement import Placement, place


def with_own_root(placement: Placement) -> Placement:
    """Leads a plain entry of the target's own dialect to its plugin's files, as the bridge does for the others."""
    hook, wire = placement.hook, placement.target.wire
    if not (placement.plain and hook.plugin_root and hook.agent == wire.agent) or hook.type != "command":
        return placement
    if hook.cwd or hook.run_on or hook.shell == "powershell":
        return placement  # a note says that its folder is ignored
    if wire.plugin_placeholders or hook.args is not None:
        names = (*wire.plugin_placeholders, *wire.plugin_variables)
        roots = {name: f"${{{name}}}/{hook.plugin_root}" for name in names}
        args = hook.args and [pasted(word, roots) for word in hook.args]
        moved = replace(hook, run=pasted(hook.run, roots), args=args)
    else:
        below = shlex.quote(hook.plugin_root)
        exports = "".join(f'export {name}="${name}"/{below}; ' for name in wire.plugin_variables)
        moved = replace(hook, run=exports + hook.run)
    return place(replace(moved, plugin_root=None), placement.target)
