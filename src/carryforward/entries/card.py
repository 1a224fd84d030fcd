"""One piece of work, as far as its transcript shows it. Its words are quotes, and none was pasted."""

from datetime import datetime
from enum import StrEnum

from msgspec import Struct


class Stop(StrEnum):
    """How the record of it ends."""

    UNANSWERED = "unanswered"  # the person's last request got no reply
    CUT_OFF = "cut_off"  # in the middle of the agent's turn
    PLAN = "plan"  # a plan waited for approval
    QUESTION = "question"  # the agent asked the person something
    NEXT_STEPS = "next_steps"  # the agent named what remained
    REVIEW = "review"  # it had just opened a pull request
    NOT_ASKED = "not_asked"  # it asked nothing, but its message does not show that nothing is left to do
    CLOSED = "closed"  # none of these


class Check(Struct, frozen=True, omit_defaults=True):
    command: str
    passed: bool
    error: str = ""  # the one line of its output that names the error


class Card(Struct, kw_only=True, omit_defaults=True):
    id: str  # from its first event, so a fork's copy has the same
    ref: str
    last_event: str  # empty where it ends in a tool call, which no model is shown
    ended: datetime | None = None
    branch: str = ""
    asked: str = ""
    then_asked: str = ""  # the last later request that names work of its own
    changed: tuple[str, ...] = ()  # the most worked on first
    commit: str = ""  # the subject of the last
    is_uncommitted: bool = False  # no commit follows the last change
    check: Check | None = None  # after the last change
    reported: str = ""  # by the agent, on the last request that names work
    closed_with: str = ""  # its last words, where chores came after that
    stop: Stop = Stop.CLOSED
    left: str = ""  # the request, plan, question or steps that it stopped at
    # A model's wording, where one has read it to its end.
    outcome: str = ""
    next: str = ""

    @property
    def words(self) -> str:
        """All that it may show."""
        check = (self.check.command, self.check.error) if self.check else ()
        said = self.asked, self.then_asked, self.commit, self.reported, self.closed_with, self.left
        return "\n".join([*said, *check, *self.changed, self.branch, self.outcome, self.next])

    @property
    def is_unfinished(self) -> bool:
        return self.stop not in (Stop.CLOSED, Stop.NOT_ASKED) or bool(self.check and not self.check.passed)
