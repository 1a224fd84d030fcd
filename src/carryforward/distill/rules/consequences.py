"""What follows for one entry from what happened to another."""

import re
from collections import defaultdict
from collections.abc import Iterator

from carryforward.claims.claim import Scope
from carryforward.claims.life_words import NOT_EATEN
from carryforward.entries.draft import Draft, Drafts
from carryforward.entries.entry import LOG
from carryforward.entries.steps import Keep, Replace, Signed
from carryforward.kinds import Kind, Status
from carryforward.text import likeness

_SAME_POINT = 0.6  # an overlap


def gives_way(old: Draft, new: Draft, cause: Signed) -> Signed:
    """The rules' guess, at the moment of the words that led to it."""
    step = Replace(target=old.name, by=new.name)
    return Signed(step=step, time=cause.time, place=cause.place, ref=cause.ref, statement=cause.statement)


def echoes(drafts: Drafts) -> Iterator[Signed]:
    """A remark on a value ("the `tmp_` marks it as disposable") ends with the value that it was said beside."""
    unkeyed: dict[str, list[str]] = defaultdict(list)
    in_force: set[tuple[str, str]] = set()
    for draft in drafts:
        if not draft.key:
            unkeyed[draft.lead.words.session].append(draft.name)
        elif draft.status is Status.ACTIVE:
            in_force.update((said.words.session, draft.value) for said in draft.statements)
    for old in drafts:
        value, new, cause = old.value, drafts.get(old.superseded_by), old.ended_by
        # An ordinary word could be meant in any way, so only a literal counts.
        is_literal = value and not value.replace(" ", "").isalnum() and old.claim.kind is not Kind.PROCEDURE
        if not (new and cause and cause.statement and is_literal):
            continue
        literal = re.compile(rf"(?<!\w){re.escape(value)}(?!\w)")
        for session in sorted({said.words.session for said in old.statements}):
            for echo in map(drafts.__getitem__, unkeyed[session] if (session, value) not in in_force else []):
                is_earlier = echo.status is Status.ACTIVE and echo.lead.moment < cause.moment
                if is_earlier and echo.rank <= new.rank and literal.search(echo.text):
                    yield gives_way(echo, new, cause)


def clashes(drafts: Drafts) -> Iterator[Signed]:
    """Eating meat again ends being vegetarian, and the other way round."""
    for diet in drafts.with_key("user.diet"):
        for food in drafts.with_key("user.eats"):
            both_hold = all(drafts[one.name].status is Status.ACTIVE and not one.claim.negated for one in (diet, food))
            if both_hold and food.value in NOT_EATEN.get(diet.value, ()):
                old, new = sorted((diet, food), key=lambda draft: draft.latest.order)
                # In one turn, it is an exception: "I'm vegetarian, but I eat fish".
                if new.rank >= old.rank and old.latest.words.event != new.latest.words.event:
                    yield gives_way(old, new, new.latest)


def twins(drafts: Drafts) -> Iterator[Signed]:
    """The same point in other words must not take a dropped line's place, unless the person wrote or pinned it."""
    dropped = [entry for entry in drafts if entry.kept is False]
    for entry in drafts if dropped else ():
        is_written = entry.authority.has_person and any(span.ref.startswith(LOG) for span in entry.provenance)
        if entry.kept is not None or entry.status is not Status.ACTIVE or is_written:
            continue
        alike = (one for one in dropped if likeness.overlap(one.text, entry.text) >= _SAME_POINT)
        if any(
            (one.scope is Scope.USER) == (entry.scope is Scope.USER) and likeness.agree(one.text, entry.text)
            for one in alike
        ):
            yield Signed(step=Keep(target=entry.name, keep=False))
