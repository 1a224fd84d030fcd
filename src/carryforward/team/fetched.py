"""On a laptop that is connected to a team's server, its entries stand beside this laptop's own."""

from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from carryforward.entries import places, signing
from carryforward.entries.draft import Draft, Drafts
from carryforward.entries.entry import Entry, Sharing, by_any_id
from carryforward.entries.fold import take
from carryforward.entries.ledger import RECORDS, Effect, Ledger
from carryforward.entries.steps import Amend, Keep, Retire
from carryforward.entries.writes import Write
from carryforward.project.workspace import Workspace
from carryforward.store import derived, journal
from carryforward.store.records import Journal
from carryforward.team.messages import Position

_TRIGGERS = ("bring_when", "do_not_bring_when")


class Fetched(Struct):
    """Kept with the derived rows, so forgetting wipes it and it is fetched again."""

    position: Position = Position()
    entries: list[Entry] = []
    journal: int = 0  # the last of this laptop's records that it has taken into account


def last(connection: Connection, space: Workspace) -> Fetched:
    return next(iter(derived.of(connection, space.project, Fetched)), Fetched())


def with_the_teams(space: Workspace, own: list[Entry]) -> list[Entry]:
    """The team's entries, this laptop's that are not among them, and the person's own from their other machines."""
    if not (member := space.member()):
        return own
    with space.database.reading() as connection:
        fetched = last(connection, space)
        unsent = {row.body for row in journal.since(connection, space.project, fetched.journal, [Write.__name__])}
    mine = by_any_id(own)
    theirs = [kept for entry in fetched.entries if (kept := _beside(entry, mine, member.person))]
    effects = Ledger(space.journal(*RECORDS).by("")).effects
    theirs = _edited(theirs, [one for one in effects if _is_only_here(one, unsent, mine)])
    seen, files = by_any_id(theirs), {entry.file for entry in theirs if entry.file}
    added = (replace(entry, by=member.person) for entry in own if seen.keys().isdisjoint(entry.ids))
    return [
        *theirs,
        *(
            replace(one, file=f"{one.file.removesuffix('.md')}-{one.id}.md") if one.file in files else one
            for one in added
        ),
    ]


def _beside(entry: Entry, mine: Mapping[str, Entry], person: str) -> Entry | None:
    """None where this laptop's own is the one to give. The team's copy gets back what was kept from the team."""
    if not (own := next(filter(None, map(mine.get, entry.ids)), None)):
        return entry
    is_taken_back = own.sharing is Sharing.KEPT and all(span.by in ("", person) for span in entry.provenance)
    if entry.sharing is not Sharing.SHARED or is_taken_back:
        return None
    local = {span.quote: span for span in own.provenance}
    # What they set while the team could not see it.
    steered = {name: getattr(own, name) for name in _TRIGGERS if name in own.by_hand and name not in entry.by_hand}
    return replace(
        entry,
        **steered,
        kept=own.kept if entry.kept is None else entry.kept,
        provenance=(
            *(local.pop(span.quote, span) if span.by == person else span for span in entry.provenance),
            *local.values(),
        ),
        said_in=max(entry.said_in, own.said_in),
        guard=own.guard,
    )


def _is_only_here(effect: Effect, unsent: Collection[str], mine: Mapping[str, Entry]) -> bool:
    """A guard, a change that is still to be sent, or one to a teammate's entry that never will be."""
    step, write = effect.step, effect.write
    if not (effect.authority.has_person and isinstance(step, Amend | Keep | Retire)):
        return False
    if isinstance(step, Amend) and (step.scope or step.guard is not None):
        return step.guard is not None
    return step.target not in mine if write.private else Journal.row(write)[1] in unsent


def _edited(entries: list[Entry], edits: Sequence[Effect]) -> list[Entry]:
    """The person's edit shows at once, and lasts through an outage. The server has the last word once it is sent."""
    if not edits:
        return entries
    drafts = Drafts()
    for entry in entries:
        drafts.put(Draft.of(entry))
    take(drafts, signing.signed(edits))
    take(drafts, places.assigned(drafts))
    changed = {drafts[one.step.target].id for one in edits if one.step.target in drafts}
    edited = {entry.id: entry for entry in drafts.entries() if entry.id in changed}
    return [edited.get(entry.id, entry) for entry in entries]
