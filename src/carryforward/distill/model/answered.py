"""What a model made of the sessions that it read. It rests on events and quotes, so it outlives any extractor."""

from collections.abc import Collection, Sequence

from msgspec import Struct, field
from msgspec.structs import replace

from carryforward.entries.steps import Add, Amend, Merge, Quote, Replace, Retire, Support, other_entry
from carryforward.kinds import Authority
from carryforward.records.session import Act, Event, Session, Speaker
from carryforward.store.records import Change, Journal
from carryforward.text import MARK

ModelStep = Add | Support | Amend | Merge | Replace | Retire
_NEXT = "\nLeft: "


class Reopening(Struct, frozen=True):
    """A settled choice was questioned, and stood."""

    target: str
    quote: Quote


class Reading(Change, kw_only=True, frozen=True):
    """The checked answer to one batch. The steps on one entry begin with the quote that decides whose word they are."""

    author: Authority = Authority.AGENT
    events: tuple[str, ...] = ()  # those that the model has now read
    theses: dict[str, str] = field(default_factory=dict)  # by the transcript's name
    steps: tuple[ModelStep, ...] = ()
    reopened: tuple[Reopening, ...] = ()


class Ranking(Change, kw_only=True, frozen=True):
    """Which of the model's entries the next session needs most."""

    author: Authority = Authority.AGENT
    considered: tuple[str, ...]
    chosen: dict[str, str]  # best first, each with its reason


def subject(step: ModelStep) -> str:
    """The entry whose quotes the step rests on."""
    return other_entry(step) or step.target


def quote_of(step: ModelStep) -> Quote | None:
    return step.quote if isinstance(step, Add | Support) else None


def text_of(step: ModelStep) -> str:
    return (step.text or "") if isinstance(step, Add | Amend) else ""


def forgotten(readings: Sequence[Reading]) -> set[str]:
    """The text is a paraphrase, so an entry goes when any of the words behind it were forgotten."""
    steps = [step for reading in readings for step in reading.steps]
    gone = {step.target for step in steps if MARK in text_of(step)}
    gone |= {step.target for step in steps if (quote := quote_of(step)) and MARK in quote.span.quote}
    merges = [{step.target, step.into} for step in steps if isinstance(step, Merge)]
    while joined := [pair for pair in merges if len(pair & gone) == 1]:
        gone.update(*joined)
    return gone


def without(reading: Reading, names: Collection[str]) -> Reading:
    kept = (step for step in reading.steps if step.target not in names and subject(step) not in names)
    reopened = (one for one in reading.reopened if one.target not in names and MARK not in one.quote.span.quote)
    return replace(reading, steps=tuple(kept), reopened=tuple(reopened))


def events_read(journal: Journal) -> set[str]:
    return {event for reading in journal.of(Reading) for event in reading.events}


def theses(journal: Journal) -> dict[str, str]:
    """What each session that was read came to, by the transcript's name."""
    return {name: thesis for reading in journal.of(Reading) for name, thesis in reading.theses.items()}


def thesis_of(outcome: str, left: str) -> str:
    """One text, so that whatever erases or withholds a thesis takes both."""
    return f"{outcome}{_NEXT}{left}" if left else outcome


def outcome_and_next(thesis: str) -> tuple[str, str]:
    outcome, _, left = thesis.partition(_NEXT)
    return outcome, left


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
