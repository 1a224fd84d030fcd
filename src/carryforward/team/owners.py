"""In a team's memory, what a person says of themselves is set aside before the project's entries are derived.

So it is never merged with a teammate's words, replaced by them, or quoted in the reasons of an entry that they read.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from carryforward.claims.claim import Scope
from carryforward.entries.digest import Point
from carryforward.entries.entry import Entry, Ref, Span, without_lines
from carryforward.entries.history import History
from carryforward.kinds import Tier
from carryforward.store.rows import Transcript


@dataclass
class Share:
    history: History
    written: list[Point]


class Division:
    """Outside a team no span names a person, and all of it is the project's share."""

    def __init__(self, history: History, written: Sequence[Point]) -> None:
        statements = [*history.statements, *(point.statements[0] for point in written)]
        # By its quote, since a sentence may give a second statement, about the project.
        self._personal = {_place(one.span): one.span.by for one in statements if one.span.by and one.is_personal}
        self._history, self._written = history, written
        self.project = self._share(None) if self._personal else Share(history, list(written))
        self.people = {person: self._share(person) for person in sorted(set(self._personal.values()))}

    def mark(self, entries: Sequence[Entry], transcripts: Sequence[Transcript]) -> None:
        """Gives an owner to those of the project's entries that are not for teammates after all."""
        unshared = {str(Ref(one.name)): one.owner for one in transcripts if one.owner and not one.shared}
        for entry in entries if unshared or self._personal else ():
            owners = {unshared.get(without_lines(span.ref)) for span in entry.provenance}
            linked = entry.supersedes or entry.superseded_by or entry.conflicts_with or entry.kept
            # Scratch entries are many and end with their task: together they would be half of a private transcript.
            if len(owners) == 1 and (entry.scope is Scope.USER or (entry.tier is Tier.SCRATCH and not linked)):
                entry.owner = owners.pop()
            # A model's finding quotes the transcript by itself.
            entry.owner = next(filter(None, map(self._owner, entry.provenance)), entry.owner)

    def _owner(self, span: Span) -> str | None:
        return self._personal.get(_place(span))

    def _share(self, person: str | None) -> Share:
        sessions = [
            replace(digest, statements=[one for one in digest.statements if self._owner(one.span) == person])
            for digest in self._history.sessions
            # A person's entries age by their own sessions, however busy the team is.
            if person is None or any(turn.span.by == person for turn in digest.turns[:1])
        ]
        written = [point for point in self._written if self._owner(point.statements[0].span) == person]
        return Share(History(sessions), written)


def _place(span: Span) -> tuple[str, str]:
    return span.ref, span.quote
