"""Whether a turn has anything that a prompt may need before the next session opens."""

from enum import Enum, auto
from pathlib import Path

from carryforward.hook import disk, log
from carryforward.hook.jobs import Queue
from carryforward.hook.shapes import Job
from carryforward.hook.table import GUARDS, Table, is_outdated
from carryforward.records.session import Session, Speaker
from carryforward.text.terms import term_set


class Need(Enum):
    NOW = auto()
    FOR_A_SUBAGENT = auto()  # which has not heard it
    LATER = auto()


def of(home: Path, job: Job, turn: Session) -> Need:
    table = Table.open(str(home / "cache" / job["project"] / disk.TABLE))
    if not table or is_outdated(table, whole_tree=True):
        return Need.NOW
    said = " ".join(event.words for event in turn.events if event.speaker is Speaker.PERSON)
    has_company = Queue(str(home), job["project"]).has_others_open(job["session"])
    if has_company and said:
        from carryforward.distill.rules import assent

        if assent.may_accept(said):  # what it accepts is in the turn before
            return Need.NOW
    if not term_set(said):
        return Need.LATER
    # Slow to import.
    from carryforward.distill.rules import screening
    from carryforward.recall import dispute

    was_given = bool(log.Log(str(home), job["session"]).believed())
    if was_given and dispute.may_hold_one(said):
        return Need.NOW
    if not screening.may_last(turn):
        return Need.LATER
    from carryforward.distill.rules import extract, weights

    found = extract.persons_statements(turn, weights.shipped())
    if any(one.is_personal or (one.claim and one.claim.forget) for one in found):
        return Need.NOW  # it holds in every project, or must be withheld at once
    lasting = [one for one in found if one.plain]
    # The agent has just heard it, so its own session needs only to have an older line retracted.
    may_replace = any(one.claim and (one.claim.key or one.claim.replaces) for one in lasting)
    has_a_team = (home / disk.CONNECTIONS / f"{job['project']}.json").exists()
    is_awaited = has_a_team or has_company or table.get(GUARDS)
    if (may_replace and was_given) or (lasting and is_awaited):
        return Need.NOW
    return Need.FOR_A_SUBAGENT if lasting else Need.LATER
