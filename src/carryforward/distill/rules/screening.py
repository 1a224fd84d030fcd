"""Tells most turns from those that may hold something lasting, without the cost of scoring them."""

from carryforward.distill.rules import plainness
from carryforward.distill.rules.candidates import Candidate, candidates
from carryforward.distill.rules.exchanges import exchanges
from carryforward.distill.rules.standalone import worded
from carryforward.entries.digest import Form
from carryforward.records.session import Session


def may_last(session: Session) -> bool:
    """False only where no statement of the person's would have a claim or be plain."""
    return any(map(_may_last, candidates(exchanges(session))))


def _may_last(candidate: Candidate) -> bool:
    if candidate.form in (Form.REPORT, Form.TODO):
        return False
    if candidate.claim or candidate.form not in (Form.SAID, Form.OBJECTION):
        return True
    return any(plainness.forms(worded(candidate)[0], candidate.sentence.text))
