"""Boils one session down to its digest."""

from collections.abc import Sequence
from functools import cached_property

from msgspec.structs import replace

from carryforward.claims.classifying import is_standing_order
from carryforward.distill.rules import plainness
from carryforward.distill.rules.candidates import Candidate, candidates
from carryforward.distill.rules.errands import GIT_CHORE, is_errand, is_of_one_symbol
from carryforward.distill.rules.exchanges import Exchange, exchanges
from carryforward.distill.rules.kinds import kind_of
from carryforward.distill.rules.signals import Context, Signals, of_place, signals
from carryforward.distill.rules.standalone import tidy, without_errands, worded
from carryforward.distill.rules.weights import Weights, chance
from carryforward.entries.digest import Digest, Form, Highlight, Statement, Turn
from carryforward.entries.entry import Ref, Span
from carryforward.episodes import cards, mending
from carryforward.kinds import Authority, Kind
from carryforward.records.session import Act, Event, Session, Speaker
from carryforward.store.rows import Transcript
from carryforward.text import fingerprint, sentences
from carryforward.text.phrases import folded
from carryforward.transcripts import pasted

# Less likely sentences are not cached. The agent's are many, and are no evidence for others.
_LEAST_SAID, _LEAST_REPORTED = 0.05, 0.18
# Where a sentence stands in the agent's report tells most. Its wording seldom adds more log-odds than this.
_MOST_FOR_WORDING = 2.0
_HIGHLIGHT_CUTOFF, _MOST_HIGHLIGHTS = 2.0, 8
_EXCERPT = 300  # characters
_MOST_FILES, _MOST_TERMS = 12, 60
_AUTHORITY = {
    Form.PROPOSAL: Authority.ACCEPTED,
    Form.PLAN: Authority.ACCEPTED,
    Form.REPORT: Authority.AGENT,
    Form.TODO: Authority.AGENT,
}


def extract(session: Session, transcript: Transcript, weights: Weights) -> Digest:
    extraction = Extraction(session, transcript)
    digest = extraction.digest(weights)
    extraction.drafts.clear()  # they point back at it, which would keep the whole session in memory
    return digest


def persons_statements(session: Session, weights: Weights) -> list[Statement]:
    """Of a few turns by themselves, to tell whether they are worth more work."""
    drafts = Extraction(session, Transcript(name="", session_id="", source="", format="", started=None)).drafts
    return [found for draft in drafts if draft.authority.has_person and (found := draft.scored(weights))]


class Extraction:
    """All that can be done before weights are known. Training tries many on one of these."""

    def __init__(self, session: Session, transcript: Transcript) -> None:
        self.session, self.transcript = session, transcript
        self.exchanges = exchanges(session)
        found = candidates(self.exchanges)
        summary = next((event.text for event in reversed(session.events) if event.act is Act.SUMMARY), "")
        self.context = Context(self.exchanges, found, summary)
        self.drafts = [Unscored(self, candidate, position) for position, candidate in enumerate(found)]

    def digest(self, weights: Weights) -> Digest:
        session = self.session
        return Digest(
            name=self.transcript.name,
            source=self.transcript.source,
            session_id=self.transcript.session_id,
            started=session.started,
            worked=session.has_person and not session.scripted,
            unheard={event.speaker for event in session.events} == {Speaker.AGENT} and not session.scripted,
            turns=[self._turn(exchange) for exchange in self.exchanges],
            statements=[statement for draft in self.drafts if (statement := draft.scored(weights))],
            highlights=self._highlights(self.exchanges),
            agent=session.format,
            folder=session.moves[-1][1] if session.moves else session.cwd,
            cards=cards.of(session, self.transcript.name),
            failures=mending.failures(session, self.transcript),
        )

    def span(self, event: Event, quote: str) -> Span:
        ref = Ref(self.transcript.name, event.line, event.end_line)
        return Span(str(ref), self.transcript.source, quote, event.time or self.session.started, self.transcript.owner)

    def excerpt(self, event: Event) -> Span:
        return self.span(event, event.words.strip()[:_EXCERPT])

    def _turn(self, exchange: Exchange) -> Turn:
        return Turn(
            event=exchange.turn.id,
            span=self.excerpt(exchange.turn),
            terms=tuple(sorted(self.context.turn_terms[exchange.number])[:_MOST_TERMS]),
            changed=exchange.changed,
            outcome=exchange.closing.text[:_EXCERPT] if exchange.closing else "",
            pasted=pasted.checksums(sentences.split(exchange.turn.text)),
        )

    def _highlights(self, found: Sequence[Exchange]) -> list[Highlight]:
        loud = [exchange for exchange in found if exchange.loudness.value >= _HIGHLIGHT_CUTOFF and exchange.turn.text]
        loud.sort(key=lambda exchange: -exchange.loudness.value)
        return [
            Highlight(self.excerpt(exchange.turn), exchange.loudness.value, exchange.loudness.reasons)
            for exchange in loud[:_MOST_HIGHLIGHTS]
        ]


