from __future__ import annotations

import click

from ...live.verification import Verification, verify
from ...providers.registry import open_project
from ...report import of_verification
from .. import options, output


@click.command("verify")
@click.option("--live", is_flag=True, help="Also show a denial in each real agent on PATH, with a scripted model.")
@options.common
def command(live: bool, folder: str | None, scope: str, as_json: bool) -> None:
    """Check the manifest's cases against the installed hooks, in simulated agents.

    Only --live starts a real agent. Exits 1 when a verdict is wrong or weaker than the source's, or when a hook fails.

    \b
    Example, with `cases: [{shell: "git push --force", expect: deny}]` in .hookshift/hooks.yaml:
      hookshift verify
    """
    on_progress = None if as_json else _print_latest
    verification = verify(open_project(folder, scope), open_project(folder).root, live, on_progress)
    if as_json:
        output.print_json(of_verification.data(verification))
    else:
        click.echo(of_verification.summary(verification))
    if not verification.is_ok:
        raise SystemExit(1)


def _print_latest(verification: Verification) -> None:
    output.print_lines(of_verification.latest_lines(verification))
