"""The time, as agents write it in their payloads."""

from __future__ import annotations

import time


def iso_now(ms_ago: float = 0) -> str:
    return iso_at(time.time() * 1000 - ms_ago)


def iso_at(milliseconds: float) -> str:
    year, month, day, hour, minute, second = time.gmtime(milliseconds // 1000)[:6]
    return f"{year}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}.{int(milliseconds % 1000):03}Z"


def epoch_ms() -> int:
    return int(time.time() * 1000)
