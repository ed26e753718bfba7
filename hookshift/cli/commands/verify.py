from __future__ import annotations

import sys
from typing import BinaryIO

import click
from rich.console import Console

from ...live.verification import Verification, verify
from ...providers.registry import open_project
from ...report import of_verification
from ...report.as_junit import as_junit
from .. import options, output


@click.command("verify")
@click.option("--live", is_flag=True, help="Also show a denial in each real agent on PATH, with a scripted model.")
@click.option("--junit", metavar="FILE", type=click.File("wb"), help="Also write the results as JUnit XML.")
@options.verbose
@options.common
def command(live: bool, junit: BinaryIO | None, verbose: bool, folder: str | None, scope: str, as_json: bool) -> None:
    """Check the manifest's cases against the installed hooks, in simulated agents.

    Only --live starts a real agent. Exits 1 when a result is wrong or weaker than the source's, or when a hook fails.

    \b
    Example, with `cases: [{shell: "git push --force", expect: deny}]` in .hookshift/hooks.yaml:
      hookshift verify
    """
    with Console(stderr=True, quiet=not sys.stderr.isatty()).status("Checking") as progress:

        def show(so_far: Verification) -> None:
            progress.update(of_verification.progress(so_far))

        verification = verify(open_project(folder, scope), open_project(folder).root, live, show)
    if as_json:
        output.print_json(of_verification.data(verification))
    else:
        output.print_lines(of_verification.lines(verification, verbose))
    if junit:
        junit.write(as_junit(verification))
    if not verification.is_ok:
        raise SystemExit(1)
