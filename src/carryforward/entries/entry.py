"""An entry: one thing worth keeping, with the words that it rests on."""

import re
from collections.abc import Iterable
from datetime import datetime
from enum import StrEnum
from typing import Self

from msgspec import Struct

from carryforward.claims.claim import Expiry, Scope
from carryforward.kinds import Authority, Kind, Status, Tier
from carryforward.text import one_line

_UNASKED = {"tend": "tending", "rules": "the rules", "model": "the model", "repository": "the repository"}
_DONE = {
    "add": "added",
    "support": "said again",
    "amend": "amended",
    "merge": "merged with a duplicate",
    "replace": "replaced by {}",
    "retire": "retired",
    "restore": "restored",
    "pin": "pinned",
    "drop": "dropped",
    "release": "left to its carry value",
    "contest": "in conflict with {}",
    "fade": "faded",
}
_SPEAKERS = {
    Authority.PERSON: "{}",
    Authority.ACCEPTED: "{}'s agent, approved",
    Authority.AGENT: "{}'s agent",
    Authority.HEARSAY: "passed on by {}",
}
_ALONE = {
    Authority.PERSON: "you",
    Authority.ACCEPTED: "the agent, approved",
    Authority.AGENT: "the agent",
    Authority.HEARSAY: "pasted or second-hand",
}
LOG = "log/"  # begins the ref of words that were written, not said
_REF = re.compile(r"sessions/(?P<name>[\w.-]+)(?:#L(?P<first>\d{1,12})(?:-L?(?P<last>\d{1,12}))?)?")


class Ref(Struct, frozen=True):
    """Lines of an archived transcript. Line 0 stands for all of it."""

    name: str
    first: int = 0
    last: int = 0

    @classmethod
    def parse(cls, text: str) -> Self | None:
        found = _REF.fullmatch(text.strip())
        if not found:
            return None
        first = int(found["first"] or 0)
        return cls(found["name"], first, int(found["last"] or first))

    def __str__(self) -> str:
        lines = f"#L{self.first}" if self.first else ""
        return f"sessions/{self.name}{lines}" + (f"-L{self.last}" if self.last > self.first else "")


def first_line(ref: str) -> int:
    return found.first if (found := Ref.parse(ref)) else 0


def without_lines(ref: str) -> str:
    """The ref of the whole transcript."""
    return ref.partition("#")[0]


def transcript_name(ref: str) -> str:
    return without_lines(ref).removeprefix("sessions/")


class Span(Struct, frozen=True):
    ref: str
    source: str  # the file that was read
    quote: str  # verbatim, after redaction
    time: datetime | None = None
    by: str = ""  # on a team's server, the person whose session or write it is


class Author(Struct, frozen=True):
    authority: Authority = Authority.PERSON
    name: str = ""  # where several people share a memory
    door: str = "command"
    session: str = ""  # the agent's own id for it

    @property
    def is_person(self) -> bool:
        return self.authority is Authority.PERSON

    def __str__(self) -> str:
        who = "you" if self.authority.has_person else "the agent"
        who = _SPEAKERS[self.authority].format(self.name) if self.name else who
        return _UNASKED.get(self.door) or one_line(f"{who} ({self.door})" if self.door else who)


PERSON = Author()


class PastStep(Struct, kw_only=True, frozen=True, omit_defaults=True):
    """One step that was taken on an entry, or was tried. It holds no words, so it has none to forget."""

    step: str  # its name, such as add or replace
    author: Author
    time: datetime | None = None
    ref: str = ""  # the lines that it rests on, or `log/` and the id to undo it by
    other: str = ""  # the entry that took its place, or that it disputes
    held: str = ""  # why it had no effect

    def __str__(self) -> str:
        done = f"{_DONE.get(self.step, self.step).format(self.other).strip()}: {self.author}"
        return f"{done}; not in force, since {self.held}" if self.held else done


class Guard(Struct, frozen=True, omit_defaults=True):
    """The tool calls that would break a rule."""

    edits: tuple[str, ...] = ()  # globs of files
    runs: tuple[str, ...] = ()  # patterns of commands

    def __bool__(self) -> bool:
        return bool(self.edits or self.runs)

    def __str__(self) -> str:
        parts = (("changing", self.edits), ("running", self.runs))
        return "; ".join(f"{verb} {', '.join(f'`{one}`' for one in listed)}" for verb, listed in parts if listed)


