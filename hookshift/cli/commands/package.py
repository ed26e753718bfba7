from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from ...canonical.errors import HookshiftError
from ...convert.manifest.model import Pack, Upstream
from ...formats.text import split_names
from ...install.apply import apply
from ...install.packaging import plan_packages
from ...report import of_packages
from ...results import FileChange, Result
from .. import options, output


@click.command("package")
@click.argument("path", type=click.Path())
@options.targets("The agents to make packages for, with commas between them, or `all`.", required=True)
@click.option("--out", metavar="DIR", required=True, type=click.Path(), help="Where the packages go.")
@options.sources("The agent whose hooks to take, where PATH holds those of several.")
@click.option("--plugin", metavar="NAME", help="The plugin to take, where PATH is a marketplace.")
@click.option("--name", metavar="NAME", help="The packages' name. Default: the plugin's, or else the folder's.")
@click.option("--version", metavar="VERSION", help="Their version. Default: the plugin's.")
@click.option("--description", metavar="TEXT", help="Their description. Default: the plugin's.")
@click.option("--license", metavar="ID", help="Their licence. Default: the plugin's.")
@options.fail_closed
@click.option("--check", is_flag=True, help="Write nothing; exit 1 when DIR is out of date.")
@click.option("--force", is_flag=True, help="Overwrite files in DIR that were edited, or that hookshift did not write.")
@options.judging
@options.verbose
@options.as_json
def command(out: str, source: str | None, check: bool, as_json: bool, verbose: bool, **given: Any) -> None:
    """Make each agent's own installable package of some hooks.

    PATH is a plugin, a pack or a hooks.yaml. Whoever installs a package needs python3, and not hookshift.

    \b
    Example:
      hookshift package my-plugin --to claude-code,codex,gemini-cli --out dist
    """
    if len(split_names(source or ())) > 1:
        raise HookshiftError("a package holds the hooks of one agent, so --from takes one")
    stated = {key: given[key] for key in ("name", "version", "description", "license") if given[key] is not None}
    on_failure = "block" if given["fail_closed"] else None
    wanted = Pack("", source=source, on_failure=on_failure, upstream=Upstream(plugin=given["plugin"]))
    path, to = Path(given["path"]), split_names(given["to"])
    plan, packages = plan_packages(path, Path(out).resolve(), to, wanted, stated, given["force"] or check)
    if not check:
        apply(plan)
    files = [FileChange(change.file, change.action, change) for change in sorted(plan.changes)]
    result = Result([hook.to_dict() for hook in plan.hooks], files, plan.notes, _routed=plan.routed)
    if as_json:
        output.print_json(of_packages.data(result, packages))
    elif check:
        output.print_lines(of_packages.check_lines(result, out, verbose))
    else:
        output.print_lines(of_packages.lines(result, packages, out, verbose))
    if check and files:
        output.fail(of_packages.STALE)
    output.exit_by_notes(result, given["allow_loss"], given["strict"])
