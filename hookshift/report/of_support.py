"""The support matrix as a page."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..audit.support import DECISION, EVENT, FIELD, TOOL, Feature, Support, Surface
from ..canonical.event import EVENTS
from ..canonical.note import APPROXIMATED, Note
from .page import FEW, Cell, Column, Page, Row

_GROUPS = {TOOL: "tools", FIELD: "payload fields"}


def support_page(support: Support) -> Page:
    source, surfaces = support.source, support.surfaces
    columns = [
        Column(f"{each.agent.name} ({each.name})" if each.name else each.agent.name, each.agent.title, each.evidence)
        for each in surfaces
    ]
    rows = [_row(feature, notes) for feature, notes in support.rows.items()]
    data = {
        "from": source and source.name,
        "agents": [_surface_data(each) for each in surfaces],
        "features": [_feature_data(feature, notes, surfaces) for feature, notes in support.rows.items()],
    }
    whose = f"a hook of {source.title} ({source.capabilities.evidence})" if source else "a hook"
    page = Page("Support matrix", f"What each agent does with what {whose} can use.", "feature", columns, rows, data)
    # Among many agents, the mark says enough unless something works only in part.
    return page if len({each.agent for each in surfaces}) <= FEW else replace(page, listed=(APPROXIMATED,))


def _row(feature: Feature, notes: list[Note]) -> Row:
    cells = [Cell(note.status, [replace(note, field=None)]) for note in notes]
    when = {EVENT: EVENTS[feature.event], FIELD: f"on {feature.event}"}.get(feature.kind, "")
    parent = feature.event if feature.kind == DECISION else _GROUPS.get(feature.kind, "")
    return Row(feature.name, cells, ", ".join(filter(None, (feature.native, when))), parent=parent)


def _surface_data(surface: Surface) -> dict[str, Any]:
    return {"agent": surface.agent.name, "host": surface.name or None, "evidence": surface.evidence}


def _feature_data(feature: Feature, notes: list[Note], surfaces: list[Surface]) -> dict[str, Any]:
    cells = [
        _surface_data(surface) | {"status": note.status, "message": note.message, "remedy": note.remedy}
        for surface, note in zip(surfaces, notes, strict=True)
    ]
    return {"kind": feature.kind, "name": feature.name, "event": feature.event, "cells": cells}
