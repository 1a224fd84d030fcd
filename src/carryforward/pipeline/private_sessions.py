"""Which sessions are kept out: those that the hook has marked, and all that come of one of them."""

import re
from functools import cached_property
from pathlib import Path

from carryforward.hook import disk
from carryforward.pipeline.preparing import Facts

_HEAD = 2**18  # bytes
_RECORD_ID = re.compile(rb'"uuid": ?"([\w-]{8,100})"')
_ORIGIN = re.compile(rb'"(?:requestSessionId": ?|forkedFrom": ?\{"sessionId": ?)"([\w-]{1,100})"')


class PrivateSessions:
    def __init__(self, home: Path) -> None:
        self._home = str(home)

    def include(self, facts: Facts) -> bool:
        if facts.private or self.are_parents_of(facts):
            self.add(facts.id)  # for its own forks and subagents
            return True
        return disk.is_private(self._home, facts.id)

    def are_parents_of(self, facts: Facts) -> bool:
        return any(disk.is_private(self._home, name) for name in facts.parents)

    def began_like(self, facts: Facts) -> bool:
        """For a fork that does not name its parent, but has copied its records."""
        return not self._openings.isdisjoint(facts.openings)

    def add(self, session: str) -> None:
        disk.touch(disk.private_file(self._home, session))

    def names(self) -> list[str]:
        return [Path(mark).name for mark in disk.listed(disk.live(self._home, disk.PRIVATE))]

    @cached_property
    def _openings(self) -> set[str]:
        found = set[str]()
        for name in self.names():
            try:
                with Path(disk.load(disk.private_file(self._home, name)) or "").open("rb") as file:
                    head = file.read(_HEAD)
            except (OSError, ValueError):
                continue
            # What a private fork has copied from an open session is not private.
            if all(origin.decode() == name for origin in _ORIGIN.findall(head)):
                found.update(record.decode() for record in _RECORD_ID.findall(head))
        return found
