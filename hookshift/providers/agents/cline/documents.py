"""Where Cline's extension takes the user's Documents folder to be. Its CLI always takes `~/Documents`."""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path

_CSIDL_PERSONAL, _MAX_PATH = 5, 260


def system_documents() -> Path | None:
    """None where the system names no folder, and the extension falls back on `~/Documents`."""
    folder = Path(_named_by_system())
    return folder if folder.is_absolute() else None


def _named_by_system() -> str:
    if sys.platform == "win32":
        import ctypes

        name = ctypes.create_unicode_buffer(_MAX_PATH)
        ctypes.windll.shell32.SHGetFolderPathW(None, _CSIDL_PERSONAL, None, 0, name)
        return name.value
    if sys.platform != "linux":
        return ""
    try:
        asked = subprocess.run(
            ["xdg-user-dir", "DOCUMENTS"], capture_output=True, errors="surrogateescape", timeout=10, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    return asked.stdout.strip()
