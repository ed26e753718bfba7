"""Registers one shell command as a hook, in an agent's own files and without hookshift's bridge."""

import shlex

import tomli_w

from hookshift.canonical.hook import Hook
from hookshift.providers.base.registration import PlainEntry, Request, TomlItem
from hookshift.providers.registry import open_project, provider


def printing(row):
    """The shell text that prints a recorded answer."""
    return f"printf %s {shlex.quote(row['stdout'])}; printf %s {shlex.quote(row['stderr'])} >&2"


def register(workspace, agent, native, run, **handler):
    if not provider(agent).takes_plain_entries:
        workspace.write(f".clinerules/hooks/{native}", f"#!/bin/sh\n{run}\n", executable=True)
        return
    plain = PlainEntry(native, None, Hook("recorded", "", run=run, speaks=agent, extra=handler))
    (item,) = provider(agent).register(Request(open_project(workspace.root), "", False, [], [plain], []))
    settings = [item.value]
    for key in reversed(item.at):
        settings = {key: settings}
    workspace.write(item.file, tomli_w.dumps(settings) if isinstance(item, TomlItem) else settings)
