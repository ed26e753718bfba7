from __future__ import annotations

import os
from collections import Counter
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from ...canonical.errors import HookshiftError
from ...convert.edit.layout import MANIFEST
from ...convert.manifest.model import Manifest
from ...formats.text import one_line
from ...providers.base.project import Project
from ...providers.registry import open_project, provider
from ...simulate.verify import COMPARED, FAILED, NOT_CHECKED, PASSED, STRENGTHENED, Checked, cases_of, check_cases
from .. import options, output

if TYPE_CHECKING:
    from ...live.canary import Canary

_COLOURS = {PASSED: "green", STRENGTHENED: "yellow", FAILED: "red", COMPARED: "cyan", NOT_CHECKED: "yellow"}


@click.command("verify")
@click.option("--live", is_flag=True, help="Also show a denial in each real agent on PATH, with a scripted model.")
@options.common
def command(live: bool, folder: str | None, scope: str, as_json: bool) -> None:
    """Check that the installed hooks still give the verdicts in the manifest's cases.

    Exits 1 when a verdict is wrong or weaker than the source's, or when a hook fails.

    \b
    Example, with `cases: [{shell: "git push --force", expect: deny}]` in .hookshift/hooks.yaml:
      hookshift verify
    """
    project = open_project(folder, scope)
    manifest = _manifest(project, live)
    cases, canaries = [], []
    for checked in check_cases(project, manifest, open_project(folder).root):
        cases.append(checked)
        if not as_json:
            _print_case(checked)
    for name in manifest.all_targets if live else ():
        from ...live.canary import check_live

        canaries.append(check_live(project, provider(name), os.environ.get("PATH", os.defpath)))
        if not as_json:
            _print_canary(canaries[-1], is_first=len(canaries) == 1)
    statuses = [each.status for checked in cases for each in checked.outcomes] + [each.status for each in canaries]
    counts = Counter(status for status in statuses if status != COMPARED)
    if as_json:
        listed = [
            {each.case.kind: each.case.text, "expect": each.expect, "agents": list(map(asdict, each.outcomes))}
            for each in cases
        ]
        output.print_json({"cases": listed, "live": list(map(asdict, canaries))})
    else:
        click.echo(", ".join(f"{counts[status]} {status}" for status in _COLOURS if counts[status]) + ".")
    if counts[FAILED]:
        raise SystemExit(1)


def _manifest(project: Project, live: bool) -> Manifest:
    manifest, file = Manifest.load(project), project.shown(MANIFEST)
    if manifest.text is None:
        raise HookshiftError("does not exist, so there is nothing to verify; run hookshift convert first", file)
    if not manifest.all_targets:
        raise HookshiftError("has no targets, so there is nothing to verify", file)
    if not (live or cases_of(manifest)):
        raise HookshiftError('has no cases. Add some: cases: [{shell: "git push --force", expect: deny}]', file)
    return manifest


def _print_case(checked: Checked) -> None:
    click.secho(one_line(f"{checked.case} (expect {checked.expect})"), bold=True)
    for each in checked.outcomes:
        label = provider(each.agent).label + (", the source" if each.status == COMPARED else "")
        found = f"{each.decision}. {each.detail}" if each.decision else each.detail
        output.print_labelled(each.status, _COLOURS[each.status], f"{label}: {found}")


def _print_canary(canary: Canary, is_first: bool) -> None:
    if is_first:
        click.secho("In the real agents", bold=True)
    label = " ".join(filter(None, (provider(canary.agent).title, canary.version)))
    output.print_labelled(canary.status, _COLOURS[canary.status], f"{label}: {canary.detail}")
