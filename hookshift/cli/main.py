"""The `hookshift` command. Each file in `commands/` is one subcommand, and loads only when it is needed."""

from __future__ import annotations

import io
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from .. import __version__
from ..canonical.errors import HookshiftError, near_miss
from ..formats.text import one_line

_MODULES = {path.stem.rstrip("_"): path.stem for path in Path(__file__).with_name("commands").glob("[a-z]*.py")}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _MODULES:
            command: click.Command = import_module(f"{__package__}.commands.{_MODULES[cmd_name]}").command
            return command
        if not ctx.resilient_parsing and (hint := near_miss(cmd_name, sorted(_MODULES))):
            ctx.fail(f"No such command {cmd_name!r}.{hint}")
        return None

    def invoke(self, ctx: click.Context) -> Any:
        ctx.color = False if os.environ.get("NO_COLOR") else ctx.color
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except KeyboardInterrupt:
            click.echo("error: interrupted. Whatever was installed still works.", err=True)
            ctx.exit(2)
        except (HookshiftError, OSError) as error:
            for line in (f"error: {error}", *getattr(error, "detail", "").splitlines()):
                click.echo(one_line(line), err=True)
            ctx.exit(2)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="hookshift")
def main() -> None:
    """Move hooks and plugins between AI coding agents, so that the unchanged script still does its job.

    The exit status is 0 on success, 1 when a guard is lost or a check fails, 2 for bad usage or input, and 3 for a
    bug in hookshift. A guard is a hook that can refuse a call.

    \b
    Example:
      hookshift convert --from cline --to claude-code,gemini-cli
    """
