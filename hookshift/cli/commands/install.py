from __future__ import annotations

from typing import Any

import click

from ...library import packs
from .. import options, output


@click.command("install")
@click.argument("pack", type=click.Path())
@options.sources("The agent whose hooks to take, where PACK holds those of several.")
@options.installing(needs_targets=True)
@click.option("--name", metavar="NAME", help="The pack's name. Default: its plugin's name, or else its folder's.")
@click.option("--rev", metavar="REV", help="A branch, tag or commit. Default: the repository's default branch.")
@click.option("--path", metavar="DIR", help="The pack's folder within the repository.")
@click.option("--plugin", metavar="NAME", help="The plugin to take from a marketplace.")
@click.option("--copy", is_flag=True, help="Copy the pack, so that it travels with the repository.")
@click.option("--only-inside", is_flag=True, help="With --scope user: PACK is a project, and its hooks run only there.")
@options.judging
@options.writing
@options.verbose
@options.common
def command(allow_loss: bool, strict: bool, as_json: bool, verbose: bool, **given: Any) -> None:
    """Install a pack of hooks from a folder or a git URL.

    PACK may be in any agent's format. A folder is linked, so an edit to one of its scripts takes effect on the next
    event. A git repository is copied, at one commit.

    \b
    Example:
      hookshift install ~/team-hooks --to cline,claude-code,codex
      hookshift install https://example.com/team/guards.git --rev v1.0 --to all
    """
    result = packs.install(**given)
    output.print_changes("install", result, given["scope"], as_json, given["dry_run"], verbose)
    output.exit_by_notes(result, allow_loss, strict)
