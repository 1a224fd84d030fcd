"""What `carry doctor` says of the tree: each check gives whether all is well, a detail, and a fix."""

from collections import Counter
from collections.abc import Iterator

from carryforward.entries.steps import BY_TENDING
from carryforward.kinds import Authority
from carryforward.project import write_log
from carryforward.project.workspace import Workspace
from carryforward.recall import standing
from carryforward.store import archive
from carryforward.text import count
from carryforward.tree.disk import Mirror
from carryforward.tree.mirroring import take_edits

_RECENT = 10  # sessions

Verdict = tuple[bool, str, str]


def files(space: Workspace) -> Iterator[Verdict]:
    take_edits(space)
    for problem in Mirror(space.tree).problems():
        yield False, f"{space.tree / problem}", "Mend the file, or delete it to get its last good version back."
    known = write_log.ledger(space)
    if lines := standing.overflow(known.files):
        detail = f"{count(lines, 'line')} of the instructions are over their budget, and no session is given them"
        yield False, detail, "Shorten them with `carry edit instructions`, or run `carry tend` and `carry review`."
    if waiting := len(write_log.queue(space, known)):
        yield True, f"{count(waiting, 'proposal')} waiting", "`carry review` shows what they would change."


def writes(space: Workspace) -> Iterator[Verdict]:
    """An agent that never writes has most likely not been shown the tools."""
    with space.database.reading() as connection:
        known = {one.session_id: one.started for one in archive.every(connection, space.project) if one.started}
    sessions = sorted(known, key=known.__getitem__)[-_RECENT:]
    made = [w for w in write_log.ledger(space).writes if w.author is not Authority.PERSON and w.door != BY_TENDING]
    # An offer for the brief comes with the entry that it offers, and is no write of its own.
    firsts = {(write.steps[0].target, write.time): write for write in made}.values()
    by_session = Counter(
        write.session or next((name for name in reversed(sessions) if known[name] <= write.time), "")
        for write in firsts
    )
    if sessions:
        each = ", ".join(str(by_session[name]) for name in sessions)
        total = sum(by_session[name] for name in sessions)
        detail = f"{total / len(sessions):.1f} a session by agents, over the last {len(sessions)} ({each})"
        yield True, detail, "" if total else "Agents write through the MCP server, which `carry install` sets up."
