"""Printing. Stored text stays text: no markup is read in it, and no escape code in it reaches the terminal."""

import io
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from carryforward.text import printable

# The terminal's codes for the few styles that we use.
_STYLES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}

Parts = Sequence[str | tuple[str, str]]
Line = tuple[bool, Parts]  # whether it is for standard error, and what it says
_holding: list[list[Line]] = []


def prepare() -> None:
    """A character that the stream's encoding lacks becomes "?", and a stream that was closed takes anything."""
    sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or io.StringIO()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def give_up() -> None:
    """After a failure. If standard output is what failed, it must not fail again when Python flushes it at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def say(*parts: str | tuple[str, str]) -> None:
    """One line on standard output. A part is text, or text and its style: `say(("id", "dim"), " words")`."""
    repeat([(False, parts)])


def warn(*parts: str | tuple[str, str]) -> None:
    """As `say`, on standard error: for all that is not the command's data."""
    repeat([(True, parts)])


@contextmanager
def held() -> Iterator[list[Line]]:
    """Collects what `say` and `warn` would print, for `repeat`."""
    _holding.append([])
    try:
        yield _holding[-1]
    finally:
        _holding.pop()


def repeat(lines: Iterable[Line]) -> None:
    for line in lines:
        if _holding:
            _holding[-1].append(line)
        else:
            _write(*line)


def say_json(data: object) -> None:
    """Records, and lists and dicts of them."""
    import msgspec

    say_plain_json(msgspec.to_builtins(data))


def say_plain_json(data: object) -> None:
    """Escaped where the stream could not carry every character."""
    import json

    unicode = (sys.stdout.encoding or "").lower().replace("-", "") == "utf8"
    text = json.dumps(data, indent=2, ensure_ascii=not unicode)
    if printable(text) != text:
        text = json.dumps(json.loads(text), indent=2)
    print(text)


def interactive() -> bool:
    """Whether a person is there to answer a question."""
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stdout.isatty()


def ask(question: str, letters: str, default: str) -> str | None:
    """The answer's first letter, once it is one of `letters`. Enter gives the default, and the end of input None."""
    while True:
        try:
            answer = input(f"{printable(question)} ").strip().lower()[:1]
        except EOFError:
            say()
            return None
        if answer in letters:
            return answer or default
        say(f"Answer {', '.join(letters)}, or press Enter.")


def confirm(question: str, *, default: bool) -> bool:
    """The end of input is a no, whatever the default."""
    return ask(f"{question} {'[Y/n]' if default else '[y/N]'}", "yn", "y" if default else "n") == "y"


def _write(is_warning: bool, parts: Parts) -> None:
    if is_warning:
        sys.stdout.flush()
    stream = sys.stderr if is_warning else sys.stdout
    styled = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM", "dumb") != "dumb"
    pieces = []
    for part in parts:
        text, style = (part, "") if isinstance(part, str) else part
        pieces.append(f"\x1b[{_STYLES[style]}m{printable(text)}\x1b[0m" if styled and style else printable(text))
    print("".join(pieces), file=stream)
