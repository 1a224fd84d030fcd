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


class InvalidError(CarryError):
    """Names the field, the cause and a valid example. Nothing was stored."""

    def __init__(self, field: str, cause: str, example: str = "", line: int | None = None, path: str = "") -> None:
        super().__init__()
        self.field, self.cause, self.example, self.line, self.path = field, cause, example, line, path

    @property
    def summary(self) -> str:
        place = f"{self.path}:{self.line}" if self.path and self.line else self.path
        return ": ".join(filter(None, [place, self.field, self.cause]))

    def __str__(self) -> str:
        return f"{self.summary}.\nA valid example:\n{self.example}" if self.example else f"{self.summary}."
