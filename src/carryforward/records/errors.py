"""Errors whose message is written for the person who ran the command."""


class CarryError(Exception):
    """Something that the person can fix. The command line prints it without a traceback."""


class UnreadableError(CarryError):
    """A file that holds no transcript that we can read."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line


class UnavailableError(CarryError):
    """The database or the team's server cannot be used just now. The same call may succeed later."""
