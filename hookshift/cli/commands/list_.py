from __future__ import annotations

from itertools import groupby
from typing import Any

import click

from ... import api
from ...formats.text import one_line
from ...providers.registry import provider
from .. import options, output


@click.command("list")
@click.argument("path", required=False, type=click.Path())
@options.common
def command(as_json: bool, **given: Any) -> None:
    """List every hook of every agent, with its file.

    \b
    Example:
      hookshift list --scope user
    """
    result = api.list_hooks(**given)
    if as_json:
        output.print_json({"hooks": result.hooks, "notes": [note.to_dict() for note in result.notes]})
        return
    for agent, hooks in groupby(result.hooks, lambda hook: hook["agent"]):
        click.secho(provider(agent).label, bold=True)
        for hook in hooks:
            watched = hook.get("matcher") or ", ".join(hook.get("tools", ()))
            place = ":".join(map(str, filter(None, (hook["file"], hook["line"]))))
            click.echo(one_line(f"  {hook['name']}  {hook['event']}{f' ({watched})' if watched else ''}  {place}"))
            action = hook.get("run") or hook.get("url") or hook.get("type", "")
            click.echo(one_line(f"      {'installed from the manifest' if hook['managed'] else action}"))
    if not result.hooks:
        click.echo("No hooks found.")
    output.print_notes(result.notes)
