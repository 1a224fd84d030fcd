"""In a team's memory, what a person says of themselves is set aside before the project's entries are derived.

So it is never merged with a teammate's words, replaced by them, or quoted in the reasons of an entry that they read.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from carryforward.claims.claim import Scope
from carryforward.claims.person import tells_of_oneself
from carryforward.entries.digest import Form, Statement
from carryforward.entries.entry import Entry, Ref, Span, without_lines
from carryforward.entries.history import History
from carryforward.entries.steps import Add, Signed
from carryforward.kinds import Tier
from carryforward.store.rows import Transcript


class Division:
    """Outside a team no span names a person, and all of it is the project's share."""

    def __init__(self, history: History, written: Sequence[Signed]) -> None:
        statements = [*history.statements, *(one.words for one in written if _adds(one))]
        # By its quote, since a sentence may give a second statement, about the project.
        self._personal: dict[str, list[Span]] = {}
        for span in (one.span for one in statements if one.span.by and _is_their_own(one)):
            self._personal.setdefault(span.ref, []).append(span)
        self._history = history
        self.people = sorted({span.by for spans in self._personal.values() for span in spans})

    def history(self, person: str | None) -> History:
        """A person's share of it, or with None the project's."""
        if not self._personal:
            return self._history
        return History(
            replace(digest, statements=[one for one in digest.statements if self._owner(one.span) == person])
            for digest in self._history.sessions
            # A person's entries age by their own sessions, however busy the team is.
            if person is None or any(turn.span.by == person for turn in digest.turns[:1])
        )

    def written(self, person: str | None, steps: Sequence[Signed]) -> list[Signed]:
        """A change to an entry goes to every share, and does nothing where the entry is not."""
        return [one for one in steps if not _adds(one) or self._owner(one.words.span) == person]

    def owned(self, entries: Sequence[Entry], transcripts: Sequence[Transcript]) -> list[Entry]:
        """The project's entries, with an owner for those that are not for teammates after all."""
        unshared = {str(Ref(one.name)): one.owner for one in transcripts if one.owner and not one.shared}
        if not (unshared or self._personal):
            return list(entries)
        return [replace(entry, owner=self._owner_of(entry, unshared)) for entry in entries]

    def _owner_of(self, entry: Entry, unshared: dict[str, str]) -> str | None:
        # A model's step quotes the transcript by itself.
        if person := next(filter(None, map(self._owner, entry.provenance)), None):
            return person
        owners = {unshared.get(without_lines(span.ref)) for span in entry.provenance}
        linked = entry.supersedes or entry.superseded_by or entry.conflicts_with or entry.kept
        # Scratch entries are many and end with their task: together they would be half of a private transcript.
        is_private = entry.scope is Scope.USER or (entry.tier is Tier.SCRATCH and not linked)
        return owners.pop() if len(owners) == 1 and is_private else None

    def _owner(self, span: Span) -> str | None:
        """A model may quote more than the personal sentence, or less."""
        found = self._personal.get(span.ref, ())
        return next((one.by for one in found if one.quote in span.quote or span.quote in one.quote), None)


def _is_their_own(statement: Statement) -> bool:
    return statement.is_personal or (statement.form is Form.SAID and tells_of_oneself(statement.span.quote))


def _adds(signed: Signed) -> bool:
    return isinstance(signed.step, Add) and signed.statement is not None
