"""The stand-in for `os` cannot be told from the real module, on any Python that the bridge runs on."""

import os
import subprocess
import sys

import pytest

from hookshift.bridge import lazy_os

# `make test-platforms` names the oldest and the newest here.
PYTHONS = os.environ.get("HOOKSHIFT_PYTHONS", sys.executable).split(os.pathsep)
INSTALL = f"import sys; exec(open({lazy_os.__file__!r}).read()); install(); import os\n"


@pytest.fixture(params=PYTHONS)
def printed_by(request):
    def run(code):
        env = {b"KEPT": "é".encode() + b"\xff", b"GONE": b"1", b"HOME": b"/home/someone"}
        argv = [request.param, "-I", "-S", "-c", INSTALL + code]
        return subprocess.run(argv, env=env, check=True, stdout=subprocess.PIPE, text=True).stdout.split()

    return run


def test_each_name_is_what_the_real_module_has(printed_by):
    code = """
early = {name: value for name, value in vars(os).items() if not name.startswith("__")}
os.makedirs
import os as real, stat
print(real is os, stat.__name__, *[name for name, value in early.items() if getattr(real, name, value) != value])
"""
    assert printed_by(code) == ["False", "stat"]


def test_paths_and_variables_need_no_real_module(printed_by):
    code = """
os.environ.pop("ABSENT", None)
print(os.path.expanduser("~/a"), os.path.isdir("/"), os.path.realpath("/."), "_collections_abc" in sys.modules)
"""
    assert printed_by(code) == ["/home/someone/a", "True", "/", "False"]


def test_a_changed_variable_reaches_a_child(printed_by):
    code = """
held = os.environ
held["NEW"] = "new"
held.pop("GONE")
os.environ.update(MORE="more")
import subprocess
subprocess.run(["/bin/sh", "-c", "echo $NEW ${GONE:-gone} $MORE"])
"""
    assert printed_by(code) == ["new", "gone", "more"]
