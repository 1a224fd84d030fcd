"""What each key holds: its statements are folded in event order, and each write looks up only its own key."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from carryforward.claims import tools, wording
from carryforward.entries.draft import Draft, Said
from carryforward.entries.promotion import WORKING
from carryforward.kinds import ARCHIVED_BY_HAND, Kind, Status
from carryforward.store.records import Archived, Restored
from carryforward.text import fingerprint, shorten

Ruling = Archived | Restored


@dataclass
class Slot:
    """One key."""

    drafts: list[Draft] = field(default_factory=list)  # all that it has ever had
    held: list[Draft] = field(default_factory=list)  # one at most, unless the key holds a set
    refused: list[Draft] = field(default_factory=list)  # values said not to hold
    waiting: list[Draft] = field(default_factory=list)  # for the person to settle

    def write(self, said: Said) -> Draft:
        claim = said.claim
        same_side = self.refused if claim.negated else self.held
        known = next((draft for draft in same_side if covers(draft.claim.value, claim.value)), None)
        if known and (said.rank <= known.rank or known.claim.value == claim.value):
            known.said.append(said)
            if not self._doubtful(said, known):
                self._overrule(self.waiting, known, said)
            return known
        draft = next((draft for draft in self.waiting if _same(draft, said)), None)
        if draft:
            draft.said.append(said)
        else:
            draft = Draft([said], claim)
            self.drafts.append(draft)
        rivals = self._rivals(draft)
        if blocker := next((rival for rival in rivals if self._doubtful(said, rival)), None):
            self._hold_back(draft, blocker)
        else:
            self._install(draft, rivals, said)
        return draft

    def rule(self, ruling: Ruling, draft: Draft) -> None:
        if isinstance(ruling, Archived):
            if self._release(draft):
                draft.began = ruling.time if draft.status is Status.PROPOSED else draft.began
                draft.end(Status.ARCHIVED, ARCHIVED_BY_HAND, ruling.time)
            return
        for rival in self._rivals(draft):
            self._release(rival)
            reason = f'you chose "{shorten(draft.said[0].statement.text, 100)}" instead'
            rival.status, rival.reason, rival.ended, rival.successor = Status.SUPERSEDED, reason, ruling.time, draft
        draft.restored, draft.began = ruling.time, draft.began if draft.status is Status.ARCHIVED else ruling.time
        self._enter(draft)

    def _rivals(self, draft: Draft) -> list[Draft]:
        """The drafts in force that cannot be true beside this one."""
        claim = draft.claim

        def about_it(drafts: list[Draft]) -> list[Draft]:
            return [other for other in drafts if _related(other.claim.value, claim.value)]

        found = about_it(self.held) if claim.negated or claim.many else self.held
        return [other for other in [*found, *about_it(self.refused)] if other is not draft]

    @staticmethod
    def _doubtful(said: Said, rival: Draft) -> bool:
        claim = said.claim
        refines = claim.negated == rival.claim.negated and covers(claim.value, rival.claim.value)
        if rival.is_a_teammates(said) and not refines:
            return True
        if said.rank != rival.rank:
            return said.rank < rival.rank
        if claim.negated and not claim.tentative:
            return False
        if any(_related(old, rival.claim.value) for old in claim.replaces) or covers(claim.value, rival.claim.value):
            return False
        if not (rival.firm or rival.confidence >= WORKING):
            return False
        in_passing = not (claim.marked or claim.standing or wording.says(wording.CHANGE, said.statement.text))
        return (claim.tentative and not claim.marked) or (in_passing and rival.firm)

    def _hold_back(self, draft: Draft, blocker: Draft) -> None:
        said, held = draft.said[-1], shorten(blocker.said[0].statement.text, 100)
        if said.statement.authority.has_person or draft.confidence >= WORKING:
            draft.status, draft.reason = Status.PROPOSED, f'it conflicts with "{held}", and waits for your review'
            draft.doubt(blocker)
            self.waiting += [draft] * (draft not in self.waiting)
        elif draft not in self.waiting:
            draft.end(Status.ARCHIVED, f'it is a passing remark that cannot replace "{held}"', said.time)

    def _install(self, draft: Draft, rivals: list[Draft], said: Said) -> None:
        draft.began = said.time
        self._enter(draft)
        for rival in rivals:
            refines = rival.claim.negated == draft.claim.negated and covers(draft.claim.value, rival.claim.value)
            self._release(rival)
            rival.give_way(draft, said, "refined" if refines else "replaced")
            blamed = tools.named_in(said.statement.text) - {said.claim.value}
            argued_down = said.claim.argued and (not blamed or any(_related(rival.claim.value, one) for one in blamed))
            if argued_down and not (refines or rival.claim.negated or draft.claim.negated):
                self._reject(rival, draft, said)
        if not draft.claim.negated and not draft.claim.many:
            self._overrule(self.waiting, draft, said)

    def _overrule(self, waiting: list[Draft], winner: Draft, said: Said) -> None:
        """A firm word after a doubt settles the doubt."""
        if said.claim.many or said.claim.negated or not (said.claim.standing or said.claim.marked):
            return
        for draft in [draft for draft in waiting if draft.rank <= said.rank and not draft.claim.negated]:
            if draft.is_a_teammates(said):  # saying it again does not settle it with them
                continue
            self._release(draft)
            draft.give_way(winner, said)
            draft.began = draft.ended  # it never held

    def _reject(self, old: Draft, new: Draft, said: Said) -> None:
        statement = replace(said.statement, id=_rejection_id(said))
        claim = replace(said.claim, value=old.claim.value, negated=True, kind=Kind.REJECTED)
        rejected = Draft([Said(said.moment, statement, said.point, claim)], claim, rejects=old.claim.value)
        rejected.in_favour_of = new
        self.drafts.append(rejected)
        self.refused.append(rejected)

    def _enter(self, draft: Draft) -> None:
        self._release(draft)
        draft.status, draft.reason, draft.ended, draft.successor = Status.ACTIVE, "", None, None
        (self.refused if draft.claim.negated else self.held).append(draft)

    def _release(self, draft: Draft) -> bool:
        for group in (self.held, self.refused, self.waiting):
            if draft in group:
                group.remove(draft)
                return True
        return False


def fold(keyed: Sequence[Said], rulings: Sequence[Ruling]) -> list[Draft]:
    """`rulings` are oldest first."""
    slots: dict[str | None, Slot] = defaultdict(Slot)
    by_statement: dict[str, Draft] = {}
    # A ruling follows the statement that it is about, even where two clocks disagree.
    said_at = {name: said.moment[0] for said in keyed for name in (said.statement.id, _rejection_id(said))}
    due = [(max(ruling.time, said_at[ruling.target]), ruling) for ruling in rulings if ruling.target in said_at]
    pending = sorted(due, key=lambda pair: pair[0])[::-1]

    def apply(ruling: Ruling) -> None:
        if draft := by_statement.get(ruling.target):
            slots[draft.claim.key].rule(ruling, draft)

    for said in sorted(keyed, key=lambda said: said.order):
        while pending and pending[-1][0] < said.moment[0]:
            apply(pending.pop()[1])
        slot = slots[said.claim.key]
        by_statement[said.statement.id] = slot.write(said)
        by_statement[slot.drafts[-1].id] = slot.drafts[-1]  # it may have made a rejected path too
    while pending:
        apply(pending.pop()[1])
    return [draft for slot in slots.values() for draft in slot.drafts]


def _rejection_id(said: Said) -> str:
    return fingerprint(said.statement.id, "rejected")


def covers(value: str, other: str) -> bool:
    """Whether the first says all that the second does: "postgres 16" covers "postgres"."""
    return set(other.replace(",", " ").split()) <= set(value.replace(",", " ").split())


def _related(value: str, other: str) -> bool:
    return covers(value, other) or covers(other, value)


def _same(draft: Draft, said: Said) -> bool:
    return (draft.claim.value, draft.claim.negated) == (said.claim.value, said.claim.negated)
