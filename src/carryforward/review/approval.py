"""The person's review of held writes."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from carryforward.edits.writing import planning, require_person
from carryforward.entries import merging, paths
from carryforward.entries.entry import PERSON, Author, Span, by_any_id
from carryforward.entries.ledger import Ledger, drafted_files
from carryforward.entries.proposals import editable, is_moot, words_of
from carryforward.entries.steps import Dismiss, Put
from carryforward.entries.writes import Settled, Write
from carryforward.errors import CarryError
from carryforward.project import lookup, withheld, write_log
from carryforward.project.workspace import Workspace
from carryforward.recall import offered, reach
from carryforward.review import describing, origins
from carryforward.tree.planner import cleaned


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


def proposals(space: Workspace) -> list[Proposal]:
    """Those that wait, most important first."""
    known, hidden = write_log.ledger(space), withheld.withheld(space)
    entries, sessions = by_any_id(space.entries()), origins.Sessions(space)
    found = []
    for write in write_log.queue(space, known):
        diff = describing.diff(write.steps, entries, known.files)
        if not diff or is_moot(write.steps, entries) or hidden(f"{diff}\n{write.because}"):
            continue
        if all(isinstance(step, Dismiss) and not offered.named(space, step.target) for step in write.steps):
            continue  # no session would get that hand-over anyway
        span, warning = sessions.behind(write, known.witness(write))
        found.append(
            Proposal(
                id=write.id,
                time=write.time,
                author=known.author_of(write),
                title=describing.title(write.steps, entries),
                reason=known.why_held(write),
                diff=diff,
                text=_editable_text(write, known),
                because=write.because,
                prompted_by=span,
                warning="; ".join(filter(None, [_earlier_rejection(write, known), warning])),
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
    require_person(author)
    with planning(space, author) as plan:
        write = _waiting(write_log.ledger(space), name)
        if (at := editable(write.steps)) is None:
            raise CarryError(f"Proposal {write.id} has no words to edit. Approve or reject it.")
        steps, step = list(write.steps), write.steps[at]
        if isinstance(step, Put) and step.target == paths.AGENTS:
            theirs = merging.applied(merging.reworded(step, cleaned(text)), plan.files.get(step.target))
            steps[at : at + 1] = plan.put(step.target, theirs)
        elif isinstance(step, Put):
            steps[at : at + 1] = plan.save(step.target, text)
        else:
            steps[at] = replace(step, text=plan.add(text).text)
        answer = _answer(space, write, author, approved=bool(steps))
        space.record(replace(answer, steps=tuple(steps)))
        space.refresh(alone=True)


def require_a_say(space: Workspace, by: str) -> None:
    """An answer to a change of the team's cannot stay on one laptop: a better token would send it later."""
    if by and reach.only_reads(space):
        raise CarryError("This laptop's token may only read, so it cannot approve, reject or undo for the team.")


def _settle(space: Workspace, names: Sequence[str], author: Author, *, approved: bool) -> None:
    require_person(author)
    with planning(space, author):
        known = write_log.ledger(space)
        writes = {write.id: write for write in (_waiting(known, name) for name in names)}
        space.record(
            *(_answer(space, write, author, approved=approved) for write in known.writes if write.id in writes)
        )
        space.refresh(alone=True)


def _answer(space: Workspace, write: Write, author: Author, *, approved: bool) -> Settled:
    require_a_say(space, write.by)
    return Settled(time=space.now(), id=write_log.new_id(), target=write.id, approved=approved, by=author.name)


def _waiting(known: Ledger, name: str) -> Write:
    found = [write for write in known.waiting if lookup.abbreviates(name, write.id)]
    if not found and (later := [new for old, new in known.redrafted.items() if lookup.abbreviates(name, old)]):
        raise CarryError(f"A later draft, {later[0].id}, has replaced {name}.")
    if len(found) != 1:
        raise CarryError(f"No one proposal with the id {name} waits. `carry review` lists those that do.")
    return found[0]


def _editable_text(write: Write, known: Ledger) -> str:
    if (at := editable(write.steps)) is None:
        return ""
    step = write.steps[at]
    if isinstance(step, Put) and step.target != paths.AGENTS:
        return merging.applied(step, known.files.get(step.target)) or ""
    return words_of(step) or ""


def _earlier_rejection(write: Write, known: Ledger) -> str:
    drafts = [one for one in known.rejected if one.id in known.answers and drafted_files(one) & drafted_files(write)]
    if not drafts:
        return ""
    return f"you rejected another draft of this file on {known.answers[drafts[-1].id].time:%Y-%m-%d} ({drafts[-1].id})"
