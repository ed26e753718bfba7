"""What `verify` found, as JUnit XML: one test for each case in each agent."""

from __future__ import annotations

from typing import NamedTuple
from xml.etree import ElementTree

from ..formats.text import one_line
from ..live.verification import Verification
from ..simulate.verify import COMPARED, FAILED, NOT_CHECKED

_ELEMENTS = {FAILED: "failure", NOT_CHECKED: "skipped"}


class _Test(NamedTuple):
    agent: str
    title: str
    status: str
    detail: str


def as_junit(verification: Verification) -> bytes:
    simulated = [
        _Test(outcome.agent, checked.title, outcome.status, outcome.detail)
        for checked in verification.cases
        for outcome in checked.outcomes
        if outcome.status != COMPARED
    ]
    live = [_Test(each.agent, "refuses the canary", each.status, each.detail) for each in verification.canaries]
    root = ElementTree.Element("testsuites", name="hookshift verify")
    root.extend(_suite(name, tests) for name, tests in (("simulated", simulated), ("live", live)) if tests)
    ElementTree.indent(root)
    document: bytes = ElementTree.tostring(root, "utf-8", xml_declaration=True)
    return document + b"\n"


def _suite(name: str, tests: list[_Test]) -> ElementTree.Element:
    statuses = [test.status for test in tests]
    counts = {"tests": len(tests), "failures": statuses.count(FAILED), "skipped": statuses.count(NOT_CHECKED)}
    suite = ElementTree.Element("testsuite", {"name": name, **{key: str(count) for key, count in counts.items()}})
    for agent, title, status, detail in tests:
        # XML has no way to hold a control character.
        test = ElementTree.SubElement(suite, "testcase", classname=f"{name}.{agent}", name=one_line(title))
        if status in _ELEMENTS:
            ElementTree.SubElement(test, _ELEMENTS[status], message=one_line(detail))
    return suite
