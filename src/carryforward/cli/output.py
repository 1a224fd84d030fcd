"""Printing. Stored text stays text: no markup is read in it, and no escape code in it reaches the terminal."""

import io
import os
import sys
from typing import TextIO

from carryforward.text import printable

# The terminal's codes for the few styles that we use.
_STYLES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}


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
    _write(sys.stdout, parts)


def warn(*parts: str | tuple[str, str]) -> None:
    """As `say`, on standard error: for all that is not the command's data."""
    sys.stdout.flush()
    _write(sys.stderr, parts)


def say_json(data: object) -> None:
    """Records, and lists and dicts of them. Escaped where the stream could not carry every character."""
    import json

    import msgspec

    unicode = (sys.stdout.encoding or "").lower().replace("-", "") == "utf8"
    text = json.dumps(msgspec.to_builtins(data), indent=2, ensure_ascii=not unicode)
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


def _write(stream: TextIO, parts: tuple[str | tuple[str, str], ...]) -> None:
    styled = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM", "dumb") != "dumb"
    pieces = []
    for part in parts:
        text, style = (part, "") if isinstance(part, str) else part
        pieces.append(f"\x1b[{_STYLES[style]}m{printable(text)}\x1b[0m" if styled and style else printable(text))
    print("".join(pieces), file=stream)
