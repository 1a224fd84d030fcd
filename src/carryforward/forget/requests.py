"""What a request to forget is about, and which words would have to go."""

import re
from collections.abc import Callable, Iterator, Sequence

from carryforward.claims import parsing
from carryforward.claims.claim import Scope
from carryforward.claims.person import everyday_words
from carryforward.distill.model.answered import theses
from carryforward.entries.digest import Statement
from carryforward.entries.entry import Entry, Ref, Span
from carryforward.entries.history import History
from carryforward.entries.requests import Declined, Request, is_unmistakable
from carryforward.kinds import Authority, Status
from carryforward.store.records import Journal
from carryforward.text import MARK, sentences, squash, tokens
from carryforward.text.terms import term_set, terms

_FORMER = frozenset(terms("old previous former earlier last"))
_VAGUE = _FORMER | frozenset(terms("current new personal details information info rule preference never always"))
# The values of these name somebody or somewhere even in one word. Other single words are everybody's.
_NAMING_KEYS = ("user.employer", "user.not_employer", "user.partner", "user.family", "user.name")
# A shorter part of a quote, such as "Yes, please", is said in many places that have nothing to do with it.
_SHORTEST_PART = 4  # tokens


def pending(history: History, entries: Sequence[Entry], journal: Journal) -> list[Request]:
    requests, declined = [], {change.target for change in journal.of(Declined)}
    for statement in history.statements:
        claim = statement.claim
        if not claim or not claim.forget or statement.authority is not Authority.PERSON:
            continue
        if statement.id in declined or MARK in statement.span.quote:
            continue
        # "Drop my key from memory" may be about a program's memory. It counts only for a fact about the person.
        within = [entry for entry in entries if entry.scope is Scope.USER or not claim.tentative]
        meant = _meant(statement, [entry for entry in within if _before(entry, statement, history)], history)
        if meant or not claim.tentative:
            others = [entry for entry in entries if entry not in meant]
            has_value = having(values := values_of(meant))
            own = phrases_of(meant, others, has_value)
            requests.append(
                Request(
                    id=statement.id,
                    span=statement.span,
                    phrases=(*own, statement.span.quote, *_theses(statement, meant, journal)),
                    everywhere=any(entry.scope is Scope.USER for entry in meant),
                    entries={entry.id: _label(entry) for entry in meant},
                    values=tuple(values),
                    spared=tuple(text for one in others for text in wordings(one) if has_value(text)),
                )
            )
    return requests


def wordings(entry: Entry) -> list[str]:
    return [entry.text, *(span.quote for span in entry.provenance)]


def phrases_of(meant: Sequence[Entry], others: Sequence[Entry], asked: Callable[[str], bool]) -> list[str]:
    """Each entry's words and the sentences that it quotes. `asked` tells whether a text has what is to go.

    Of a sentence that others quote too, or that goes on to a statement of its own, only its own clauses.
    """
    quoting: dict[str, list[Entry]] = {}
    for entry in others:
        for span in entry.provenance:
            quoting.setdefault(span.quote, []).append(entry)
    phrases = (part for entry in meant for phrase in _phrases(entry, quoting) for part in own_parts(phrase, asked))
    return list({squash(phrase): phrase for phrase in phrases}.values())


def having(values: Sequence[str]) -> Callable[[str], bool]:
    return lambda text: any(squash(value) in squash(text) for value in values)


def own_parts(phrase: str, asked: Callable[[str], bool]) -> list[str]:
    parts = sentences.conjuncts(phrase)
    own = [part for part in parts if asked(part) or not _is_a_statement(part)]
    return own if any(map(asked, parts)) and len(own) < len(parts) else [phrase]


def _is_a_statement(text: str) -> bool:
    return any(claim.standing or claim.key for claim in parsing.read([sentences.Sentence(text, 0)], ""))


def values_of(meant: Sequence[Entry]) -> list[str]:
    """What names the person or their home, as they spelled it. Others may have repeated it."""
    found = []
    for entry in meant:
        value = entry.value.partition(",")[0]
        if entry.scope is Scope.USER and value and (said := re.search(re.escape(value), entry.text, re.IGNORECASE)):
            if entry.key in _NAMING_KEYS or is_unmistakable(value):
                found.append(said[0])
            if entry.key == "user.address" and is_unmistakable(value):
                found.append(said[0].partition(" ")[2])  # the street without its number
    return list(dict.fromkeys(filter(None, found)))


def _phrases(entry: Entry, quoting: dict[str, list[Entry]]) -> Iterator[str]:
    topic = term_set(entry.text)
    yield entry.text
    for number, span in enumerate(entry.provenance):
        if sharers := quoting.get(span.quote):
            own = topic.difference(*(term_set(other.text) for other in sharers))
            yield from (clause for clause in sentences.clauses(span.quote) if own & term_set(clause))
            continue
        if not number:
            yield span.quote
        parts = [sentence.text for sentence in sentences.split(span.quote)]
        yield from (part for part in parts if tokens(part) >= _SHORTEST_PART and topic & term_set(part))


def _label(entry: Entry) -> str:
    """What it is, without its words."""
    if entry.scope is Scope.USER and (entry.key or "").count(".") == 1:
        return "the person's " + (entry.key or "").removeprefix("user.").removeprefix("not_").replace("_", " ")
    return f"{entry.kind.replace('_', ' ')} {entry.id}"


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
