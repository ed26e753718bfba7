"""The command as a process of its own."""

import os
import sys
import traceback

from .cli.main import main
from .formats.text import one_line

CRASHED = 3  # Python's own status would be 1, which says that a guard is lost


def run() -> None:
    try:
        main(prog_name="hookshift")
    except Exception as error:
        if os.environ.get("HOOKSHIFT_TRACEBACK"):
            traceback.print_exc()
        else:
            cause = one_line(f"{type(error).__name__}: {error}")
            print(f"internal error: {cause} (set HOOKSHIFT_TRACEBACK=1 to see where)", file=sys.stderr)
        sys.exit(CRASHED)


if __name__ == "__main__":
    run()
