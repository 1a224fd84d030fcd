"""Lays a model's findings over the points that the rules made."""

from collections.abc import Sequence

from msgspec.structs import replace

from carryforward.distill.model.answered import Evidence, Finding, Ranking, Review
from carryforward.distill.model.findings import Findings, sessions_of
from carryforward.distill.rules.held import Instructions
from carryforward.entries.digest import Point, Statement
from carryforward.entries.entry import first_line
from carryforward.entries.history import History
from carryforward.kinds import Authority
from carryforward.store.records import InstructionFiles, Journal
from carryforward.text import count, fingerprint, sentences, squash
from carryforward.text.terms import terms
from carryforward.transcripts.pasted import checksum

# By the value that the model gave a finding.
_CONFIDENCE = {5: 0.95, 4: 0.85, 3: 0.7}
_CARRY_VALUE = {5: 3.8, 4: 2.6, 3: 1.5}
_REASON = {
    5: "the model judged that most later work depends on it",
    4: "the model judged that a whole area of work depends on it",
    3: "the model judged that it outlives its task",
}
# The ranked run from _FIRST_PLACE down, so that a strong line of an unreviewed session can still come between them.
_FIRST_PLACE, _A_PLACE, _PASSED_OVER = 4.9, 0.1, 0.7
_ENDED = 0.5  # carry value: too little for the brief
_UNCONFIRMED = 0.1  # confidence and carry value: scratch


def reviewed(points: Sequence[Point], history: History, journal: Journal) -> list[Point]:
    findings, ranking = Findings(journal.of(Review)), journal.latest(Ranking)
    if not findings.read and not findings.by_id:
        return list(points)
    known = journal.latest(InstructionFiles)
    instructions = Instructions(known.files if known else {})
    statements = _Statements(history)
    made: dict[str, Point] = {}
    # Where two findings rest on one sentence, the one in force gets the sentence's own id.
    for finding in sorted(findings.by_id.values(), key=findings.has_ended):
        if cited := statements.of(finding):
            made[finding.id] = _point(finding, cited, ranking, findings.has_ended(finding))
            made[finding.id].held_in = instructions.holding(cited[0])
    for old, new in findings.replaced.items():
        if old in made and new in made:
            made[old].replaced_by = made[new].statements[0].id
    owners = {statement.id: point for point in made.values() for statement in point.statements}
    left = [_remainder(point, owners, findings.read) for point in points]
    return [*made.values(), *filter(None, left)]


def _point(finding: Finding, statements: list[Statement], ranking: Ranking | None, ended: bool) -> Point:
    sessions = sessions_of(finding)
    value = _CARRY_VALUE[finding.value] + 0.05 * min(sessions - 1, 4)
    reasons = [_REASON[finding.value], *[f"it came up in {count(sessions, 'session')}"] * (sessions > 1)]
    if ended:
        value, reasons = _ENDED, ["the model found that it no longer holds"]
    elif ranking and finding.id in ranking.chosen:
        place = list(ranking.chosen).index(finding.id)
        value = _FIRST_PLACE - _A_PLACE * place
        reasons.insert(0, f"the model ranked it number {place + 1}: {ranking.chosen[finding.id]}")
    elif ranking and finding.id in ranking.considered:
        value *= _PASSED_OVER
    return Point(
        statements=statements,
        text=finding.text,
        kind=finding.kind,
        authority=statements[0].authority,
        confidence=_CONFIDENCE[finding.value],
        carry_value=round(value, 2),
        reasons=tuple(reasons),
        key=finding.key or None,
        triggers=finding.triggers,
        closed=finding.closed,
    )


def _remainder(point: Point, owners: dict[str, Point], read: set[str]) -> Point | None:
    """What is left of one of the rules' points once the findings have taken their statements from it."""
    rest = [statement for statement in point.statements if statement.id not in owners]
    taken = [owners[statement.id] for statement in point.statements if statement.id in owners]
    for owner in taken:
        owner.held_in = owner.held_in or point.held_in
    heirs = (owner for owner in taken if owner.authority.has_person and not owner.closed and not owner.replaced_by)
    if heir := next(heirs, None):
        # What was said since may change the entry. What the model read and left out only keeps its id alive.
        heir.statements += [one if _stands(one, read) else _without_claim(one) for one in rest]
        return None
    if not rest:
        return None
    if taken:
        point = replace(point, statements=rest, text=rest[0].text, authority=rest[0].authority)
    if any(_stands(statement, read) for statement in rest):
        return point
    return replace(
        point,
        statements=[_without_claim(statement) for statement in rest],
        confidence=min(point.confidence, _UNCONFIRMED),
        carry_value=min(point.carry_value, _UNCONFIRMED),
        reasons=("the model read it and did not think that it outlives its task",),
    )


