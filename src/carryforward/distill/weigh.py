"""Makes a point of each group of statements that is worth an entry, with its carry value and the reasons."""

from collections.abc import Sequence

from carryforward.distill import reasons
from carryforward.distill.evidence import Evidence
from carryforward.distill.grouping import groups
from carryforward.distill.held import Instructions
from carryforward.distill.standalone import with_setting
from carryforward.distill.weights import Weights, chance
from carryforward.records.digest import Form, Point, Statement
from carryforward.records.history import History
from carryforward.records.journal import InstructionFiles, Journal
from carryforward.text import count, shorten

LEAST_CONFIDENCE = 0.15  # below it there is no entry
_CROWDED = 0.25


def weigh(history: History, journal: Journal, weights: Weights) -> list[Point]:
    known = journal.latest(InstructionFiles)
    return points(Evidence(history), weights, Instructions(known.files if known else {}))


def points(evidence: Evidence, weights: Weights, instructions: Instructions) -> list[Point]:
    found = []
    for group in groups(evidence, weights.same, weights.carry):
        statements = [evidence.statements[number] for number in group.numbers]
        best, (crowding, rival) = statements[0], group.rival
        confidence = chance(weights.keep.log_odds(group.keep_signals))
        if confidence < LEAST_CONFIDENCE and best.form is not Form.TODO and not any(one.claim for one in statements):
            continue
        why = _reasons(statements, weights.carry.parts(group.signals))
        why += ("it was about one piece of work",) * best.errand
        if crowding >= _CROWDED:
            why += (f'a stronger entry is on the same topic: "{shorten(evidence.statements[rival].text, 60)}"',)
        found.append(
            Point(
                statements=statements + group.echoes,
                text=with_setting(best),
                kind=best.kind,
                authority=best.authority,
                stands_alone=best.stands_alone,
                confidence=round(confidence, 3),
                carry_value=round(5 * chance(group.standing), 2),
                reasons=why,
                held_in=instructions.holding(best),
            )
        )
    return found


def _reasons(statements: Sequence[Statement], parts: dict[str, float]) -> tuple[str, ...]:
    best = statements[0]
    sessions = len({statement.session for statement in statements})
    names = [*["wording:marked"] * any(one.claim.marked for one in statements if one.claim), *best.because[:3]]
    later = [name for name in reasons.strongest(parts) if sessions == 1 or not name.startswith("recurrence")]
    found = (*[f"it was said in {count(sessions, 'session')}"] * (sessions > 1), *reasons.plain([*names, *later]))
    return found or ("its wording is like that of lasting statements",)
