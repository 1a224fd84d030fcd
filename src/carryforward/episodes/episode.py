"""A transcript as it is read back: passages to quote, grouped into episodes of one task each."""

from datetime import datetime
from enum import StrEnum

from msgspec import Struct

from carryforward.entries.card import Card
from carryforward.entries.entry import Ref
from carryforward.records.session import Act, Event


class Source(StrEnum):
    PERSON = "person"
    AGENT = "agent"
    TOOL = "tool"  # a call and its output
    MACHINE = "machine"  # in the person's seat, but not typed by them


def voice_of(event: Event) -> Source:
    if event.call:
        return Source.TOOL
    return Source.MACHINE if event.act is Act.SUMMARY else Source(event.speaker)


class Passage(Struct, kw_only=True, array_like=True):
    """A few sentences of one message, or one tool call."""

    ref: Ref
    source: str
    episode: str  # the id of the episode that holds it
    position: int  # its order in the session
    voice: Source
    text: str
    context: str = ""  # the end of the turn before it
    name: str = ""  # of the speaker, where the format has one
    time: datetime | None = None
    parts: int = 1  # how many passages its message was cut into
    closing: bool = False  # from the agent's last message before the person spoke again
    code: bool = False  # from a fenced block
    pasted: bool = False  # in the person's turn, but not typed

    @property
    def id(self) -> str:
        return f"{self.ref.name}:{self.position:07}"


class Cited(Struct, frozen=True, array_like=True):
    """Words or a command, and the lines that hold them."""

    text: str
    ref: Ref


class Fix(Struct, frozen=True, omit_defaults=True):
    """A command that failed, and what made it pass, if anything did."""

    command: Cited
    error: str
    retry: Cited | None = None
    changed: tuple[str, ...] = ()  # between the two
    ran: tuple[str, ...] = ()  # the last commands between the two


class Ending(StrEnum):
    """What the transcript shows of how a task ended, surest first."""

    REWARDED = "rewarded"  # a program scored it
    DISPUTED = "disputed"  # the person's last word on it was a complaint
    CONFIRMED = "confirmed"  # the person said that it worked
    FAILING = "failing"  # the last check after the last change failed
    CHECKED = "checked"  # it passed
    CLAIMED = "claimed"  # only the agent says so
    UNKNOWN = "unknown"


class Episode(Struct, kw_only=True, omit_defaults=True):
    """One task, from the prompt that set it to the prompt that set another."""

    ref: Ref
    source: str
    task: str  # the start of that prompt
    set_by: Source = Source.PERSON
    time: datetime | None = None
    tokens: int = 0  # of its messages, calls and clipped outputs
    steps: tuple[Cited, ...] = ()  # its tool calls, in order
    changed: tuple[Cited, ...] = ()  # files, the most worked on first
    created: tuple[str, ...] = ()  # those of them that it wrote whole
    read: tuple[Cited, ...] = ()  # files that were only read
    worked: tuple[Cited, ...] = ()  # commands that did something, and passed
    fixes: tuple[Fix, ...] = ()
    terms: dict[str, int] = {}  # its commonest, with their counts
    length: int = 0  # in terms
    ending: Ending = Ending.UNKNOWN
    evidence: Cited | None = None  # for the ending
    reward: float | None = None
    card: Card | None = None  # of the piece of work that it is, or follows

    @property
    def id(self) -> str:
        return str(Ref(self.ref.name, self.ref.first))
