"""What the readers of Markdown and terminal text share."""

import re
from collections.abc import Iterable
from typing import Self

from msgspec import Struct

from carryforward.readers.wrappers import CLIENT_COMMANDS, typed_text, without_recalled
from carryforward.records.session import Act, Edit, Event, Speaker

# A slash command as it is typed or echoed. A path has a second slash where this has a space.
SLASH_COMMAND = re.compile(r"/([a-z][\w:-]{0,60})(?: is running…)?(?:\s+|$)")
# What a client writes in the person's seat, without a tag, when they press a button or attach something.
BUTTONS = ("@agent Continue", "@agent Try Again", "@agent Accepted Confirmation", "User provided an image")
INTERRUPTED = "[Request interrupted by user"
COMPACTED = "This session is being continued from a previous conversation"
APPROVED_PLAN = "Implement the following plan:"


class Passage(Struct):
    """Consecutive lines of a file."""

    line: int
    rows: list[str]

    @property
    def text(self) -> str:
        return "\n".join(self.rows)

    def part(self, start: int, end: int | None = None) -> Self:
        return type(self)(self.line + start, self.rows[start:end])

    def trimmed(self, filler: tuple[str, ...] = ("",)) -> Self:
        full = [at for at, row in enumerate(self.rows) if row.strip() not in filler]
        return self.part(full[0], full[-1] + 1) if full else self.part(0, 0)

    def event(self, speaker: Speaker, act: Act = Act.SAY, text: str = "") -> Event:
        end_line = self.line + max(len(self.rows) - 1, 0)
        return Event(speaker=speaker, act=act, text=text, line=self.line, end_line=end_line)


def rows_of(text: str) -> list[str]:
    return [row.rstrip() for row in text.split("\n")]


def agent_says(where: Passage, text: str, act: Act = Act.SAY) -> list[Event]:
    text = without_recalled(text).strip()
    return [where.event(Speaker.AGENT, act, text)] if text else []


def prompt_events(where: Passage, text: str) -> list[Event]:
    """What a message in the person's seat amounts to."""
    text = text.strip()
    if text.startswith(INTERRUPTED):
        return [where.event(Speaker.PERSON, Act.INTERRUPT)]
    if text.startswith(COMPACTED):
        return [where.event(Speaker.MACHINE, Act.SUMMARY, without_recalled(text))]
    if text.startswith(APPROVED_PLAN):
        return [
            *agent_says(where, text.removeprefix(APPROVED_PLAN), Act.PLAN),
            where.event(Speaker.PERSON, Act.APPROVE),
        ]
    if command := SLASH_COMMAND.match(text):
        text = "" if command[1] in CLIENT_COMMANDS else text[command.end() :]
    typed = "" if text.startswith(BUTTONS) and "\n" not in text else typed_text(text)
    return [where.event(Speaker.PERSON, text=typed)] if typed else []


def diff_edits(file: str, rows: Iterable[str]) -> tuple[Edit, ...]:
    """One edit for each run of lines that start with "-" or "+"."""
    edits = []
    run: list[str] = []
    for row in [*rows, ""]:
        if row.startswith(("-", "+")) and not row.startswith(("--- ", "+++ ")):
            run.append(row)
        elif run:
            old, new = ("\n".join(line[1:] for line in run if line[0] == sign) for sign in "-+")
            edits.append(Edit(file, old, new))
            run = []
    return tuple(edits)
