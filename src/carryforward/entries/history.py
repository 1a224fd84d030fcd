"""A project's sessions in the order in which they happened, with each turn once."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime

from msgspec.structs import replace

from carryforward.entries.digest import Digest, Statement

UNDATED = datetime.min.replace(tzinfo=UTC)
_NUMBER = re.compile(r"\d+")

Moment = tuple[datetime, int, int]


def _order(digest: Digest) -> tuple[datetime, str, str]:
    # Padded, so that chat-2 comes before chat-10.
    return digest.started or UNDATED, _NUMBER.sub(lambda number: number[0].zfill(20), digest.source), digest.name


class History:
    def __init__(self, digests: Iterable[Digest]) -> None:
        self.sessions: list[Digest] = []
        seen: set[str] = set()
        for digest in sorted(digests, key=_order):
            # A fork or a resume repeats turns. They count where they were first said.
            turns = [turn for turn in digest.turns if turn.event not in seen]
            statements = [statement for statement in digest.statements if statement.event not in seen]
            seen.update(turn.event for turn in turns)
            seen.update(statement.event for statement in statements)
            failures = [failure for failure in digest.failures if failure.event not in seen]
            seen.update(failure.event for failure in failures)
            worked = digest.worked and bool(turns)
            self.sessions.append(replace(digest, turns=turns, statements=statements, failures=failures, worked=worked))
        self.index = {digest.name: number for number, digest in enumerate(self.sessions)}

    @property
    def statements(self) -> list[Statement]:
        return [statement for digest in self.sessions for statement in digest.statements]

    def moment(self, statement: Statement) -> Moment:
        """Sorts statements by event time; sessions in parallel worktrees overlap."""
        number = self.index[statement.session]
        return statement.span.time or self.sessions[number].started or UNDATED, number, statement.position
