"""Opens a ref: the turns that it cites among their neighbours, or a whole session's record."""

from datetime import datetime

from msgspec import Struct

from carryforward.distill.model.answered import Reading, theses
from carryforward.distill.rules.extractor import Extractor
from carryforward.entries.digest import Highlight
from carryforward.entries.entry import Entry, Ref, without_lines
from carryforward.errors import CarryError
from carryforward.project import lookup, withheld
from carryforward.project.workspace import Workspace
from carryforward.records.session import Act, Event, Speaker
from carryforward.store import projects
from carryforward.text import count

_CONTEXT = 2  # turns on each side


class ExcerptTurn(Struct):
    ref: str
    speaker: Speaker
    act: Act
    time: datetime | None
    text: str
    cited: bool


class Excerpt(Struct):
    ref: str
    source: str
    format: str
    turns: list[ExcerptTurn]


class SessionRecord(Struct):
    ref: str
    source: str
    format: str
    started: datetime | None
    replaced: bool  # by a later revision of its file
    turns: int  # the person's
    thesis: str | None  # a model's
    highlights: list[Highlight]
    entries: list[Entry]  # those that quote it


class OpenRef:
    def __init__(self, space: Workspace, ref: Ref) -> None:
        self.ref = ref
        self.space = _holder(space, ref.name)
        self.transcript, text, self.session = lookup.transcript(self.space, ref.name)
        self._lines = text.removesuffix("\n").split("\n")
        if not ref.first <= ref.last or ref.first > len(self._lines):
            raise CarryError(f"{Ref(ref.name)} has {count(len(self._lines), 'line')}, and none is in that range.")

    def lines(self) -> list[str]:
        """As they were archived."""
        return self._lines[self.ref.first - 1 : self.ref.last] if self.ref.first else self._lines

    def excerpt(self) -> Excerpt:
        ref, events = self.ref, self.session.events
        # A tool call's lines reach to its result, and so may enclose other turns.
        cited = [at for at, event in enumerate(events) if ref.first <= event.line and event.end_line <= ref.last]
        cited = cited or [
            at for at, event in enumerate(events) if event.line <= ref.last and ref.first <= event.end_line
        ]
        start = cited[0] if cited else sum(event.line < ref.first for event in events)
        spoken = [at for at, event in enumerate(events) if not event.call and at not in cited]
        before, after = [at for at in spoken if at < start], [at for at in spoken if at >= start]
        shown = sorted([*before[-_CONTEXT:], *cited, *after[:_CONTEXT]])
        turns = [self._turn(events[at], at in cited) for at in shown]
        return Excerpt(str(ref), self.transcript.source, self.transcript.format, turns)

    def record(self) -> SessionRecord:
        transcript, whole = self.transcript, str(Ref(self.ref.name))
        digest = Extractor(self.space.home).digest(transcript, self.session)
        thesis = theses(self.space.journal(Reading)).get(transcript.name)
        return SessionRecord(
            ref=whole,
            source=transcript.source,
            format=transcript.format,
            started=transcript.started,
            replaced=not transcript.live,
            turns=len(digest.turns),
            thesis=thesis and withheld.masked(self.space, thesis),
            highlights=digest.highlights,
            entries=[
                entry
                for entry in self.space.entries()
                if any(without_lines(span.ref) == whole for span in entry.provenance)
            ],
        )

    def _turn(self, event: Event, cited: bool) -> ExcerptTurn:
        parts = [event.words, event.detail]
        if call := event.call:
            parts += [f"{call.name} {call.command}" + " (failed)" * call.failed, call.output]
        ref = str(Ref(self.ref.name, event.line, event.end_line))
        return ExcerptTurn(ref, event.speaker, event.act, event.time, "\n".join(filter(None, parts)), cited)


def _holder(space: Workspace, name: str) -> Workspace:
    """A ref's name comes from its session's content, so it means the same in whichever project has it."""
    with space.database.reading() as connection:
        holders = projects.holding(connection, name)
    return space if space.project in holders or not holders else space.on(holders[0])
