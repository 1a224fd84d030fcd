"""What extraction keeps of one session, and what consolidation makes of many."""

from datetime import datetime
from enum import StrEnum

from msgspec import Struct

from carryforward.claims.claim import Claim, Scope
from carryforward.entries.card import Card
from carryforward.entries.entry import Span
from carryforward.kinds import Authority, Kind


class Form(StrEnum):
    """How a statement came to be made."""

    SAID = "said"
    ANSWER = "answer"  # to the agent's question
    OBJECTION = "objection"  # words in a rejected tool call
    PROPOSAL = "proposal"  # the agent's, accepted by the person
    PLAN = "plan"  # a line of an approved plan
    REPORT = "report"  # the agent's own account: a root cause, a loose end
    TODO = "todo"  # left unfinished on the agent's list
    PASTED = "pasted"


class Plain(StrEnum):
    """How it shows that a statement was meant to last, in the words of `carry why`."""

    MARKED = "you asked for it to be remembered"
    STANDING = "it states a standing condition"
    ALWAYS = "it is meant to hold every time"
    CUSTOM = "it says how things are done here"
    TASTE = "it states a preference"
    CHOICE = "it settles a choice"
    BAN = "it forbids something"
    RULE = "it is worded as a rule"
    REQUIREMENT = "it says how the product must behave"
    HABIT = "you asked for it again and again"


class Statement(Struct, kw_only=True, omit_defaults=True):
    """One sentence that may be worth keeping."""

    id: str  # from its event and its quote, so it survives a rebuild
    event: str
    session: str  # the transcript's name
    position: int  # its order in that session
    span: Span
    assent: Span | None = None  # the person's "yes"
    text: str
    stands_alone: bool = True
    errand: bool = False  # it asks for one piece of work, or reports one fault
    form: Form
    kind: Kind
    authority: Authority
    lasting: float  # 0 to 1: how likely it is to outlive its task, by its own words and place
    plain: Plain | None = None
    turn: int = 0  # the number of the person's turn that it belongs to
    terms: tuple[str, ...] = ()
    salience: float = 0.0
    salience_reasons: tuple[str, ...] = ()
    branch: str = ""
    files: tuple[str, ...] = ()  # changed in the work that followed it
    claim: Claim | None = None

    @property
    def is_personal(self) -> bool:
        """It is about the person, and so follows them to every project."""
        return self.claim is not None and self.claim.scope is Scope.USER


class Highlight(Struct, frozen=True):
    span: Span
    salience: float
    reasons: tuple[str, ...]


class Turn(Struct, array_like=True):
    """One human turn and the agent's work on it, boiled down to what later evidence needs."""

    event: str
    span: Span  # the start of the person's words
    terms: tuple[str, ...] = ()  # what the person wrote about
    changed: tuple[str, ...] = ()
    outcome: str = ""  # the start of the agent's last message in the turn
    pasted: tuple[int, ...] = ()  # a checksum of each sentence of prose that the person did not type


class Failure(Struct, kw_only=True, omit_defaults=True):
    """An error that a command gave, and what mended it, if a pass followed."""

    event: str
    key: str  # as `hook.failures` knows it again
    command: str
    span: Span  # the error's line; the ref runs on to the pass
    mend: str = ""


class Digest(Struct, kw_only=True):
    name: str
    source: str
    session_id: str = ""
    started: datetime | None = None
    worked: bool  # a person really worked here: age is counted in these sessions
    unheard: bool = False  # the agent answered, yet we found nobody speaking to it
    turns: list[Turn] = []
    statements: list[Statement] = []
    highlights: list[Highlight] = []
    agent: str = ""  # the transcript's format
    folder: str = ""
    cards: list[Card] = []
    failures: list[Failure] = []
