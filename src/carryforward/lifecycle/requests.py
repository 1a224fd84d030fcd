"""What a request to forget is about, and which words would have to go."""

import re
from collections.abc import Iterable, Iterator, Sequence

from carryforward.distill import sentences
from carryforward.distill.claims.person import everyday_words
from carryforward.records.claim import Scope
from carryforward.records.digest import Statement
from carryforward.records.entry import Entry, Ref, Span
from carryforward.records.forgetting import MARK, Declined, Request
from carryforward.records.history import History
from carryforward.records.journal import Journal
from carryforward.records.kinds import Authority, Status
from carryforward.records.review import theses
from carryforward.terms import terms
from carryforward.text import squash, tokens

_FORMER = frozenset(terms("old previous former earlier last"))
_VAGUE = _FORMER | frozenset(terms("current new personal details information info"))
# The values of these name somebody or somewhere even in one word. Other single words are everybody's.
_NAMING_KEYS = ("user.employer", "user.not_employer", "user.partner", "user.family", "user.name")
# A shorter part of a quote, such as "Yes, please", is said in many places that have nothing to do with it.
_SHORTEST_PART = 4  # tokens


def pending(history: History, entries: Sequence[Entry], journal: Journal) -> list[Request]:
    requests, declined = [], {change.target for change in journal.of(Declined)}
    for statement in history.statements:
        asks = statement.claim and statement.claim.forget and statement.authority is Authority.PERSON
        if asks and statement.id not in declined and MARK not in statement.span.quote:
            meant = _meant(statement, [entry for entry in entries if _before(entry, statement, history)], history)
            requests.append(
                Request(
                    id=statement.id,
                    span=statement.span,
                    phrases=(*phrases_of(meant), statement.span.quote, *_theses(statement, meant, journal)),
                    everywhere=any(entry.scope is Scope.USER for entry in meant),
                )
            )
    return requests


def phrases_of(entries: Iterable[Entry]) -> list[str]:
    """Each entry's words, the sentences that it quotes, and a personal value, which others may have repeated."""
    return list({squash(phrase): phrase for entry in entries for phrase in _phrases(entry)}.values())


def _phrases(entry: Entry) -> Iterator[str]:
    topic = set(terms(entry.text))
    yield entry.text
    yield entry.provenance[0].quote
    for span in entry.provenance:
        parts = [sentence.text for sentence in sentences.split(span.quote)]
        yield from (part for part in parts if tokens(part) >= _SHORTEST_PART and topic.intersection(terms(part)))
    value = entry.value.partition(",")[0]
    if entry.scope is Scope.USER and value and value in entry.text.lower():
        if entry.key in _NAMING_KEYS or re.search(r"\d.{0,100} |\d{5}", value):
            yield value
        if entry.key == "user.address":
            yield value.partition(" ")[2]  # the street without its number


def _theses(request: Statement, meant: list[Entry], journal: Journal) -> list[str]:
    """A model's summary of a session may tell the same in other words."""
    refs = [Ref.parse(span.ref) for entry in meant for span in entry.provenance]
    sessions = {request.session, *(ref.name for ref in refs if ref)}
    return [thesis for name, thesis in theses(journal).items() if name in sessions]


def _meant(request: Statement, entries: list[Entry], history: History) -> list[Entry]:
    asked = set(terms(request.claim.forget if request.claim else ""))
    if not asked:
        return _just_said(request, entries, history)
    wanted = asked - _VAGUE
    by_key = [entry for entry in entries if entry.key and wanted <= set(terms(entry.key))]
    found = by_key or [entry for entry in entries if wanted <= _topic(entry)]
    former = [entry for entry in found if entry.status is Status.SUPERSEDED]
    return (former if former and asked & _FORMER else found) if wanted else []


def _topic(entry: Entry) -> set[str]:
    return set(terms(" ".join([entry.text, entry.key or "", *everyday_words(entry.key or "")])))


def _just_said(request: Statement, entries: list[Entry], history: History) -> list[Entry]:
    """For "forget that": what this turn said, or else the turn before."""
    refs = [turn.span.ref for turn in history.sessions[history.index[request.session]].turns]
    earlier = refs[: refs.index(request.span.ref)] if request.span.ref in refs else []
    for ref in (request.span.ref, *earlier[-1:]):
        if found := [entry for entry in entries if any(span.ref == ref for span in entry.provenance)]:
            return found
    return []


def _before(entry: Entry, request: Statement, history: History) -> bool:
    times = [span.time for span in entry.provenance if span.time]
    if times and request.span.time:
        return min(times) <= request.span.time
    return min(_place(span, history) for span in entry.provenance) <= _place(request.span, history)


def _place(span: Span, history: History) -> tuple[int, int]:
    ref = Ref.parse(span.ref)
    return (history.index.get(ref.name, -1), ref.first) if ref else (-1, 0)
