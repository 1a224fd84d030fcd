"""What the readers of Markdown and terminal text share."""

import re
from typing import Self

from msgspec import Struct

from carryforward.own_words import CLIENT_COMMANDS, without_recalled
from carryforward.records.session import Act, Event, Speaker
from carryforward.transcripts.conversation import Conversation, Origin

# A slash command as it is typed or echoed. A path has a second slash where this has a space.
SLASH_COMMAND = re.compile(r"/([a-z][\w:-]{0,60})(?: is running…)?(?:\s+|$)")
COLOUR = re.compile(r"\x1b\[[\d;]{0,40}[mK]")
# What a client writes in the person's seat, without a tag, when they press a button or attach something.
BUTTONS = ("@agent Continue", "@agent Try Again", "@agent Accepted Confirmation", "User provided an image")


class TextBlock(Struct):
    """Consecutive lines of a file."""

    line: int
    rows: list[str]

    @property
    def text(self) -> str:
        return "\n".join(self.rows)

    @property
    def end_line(self) -> int:
        return self.line + max(len(self.rows) - 1, 0)

    def part(self, start: int, end: int | None = None) -> Self:
        return type(self)(self.line + start, self.rows[start:end])

    def trimmed(self, filler: tuple[str, ...] = ("",)) -> Self:
        start, end = 0, len(self.rows)
        while start < end and self.rows[start].strip() in filler:
            start += 1
        while start < end and self.rows[end - 1].strip() in filler:
            end -= 1
        return self.part(start, end) if start < end else self.part(0, 0)

    def event(self, speaker: Speaker, act: Act = Act.SAY, text: str = "") -> Event:
        return Event(speaker=speaker, act=act, text=text, line=self.line, end_line=self.end_line)


def plain(text: str) -> str:
    """Without the colour codes and no-break spaces that copying leaves."""
    return (COLOUR.sub("", text) if "\x1b" in text else text).replace("\xa0", " ")


def rows_of(text: str) -> list[str]:
    return list(map(str.rstrip, plain(text).split("\n")))


def agent_says(where: TextBlock, text: str, act: Act = Act.SAY) -> list[Event]:
    text = without_recalled(text).strip()
    return [where.event(Speaker.AGENT, act, text)] if text else []


def prompt_events(where: TextBlock, text: str) -> list[Event]:
    """What a message in the person's seat amounts to."""
    talk = Conversation()
    if not is_button(text):
        talk.prompt(Origin(where.line, where.end_line), without_command(text.strip()))
    return talk.events


def without_command(text: str) -> str:
    """Of a slash command, only the arguments are the person's words."""
    if command := SLASH_COMMAND.match(text):
        return "" if command[1] in CLIENT_COMMANDS else text[command.end() :]
    return text


def is_button(text: str) -> bool:
    return text.startswith(BUTTONS) and "\n" not in text
