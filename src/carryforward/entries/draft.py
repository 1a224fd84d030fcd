"""The state of a fold: each entry with what the gate and the rules need to know of it, and the ways to find one."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Self

from msgspec import Struct
from msgspec.structs import asdict, replace

from carryforward.claims.claim import Claim, Scope
from carryforward.entries.entry import Entry, PastStep, Span
from carryforward.entries.steps import PERSONS_RANK, Actor, Signed
from carryforward.kinds import Kind


class Draft(Entry, kw_only=True, frozen=True):  # type: ignore[misc]  # a caller may change its copy of an Entry
    """An entry during the fold. Its id is that of its earliest statement and may change, so others point at `name`."""

    names: tuple[str, ...]  # all that it is known by
    statements: tuple[Signed, ...] = ()  # the steps that gave it a quote, in event order
    order: tuple[str, ...] = ()  # the ids of their statements; the first words it
    claim: Claim = Claim()
    takes_key: bool = False
    worded_by: Actor = Actor.RULES
    filed_as: tuple[str, Kind]  # its text and kind before any edit, so that an edit does not move its file
    wanted_file: str = ""
    rewording: Span | None = None
    by_an_agent: tuple[str, ...] = ()  # those of `by_hand` that give way once the person says it
    worth: float = 0.0  # the least carry value, since somebody wrote it down
    judged: Scope | None = None  # by a model or an agent; the person's own choice is in `by_hand`
    withdrawn: bool = False  # from a team's server
    lasts: bool = False  # beyond its task
    ended_by: Signed | None = None
    restored: datetime | None = None  # the person's word overrules whatever would have ended it before then
    is_beside: bool = False  # the person kept both sides of its conflict
    touched: datetime | None = None  # when it was last edited

    @classmethod
    def of(cls, entry: Entry) -> Self:
        """One that was folded elsewhere, so that further steps can be applied to it."""
        return cls(**asdict(entry), names=entry.ids, filed_as=(entry.text, entry.kind), wanted_file=entry.file)

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def lead(self) -> Signed:
        return next(one for one in self.statements if one.words.id == self.order[0])

    @property
    def latest(self) -> Signed:
        return self.statements[-1]

    @property
    def rank(self) -> int:
        is_vouched_for = self.restored or self.kept or (self.rewording and self.authority.has_person)
        return PERSONS_RANK if is_vouched_for else max(one.rank for one in self.statements)

    @property
    def is_edited(self) -> bool:
        """Somebody wrote it down or changed it on purpose."""
        return self.worded_by is Actor.PERSON or bool(self.by_hand or self.restored or self.kept)

    @property
    def is_firm(self) -> bool:
        return any(one.claim.marked or one.claim.standing for one in self.statements)

    @property
    def is_marked(self) -> bool:
        return any(one.claim.marked for one in self.statements)

    @property
    def may_be_passing(self) -> bool:
        return all(one.passing for one in self.statements)

    def is_a_teammates(self, later: Signed) -> bool:
        """Another person stands behind it. Only on a team's server do spans name anybody."""
        people = {one.words.span.by for one in self.statements if one.words.authority.has_person}
        return bool(later.words.span.by and people - {"", later.words.span.by})


class Drafts(Struct):
    by_name: dict[str, Draft] = {}
    known_as: dict[str, str] = {}
    keys: dict[str, list[str]] = {}
    early: dict[str, list[Signed]] = {}  # steps that came before an entry which they name, by that name
    past: list[tuple[str, PastStep]] = []

    def __iter__(self) -> Iterator[Draft]:
        """Each as it is when its turn comes, so steps may be applied meanwhile."""
        return (self.by_name[name] for name in list(self.by_name) if name in self.by_name)

    def __getitem__(self, name: str) -> Draft:
        return self.by_name[self.known_as[name]]

    def __contains__(self, name: str) -> bool:
        return name in self.known_as

    def get(self, name: str | None) -> Draft | None:
        return self[name] if name and name in self else None

    def with_key(self, key: str) -> list[Draft]:
        """Those that are in force or wait to be."""
        return [self.by_name[name] for name in self.keys.get(key, ()) if name in self.by_name]

    def put(self, draft: Draft) -> None:
        before = self.by_name.get(draft.name)
        if not before or before.names != draft.names:
            for name in draft.names:
                self.by_name.pop(name if name != draft.name else "", None)  # one that was merged into it
                self.known_as[name] = draft.name
        self.by_name[draft.name] = draft
        if draft.takes_key and draft.is_open != bool(before and before.is_open):
            holders = self.keys.setdefault(draft.claim.key or "", [])
            (holders.append if draft.is_open else holders.remove)(draft.name)

    def entries(self) -> list[Entry]:
        """As they are stored: by id, with each pointer as an id and going both ways."""
        replaced: dict[str, set[str]] = defaultdict(set)
        rivals: dict[str, set[str]] = defaultdict(set)
        past: dict[str, list[PastStep]] = defaultdict(list)
        for draft in self:
            replaced[self._id(draft.superseded_by or "")].add(draft.id)
            for rival in filter(None, map(self.get, draft.conflicts_with)):
                if draft.is_open and rival.is_open:
                    rivals[draft.id].add(rival.id)
                    rivals[rival.id].add(draft.id)
        for name, step in self.past:
            other = self._id(step.other)
            past[self._id(name)].append(replace(step, other=other if other != self._id(name) else ""))
        entries = (
            replace(
                Entry(**{field: getattr(draft, field) for field in Entry.__struct_fields__}),
                superseded_by=self._id(draft.superseded_by or "") or None,
                supersedes=tuple(sorted(replaced[draft.id])),
                conflicts_with=tuple(sorted(rivals[draft.id])),
                steps=(*draft.steps, *past[draft.id]),
            )
            for draft in self
        )
        return sorted(entries, key=lambda entry: entry.id)

    def _id(self, name: str) -> str:
        return self[name].id if name in self else name
