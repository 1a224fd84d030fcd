"""Folds the stored reviews into what the model now holds. Rules, not the model, say who may change what."""

from collections.abc import Iterable

from msgspec.structs import replace

from carryforward.distill.model.answered import Evidence, Finding, Review
from carryforward.kinds import Authority

_RANK = list(Authority)


class Findings:
    def __init__(self, reviews: Iterable[Review]) -> None:
        self.by_id: dict[str, Finding] = {}
        self.replaced: dict[str, str] = {}  # what replaced each
        self.read: set[str] = set()  # events
        for review in reviews:
            self.read.update(review.events)
            for finding in review.findings:
                known = self.by_id.get(finding.id)
                self.by_id[finding.id] = _updated(known, finding) if known else finding
            for finding in review.findings:
                self._link(finding)
        # The text is a paraphrase, so it goes when any of the words behind it were forgotten.
        for finding in list(self.by_id.values()):
            if finding.is_forgotten:
                del self.by_id[finding.id]

    @property
    def current(self) -> list[Finding]:
        """Those in force, the most valuable first."""
        live = [found for found in self.by_id.values() if not self.has_ended(found)]
        return sorted(live, key=lambda found: (-found.value, -sessions_of(found)))

    def has_ended(self, finding: Finding) -> bool:
        return finding.closed or finding.id in self.replaced

    def _link(self, finding: Finding) -> None:
        if finding.id not in self.by_id:
            return
        for name in finding.replaces:
            if name != finding.id and name in self.by_id and _may_change(finding, self.by_id[name]):
                old, new = self.by_id[name], self.by_id[finding.id]
                # Event time decides: a session that was ingested late does not undo what was said after it.
                if not _said_before(new, old):
                    self.replaced[old.id] = new.id
                elif _may_change(old, new):
                    self.replaced[new.id] = old.id
                # Two findings never replace each other.
                if self.replaced.get(new.id) == old.id and self.replaced.get(old.id) == new.id:
                    del self.replaced[new.id]
        for name in finding.merges:
            if name != finding.id and name in self.by_id and _may_change(finding, self.by_id[name]):
                kept = self.by_id[finding.id]
                self.by_id[kept.id] = replace(kept, evidence=_gathered(kept, self.by_id.pop(name)))
                self.replaced = {old: kept.id if new == name else new for old, new in self.replaced.items()}


def sessions_of(finding: Finding) -> int:
    return len({evidence.session for evidence in finding.evidence})


def _may_change(new: Finding, old: Finding) -> bool:
    if new.authority is Authority.HEARSAY:
        return old.authority is Authority.HEARSAY
    # The agent's own account of its work is enough to update or close a state of that work.
    return new.authority.has_person or not old.authority.has_person or old.kind.is_meant_to_end


def _updated(old: Finding, new: Finding) -> Finding:
    # The agent's repeating an entry, which it may have from the brief, is no evidence for it.
    echo = not new.authority.has_person and not new.closed and new.text == old.text
    if echo or not _may_change(new, old):
        return old
    # The agent's words never go out under the person's name.
    reworded = not _said_before(new, old) and (new.authority.has_person or not old.authority.has_person)
    lead, other = (new, old) if _RANK.index(new.authority) < _RANK.index(old.authority) else (old, new)
    return replace(
        new if reworded else old,
        evidence=_gathered(lead, other),
        key=old.key or new.key,
        triggers=tuple(dict.fromkeys(old.triggers + new.triggers)),
        closed=new.closed and not _said_before(new, old),
    )


def _gathered(first: Finding, second: Finding) -> tuple[Evidence, ...]:
    return tuple(dict.fromkeys(first.evidence + second.evidence))


def _said_before(one: Finding, other: Finding) -> bool:
    mine, theirs = ([evidence.span.time for evidence in found.evidence if evidence.span.time] for found in (one, other))
    return bool(mine and theirs) and max(mine) < min(theirs)
