"""Turns a model's quotes into statements: today's extractor's own where it has the sentence, so that ids hold."""

from msgspec.structs import replace

from carryforward.entries.digest import Statement
from carryforward.entries.entry import first_line
from carryforward.entries.history import History
from carryforward.entries.steps import Quote
from carryforward.kinds import Authority, Kind
from carryforward.text import fingerprint, sentences, squash
from carryforward.text.terms import terms
from carryforward.transcripts.pasted import checksum


class Anchors:
    def __init__(self, history: History) -> None:
        self._sessions = {digest.name: digest for digest in history.sessions}
        self._session_of = {turn.event: digest.name for digest in history.sessions for turn in digest.turns}
        self._in_event: dict[str, list[Statement]] = {}
        for statement in history.statements:
            self._in_event.setdefault(statement.event, []).append(statement)
        self._taken: set[str] = set()
        self._known: dict[tuple[str, Quote], Statement] = {}

    def statement(self, name: str, quote: Quote) -> Statement | None:
        """For the model's entry of that name. None where the words are no longer in the history."""
        session = self._session_of.get(quote.turn, quote.session)
        if session in self._sessions and (name, quote) not in self._known:
            self._known[name, quote] = self._anchored(name, quote, session)
        return self._known.get((name, quote))

    def _anchored(self, name: str, quote: Quote, session: str) -> Statement:
        letters = squash(quote.span.quote)
        same = [
            known
            for known in self._in_event.get(quote.event, ())
            if (flat := squash(known.span.quote)) and (flat in letters or letters in flat)
        ]
        free = [known for known in same if known.id not in self._taken]
        base = max(free, key=lambda known: known.span.quote == quote.span.quote, default=None)
        base = base or self._new(name, quote, session)
        self._taken.add(base.id)
        pasted = any(known.authority is Authority.HEARSAY for known in same) or self._is_anothers(quote, session)
        # The rules may have seen an assent that the model did not cite.
        agreed = base if base.authority is Authority.ACCEPTED and quote.authority is Authority.AGENT else quote
        authority = Authority.HEARSAY if pasted else agreed.authority
        return replace(base, span=quote.span, assent=agreed.assent, stands_alone=True, authority=authority)

    def _is_anothers(self, quote: Quote, session: str) -> bool:
        """The model was told whose words they were when it read them, and today we may know better."""
        if not quote.authority.has_person:
            return False
        said = quote.assent or quote.span
        turns = [one for one in self._sessions[session].turns if one.event == quote.turn or one.span.ref == said.ref]
        quoted = set(map(checksum, sentences.split(said.quote)))
        return not turns or any(quoted.intersection(turn.pasted) for turn in turns)

    def _new(self, name: str, quote: Quote, session: str) -> Statement:
        free = fingerprint(quote.event, quote.span.quote, "")
        while free in self._taken:
            free = fingerprint(free, name)
        line, digest = first_line(quote.span.ref), self._sessions[session]
        loud = next((one for one in digest.highlights if one.span.ref == quote.span.ref), None)
        return Statement(
            id=free,
            event=quote.event,
            session=session,
            position=sum(first_line(known.span.ref) < line for known in digest.statements),
            turn=next((number for number, turn in enumerate(digest.turns) if turn.event == quote.turn), 0),
            span=quote.span,
            text=quote.span.quote,
            terms=tuple(dict.fromkeys(terms(quote.span.quote))),
            form=quote.form,
            kind=Kind.FACT,
            authority=quote.authority,
            lasting=1.0,
            salience=loud.salience if loud else 1.0 if quote.authority is Authority.PERSON else 0.5,
            salience_reasons=loud.reasons if loud else (),
            branch=quote.branch,
            files=next((turn.changed for turn in digest.turns if turn.event == quote.turn), ()),
        )
