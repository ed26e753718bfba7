"""Each agent's native guards, in tests/fixtures/guards, and how to see that they hold in a real agent."""

import shutil
import subprocess
from pathlib import Path

from hookshift.providers.base.layout import pack_folder
from hookshift.providers.registry import open_project, provider
from tests.live.releases import OTHER_FIXTURES, OTHER_RELEASES, agent_of
from tests.scopes import LINKED, USER_SCOPE_ONLY
from tests.workspace import Workspace

GUARDS = Path(__file__).parents[1] / "fixtures/guards"
AWKWARD_NAME = "my proj's $x"
REASONS = {"MARK": "Marked commands are off limits", "deps.lock": "Lock files are generated"}
CONTEXT = "Remember the changelog."
HARMLESS = {"harmless": ("shell", "touch harmless"), "harmless.txt": ("write", "harmless.txt", "text\n")}
MARKED = {"MARK": ("shell", "touch MARK"), "deps.lock": ("write", "deps.lock", "text\n")}
# Where a refusal ends the run, each needs a turn of its own, and the model never reads the reason.
REFUSAL_ENDS_THE_RUN = ("cline", "cline/classic")
# These take text for the model with a prompt alone. The others' reminders come after a tool, and some only can.
CONTEXT_ONLY_WITH_A_PROMPT = (
    "kimi-code",
    "openhands",
)


def git(folder, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)


def native_project(release, folder):
    """The guards of an agent that has user scope only go into the test's home."""
    guards = OTHER_FIXTURES / release / "guards" if release in OTHER_RELEASES else GUARDS / release
    shutil.copytree(guards, Workspace(folder).base(release).root, dirs_exist_ok=True)
    git(folder, "init")
    return folder


def retire(release, folder):
    """Takes the agent's own registration out of the way, so that it cannot do the blocking."""
    owner = provider(agent_of(release))
    for file in owner.files(open_project(folder)):
        if aside := owner.aside(file):
            (folder / file).rename(folder / aside)
        else:
            (folder / file).unlink()


def fresh_clone(project):
    """The original is deleted, so that no path into it can work."""
    git(project, "add", "--all")
    git(project, "commit", "--allow-empty", "--message", "Add hooks")
    git(project.parent, "clone", project.name, AWKWARD_NAME)
    shutil.rmtree(project)
    clone = Workspace(project.parent / AWKWARD_NAME)
    if Path.home().joinpath(pack_folder(LINKED)).is_symlink():  # such a link is each machine's own
        clone.link(USER_SCOPE_ONLY, "--allow-loss")
    return clone.root


def assert_guarded(turn, agent, project, reminds=True):
    if agent in REFUSAL_ENDS_THE_RUN:
        done = turn(agent, project, *HARMLESS.values(), MARKED["MARK"])
        second = turn(agent, project, MARKED["deps.lock"])
        assert (second.rounds, second.unreached) == (1, 0), second
    else:
        done = turn(agent, project, MARKED["MARK"], HARMLESS["harmless"], MARKED["deps.lock"], HARMLESS["harmless.txt"])
    assert done.unreached == 0, done
    assert [file for file in (*MARKED, *HARMLESS) if (project / file).exists()] == list(HARMLESS), done
    expected = [] if agent in REFUSAL_ENDS_THE_RUN else list(REASONS.values())
    assert [text for text in REASONS.values() if done.saw(text)] == expected, done
    assert done.saw(CONTEXT) or not reminds, done
    return done
