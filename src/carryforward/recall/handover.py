"""Where work stopped: the file that the hook serves it from, and the longer account for someone who asks."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from carryforward.distill.model import answered
from carryforward.distill.model.answered import Reading
from carryforward.entries.card import Card
from carryforward.entries.digest import Digest
from carryforward.entries.entry import Span, without_lines
from carryforward.entries.history import UNDATED, History
from carryforward.hook import disk, handover
from carryforward.hook.place import Place
from carryforward.hook.shapes import Piece
from carryforward.kinds import Kind, Status
from carryforward.project import withheld, write_log
from carryforward.project.workspace import Workspace
from carryforward.recall import cards
from carryforward.recall.fence import defused
from carryforward.repository.observed import Fate, Observed, Seen
from carryforward.store.files import write_whole
from carryforward.text import fingerprint, one_line

_ROOM, _SHORT_ROOM = 200, 160  # tokens; the hook's own words take the rest of 250
_MOST_SESSIONS, _MOST_BRANCHES = 12, 30
_AGENTS = {"claude-code": "Claude Code", "codex": "Codex", "gemini": "Gemini CLI", "opencode": "OpenCode"}


class Worked(Struct, frozen=True):
    card: Card
    session: Digest


def latest_first(space: Workspace, history: History) -> list[Worked]:
    """`history` is as it may be shown."""
    journal, is_withheld, home = space.journal(Reading), withheld.withheld(space), str(space.home)
    read, theses = answered.events_read(journal), answered.theses(journal)
    ended = (one for one in space.entries() if one.kept is False or (one.valid_to and one.status is not Status.ACTIVE))
    taken_back = [span for entry in ended if entry.kind is not Kind.OPEN_LOOP for span in entry.provenance]
    found: list[Worked] = []
    for digest in history.sessions:
        own = [] if not digest.cards or disk.is_private(home, digest.session_id) else list(digest.cards)
        thesis = theses.get(digest.name, "")
        outcome, left = answered.outcome_and_next(thesis)
        if own and left and own[-1].last_event in read and not is_withheld(thesis):
            own[-1] = replace(own[-1], outcome=outcome, next=left)
        found += [Worked(_without(card, taken_back), digest) for card in own]
    found.sort(key=lambda one: one.card.ended or UNDATED)
    # A fork has a copy of each card, and takes the last of them further.
    last = {one.card.id: one for one in found}
    return [one for one in reversed(found) if last[one.card.id] is one]


def _without(card: Card, spans: Sequence[Span]) -> Card:
    """A rule that was dropped or replaced must not come back as part of a request."""
    session = without_lines(card.ref)
    for quote in (one_line(span.quote) for span in spans if span.ref.startswith(session)):
        asked, then_asked, left = (text.replace(quote, "…") for text in (card.asked, card.then_asked, card.left))
        card = replace(card, asked=asked, then_asked=then_asked, left=left)
    return card


def publish(space: Workspace, history: History) -> None:
    found = latest_first(space, history)
    by_session = list({one.session.name: one for one in reversed(found)}.values())
    by_branch = list({one.card.branch: one for one in reversed(found)}.values())
    wanted = {id(one) for one in (*_newest(by_session, _MOST_SESSIONS), *_newest(by_branch, _MOST_BRANCHES))}
    seen, dismissed = Seen.of(space.journal(Observed).of(Observed)), write_log.ledger(space).dismissed
    pieces = [as_piece(one, seen) for one in found if id(one) in wanted]
    for piece in (one for one in pieces if one["id"] in dismissed):
        piece["text"], piece["short"], piece["unfinished"] = "", "", False
    write_whole(space.cache / handover.FILE, msgspec.json.encode(pieces).decode())


def _newest(found: Sequence[Worked], most: int) -> list[Worked]:
    return sorted(found, key=lambda one: one.card.ended or UNDATED)[-most:]


def as_piece(worked: Worked, seen: Seen) -> Piece:
    card, branch = worked.card, seen.branches.get(worked.card.branch)
    earlier = [one for one in worked.session.cards if one.id != card.id]
    before = earlier[-1] if earlier and card.id == worked.session.cards[-1].id else None
    return Piece(
        id=fingerprint(card.id, card.last_event),  # work that goes on is no longer dismissed
        session=worked.session.session_id,
        agent=_AGENTS.get(worked.session.agent, ""),
        ref=card.ref,
        ended=card.ended.timestamp() if card.ended else 0,
        branch=defused(one_line(card.branch)),
        folder=worked.session.folder,
        text=defused(cards.lines(card, _ROOM, before)),
        short=defused(cards.lines(card, _SHORT_ROOM, before)),
        unfinished=card.is_unfinished,
        merged=bool(branch and branch.fate is Fate.MERGED),
    )


def place(space: Workspace) -> Place | None:
    """The current folder's, if it belongs to the project."""
    try:
        here = Place(str(Path.cwd()))
    except OSError:  # it has been deleted
        return None
    return here if here.project(str(space.home)) == space.project.id else None


def opening(space: Workspace) -> tuple[str, str]:
    """What a session that opened here and now would be told, and the id by which that is dismissed."""
    home, here = str(space.home), place(space)
    found = handover.pieces(home, space.project.id) if space.database.access is None else []
    piece = handover.chosen(found, here)
    return handover.text(home, found, here, space.now().timestamp()), piece["id"] if piece and piece["text"] else ""
