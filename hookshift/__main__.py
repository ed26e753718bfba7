"""The command as a process of its own. A short run is mostly imports, and then the tearing down of them."""

import atexit
import gc
import os
import sys


def run() -> None:
    gc.set_threshold(100_000)  # before the imports, which leave no garbage
    status = [1]
    atexit.register(_leave, status)  # the first to be registered is the last to run
    from .cli.main import main

    try:
        main(prog_name="hookshift")
    except SystemExit as done:
        status[0] = done.code if isinstance(done.code, int) else int(done.code is not None)
        raise


def _leave(status: list[int]) -> None:
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status[0])


if __name__ == "__main__":
    run()
