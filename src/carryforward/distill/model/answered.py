"""What a model made of the sessions that it read. It rests on events and quotes, so it outlives any extractor."""

from msgspec import Struct, field
from msgspec.structs import replace

from carryforward.entries.digest import Form
from carryforward.entries.entry import Span
from carryforward.kinds import Authority, Kind
from carryforward.records.session import Act, Event, Session, Speaker
from carryforward.store.records import Change, Journal
from carryforward.text import MARK


class Evidence(Struct, kw_only=True, frozen=True, omit_defaults=True):
    """A quote that was found in the transcript, and who the transcript says spoke it."""

    event: str
    session: str
    turn: str  # the person's turn that it belongs to, by which it is found again in a rewritten transcript
    span: Span
    assent: Span | None = None
    authority: Authority
    form: Form
    branch: str = ""


class Finding(Struct, kw_only=True, frozen=True, omit_defaults=True):
    """One thing worth keeping. A later finding with the same id adds to it."""

    id: str
    text: str
    kind: Kind
    value: int  # 3 to 5
    evidence: tuple[Evidence, ...]  # best first
    key: str = ""
    triggers: tuple[str, ...] = ()
    replaces: tuple[str, ...] = ()  # ids of findings
    merges: tuple[str, ...] = ()
    closed: bool = False

    @property
    def authority(self) -> Authority:
        return self.evidence[0].authority

    @property
    def is_forgotten(self) -> bool:
        return MARK in self.text or any(MARK in evidence.span.quote for evidence in self.evidence)


class Review(Change, kw_only=True, frozen=True):
    """The checked answer to one batch."""

    author: Authority = Authority.AGENT
    events: tuple[str, ...] = ()  # those that the model has now read
    theses: dict[str, str] = field(default_factory=dict)  # by the transcript's name
    findings: tuple[Finding, ...] = ()


class Ranking(Change, kw_only=True, frozen=True):
    """Which findings the next session needs most."""

    author: Authority = Authority.AGENT
    considered: tuple[str, ...]
    chosen: dict[str, str]  # best first, each with its reason


def theses(journal: Journal) -> dict[str, str]:
    """What each reviewed session came to, by the transcript's name."""
    return {name: thesis for review in journal.of(Review) for name, thesis in review.theses.items()}


def with_thesis(session: Session, thesis: str | None) -> Session:
    """The session as search sees it: ending in its thesis, as a summary that nobody in it spoke."""
    if not thesis or not session.events:
        return session
    last = session.events[-1]
    summary = Event(
        speaker=Speaker.MACHINE,
        act=Act.SUMMARY,
        text=f"A model's thesis of this session: {thesis}",
        line=last.line,
        end_line=last.end_line,
        id=f"{session.id}:thesis",
        time=last.time,
    )
    return replace(session, events=[*session.events, summary])
