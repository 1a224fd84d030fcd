"""Turns an entry's guard on or off, or lifts it for one session."""

from collections.abc import Sequence

from carryforward.edits import writing
from carryforward.edits.writing import Receipt
from carryforward.entries import guarding
from carryforward.entries.entry import PERSON, Author, Entry, Guard
from carryforward.entries.steps import Amend
from carryforward.errors import CarryError
from carryforward.hook import disk, log
from carryforward.kinds import Status, Tier
from carryforward.project import identity, lookup
from carryforward.project.workspace import Workspace

LIMIT = "A guard is a reminder with teeth, not a sandbox: a script that does the same is not stopped."


def turn_on(space: Workspace, name: str, edits: Sequence[str], runs: Sequence[str], author: Author = PERSON) -> Receipt:
    """In place of the guard that it has. Given nothing to stop, it takes the model's proposal."""
    top = identity.checkout(space.database, space.project)
    guard = guarding.checked(
        (f"/{glob.removeprefix(f'{top}/')}" if top and glob.startswith(f"{top}/") else glob for glob in edits), runs
    )
    with writing.planning(space, author) as plan:
        entry = lookup.named(space, name)
        if entry.status is not Status.ACTIVE:
            raise CarryError(f"Entry {entry.id} is not in force: {entry.status_reason}. A guard ends with its entry.")
        if not (guard := guard or entry.proposed_guard or entry.guard):
            raise CarryError(
                "Say what to stop: files that must not change (--edits), or commands that must not run (--runs)."
            )
        # Being obeyed leaves no trace of use, so it must not fade.
        step = Amend(target=entry.id, guard=guard, tier=Tier.LONG_TERM if entry.fades_after else None)
        return writing.submit(space, plan, [] if guard == entry.guard else [step], author)


def turn_off(space: Workspace, name: str, author: Author = PERSON) -> Receipt:
    """It also declines a proposal."""
    with writing.planning(space, author) as plan:
        entry = lookup.named(space, name)
        steps = [Amend(target=entry.id, guard=Guard())] if entry.guard or entry.proposed_guard else []
        return writing.submit(space, plan, steps, author)


def lift(space: Workspace, name: str) -> str:
    """For the session that it stopped last, whose id it gives."""
    home, entry = str(space.home), lookup.named(space, name)
    sessions = [path.name for path in space.home.glob(f"live/{log.FOLDER}/*")]
    stops = [
        (line["time"], session)
        for session in sessions
        for line in log.Log(home, session).lines
        if line["read"] == log.STOP and not line["items"].keys().isdisjoint(entry.ids)
    ]
    if not (entry.guard and stops):
        raise CarryError(f"No guard of {entry.id} has stopped a session. In one, send the line: lift guard {entry.id}")
    if not disk.touch(disk.lifted_file(home, max(stops)[1], entry.id)):
        raise CarryError(f"Nothing can be written in {home}.")
    return max(stops)[1]


def next_session(entry: Entry) -> str:
    return f"Sessions are stopped from {entry.guard}. {LIMIT}" if entry.guard else "It stops no tool call."
