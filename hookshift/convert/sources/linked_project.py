"""A project's hook as a hook of the user's, which runs in that project alone."""

from __future__ import annotations

import posixpath
from dataclasses import replace

from ...canonical.hook import Hook
from ...providers.base.project import Project
from ...providers.registry import provider
from ..scripts.hook_code import code_of
from ..scripts.places import PROJECT_ROOT, WORKING_FOLDER


def seen_from_home(home: Project, hook: Hook, link: str) -> Hook:
    """Its paths go through the link. Its project is the real folder, which the bridge learns from `within`."""

    def moved(path: str | None) -> str | None:
        return path if not path or path.startswith("~") else posixpath.normpath(posixpath.join(link, path))

    if script := provider(hook.agent).script(hook):
        hook = replace(hook, run=hook.run.replace(script, moved(script) or script, 1))
    hook = replace(
        hook,
        within=link,
        cwd=moved(hook.cwd),
        plugin_root=moved(hook.plugin_root),
        project_dir=moved(hook.project_dir),
        scripts_dir=moved(hook.scripts_dir),
        origin=hook.origin and hook.origin._replace(file=moved(hook.origin.file) or ""),
    )
    return hook if script else _with_scripts_found(home, hook, link)


def _with_scripts_found(home: Project, hook: Hook, link: str) -> Hook:
    """At user scope a script is looked for only where the hook says, and its notes depend on its text."""
    pointed = replace(hook, cwd=hook.cwd or link, scripts_dir=hook.scripts_dir or hook.project_dir or link)
    anchors = {script.anchor for script in code_of(home, pointed).scripts}
    cwd = pointed.cwd if WORKING_FOLDER in anchors else hook.cwd
    return replace(hook, cwd=cwd, scripts_dir=pointed.scripts_dir if PROJECT_ROOT in anchors else hook.scripts_dir)
