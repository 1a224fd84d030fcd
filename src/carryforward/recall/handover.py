"""Where work stopped: the file that the hook serves it from, and the longer account for someone who asks."""

import re
from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from carryforward.claims.classifying import is_standing_order
from carryforward.distill.model import answered
from carryforward.distill.model.answered import Reading
from carryforward.entries.card import Card
from carryforward.entries.digest import Digest
from carryforward.entries.history import UNDATED, History
from carryforward.hook import disk, handover
from carryforward.hook.place import Place
from carryforward.hook.shapes import Piece
from carryforward.project import withheld, write_log
from carryforward.project.workspace import Workspace
from carryforward.recall import cards
from carryforward.recall.fence import defused
from carryforward.recall.truth import Truth
from carryforward.repository.observed import Fate, Observed, Seen
from carryforward.store.files import write_whole
from carryforward.text import fingerprint, one_line

_ROOM, _SHORT_ROOM = 200, 160  # tokens; the hook's own words take the rest of 250
_MOST_SESSIONS, _MOST_BRANCHES = 12, 30
_DENIAL = re.compile(r"(?:\b(?:not|no|neither)\b|n't\b)[^.,;]{0,50}|\bun(?:committed|tested)", re.IGNORECASE)
_AGENTS = {"claude-code": "Claude Code", "codex": "Codex", "gemini": "Gemini CLI", "opencode": "OpenCode"}
_AGENTS |= {"copilot-cli": "Copilot", "cursor": "Cursor"}


class Worked(Struct, frozen=True):
    card: Card
    session: Digest
    before: Card | None  # in the same session


def latest_first(space: Workspace, history: History) -> list[Worked]:
    """`history` is as it may be shown."""
    journal, truth = space.journal(Reading), Truth(space.entries(), withheld.withheld(space))
    read, theses = answered.events_read(journal), answered.theses(journal)
    found: list[Worked] = []
    for digest in history.sessions:
        if not digest.cards or disk.is_private(str(space.home), digest.session_id):
            continue
        own, thesis = list(filter(None, map(truth.screened, digest.cards))), theses.get(digest.name, "")
        outcome, left = answered.outcome_and_next(thesis)
        if own and left and own[-1].last_event in read and not (truth.withheld(thesis) or is_standing_order(thesis)):
            own[-1] = own[-1] if _denies_its_facts(thesis, own[-1]) else replace(own[-1], outcome=outcome, next=left)
        found += [Worked(card, digest, before) for before, card in zip([None, *own], own, strict=False)]
    found.sort(key=lambda one: one.card.ended or UNDATED)
    # A fork has a copy of each card, and takes the last of them further.
    last = {one.card.id: one for one in found}
    return [one for one in reversed(found) if last[one.card.id] is one]


def _denies_its_facts(wording: str, card: Card) -> bool:
    """A model is shown no tool call, so it may call work untested or uncommitted that the log shows to be neither."""
    denied = " ".join(_DENIAL.findall(wording)).casefold()
    is_committed, is_checked = card.commit and not card.is_uncommitted, card.check and card.check.passed
    return bool((is_committed and "commit" in denied) or (is_checked and "test" in denied))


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
    return Piece(
        id=fingerprint(card.id, card.ref),  # work that goes on is no longer dismissed
        session=worked.session.session_id,
        agent=_AGENTS.get(worked.session.agent, ""),
        ref=card.ref,
        ended=card.ended.timestamp() if card.ended else 0,
        branch=defused(one_line(card.branch)),
        folder=worked.session.folder,
        text=defused(cards.lines(card, _ROOM, worked.before)),
        short=defused(cards.lines(card, _SHORT_ROOM, worked.before)),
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
