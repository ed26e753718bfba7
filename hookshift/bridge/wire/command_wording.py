"""The words that an agent puts around what a command has printed."""

from __future__ import annotations


class CommandWording:
    """`failed` is its text for a command that failed, with `{output}` and `{code}`. `silent` stands for no output."""

    def __init__(self, *, failed: str, silent: str) -> None:
        self.failed = failed
        self.silent = silent

    def parse(self, text: str, *, has_failed: bool) -> tuple[str, int]:
        """The bare output, and the exit code."""
        code = 0
        if has_failed:
            import re

            pattern = re.escape(self.failed).replace(r"\{output\}", "(?P<output>.*)")
            if found := re.fullmatch(pattern.replace(r"\{code\}", r"(?P<code>[0-9]{1,9})"), text, re.DOTALL):
                text, code = found["output"], int(found["code"])
        return "" if text == self.silent else text, code

    def write(self, output: str, code: int) -> str:
        return self.failed.format(output=output, code=code) if code else output or self.silent