class Sharing(StrEnum):
    """Whether teammates may have an entry."""

    UNDECIDED = "undecided"  # so they may not
    KEPT = "kept"  # it is the person's own
    CLEARED = "cleared"  # known to be about the project
    SHARED = "shared"  # this is the team's copy

    @property
    def is_for_the_team(self) -> bool:
        return self in (Sharing.CLEARED, Sharing.SHARED)


class Wording(Struct, frozen=True, omit_defaults=True):
    """All that teammates get of an entry's words."""

    text: str
    quote: str
    ref: str = ""  # of the quote, so that a copy in the journal goes when its session is forgotten


class Entry(Struct, kw_only=True):
    id: str
    kind: Kind
    text: str
    provenance: tuple[Span, ...]  # best first
    authority: Authority
    salience: float
    carry_value: float
    reasons: dict[str, tuple[str, ...]] = {}  # for "salience" and "carry_value", strongest first
    key: str | None = None
    value: str = ""  # what it gives its key
    holds_one: bool = False  # its key has no other value while it holds
    status: Status = Status.ACTIVE
    status_reason: str = ""  # why it is not active
    supersedes: tuple[str, ...] = ()
    superseded_by: str | None = None
    conflicts_with: tuple[str, ...] = ()
    doubted_by: str = ""  # the ref of later words that may contradict it
    valid_from: datetime | None = None
    valid_to: datetime | None = None
    tier: Tier = Tier.WORKING
    tier_reason: str = ""
    said_in: int = 1  # sessions; how often, which promotes it
    last_used: str = ""  # the latest session that said or used it; how lately, which keeps it from fading
    fades_after: int | None = None
    expires_when: tuple[Expiry, ...] = ()
    bring_when: tuple[str, ...] = ()
    do_not_bring_when: tuple[str, ...] = ()
    files: tuple[str, ...] = ()  # paths and globs that a model says it governs
    guard: Guard = Guard()  # what the hooks stop; only the person sets it
    proposed_guard: Guard = Guard()  # by a model, until the person has answered
    path: str = ""
    file: str = ""  # in the tree; only what is active and outlives its task has one
    scope: Scope = Scope.PROJECT
    sharing: Sharing = Sharing.UNDECIDED
    cleared: Wording | None = None  # the words that were judged or agreed to be for the team
    by: str = ""  # in a team, the person from whose session or token its wording came
    aliases: tuple[str, ...] = ()  # the ids of the other statements that it gathers
    stands_alone: bool = True
    held_in: tuple[str, ...] = ()  # instruction files of the repository that already say it
    kept: bool | None = None  # the person's own word on whether the brief carries it
    by_hand: tuple[str, ...] = ()  # the fields that somebody set, which are no longer worked out
    edited_from: dict[str, str] = {}  # its text before each edit, by the edit's ref
    steps: tuple[PastStep, ...] = ()  # what made it as it is, oldest first
    owner: str | None = None  # on a team's server, the one person who may see it

    @property
    def ids(self) -> tuple[str, ...]:
        """Every id by which the journal, or a session, may know it."""
        return self.id, *self.aliases

    @property
    def is_backed(self) -> bool:
        """The person said it, approved it, or has had their word on it."""
        return self.authority.has_person or self.kept is not None or bool(self.guard)

    @property
    def speaker(self) -> str:
        """Empty outside a team."""
        return _SPEAKERS[self.authority].format(one_line(self.by)) if self.by else ""

    @property
    def said_by(self) -> str:
        """For the person, in a team or not."""
        return self.speaker or _ALONE[self.authority]

    @property
    def is_open(self) -> bool:
        return self.status in (Status.ACTIVE, Status.PROPOSED)

    @property
    def held_a_secret(self) -> bool:
        """With the secret taken out it is of no use, and what is left tells where to look for one."""
        return "[redacted:" in self.text

    @property
    def said(self) -> datetime | None:
        """When its best quote was said."""
        return self.provenance[0].time if self.provenance else self.valid_from


def by_any_id(entries: Iterable[Entry]) -> dict[str, Entry]:
    return {name: entry for entry in entries for name in entry.ids}
