"""Cline's file hooks beside its SDK plugins, and a file hook beside its Windows twin."""

import json

import pytest

from hookshift.bridge import handler
from hookshift.bridge.wire.lookup import wire_for
from hookshift.canonical.event import Event
from tests.convert.test_several_sources import PLUGIN_GUARD
from tests.workspace import notes_with

HOOK, TWIN, PLUGIN = ".clinerules/hooks/PreToolUse", ".clinerules/hooks/PreToolUse.ps1", ".cline/plugins/guard.js"
FILE_GUARD = """#!/bin/sh\nif grep -q MARK; then echo '{"cancel":true,"errorMessage":"%s"}'; fi\n"""
# Its shebang lets it run without PowerShell, and without Git's shell.
TWIN_GUARD = """#!/usr/bin/env python3\nprint('{"cancel":true,"errorMessage":"from windows"}')\n"""


@pytest.fixture
def both_forms(workspace):
    workspace.write(HOOK, FILE_GUARD % "no", executable=True)
    workspace.write(PLUGIN, PLUGIN_GUARD)
    return workspace


@pytest.mark.parametrize(
    ("source", "other", "left"), [("cline", "cline-plugin", PLUGIN), ("cline-plugin", "cline", HOOK)]
)
def test_one_form_names_the_other_until_that_is_carried(both_forms, source, other, left):
    assert [note["field"] for note in notes_with(both_forms.convert(source, "codex"), code="left-behind")] == [left]
    assert not notes_with(both_forms.convert(other, "codex"), code="left-behind")


@pytest.fixture
def twins(workspace):
    workspace.write(HOOK, FILE_GUARD % "from posix", executable=True)
    workspace.write(TWIN, TWIN_GUARD)
    return workspace


def test_twins_are_one_hook_with_a_command_per_system(twins):
    (hook,) = twins.cli_json("convert", "--from", "cline", "--to", "codex")["hooks"]
    assert (hook["run"], hook["run_on"]) == (HOOK, {"windows": TWIN})
    assert twins.shell("codex", "touch MARK").reason == "from posix"
    assert twins.cli_json("sync", "--check")["notes"] == []


def test_on_windows_the_adopted_twin_runs_once_and_comes_back(twins, monkeypatch):
    before = twins.snapshot()
    twins.convert("cline", "cline", "--adopt", "--platform", "windows")
    (route,) = json.loads(twins.read(".hookshift/routes/cline.json"))["events"]["PreToolUse"]["hooks"]
    monkeypatch.setattr(handler, "SYSTEM", "windows")
    event = Event("before_tool_execute", native="PreToolUse", root=str(twins.root))
    decision = handler.Runner(str(twins.root), 30).run(route, wire_for(route["speaks"]), event, {"command": "MARK"})
    assert decision.reason == "from windows"
    twins.cli("uninstall")
    assert twins.snapshot() == before
