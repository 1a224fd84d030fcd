"""The rules' steps. They are derived anew each time, and count only for what the model has not read."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from msgspec.structs import replace

from carryforward.distill.distiller import said, with_claim
from carryforward.distill.rules.point import Point
from carryforward.entries.digest import Statement
from carryforward.entries.draft import Draft, Drafts
from carryforward.entries.entry import Author
from carryforward.entries.history import History
from carryforward.entries.steps import ACCEPTED_RANK, BY_RULES, Actor, Add, Rate, Signed, Support
from carryforward.text import MARK

_UNCONFIRMED = 0.1  # a carry value


class RulesDistiller:
    def __init__(
        self, points: Sequence[Point], history: History, read: Collection[str], cited: Mapping[str, Statement | None]
    ) -> None:
        """`read` has the events that the model has read, and `cited` the ids of the statements that it quoted.

        With each is the statement as the model has it, where further words may join its entry.
        """
        self._history, self._read, self._cited = history, read, cited
        self.points: dict[str, Point] = {}  # by each statement's id
        self.steps: list[Signed] = []
        self.take(points)

    def take(self, points: Sequence[Point]) -> None:
        for point in points:
            rest = [one for one in point.statements if one.id not in self._cited]
            host = next(filter(None, (self._cited.get(one.id) for one in point.statements)), None)
            if rest and MARK not in point.text:
                self._add_steps(point if host else self._remainder(point, rest), rest, host)

    def ratings(self, drafts: Drafts) -> Iterator[Signed]:
        for draft in drafts:
            own = [one for one in draft.statements if one.words.id in self.points]
            if own and draft.worded_by is Actor.RULES:
                yield Signed(step=self._rating(draft, own))

    def _remainder(self, point: Point, rest: list[Statement]) -> Point:
        if len(rest) < len(point.statements):
            point = replace(point, statements=rest, text=rest[0].text, authority=rest[0].authority)
        if any(map(self._stands, rest)):
            return point
        return replace(
            point,
            lasts=False,
            carry_value=min(point.carry_value, _UNCONFIRMED),
            reasons=("the model read it and did not think that it outlives its task",),
        )

    def _stands(self, statement: Statement) -> bool:
        return statement.event not in self._read or bool(statement.claim and statement.claim.marked)

    def _add_steps(self, point: Point, statements: list[Statement], host: Statement | None) -> None:
        """Each statement with a key is an `Add`, since the key may have held another value in between."""
        found = []
        for one in filter(_is_filed, statements):
            self.points[one.id] = point
            if not self._stands(one):  # its shape would still promote it, or let it take a key
                one = replace(one, claim=None)
            elif point.lasts:
                one = with_claim(one)
            author = Author(one.authority, one.span.by, BY_RULES)
            found.append(said(Add(target=one.id, text=one.text, kind=one.kind), one, author, self._history))
        found.sort(key=lambda one: one.order)
        keyed = [one for one in found if one.claim.key and (not host or (host.claim and host.claim.key))]
        first = next(iter(keyed or found), None)
        target = host.id if host else first.words.id if first else ""
        for signed in found:
            if signed in keyed or signed.words.id == target:
                target = signed.words.id
            else:
                signed = replace(signed, step=Support(target=target))
            # Only where a key needs it, so that reweighing leaves the other steps as they were folded.
            self.steps.append(replace(signed, passing=bool(keyed) and not point.lasts))

    def _rating(self, draft: Draft, own: list[Signed]) -> Rate:
        def merit(one: Signed) -> tuple[bool, int, bool, int, float, bool]:
            point = self.points[one.words.id]
            is_exact, is_first = one.claim.value == draft.claim.value, one.words.id == point.statements[0].id
            # The person's own words beat what they accepted, if they can be read alone.
            fits = is_first or (one.words.stands_alone and not one.words.errand)
            return is_exact, min(one.rank, ACCEPTED_RANK), fits, one.rank, point.carry_value, is_first

        best = max(own, key=merit).words
        point = self.points[best.id]
        places = {one.id: place for place, one in enumerate(point.statements)} | {best.id: -1}
        names = (one.words.id for one in draft.statements)
        return Rate(
            target=draft.name,
            order=tuple(sorted(names, key=lambda name: places.get(name, len(places)))),
            text=point.text if best.id == point.statements[0].id else best.text,
            kind=point.kind,
            authority=point.authority if len(own) >= len(point.statements) else best.authority,
            stands_alone=point.stands_alone or bool(draft.value),
            held_in=point.held_in,
            lasts=any(self.points[one.words.id].lasts for one in own),
            carry_value=point.carry_value,
            reasons=point.reasons,
        )


def _is_filed(statement: Statement) -> bool:
    """A request to forget is acted on, and what is left of an erased sentence says nothing."""
    return not (statement.claim and statement.claim.forget) and MARK not in statement.span.quote + statement.text
