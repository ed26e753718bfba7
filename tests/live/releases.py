"""What the live tests run: each runnable agent's usual release, and other releases, named `AGENT/WHICH`."""

import os
import sys
from pathlib import Path

from hookshift.live.turn import installed_driver
from hookshift.providers.catalogue import RUNNABLE, driver

REPOSITORY = Path(__file__).parents[2]
# Read on import, before a fixture moves HOME.
AGENTS = Path(os.environ.get("HOOKSHIFT_AGENTS") or REPOSITORY / ".cache/agents").expanduser().absolute()
# Its python3 is the one behind the virtual environment, in which hookshift is not installed.
SEARCH_PATH = f"{AGENTS}/bin:{AGENTS}/node/bin:{sys.base_prefix}/bin:/usr/local/bin:/usr/bin:/bin"
# Each has the same command as the usual release of its agent, so its folder goes first on the PATH.
OTHER_RELEASES = {
    "cline/classic": AGENTS / "cline-classic/node_modules/.bin",
    "opencode/2": AGENTS / "opencode-2/node_modules/@opencode/cli-linux-x64/bin",
}
# Under its name, each has its native `guards/` and its `tools.json` here.
OTHER_FIXTURES = REPOSITORY / "tests/fixtures/other-releases"
RELEASES = tuple(sorted([*RUNNABLE, *OTHER_RELEASES]))


def agent_of(release):
    return release.partition("/")[0]


def search_path_of(release):
    return f"{OTHER_RELEASES[release]}:{SEARCH_PATH}" if release in OTHER_RELEASES else SEARCH_PATH


def driver_of(release):
    return (
        installed_driver(agent_of(release), search_path_of(release)) if release in OTHER_RELEASES else driver(release)
    )
