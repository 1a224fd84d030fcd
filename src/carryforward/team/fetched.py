"""On a laptop that is connected to a team's server, the project's entries are the server's."""

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from carryforward.claims.claim import Scope
from carryforward.entries import places, signing
from carryforward.entries.draft import Draft, Drafts
from carryforward.entries.entry import Entry
from carryforward.entries.fold import take
from carryforward.entries.ledger import Ledger
from carryforward.entries.steps import Amend, Keep, Retire
from carryforward.entries.writes import Write
from carryforward.kinds import Authority
from carryforward.project.workspace import Workspace
from carryforward.store import derived, journal
from carryforward.store.records import Journal
from carryforward.team.messages import Position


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
        unsent = journal.since(connection, space.project, fetched.journal, [Write.__name__])
    personal = {name for entry in own if entry.scope is Scope.USER for name in entry.ids}
    theirs = [entry for entry in fetched.entries if personal.isdisjoint(entry.ids)]
    theirs = _edited(theirs, Ledger(Journal((row.type, row.body) for row in unsent)))
    seen = {*fetched.judged, *(name for entry in theirs for name in entry.ids)}
    files = {entry.file for entry in theirs if entry.file}
    added = [entry for entry in own if entry.scope is Scope.USER or seen.isdisjoint(entry.ids)]
    return [
        *theirs,
        *(
            replace(one, file=f"{one.file.removesuffix('.md')}-{one.id}.md") if one.file in files else one
            for one in added
        ),
    ]


def _edited(entries: list[Entry], unsent: Ledger) -> list[Entry]:
    """The person's edit shows at once, and lasts through an outage. The server has the last word once it is sent."""
    own = (one for one in unsent.effects if not one.write.by and one.authority is Authority.PERSON)
    if not (edits := [one for one in own if isinstance(one.step, Amend | Keep | Retire)]):
        return entries
    drafts = Drafts()
    for entry in entries:
        drafts.put(Draft.of(entry))
    take(drafts, signing.signed(edits))
    take(drafts, places.assigned(drafts))
    changed = {drafts[one.step.target].id for one in edits if one.step.target in drafts}
    edited = {entry.id: entry for entry in drafts.entries() if entry.id in changed}
    return [edited.get(entry.id, entry) for entry in entries]
