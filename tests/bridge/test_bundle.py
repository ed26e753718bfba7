"""The bundle's identity, and the cache of its compiled code."""

import _imp
import json
import marshal
import os
import shutil
import sys

import pytest

from hookshift.bridge.loader import unpacked
from hookshift.convert.plan import bundle
from hookshift.providers.base.layout import BUNDLE
from tests.bridge.calls import disk_full_after, start
from tests.workspace import Workspace

CACHE = f".hookshift/__pycache__/{sys.hexversion:#x}"
CALL = json.dumps({"tool_name": "run_shell_command", "tool_input": {"command": "touch MARK"}})
TOO_OLD = os.environ.get("HOOKSHIFT_OLD_PYTHON")  # `make test-platforms` names 3.8 here


def call(project, **options):
    return start(project, "gemini-cli", "BeforeTool", CALL, **options)


def denies(project, **options):
    return json.loads(call(project, **options).stdout).get("reason") == "no"


@pytest.fixture
def project(workspace):
    workspace.claude_hooks("grep -q MARK && printf no >&2 && exit 2; exit 0", matcher="Bash")
    workspace.convert("claude-code", "gemini-cli")
    return workspace


def cache_files(project):
    return {path.name: path.stat().st_ino for path in (project / CACHE).parent.iterdir()}


def test_the_second_call_uses_the_first_ones_cache(project):
    assert denies(project)
    made = cache_files(project)
    assert len(made) > 2 and denies(project) and cache_files(project) == made


@pytest.mark.parametrize("file", [CACHE, f"{CACHE}.hookshift.providers.agents.gemini_cli.wire"], ids=["core", "wire"])
@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: data.replace(b"reason", b"season")],
    ids=["empty", "cut", "changed"],
)
def test_a_damaged_cache_is_replaced(project, file, damage):
    assert denies(project)
    damaged = damage((project / file).read_bytes())
    project.write(file, damaged)
    assert denies(project) and (project / file).read_bytes() != damaged


def test_a_first_call_that_may_write_only_a_little(project):
    assert denies(project, preexec_fn=disk_full_after(2048))
    assert not (project / CACHE).exists()
    assert denies(project)


def test_it_works_where_no_cache_can_be_written(project):
    project.write(".hookshift/__pycache__", "a file in the folder's place")
    assert denies(project)


def test_no_cache_is_written_through_a_link(project, tmp_path):
    elsewhere = Workspace(tmp_path / "elsewhere")
    (project / CACHE).parent.symlink_to(elsewhere.root)
    assert denies(project) and elsewhere.snapshot() == {}


def test_a_cache_that_came_with_a_clone_is_not_run(project, tmp_path):
    stat = (project / BUNDLE).stat()
    key = ascii((sys.version, stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)).encode()
    other = marshal.dumps((compile("print('{}'); sys.exit()", "", "exec"), None))
    project.write(CACHE, _imp.source_hash(0, key + _imp.source_hash(0, other)) + other)
    assert call(project).stdout == "{}\n"  # so it is well formed
    assert denies(Workspace(shutil.copytree(project.root, tmp_path / "clone")))


def test_an_edit_of_the_bundle_takes_effect_at_once(project):
    assert denies(project)
    project.write(BUNDLE, project.read(BUNDLE).replace("MAX_PAYLOAD = 64 << 20", "MAX_PAYLOAD = 64 >> 20"))
    assert "larger than" in call(project).stdout


@pytest.mark.parametrize("saved", [lambda text: text.replace("\n", "\r\n"), lambda text: "\ufeff" + text])
def test_a_bundle_as_windows_saves_it(project, saved):
    project.write(BUNDLE, saved(project.read(BUNDLE)))
    assert denies(project)


def test_a_cut_bundle_says_so(project):
    project.write(BUNDLE, project.read(BUNDLE)[:-500])
    done = call(project)
    assert (done.returncode, done.stdout) == (1, "") and "is cut short" in done.stderr


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (None, "No such file or directory"),
        (lambda text: "", "Error"),
        (lambda text: text[:3000], "Error"),
        (lambda text: text.replace("\nMAX_PAYLOAD", "\n<<<<<<< ours\nMAX_PAYLOAD"), "<<<<<<< ours"),
        (lambda text: text.replace("/bridge/fit.py\n", "/bridge/other.py\n"), "hookshift.bridge.fit"),
    ],
    ids=["missing", "empty", "cut in the loader", "in conflict", "without a module"],
)
def test_a_bundle_that_cannot_run_gives_no_traceback(project, damage, cause):
    if damage:
        project.write(BUNDLE, damage(project.read(BUNDLE)))
    else:
        (project / BUNDLE).unlink()
    done = call(project)
    assert (done.returncode, done.stdout) == (1, "") and cause in done.stderr and "Traceback" not in done.stderr


@pytest.mark.skipif(not TOO_OLD, reason="needs a Python older than 3.9")
def test_an_older_python_says_so_in_one_line(project):
    done = call(project, python=TOO_OLD)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1 and line.startswith("hookshift needs Python 3.9 or later, not 3.8")


def test_the_identity_covers_exactly_what_is_in_the_bundle(monkeypatch):
    def identity_after_a_change_in(changed):
        with monkeypatch.context() as patch:
            patch.setattr(bundle, "_text", lambda path: text(path) + ("\n" if path == changed else ""))
            return bundle.bundle(["codex"], ["pi"]).text.splitlines()[1]

    text = bundle._text
    held = unpacked(bundle.bundle(["codex"], ["pi"]).text)
    assert "hookshift/bridge/plugin_host/package_stub.mjs" in held
    assert len({identity_after_a_change_in(path) for path in (None, *held)}) == len(held) + 1
    assert identity_after_a_change_in("hookshift/providers/agents/amp/wire.py") == identity_after_a_change_in(None)


def test_a_wire_of_another_package_brings_what_it_imports(tmp_path, monkeypatch):
    package = Workspace(tmp_path / "site/guest_agent")
    package.write("__init__.py", "import click\n")
    package.write("wire.py", "import os\nfrom guest_agent import tools\nfrom hookshift.bridge.text.patch import x\n")
    package.write("tools.py", "")
    package.write("config.py", "")
    monkeypatch.syspath_prepend(package.root.parent)
    monkeypatch.setattr(bundle, "wire_module", lambda name: "guest_agent.wire")
    files = bundle.bridge_files(["guest"], [])
    assert {path for path in files if not path.startswith("hookshift/")} == {
        "guest_agent/wire.py",
        "guest_agent/tools.py",
    }
    assert "hookshift/bridge/text/patch.py" in files
