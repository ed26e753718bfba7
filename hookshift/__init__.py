"""Move hooks and plugins between AI coding agents. The library API is `hookshift.api`; all else is private."""

__version__ = "0.2.0"
