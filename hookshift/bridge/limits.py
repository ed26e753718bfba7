"""How much a hook may print."""

MAX_OUTPUT = 64 << 20


class TooMuchOutput(OSError):
    def __init__(self) -> None:
        super().__init__(f"it printed more than {MAX_OUTPUT >> 20} MB")
