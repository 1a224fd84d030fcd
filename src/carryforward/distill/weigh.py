"""Gathers statements into points, and gives each its carry value."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from carryforward.distill import reasons
from carryforward.distill.evidence import Evidence
from carryforward.distill.held import Instructions
from carryforward.distill.likeness import differ
from carryforward.distill.weights import Weights, chance, log_odds
from carryforward.records.digest import Form, Point, Statement
from carryforward.records.history import History
from carryforward.records.journal import InstructionFiles, Journal
from carryforward.records.kinds import Authority
from carryforward.text import count, shorten, squash

SAME = 0.55  # the chance from which two statements are one point
ECHO = 0.15  # ... and from which the agent's statement is taken to repeat the person's
LEAST_CONFIDENCE = 0.2  # below it there is no entry
# The least worth of what its shape alone shows to be lasting, as a chance.
_MARKED, _STANDING = 0.4, 0.3
# How hard a stronger point on the same topic holds this one back. Twelve lines should be twelve topics.
_CROWDING = 2.0
_CROWDED = 0.25


@dataclass
class _Group:
    numbers: list[int]  # into the evidence's statements; the first words the point
    worth: float  # log-odds
    rival: tuple[float, int] = (0.0, -1)  # the stronger group's statement that is most like it
    echoes: list[Statement] = field(default_factory=list)


def weigh(history: History, journal: Journal, weights: Weights) -> list[Point]:
    known = journal.latest(InstructionFiles)
    return points(Evidence(history), weights, Instructions(known.files if known else {}))


def points(evidence: Evidence, weights: Weights, instructions: Instructions) -> list[Point]:
    links = evidence.links(weights.same)
    signals = [evidence.signals(number, linked) for number, linked in enumerate(links)]
    worth = [
        _worth(one, weights.carry.log_odds(found)) for one, found in zip(evidence.statements, signals, strict=True)
    ]
    found = []
    for group in _groups(evidence.statements, links, worth):
        first = group.numbers[0]
        statements = [evidence.statements[number] for number in group.numbers]
        best, (crowding, rival) = statements[0], group.rival
        confidence = max(chance(weights.keep.log_odds(signals[number])) for number in group.numbers)
        firm = any(one.claim for one in statements)
        confidence *= 1 if firm else 1 - crowding
        if confidence < LEAST_CONFIDENCE and not firm and best.form is not Form.TODO:
            continue
        why = _reasons(statements, weights.carry.parts(signals[first]))
        if crowding >= _CROWDED:
            why += (f'a stronger entry is on the same topic: "{shorten(evidence.statements[rival].text, 60)}"',)
        found.append(
            Point(
                statements=statements + group.echoes,
                text=best.text,
                kind=best.kind,
                authority=best.authority,
                stands_alone=best.stands_alone,
                confidence=round(confidence, 3),
                carry_value=round(5 * chance(group.worth - _CROWDING * crowding), 2),
                reasons=why,
                held_in=instructions.holding(best),
            )
        )
    return found


def _worth(statement: Statement, trained: float) -> float:
    claim = statement.claim
    least = _MARKED if claim and claim.marked else _STANDING if claim and claim.standing else 0.0
    return max(trained, log_odds(least) + trained / 100)  # the trained worth still orders them


def _groups(statements: Sequence[Statement], links: list[dict[int, float]], worth: list[float]) -> list[_Group]:
    """Best first, each statement joins the group whose first statement says the same, or starts its own."""

    def merit(number: int) -> tuple[bool, bool, float, str]:
        one = statements[number]
        return not one.authority.has_person, not one.stands_alone, -worth[number], one.id

    groups: dict[int, _Group] = {}
    home: dict[int, _Group] = {}
    by_words: dict[str, _Group] = {}
    for number in sorted(range(len(statements)), key=merit):
        statement, words = statements[number], squash(statements[number].text)
        alike = sorted(((link, other) for other, link in links[number].items() if other in home), reverse=True)
        same = (groups[other] for link, other in alike if link >= SAME and other in groups)
        group = by_words.get(words) or next((g for g in same if not differ(statement, statements[g.numbers[0]])), None)
        if statement.authority is Authority.AGENT and (group or (alike and alike[0][0] >= ECHO)):
            # The agent may be repeating a brief. Only in the point's own session do its words add a span.
            if group and statement.session == statements[group.numbers[0]].session:
                group.echoes.append(statement)
            continue
        if group and not (words in by_words and differ(statement, statements[group.numbers[0]])):
            group.numbers.append(number)
            group.worth = max(group.worth, worth[number])
        else:
            rival = next((pair for pair in alike if not _both_claimed(statement, statements[pair[1]])), (0.0, -1))
            group = groups[number] = by_words[words] = _Group([number], worth[number], rival)
        home[number] = group
    return list(groups.values())


def _both_claimed(one: Statement, two: Statement) -> bool:
    """Then their keys tell whether one replaces the other, and neither should hold the other back."""
    return bool(one.claim and two.claim)


def _reasons(statements: Sequence[Statement], parts: dict[str, float]) -> tuple[str, ...]:
    best = statements[0]
    sessions = len({statement.session for statement in statements})
    names = [*["wording:marked"] * any(one.claim.marked for one in statements if one.claim), *best.because[:3]]
    later = [name for name in reasons.strongest(parts) if sessions == 1 or not name.startswith("recurrence")]
    found = (*[f"it was said in {count(sessions, 'session')}"] * (sessions > 1), *reasons.plain([*names, *later]))
    return found or ("its wording is like that of lasting statements",)
