"""What to tell the user who names, at project scope, an agent that has user scope only."""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path

from ...canonical.errors import HookshiftError
from ...canonical.note import ACTION, Note
from ...providers.base.layout import MANIFEST
from ...providers.base.project import USER, Project
from ...providers.base.provider import Provider
from ...providers.registry import open_home, provider


def out_of_reach(project: Project, names: Iterable[str]) -> list[Provider]:
    """Those of the agents that load no hooks at this scope."""
    return [agent for agent in map(provider, names) if not agent.loads_hooks_in(project)]


def linking_command(project: Project, agent: Provider, more: Sequence[str] = ()) -> str:
    """It makes the project a pack of the user's, whose hooks run only inside it."""
    folder = "." if project.root == Path.cwd() else str(project.root)
    return command(["install", folder, *more, "--only-inside"], agent)


def command(words: Sequence[str], agent: Provider) -> str:
    return shlex.join(["hookshift", *words, "--to", agent.name, "--scope", USER])


def refusal(agent: Provider, advice: str, commands: Sequence[str], file: str | None = None) -> HookshiftError:
    cause = f"{agent.name} has user scope only: {agent.title} loads no hooks from a project. Nothing was changed."
    return HookshiftError(cause, file, detail="\n".join([advice, *(f"  {each}" for each in commands)]))


def linking_advice(agent: Provider) -> str:
    return f"To have {agent.title} run this project's hooks, on this machine and in this project alone, run:"


def refuse_in_manifest(project: Project, targets: Iterable[str]) -> None:
    for agent in out_of_reach(project, targets):
        advice = f"Take it out of the targets. {linking_advice(agent)}"
        raise refusal(agent, advice, [linking_command(project, agent)], MANIFEST)


def refuse_named(project: Project, names: Iterable[str]) -> None:
    for agent in out_of_reach(project, names):
        raise refusal(agent, linking_advice(agent), [linking_command(project, agent)])


def left_out(project: Project, agent: Provider, more: Sequence[str] = ()) -> Note:
    message = f"{agent.title} has user scope only, so it runs none of this project's hooks."
    remedy = f"To change that on this machine, run: {linking_command(project, agent, more)}"
    return Note("user-scope-only", ACTION, message, remedy=remedy)


def only_the_users(source: Provider, targets: Sequence[str]) -> Note:
    """For one who looks for its hooks in a project."""
    to = ["--to", ",".join(targets) or "all"]
    file = open_home([source]).path(source.places[USER][0])
    everywhere = shlex.join(["hookshift", "convert", "--from", source.name, *to, "--scope", USER])
    here = shlex.join(["hookshift", "convert", str(file), "--from", source.name, *to])
    remedy = f"To convert yours for all your projects, run:\n  {everywhere}\nFor this project alone, run:\n  {here}"
    return Note("user-scope-only", ACTION, f"{source.title} has user scope only.", remedy=remedy)
