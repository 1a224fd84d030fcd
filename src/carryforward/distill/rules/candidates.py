"""Every sentence of a session that could become a statement, and who stands behind it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from carryforward.claims import parsing
from carryforward.claims.claim import Claim, Scope
from carryforward.distill.rules import assent, relayed
from carryforward.distill.rules.exchanges import Exchange
from carryforward.distill.rules.lexicon import FAMILIES
from carryforward.entries.digest import Form
from carryforward.kinds import Kind
from carryforward.records.session import Act, Event
from carryforward.text import MARK, PRIVATE_MARK, sentences, squash, tokens
from carryforward.text.sentences import Sentence
from carryforward.text.terms import term_set
from carryforward.transcripts import pasted

# The agent writes a great deal. Only a sentence with such wording is looked at.
_WORTH_REPORTING = frozenset(
    {"cause", "limit", "reason", "must", "always", "only", "contrast", "changed", "defer", "principle", "decide"}
)
_SHORTEST, _LONGEST = 3, 150  # tokens
_SHORTEST_OF_AGENT = 10
_RECENT_MESSAGES = 4
_UNDONE = "[ ] "
_TYPED = (Form.SAID, Form.OBJECTION, Form.ANSWER)


@dataclass(slots=True)
class Candidate:
    form: Form
    exchange: Exchange
    event: Event  # where the quote stands
    sentence: Sentence
    around: Sequence[Sentence] = ()  # the message's sentences by the same speaker
    place: int = 0  # among those
    claim: Claim | None = None
    families: frozenset[str] = field(init=False)
    typed: bool = field(init=False)
    _terms: set[str] | None = field(init=False, default=None)

    def __post_init__(self) -> None:
        self.families = FAMILIES.find(self.sentence.text)
        self.typed = self.form in _TYPED

    @property
    def terms(self) -> set[str]:
        if self._terms is None:  # most of the agent's sentences are passed over without them
            self._terms = term_set(self.sentence.text)
        return self._terms

    def neighbour(self, step: int) -> Sentence | None:
        return self.around[self.place + step] if 0 <= self.place + step < len(self.around) else None


def candidates(exchanges: Sequence[Exchange]) -> list[Candidate]:
    found: dict[tuple[str, str, str], Candidate] = {}
    recent: list[str] = []
    for exchange in exchanges:
        if exchange.before:
            recent = [*recent, squash(exchange.before.text[: sentences.LONGEST_MESSAGE])][-_RECENT_MESSAGES:]
        own = _unrelayed(list(_reported(exchange)), exchange)
        for candidate in (*_accepted(exchange), *_said(exchange, " ".join(recent)), *own):
            if _has_a_hole(candidate):
                continue
            if candidate.claim or _SHORTEST <= tokens(candidate.sentence.text) <= _LONGEST:
                # What the person accepts takes the place of the same sentence as the agent's report.
                found[candidate.event.id, candidate.sentence.text, candidate.claim.text if candidate.claim else ""] = (
                    candidate
                )
    return [*found.values(), *_unfinished(exchanges)]


def _has_a_hole(candidate: Candidate) -> bool:
    """What is left around erased words says nothing that can be relied on."""
    text = (candidate.claim and candidate.claim.text) or candidate.sentence.text
    return MARK in text or PRIVATE_MARK in text


def _said(exchange: Exchange, agent_said: str) -> Iterator[Candidate]:
    turn = exchange.turn
    if turn.act is Act.ANSWER:
        asked = sentences.split(turn.question)
        question = turn.question if tokens(turn.words) <= _LONGEST // 2 or not asked else asked[-1].text
        if turn.text and tokens(turn.text) <= _LONGEST // 2:
            yield Candidate(Form.ANSWER, exchange, turn, Sentence(f"{question} {turn.text}", 0))
            return
    form = Form.OBJECTION if turn.act is Act.REJECT else Form.SAID
    whole_turn = sentences.split(turn.text)
    typed = pasted.typed(whole_turn, agent_said)
    unclaimed = dict(enumerate(typed))
    for claim in parsing.read(typed, exchange.before.text if exchange.before else ""):
        for place in range(claim.first, claim.last + 1):
            unclaimed.pop(place, None)
        if claim.scope is Scope.USER:
            claim = _where_it_holds(claim, sure=pasted.is_surely_theirs(typed[claim.first], whole_turn, typed))
        if not claim.passing:
            whole = sentences.joined(turn.text, typed[claim.first : claim.last + 1])
            yield Candidate(form, exchange, turn, whole, typed, claim.first, claim)
    for place, sentence in unclaimed.items():
        yield Candidate(form, exchange, turn, sentence, typed, place)


def _where_it_holds(claim: Claim, *, sure: bool) -> Claim:
    """Nothing goes to every project on a guess. A rule still holds in this one; a stranger's life does not."""
    if sure and not claim.hearsay:
        return claim
    is_life = claim.kind is Kind.FACT and not claim.marked
    return replace(
        claim, scope=Scope.PROJECT, hearsay=claim.hearsay or is_life, standing=claim.standing and not is_life
    )


def _accepted(exchange: Exchange) -> Iterator[Candidate]:
    turn, before = exchange.turn, exchange.before
    if before is None or turn.act not in (Act.SAY, Act.APPROVE):
        return
    said = sentences.split(before.text)
    if turn.act is Act.APPROVE:
        if before.act is Act.PLAN:
            yield from _of_agent(Form.PLAN, exchange, before, said)
        return
    for sentence in assent.accepted(turn.text, before.text, said):
        place = next(place for place, other in enumerate(said) if sentence.text in other.text)
        yield Candidate(Form.PROPOSAL, exchange, before, sentence, said, place)


def _reported(exchange: Exchange) -> Iterator[Candidate]:
    for event in exchange.work:
        if event is exchange.closing:
            yield from _of_agent(Form.REPORT, exchange, event, sentences.split(event.text))
        elif event.act is Act.SAY and "cause" in FAMILIES.find(event.text[:2000]):
            said = _of_agent(Form.REPORT, exchange, event, sentences.split(event.text))
            yield from (candidate for candidate in said if "cause" in candidate.families)


def _unrelayed(reports: list[Candidate], exchange: Exchange) -> list[Candidate]:
    fetched = relayed.pages(exchange.calls) if reports else ""
    return [one for one in reports if not relayed.repeats(one.sentence.text, fetched)]


def _of_agent(form: Form, exchange: Exchange, event: Event, said: Sequence[Sentence]) -> Iterator[Candidate]:
    for place, sentence in enumerate(said):
        if sentence.code or sentence.heading or sentence.quoted or tokens(sentence.text) < _SHORTEST_OF_AGENT:
            continue
        opens_plan = form is Form.PLAN and place < 8  # where a plan says what it is for
        if opens_plan or FAMILIES.find(sentence.text) & _WORTH_REPORTING:
            yield Candidate(form, exchange, event, sentence, said, place)


def _unfinished(exchanges: Sequence[Exchange]) -> Iterator[Candidate]:
    lists = [(exchange, event) for exchange in exchanges for event in exchange.work if event.act is Act.TODO]
    for exchange, event in lists[-1:]:
        for row, line in enumerate(dict.fromkeys(event.text.split("\n"))):
            if line.startswith(_UNDONE) and line.removeprefix(_UNDONE).strip():
                yield Candidate(Form.TODO, exchange, event, Sentence(line.removeprefix(_UNDONE), row))