class Unscored:
    def __init__(self, extraction: Extraction, candidate: Candidate, position: int) -> None:
        self._extraction, self._position = extraction, position
        self.candidate, self._of_place = candidate, of_place(candidate, extraction.context)
        self._signals: Signals | None = None
        hearsay = candidate.claim and candidate.claim.hearsay
        self.authority = Authority.HEARSAY if hearsay else _AUTHORITY.get(candidate.form, Authority.PERSON)

    @property
    def signals(self) -> Signals:
        if self._signals is None:
            self._signals = self._of_place | signals(self.candidate, self._extraction.context)
        return self._signals

    def scored(self, weights: Weights) -> Statement | None:
        model, least = (
            (weights.report, _LEAST_REPORTED) if self.authority is Authority.AGENT else (weights.said, _LEAST_SAID)
        )
        if self.candidate.form is Form.REPORT and chance(model.log_odds(self._of_place) + _MOST_FOR_WORDING) < least:
            return None
        lasting = chance(model.log_odds(self.signals))
        if lasting < least and not (self.candidate.claim or self.candidate.form in (Form.TODO, Form.PROPOSAL)):
            return None
        statement = replace(self._statement, lasting=round(lasting, 4))
        plain = plainness.of(statement)
        return _filed(replace(statement, plain=plain)) if plain and not self._is_built() else statement

    def _is_built(self) -> bool:
        """It says what one function should do, and the agent then changed the code."""
        return bool(self.candidate.exchange.changed) and is_of_one_symbol(self.candidate.sentence.text)

    @cached_property
    def _statement(self) -> Statement:
        candidate, extraction = self.candidate, self._extraction
        exchange, quote = candidate.exchange, candidate.sentence.text
        text, stands_alone = worded(candidate)
        claim, asks = candidate.claim, candidate.form is not Form.ANSWER and candidate.typed
        is_a_chore = bool(claim and not (claim.marked or claim.standing) and GIT_CHORE.match(folded(tidy(quote))))
        by_agent = self.authority is Authority.AGENT
        assented = self.authority is Authority.ACCEPTED and exchange.turn.text.strip()
        return Statement(
            id=fingerprint(candidate.event.id, quote, candidate.claim.text if candidate.claim else ""),
            event=candidate.event.id,
            session=extraction.transcript.name,
            position=self._position,
            turn=exchange.number,
            span=extraction.span(candidate.event, quote),
            assent=extraction.excerpt(exchange.turn) if assented else None,
            text=text,
            terms=tuple(sorted(candidate.terms)),
            stands_alone=stands_alone,
            errand=asks and (is_a_chore if claim else is_errand(without_errands(tidy(quote)))),
            form=candidate.form,
            kind=kind_of(candidate),
            authority=self.authority,
            lasting=0.0,
            salience=0.5 if by_agent else exchange.loudness.value,
            salience_reasons=("the agent's words",) if by_agent else exchange.loudness.reasons,
            branch=candidate.event.branch,
            files=exchange.changed[:_MOST_FILES],
            claim=candidate.claim,
        )


def _filed(plain: Statement) -> Statement:
    """An order that is worded as a fact is still a constraint, which subagents are given too."""
    is_a_guess = plain.kind is Kind.FACT and not (plain.claim and plain.claim.kind)
    return replace(plain, kind=Kind.CONSTRAINT) if is_a_guess and is_standing_order(plain.text) else plain
