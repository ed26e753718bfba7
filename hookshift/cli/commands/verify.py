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
@click.option(
    "--live", is_flag=True, help="Also check that each real agent on PATH honours a denial. The model is scripted."
)
@click.option("--junit", metavar="FILE", type=click.File("wb"), help="Also write the results as JUnit XML.")
@options.verbose
@options.common
def command(live: bool, junit: BinaryIO | None, verbose: bool, folder: str | None, scope: str, as_json: bool) -> None:
    """Run the manifest's test cases through the installed hooks.

    The agents are simulated, and only --live starts a real one. It exits 1 when a result is wrong or weaker than in
    the source agent, or when a hook fails.

    \b
    Example:
      # .hookshift/hooks.yaml has
      # cases: [{shell: "git push --force", expect: deny}]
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
