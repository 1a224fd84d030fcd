"""Which sessions wait for the model, and which of them a run takes. Every route to a model shares it."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta

from msgspec import Struct

from carryforward.distill.model import batch
from carryforward.distill.model.answered import Reading
from carryforward.distill.model.condense import Stretch, condense
from carryforward.distill.rules.extractor import Extractor
from carryforward.entries.digest import Digest
from carryforward.entries.history import UNDATED
from carryforward.hook import disk
from carryforward.project import lookup
from carryforward.project.workspace import Workspace

# An answer takes about a quarter of the tokens of the dialogue; the held entries and the ranking a tenth each.
ANSWER, _LISTED = 4, 10
# A call costs about so many tokens before any dialogue. Less than that can wait, unless something in it may last.
_SMALL, _MAY_LAST = 1500, 0.3
_LONGEST_WAIT = timedelta(days=1)
_FEWEST_TERMS = 2  # that the person typed in a session; with fewer, and nothing changed, it is empty

Due = Callable[[Digest], bool]


class Estimate(Struct, frozen=True):
    sessions: int  # that fit under the cap
    waiting: int  # in all
    calls: int  # 0 where there is nothing to agree to
    tokens: int
    cap: int


class Queue:
    def __init__(self, space: Workspace) -> None:
        self.space, self.history = space, Extractor(space.home).history(space)
        self.only: set[str] | None = None  # the names of the sessions to take, whatever else has come in

    def unread(self) -> list[Digest]:
        read = self._read()
        return [digest for digest in self.readable() if not read.issuperset(_events_of(digest))]

    def readable(self) -> list[Digest]:
        """What was captured of a session before it turned private is not sent either."""
        home = str(self.space.home)
        return [
            one for one in self.history.sessions if _had_a_person(one) and not disk.is_private(home, one.session_id)
        ]

    def plan(self, batch_tokens: int, cap: int, due: Due | None = None) -> tuple[list[list[Stretch]], Estimate]:
        """The newest sessions that fit under the cap, in time order. The rest of a long backlog is not even opened.

        With `due`, nobody is waiting: only those sessions are taken, and small ones wait for one another.
        """
        read, waiting = self._read(), [digest for digest in self.unread() if not due or due(digest)]
        waiting = [digest for digest in waiting if self.only is None or digest.name in self.only]
        # Under a small cap, a batch of the usual size would never be started.
        room = max(1000, min(batch.room_for_dialogue(batch_tokens), cap // 2 - batch.FRAME))
        taken: list[Digest] = []
        sizes: list[Stretch] = []
        for digest in reversed(waiting):
            sizes = [*self._condensed(digest, read, room), *sizes]
            if taken and sum(map(_cost, batch.grouped(sizes, room))) > cap:
                break
            taken.insert(0, digest)
        groups, total = [], 0
        for group in batch.grouped(self._stretches(taken, read, room), room):
            if total + _cost(group) > cap:  # one session that is longer than the cap is read in parts
                taken = taken[: [digest.name for digest in taken].index(group[0].digest.name)]
                break
            groups.append(group)
            total += _cost(group)
        if due and len(taken) == len(waiting) and _can_wait(groups, self.space.now()):
            return [], Estimate(0, 0, 0, 0, cap)
        return groups, Estimate(len(taken), len(waiting), len(groups), total, cap)

    def _read(self) -> set[str]:
        return {event for reading in self.space.journal(Reading).of(Reading) for event in reading.events}

    def _condensed(self, digest: Digest, read: set[str], room: int) -> list[Stretch]:
        said = {term for turn in digest.turns for term in turn.terms}
        if len(said) < _FEWEST_TERMS and not digest.statements and not any(turn.changed for turn in digest.turns):
            return []
        return condense(lookup.transcript(self.space, digest.name).session, digest, read, room)

    def _stretches(self, taken: Sequence[Digest], read: set[str], room: int) -> Iterator[Stretch]:
        seen = set(read)
        for digest in taken:
            if not (stretches := self._condensed(digest, seen, room)):
                # Nothing to show, so nothing to pay for.
                events = tuple(event for event in _events_of(digest) if event not in seen)
                self.space.record(Reading(time=self.space.now(), events=events))
            # A fork repeats the turns of the session that it came from.
            seen.update(event for stretch in stretches for event in stretch.events)
            yield from stretches


def _cost(group: Sequence[Stretch]) -> int:
    size = batch.size(group)
    return batch.FRAME + size + size // ANSWER + 2 * size // _LISTED


def _can_wait(groups: Sequence[Sequence[Stretch]], now: datetime) -> bool:
    stretches = [stretch for group in groups for stretch in group]
    if any(now - (one.digest.started or UNDATED) > _LONGEST_WAIT for one in stretches):
        return False
    statements = (one for stretch in stretches for one in stretch.digest.statements)
    return batch.size(stretches) < _SMALL and not any(one.claim or one.lasting >= _MAY_LAST for one in statements)


def _had_a_person(digest: Digest) -> bool:
    """They may have done no more than approve a plan."""
    return digest.worked or any(one.authority.has_person for one in digest.statements)


def _events_of(digest: Digest) -> list[str]:
    return [*(turn.event for turn in digest.turns), *(statement.event for statement in digest.statements)]
