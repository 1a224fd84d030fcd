"""The log of every deliberate change, from which any can be undone."""

from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from carryforward.edits.writing import planning, require_person
from carryforward.entries.entry import LOG, PERSON, Author, by_any_id
from carryforward.entries.ledger import RECORDS, Ledger
from carryforward.entries.steps import spelled_out
from carryforward.entries.writes import Settled, Undone
from carryforward.errors import CarryError
from carryforward.project import lookup, withheld, write_log
from carryforward.project.workspace import Workspace
from carryforward.review import approval, describing


class Logged(Struct, kw_only=True):
    id: str
    time: datetime
    author: Author
    title: str
    state: str  # done, undone, waiting, lapsed, replaced, approved or rejected
    diff: str = ""
    was: list[str] = []  # the words that it replaced
    targets: list[str] = []  # the entries, files and hand-overs that it is about


def every(space: Workspace) -> list[Logged]:
    """Every deliberate change, newest first."""
    journal, entries, hidden = space.journal(*RECORDS), by_any_id(space.entries()), withheld.withheld(space)
    known = Ledger(journal)
    queued = {write.id for write in write_log.queue(space, known)}
    found: dict[str, Logged] = {}

    def add(change: Logged) -> None:
        if not hidden(f"{change.title}\n{change.diff}"):
            found[change.id] = replace(change, state="undone") if change.id in known.undone else change

    for write in known.writes:
        state = "done" if not known.why_held(write) else "waiting" if write.id in queued else "lapsed"
        state, steps = "replaced" if write.id in known.redrafted else state, write.steps
        if answer := known.answers.get(write.id):
            state, steps = "approved" if answer.approved else "rejected", answer.steps or steps
        add(
            Logged(
                id=write.id,
                time=write.time,
                author=known.author_of(write),
                title=describing.title(steps, entries),
                state=state,
                diff=describing.diff(steps, entries, ref=LOG + write.id),
                was=describing.old_words(LOG + write.id, steps, entries),
                targets=list(dict.fromkeys(part.target for step in steps for part in spelled_out(step))),
            )
        )
    answers: list[Settled | Undone] = [*journal.of(Settled), *journal.of(Undone)]
    for one in answers:
        verb = "undo" if isinstance(one, Undone) else "approve" if one.approved else "reject"
        if about := found.get(one.target):
            author, title = Author(one.author, one.by, "review"), f"{verb}: {about.title}"
            add(Logged(id=one.id, time=one.time, author=author, title=title, state="done", targets=about.targets))
    return sorted(found.values(), key=lambda one: one.time)[::-1]


def named(space: Workspace, name: str) -> Logged:
    found = [one for one in every(space) if lookup.abbreviates(name, one.id)]
    if len(found) != 1:
        which = "More than one change has an id that begins" if found else "There is no change with the id"
        raise CarryError(f"{which} {name}. `carry review --log` lists them.")
    return found[0]


def undo(space: Workspace, name: str, author: Author = PERSON) -> Logged:
    """As if it had never been made. Undoing an approval or a rejection puts the proposal back in the queue."""
    require_person(author)
    with planning(space, author):
        change = named(space, name)
        approval.require_a_say(space, change.author.name)
        if change.state == "undone":
            raise CarryError(f"{change.id} is undone already. To have it back, undo the line of the log that says so.")
        # A rejected proposal changed nothing, so what there is to take back is the rejection.
        target = write_log.ledger(space).answers[change.id].id if change.state == "rejected" else change.id
        space.record(Undone(time=space.now(), id=write_log.new_id(), target=target, by=author.name))
        space.refresh(alone=True)
    return change
