"""Makes a point of each group of statements that is worth an entry, with its carry value and the reasons."""

from collections import defaultdict
from collections.abc import Sequence

from carryforward.distill.rules import habits
from carryforward.distill.rules.grouping import groups
from carryforward.distill.rules.held import Instructions
from carryforward.distill.rules.point import Point
from carryforward.distill.rules.standalone import with_setting
from carryforward.distill.rules.weights import Weights
from carryforward.entries.digest import Form, Plain, Statement
from carryforward.entries.history import History
from carryforward.entries.writes import Settled, Write
from carryforward.kinds import Kind
from carryforward.store.records import InstructionFiles, Journal
from carryforward.text import count
from carryforward.transcripts.salience import LOUD

_LEAST_LASTING, _LEAST_IF_LOUD = 0.2, 0.1  # below it there is no entry, not even in scratch
# Carry values. How lasting its words seem adds up to 1 more.
_WORTH = {Plain.MARKED: 3.5, Plain.STANDING: 2.8, Plain.ALWAYS: 2.8, Plain.REQUIREMENT: 1.2}
_SAID_TWICE = 1.0
_USUAL_WORTH, _A_SESSION, _MOST_SESSIONS, _THE_LATEST, _MOST = 2.0, 0.3, 3, 0.6, 4.4


def weigh(history: History, journal: Journal, weights: Weights) -> list[Point]:
    known, ruled_on = journal.latest(InstructionFiles), _ruled_on(journal)
    instructions = Instructions(known.files if known else {})
    turns = habits.turns_of(history)
    latest = next((digest.name for digest in reversed(history.sessions) if digest.worked), "")
    worthy = {one.id for one in history.statements if _makes_an_entry(one) or one.id in ruled_on}
    found = []
    for group in groups(history.statements, weights.same, worthy | habits.repeated(history)):
        statements, best = group.statements, group.statements[0]
        is_habit = not best.plain and habits.is_habit(statements, turns)
        if not is_habit and worthy.isdisjoint(one.id for one in statements):
            continue
        plain = Plain.HABIT if is_habit else best.plain
        value, reasons = _worth(plain, statements, latest)
        found.append(
            Point(
                statements=statements + group.echoes,
                text=habits.LABEL + best.text if is_habit else with_setting(best),
                kind=Kind.CONSTRAINT if is_habit else best.kind,
                authority=best.authority,
                stands_alone=best.stands_alone,
                lasts=bool(plain),
                carry_value=round(value, 2),
                reasons=reasons,
                held_in=instructions.holding(best),
            )
        )
    return _said_once(found)


def _said_once(points: list[Point]) -> list[Point]:
    """A sentence that has been joined to the next needs no line of its own."""
    by_event: dict[str, list[Point]] = defaultdict(list)
    for point in points:
        if point.lasts and point.stands_alone:
            by_event[point.statements[0].event].append(point)
    for near in by_event.values():
        for point in near:
            if any(other is not point and other.text.startswith(f"{point.text} ") for other in near):
                point.carry_value, point.reasons = _SAID_TWICE, ("another entry has all of its words",)
    return points


def _ruled_on(journal: Journal) -> set[str]:
    """The ids that somebody has pinned, dropped, edited or the like. Other weights must not take those entries away."""
    writes: list[Write | Settled] = [*journal.of(Write), *journal.of(Settled)]
    aliases = {name for write in journal.of(Write) for names in write.aliases.values() for name in names}
    return aliases | {step.target for write in writes for step in write.steps}


def _makes_an_entry(statement: Statement) -> bool:
    is_sure = statement.plain or statement.claim or statement.form is Form.TODO
    is_loud = statement.salience >= LOUD and statement.lasting >= _LEAST_IF_LOUD
    return bool(is_sure) or is_loud or statement.lasting >= _LEAST_LASTING


def _worth(plain: Plain | None, statements: Sequence[Statement], latest: str) -> tuple[float, tuple[str, ...]]:
    best, sessions = statements[0], {one.session for one in statements}
    if not plain:
        return best.lasting, (
            "it was about one piece of work" if best.errand else "nothing shows that it was meant to last",
        )
    value = _WORTH.get(plain, _USUAL_WORTH) + best.lasting
    reasons = [plain.value]
    if len(sessions) > 1:
        value += _A_SESSION * min(len(sessions) - 1, _MOST_SESSIONS)
        reasons.append(f"it was said in {count(len(sessions), 'session')}")
    if latest in sessions:
        value += _THE_LATEST
        reasons.append("it came up in the latest session")
    return min(value, _MOST), tuple(reasons)
