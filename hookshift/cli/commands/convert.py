from __future__ import annotations

from typing import Any

import click

from ...canonical.errors import HookshiftError
from ...library import converting, reading
from ...providers.catalogue import FORMATS
from ...report import of_changes
from ...report.terminal import note_lines
from .. import options, output

_ONLY_FOR_INSTALLING = ("fail_closed", "platform", "prune", "adopt", "no_bridge")


@click.command("convert")
@click.argument("path", required=False, type=click.Path())
@options.sources("The agents whose hooks to read. It is needed only when several have hooks.", metavar="AGENTS")
@options.installing(needs_targets=False)
@click.option("--prune", is_flag=True, help="Remove the hooks that are no longer in the source.")
@click.option("--adopt", is_flag=True, help="Make the source agent run its own hooks through the bridge too.")
@click.option("--permissions", is_flag=True, help="Also carry the source's deny and ask rules, as policy rules.")
@click.option("--no-bridge", is_flag=True, help="Have the agents call the hooks directly, with nothing translated.")
@options.judging
@options.writing
@options.verbose
@options.common
def command(
    to: tuple[str, ...], no_bridge: bool, allow_loss: bool, strict: bool, as_json: bool, verbose: bool, **given: Any
) -> None:
    """Convert an agent's hooks for other agents.

    It reads the hooks in PATH or the project, records them in the manifest, .hookshift/hooks.yaml, and installs them.
    Without --to, it repeats the project's conversions. --to canonical and --to hif print the hooks instead.

    \b
    Example:
      hookshift convert --from cline --to claude-code,gemini-cli
    """
    names = ",".join(to).split(",")
    if not set(names) & set(FORMATS):
        result = converting.convert(to=to or None, bridge=not no_bridge, **given)
        output.print_changes("convert", result, given["scope"], as_json, given["dry_run"], verbose)
    elif len(names) > 1:
        raise HookshiftError("a format is printed, not installed, so it goes alone after --to")
    else:
        _refuse_installing_flags(names[0], given | {"no_bridge": no_bridge})
        what = {key: given[key] for key in ("path", "source", "permissions", "folder", "scope")}
        result = reading.export(to=names[0], **what)
        if as_json:
            output.print_json(of_changes.data(result, dry_run=False) | {"text": result.text})
        else:
            click.echo(result.text, nl=False)
            output.print_lines(note_lines(result.notes), err=True)
    output.exit_by_notes(result, allow_loss, strict)


def _refuse_installing_flags(form: str, given: dict[str, Any]) -> None:
    if flags := [f"--{name.replace('_', '-')}" for name in _ONLY_FOR_INSTALLING if given[name]]:
        raise HookshiftError(f"--to {form} prints the hooks as they are, so it cannot honour {' or '.join(flags)}")
