"""On a laptop that is connected to a team's server, the project's entries are the server's."""

from msgspec import Struct
from sqlalchemy import Connection

from carryforward.claims.claim import Scope
from carryforward.entries import authored
from carryforward.entries.entry import Entry, by_any_id
from carryforward.entries.ledger import Ledger
from carryforward.entries.steps import Amend, Write
from carryforward.kinds import ARCHIVED_BY_HAND, Authority, Status
from carryforward.project.workspace import Workspace
from carryforward.store import derived, journal
from carryforward.store.records import Archived, Journal, Verdict
from carryforward.team.messages import Position

_EDITS = (Write, Archived, Verdict)


class Fetched(Struct):
    """Kept with the derived rows, so forgetting wipes it and it is fetched again."""

    position: Position = Position()
    entries: list[Entry] = []
    judged: list[str] = []  # ids of this laptop's statements that the server has consolidated, kept or not
    journal: int = 0  # the last of this laptop's records that it has taken into account


def last(connection: Connection, space: Workspace) -> Fetched:
    return next(iter(derived.of(connection, space.project, Fetched)), Fetched())


def with_the_teams(space: Workspace, own: list[Entry]) -> list[Entry]:
    """Of its own a laptop adds what the server has not seen yet, and what is about the person: that spans projects."""
    if not space.link.exists():
        return own
    with space.database.reading() as connection:
        fetched = last(connection, space)
        unsent = journal.since(connection, space.project, fetched.journal, [kind.__name__ for kind in _EDITS])
    personal = {name for entry in own if entry.scope is Scope.USER for name in entry.ids}
    theirs = [entry for entry in fetched.entries if personal.isdisjoint(entry.ids)]
    _edit(theirs, Journal((row.type, row.body) for row in unsent))
    seen = {*fetched.judged, *(name for entry in theirs for name in entry.ids)}
    files = {entry.file for entry in theirs}
    added = [entry for entry in own if entry.scope is Scope.USER or seen.isdisjoint(entry.ids)]
    for entry in added:
        if entry.file and entry.file in files:
            entry.file = f"{entry.file.removesuffix('.md')}-{entry.id}.md"
    return [*theirs, *added]


def _edit(entries: list[Entry], unsent: Journal) -> None:
    """The person's edit shows at once, and lasts through an outage. The server has the last word once it is sent."""
    effects = [one for one in Ledger(unsent).effects if one.authority is Authority.PERSON and not one.write.by]
    by_id, files = by_any_id(entries), [entry.file for entry in entries]
    authored.add_rulings(Ledger(Journal()), effects, unsent)
    for verdict in unsent.of(Verdict):
        if verdict.author is Authority.PERSON and not verdict.by and verdict.target in by_id:
            by_id[verdict.target].kept = verdict.keep
    for ruling in unsent.of(Archived):
        if ruling.author is Authority.PERSON and not ruling.by and (entry := by_id.get(ruling.target)):
            entry.status, entry.status_reason, entry.valid_to = Status.ARCHIVED, ARCHIVED_BY_HAND, ruling.time
    if changed := [one for one in effects if isinstance(one.step, Amend)]:
        authored.amend(entries, changed, [], unsent)
        moved = {one.step.target for one in changed if isinstance(one.step, Amend) and one.step.file}
        for entry, file in zip(entries, files, strict=True):
            entry.file = entry.file if entry.id in moved else file
