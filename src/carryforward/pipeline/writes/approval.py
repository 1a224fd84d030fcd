"""The person's review of held writes, and the log from which any change can be undone."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from carryforward.gate.writes import RefusedError
from carryforward.pipeline.consolidate import consolidate
from carryforward.pipeline.forget import withheld
from carryforward.pipeline.workspace import Workspace
from carryforward.pipeline.writes import origins, write_log
from carryforward.pipeline.writes.writing import planning
from carryforward.records.entry import Span, by_any_id
from carryforward.records.errors import CarryError
from carryforward.records.journal import Archived, Verdict
from carryforward.records.kinds import Authority
from carryforward.records.writing import PERSON, Author, Keep, Put, Restore, Retire, Settled, Step, Undone, Write
from carryforward.tree import merging
from carryforward.tree import proposals as held
from carryforward.tree.ledger import RECORDS, RULINGS, Ledger, ruling_id

_SHORTEST_ID = 4


class Proposal(Struct, kw_only=True):
    id: str
    time: datetime
    author: Author
    title: str
    reason: str  # why it waits
    diff: str  # what approving it would change now; lines begin with +, - or a space
    text: str  # what `edit` replaces; empty where there is nothing to edit
    because: str  # the author's own account, which proves nothing
    prompted_by: Span | None = None  # from the transcript
    warning: str = ""  # where the transcript shows its words coming from somebody other than the person


class Logged(Struct, kw_only=True):
    id: str
    time: datetime
    author: Author
    title: str
    state: str  # done, undone, waiting, lapsed, approved or rejected
    diff: str = ""


def proposals(space: Workspace) -> list[Proposal]:
    """Those that wait, most important first."""
    known, hidden = write_log.ledger(space), withheld.withheld(space)
    entries, sessions = by_any_id(space.entries()), origins.Sessions(space)
    found = []
    for write in write_log.queue(space, known):
        diff = held.diff(write.steps, entries, known.files)
        if not diff or held.is_moot(write.steps, entries) or hidden(f"{diff}\n{write.because}"):
            continue
        span, warning = sessions.behind(write, known.witness(write))
        found.append(
            Proposal(
                id=write.id,
                time=write.time,
                author=_author(write, known),
                title=held.title(write.steps, entries),
                reason=known.why_held(write),
                diff=diff,
                text=_wording(write, known),
                because=write.because,
                prompted_by=span,
                warning=warning,
            )
        )
    return found


def approve(space: Workspace, names: Sequence[str], author: Author = PERSON) -> None:
    """By their ids. One that has lapsed can still be approved."""
    _settle(space, names, author, approved=True)


def reject(space: Workspace, names: Sequence[str], author: Author = PERSON) -> None:
    """What was rejected cannot be proposed again."""
    _settle(space, names, author, approved=False)


def edit(space: Workspace, name: str, text: str, author: Author = PERSON) -> None:
    """Approves the person's own version of a proposal's `text`."""
    _require_person(author)
    with planning(space, author) as plan:
        write = _waiting(write_log.ledger(space), name)
        if not (wording := held.wording(write.steps)):
            raise CarryError(f"Proposal {write.id} has no words to edit. Approve or reject it.")
        steps, step = list(write.steps), write.steps[wording[0]]
        if isinstance(step, Put):
            steps[wording[0] : wording[0] + 1] = plan.save(step.target, text)
        else:
            steps[wording[0]] = replace(step, text=plan.add(text).text)
        answer = _answer(space, write, author, approved=bool(steps))
        space.record(replace(answer, steps=tuple(steps)))
        consolidate(space, alone=True)


def log(space: Workspace) -> list[Logged]:
    """Every deliberate change, newest first."""
    journal, entries, hidden = space.journal(*RECORDS, *RULINGS), by_any_id(space.entries()), withheld.withheld(space)
    known = Ledger(journal)
    queued = {write.id for write in write_log.queue(space, known)}
    found: dict[str, Logged] = {}

    def add(name: str, time: datetime, author: Author, title: str, state: str = "done", diff: str = "") -> None:
        if not hidden(f"{title}\n{diff}"):
            state = "undone" if name in known.undone else state
            found[name] = Logged(id=name, time=time, author=author, title=title, state=state, diff=diff)

    for write in known.writes:
        state = "done" if not known.why_held(write) else "waiting" if write.id in queued else "lapsed"
        steps = write.steps
        if answer := known.answers.get(write.id):
            state, steps = "approved" if answer.approved else "rejected", answer.steps or steps
        add(write.id, write.time, _author(write, known), held.title(steps, entries), state, held.diff(steps, entries))
    for ruling in (ruling for kind in RULINGS for ruling in journal.of(kind)):
        step: Step = (Retire if isinstance(ruling, Archived) else Restore)(target=ruling.target)
        step = Keep(target=ruling.target, keep=ruling.keep) if isinstance(ruling, Verdict) else step
        add(ruling_id(ruling), ruling.time, Author(ruling.author, ruling.by), held.title([step], entries))
    answers: list[Settled | Undone] = [*journal.of(Settled), *journal.of(Undone)]
    for one in answers:
        verb = "undo" if isinstance(one, Undone) else "approve" if one.approved else "reject"
        if about := found.get(one.target):
            add(one.id, one.time, Author(one.author, one.by, "review"), f"{verb}: {about.title}")
    return sorted(found.values(), key=lambda one: one.time)[::-1]


def logged(space: Workspace, name: str) -> Logged:
    found = [one for one in log(space) if len(name) >= _SHORTEST_ID and one.id.startswith(name)]
    if len(found) != 1:
        which = "More than one change has an id that begins" if found else "There is no change with the id"
        raise CarryError(f"{which} {name}. `carry review --log` lists them.")
    return found[0]


def undo(space: Workspace, name: str, author: Author = PERSON) -> Logged:
    """As if it had never been made. Undoing an approval or a rejection puts the proposal back in the queue."""
    _require_person(author)
    with planning(space, author):
        change = logged(space, name)
        if change.state == "undone":
            raise CarryError(f"{change.id} is undone already. To have it back, undo the line of the log that says so.")
        space.record(Undone(time=space.now(), id=write_log.new_id(), target=change.id, by=author.name))
        consolidate(space, alone=True)
    return change


def _settle(space: Workspace, names: Sequence[str], author: Author, *, approved: bool) -> None:
    _require_person(author)
    with planning(space, author):
        known = write_log.ledger(space)
        writes = {write.id: write for write in (_waiting(known, name) for name in names)}
        space.record(
            *(_answer(space, write, author, approved=approved) for write in known.writes if write.id in writes)
        )
        consolidate(space, alone=True)


def _answer(space: Workspace, write: Write, author: Author, *, approved: bool) -> Settled:
    return Settled(time=space.now(), id=write_log.new_id(), target=write.id, approved=approved, by=author.name)


def _waiting(known: Ledger, name: str) -> Write:
    found = [write for write in known.waiting if len(name) >= _SHORTEST_ID and write.id.startswith(name)]
    if len(found) != 1:
        raise CarryError(f"No one proposal with the id {name} waits. `carry review` lists those that do.")
    return found[0]


def _wording(write: Write, known: Ledger) -> str:
    if not (wording := held.wording(write.steps)):
        return ""
    step = write.steps[wording[0]]
    return (merging.applied(step, known.files.get(step.target)) or "") if isinstance(step, Put) else wording[1]


def _author(write: Write, known: Ledger) -> Author:
    call = known.witness(write)
    return Author(
        Authority.AGENT if call else write.author, write.by, write.door, call.session if call else write.session
    )


def _require_person(author: Author) -> None:
    if not author.is_person:
        raise RefusedError("Only the person can approve, reject or undo.")
