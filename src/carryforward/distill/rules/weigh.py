"""Makes a point of each group of statements that is worth an entry, with its carry value and the reasons."""

from collections.abc import Sequence

from carryforward.distill.rules import reasons
from carryforward.distill.rules.evidence import Corroboration
from carryforward.distill.rules.grouping import groups
from carryforward.distill.rules.held import Instructions
from carryforward.distill.rules.point import Point
from carryforward.distill.rules.standalone import with_setting
from carryforward.distill.rules.weights import Weights, chance
from carryforward.entries.digest import Form, Statement
from carryforward.entries.history import History
from carryforward.entries.writes import Settled, Write
from carryforward.store.records import InstructionFiles, Journal
from carryforward.text import count, shorten

_LEAST_CONFIDENCE = 0.15  # below it there is no entry
# In a crowded history, hardly any statement that is less lasting by itself reaches that. Only the latest are tried.
_LEAST_LASTING, _LATEST = 0.2, 300
_CROWDED = 0.25


def weigh(history: History, journal: Journal, weights: Weights) -> list[Point]:
    known, ruled_on = journal.latest(InstructionFiles), _ruled_on(journal)
    evidence, instructions = Corroboration(history), Instructions(known.files if known else {})
    found = []
    for group in groups(evidence, weights.same, weights.carry, _worth_weighing(evidence, history, ruled_on)):
        statements = [evidence.statements[number] for number in group.numbers]
        best, (crowding, rival) = statements[0], group.rival
        confidence = chance(weights.keep.log_odds(group.keep_signals))
        if confidence < _LEAST_CONFIDENCE and not any(_is_sure(one, ruled_on) for one in statements):
            continue
        why = _reasons(statements, reasons.strongest(weights.carry, group.signals))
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


def _ruled_on(journal: Journal) -> set[str]:
    """The ids that somebody has pinned, dropped, edited or the like. More history must not take those entries away."""
    writes: list[Write | Settled] = [*journal.of(Write), *journal.of(Settled)]
    aliases = {name for write in journal.of(Write) for names in write.aliases.values() for name in names}
    return aliases | {step.target for write in writes for step in write.steps}


def _is_sure(statement: Statement, ruled_on: set[str]) -> bool:
    """It makes an entry however it is weighed."""
    return bool(statement.claim) or statement.form is Form.TODO or statement.id in ruled_on


def _worth_weighing(evidence: Corroboration, history: History, ruled_on: set[str]) -> list[int] | None:
    """None for all. Those that are left out still count as evidence for the others."""
    if not evidence.is_crowded:
        return None
    latest = {statement.id for statement in history.statements[-_LATEST:]}
    return [
        number
        for number, one in enumerate(evidence.statements)
        if one.lasting >= _LEAST_LASTING or one.id in latest or _is_sure(one, ruled_on)
    ]


def _reasons(statements: Sequence[Statement], strongest: Sequence[str]) -> tuple[str, ...]:
    best = statements[0]
    sessions = len({statement.session for statement in statements})
    names = [*["wording:marked"] * any(one.claim.marked for one in statements if one.claim), *best.because[:3]]
    later = [name for name in strongest if sessions == 1 or not name.startswith("recurrence")]
    found = (*[f"it was said in {count(sessions, 'session')}"] * (sessions > 1), *reasons.plain([*names, *later]))
    return found or ("its wording is like that of lasting statements",)
