"""What the plugin host needs on a machine: Node, and jiti for the plugins that Node alone cannot load."""

from __future__ import annotations

import json
import shutil
import subprocess
from pathlib import Path

from ....bridge.plugin_host.aside import aside
from ....canonical.note import Note
from ....formats.text import series
from ....formats.typescript import Module
from ...base.project import Project
from ...base.provider import fault
from ...base.registration import OwnedFile

PACKAGE = OwnedFile(
    ".hookshift/package.json",
    json.dumps({"private": True, "description": "Loads plugins.", "dependencies": {"jiti": "^2.7.0"}}, indent=2) + "\n",
)
_NEEDS_COMPILING = ("enum_declaration", "internal_module", "accessibility_modifier", "decorator", "type_assertion")
# What a Node can do with TypeScript by itself.
_COMPILES, _STRIPS, _NEITHER = "compiles", "strips", "neither"
_ASK_ABILITY = f"""
const {{ registerHooks, stripTypeScriptTypes }} = require("node:module");
let ability = process.features.typescript ? "{_STRIPS}" : "{_NEITHER}";
try {{
  if (registerHooks && stripTypeScriptTypes("enum A {{}}", {{ mode: "transform" }})) ability = "{_COMPILES}";
}} catch {{}}
ability
"""


def missing(project: Project, files: list[str]) -> list[Note]:
    if project.package:
        return [_for_its_users(project, files)]
    node = shutil.which("node")
    if not node:
        message = "Node is not on PATH, so no converted plugin can run."
        return [fault("interpreter-missing", message, "Install Node 20 or later.", "node")]
    home = project.path(".hookshift")
    needy = [file for file in files if not _has_jiti(home, project.path(file).parent)]
    ability = _ability(node) if needy else _NEITHER
    needy = [project.shown(file) for file in needy if not _loads_alone(project, file, ability)]
    if not needy:
        return []
    message = f"This Node needs jiti to load {series(needy)}. Until it is installed, those hooks fail."
    return [fault("interpreter-missing", message, f"Run npm install --prefix {project.shown('.hookshift')}", "jiti")]


def _for_its_users(project: Project, files: list[str]) -> Note:
    """A package runs on other machines, so this one's Node says nothing about it."""
    install_jiti = "run npm install --prefix .hookshift in the installed package"
    if all(_loads_alone(project, file, _COMPILES) for file in files):
        remedy = f"Tell them to use Node 24, or else to {install_jiti}."
    else:
        remedy = f"Tell them to {install_jiti}."
    message = "The people who install the package need Node 20 or later. Without jiti, its plugins may fail to load."
    return fault("interpreter-missing", message, remedy, "node")


def _has_jiti(*starts: Path) -> bool:
    return any((folder / "node_modules/jiti").is_dir() for start in starts for folder in (start, *start.parents))


def _ability(node: str) -> str:
    try:
        asked = subprocess.run([node, "-p", _ASK_ABILITY], capture_output=True, text=True, timeout=20, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return _NEITHER
    return asked.stdout.strip()


def _loads_alone(project: Project, file: str, ability: str) -> bool:
    """True only where that is plain to see."""
    text = project.text(file) or project.text(aside(file))  # an adopted plugin has been moved aside
    if text is None or (file.endswith("ts") and ability not in (_COMPILES, _STRIPS)):
        return False
    module = Module(text)
    if ability == _COMPILES:
        return not module.of_type("decorator")
    packages = (folder / "package.json" for folder in project.path(file).parents)
    nearest = next((package for package in packages if package.is_file()), None)
    return not (
        module.of_type(*_NEEDS_COMPILING)
        or any(not each.module.startswith("node:") for each in module.imports())
        or any(module.uses(name) for name in ("require", "__dirname", "__filename"))
        or (nearest and b'"commonjs"' in nearest.read_bytes())
    )
