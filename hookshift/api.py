"""The library API. The names in `__all__` are public; every other module is private.

Each function takes `folder` (default: the git root, else the current folder) and `scope` (`project` or `user`), and
raises `HookshiftError` on bad usage or input.
"""

from .canonical.errors import HookshiftError
from .canonical.note import Note
from .library.check_results import (
    AuditResult,
    CaseCheck,
    FireResult,
    HookAudit,
    HookStatus,
    LiveCheck,
    StatusResult,
    VerifyResult,
)
from .library.checking import audit, fire, status, verify
from .library.converting import convert, sync, uninstall
from .library.packs import install, update
from .library.reading import export, list_hooks
from .results import FileChange, Result

__all__ = [
    "AuditResult",
    "CaseCheck",
    "FileChange",
    "FireResult",
    "HookAudit",
    "HookStatus",
    "HookshiftError",
    "LiveCheck",
    "Note",
    "Result",
    "StatusResult",
    "VerifyResult",
    "audit",
    "convert",
    "export",
    "fire",
    "install",
    "list_hooks",
    "status",
    "sync",
    "uninstall",
    "update",
    "verify",
]