def _stands(statement: Statement, read: set[str]) -> bool:
    """Whether the rules' word on it holds without the model's."""
    return statement.event not in read or bool(statement.claim and statement.claim.marked)


def _without_claim(statement: Statement) -> Statement:
    """Its shape would otherwise still promote it, or let it take a key from an entry."""
    return replace(statement, claim=None)


class _Statements:
    """Turns evidence into statements: today's extractor's own where it has the sentence, so that ids hold."""

    def __init__(self, history: History) -> None:
        self.sessions = {digest.name: digest for digest in history.sessions}
        self.session_of = {turn.event: digest.name for digest in history.sessions for turn in digest.turns}
        self.in_event: dict[str, list[Statement]] = {}
        for statement in history.statements:
            self.in_event.setdefault(statement.event, []).append(statement)
        self.taken: set[str] = set()

    def of(self, finding: Finding) -> list[Statement]:
        """Nothing, where the words that its text rests on are no longer in the history."""
        found: list[Statement] = []
        for evidence in finding.evidence:
            if session := self.sessions.get(self.session_of.get(evidence.turn, evidence.session)):
                found.append(self._statement(evidence, finding, session.name))
            elif not found:
                break
        # The text rests on the first quote. The person's words nearby, such as a bug report, do not vouch for it.
        return [one for one in found if found[0].authority.has_person or not one.authority.has_person]

    def _statement(self, evidence: Evidence, finding: Finding, session: str) -> Statement:
        quote = squash(evidence.span.quote)
        same = [
            known
            for known in self.in_event.get(evidence.event, ())
            if (flat := squash(known.span.quote)) and (flat in quote or quote in flat)
        ]
        free = [known for known in same if known.id not in self.taken]
        base = max(free, key=lambda known: known.span.quote == evidence.span.quote, default=None)
        base = base or self._new(evidence, finding, session)
        self.taken.add(base.id)
        pasted = any(known.authority is Authority.HEARSAY for known in same) or self._is_anothers(evidence, session)
        # The rules may have seen an assent that the model did not cite.
        agreed = base if base.authority is Authority.ACCEPTED and evidence.authority is Authority.AGENT else evidence
        return replace(
            base,
            span=evidence.span,
            assent=agreed.assent,
            text=finding.text,
            terms=tuple(dict.fromkeys(terms(finding.text))),
            stands_alone=True,
            kind=finding.kind,
            authority=Authority.HEARSAY if pasted else agreed.authority,
            lasting=_CONFIDENCE[finding.value],
        )

    def _is_anothers(self, evidence: Evidence, session: str) -> bool:
        """The model was told whose words they were when it read them, and today we may know better."""
        if not evidence.authority.has_person:
            return False
        said = evidence.assent or evidence.span
        turns = [one for one in self.sessions[session].turns if one.event == evidence.turn or one.span.ref == said.ref]
        quoted = set(map(checksum, sentences.split(said.quote)))
        return not turns or any(quoted.intersection(turn.pasted) for turn in turns)

    def _new(self, evidence: Evidence, finding: Finding, session: str) -> Statement:
        name = fingerprint(evidence.event, evidence.span.quote, "")
        while name in self.taken:
            name = fingerprint(name, finding.id)
        line, digest = first_line(evidence.span.ref), self.sessions[session]
        loud = next((one for one in digest.highlights if one.span.ref == evidence.span.ref), None)
        return Statement(
            id=name,
            event=evidence.event,
            session=session,
            position=sum(first_line(known.span.ref) < line for known in digest.statements),
            turn=next((number for number, turn in enumerate(digest.turns) if turn.event == evidence.turn), 0),
            span=evidence.span,
            text=finding.text,
            form=evidence.form,
            kind=finding.kind,
            authority=evidence.authority,
            lasting=_CONFIDENCE[finding.value],
            salience=loud.salience if loud else 1.0 if evidence.authority is Authority.PERSON else 0.5,
            salience_reasons=loud.reasons if loud else (),
            branch=evidence.branch,
            files=next((turn.changed for turn in digest.turns if turn.event == evidence.turn), ()),
        )
