"""Picks the piece of work that a session opens with, and adds what only the moment can tell."""

from __future__ import annotations

import os

from carryforward.hook import disk
from carryforward.hook.jobs import Queue

TYPE_CHECKING = False
if TYPE_CHECKING:
    from carryforward.hook.place import Place
    from carryforward.hook.shapes import Piece

FILE = "handover.json"  # in the project's cache, the latest piece first
HEADING = "## Where the last work stopped"
OWN_HEADING = "## Where this session's work stood"
PAST = "A record, not a task: resume it only if asked."
_UNITS = (("year", 365 * 86400), ("month", 30 * 86400), ("day", 86400), ("hour", 3600), ("minute", 60))
_GRACE = 5  # seconds between a commit and the log's line for it
_MOST_BRANCHES, _LONGEST_BRANCH = 3, 28  # names; bytes
_TRUNKS = ("main", "master", "trunk", "develop")
_OTHERS_FOR = 30 * 86400  # seconds


def pieces(home: str, project: str) -> list[Piece]:
    found = disk.load(os.path.join(home, "cache", project, FILE))
    return [one for one in found if not disk.is_private(home, one["session"])] if isinstance(found, list) else []


def chosen(found: list[Piece], place: Place | None) -> Piece | None:
    """The last on this branch. Else the last in this worktree, which is where a new branch was made from."""
    if not place or not place.is_a_repository:
        return next(iter(found), None)
    here = [one for one in found if not one["folder"] or place.is_worktree_of(one["folder"])]
    for one in found if place.branch else ():
        # Work that was merged or given up is the main branch's to hear of, and no other's.
        has_ended_here = _was_merged_here(one, place) or (place.branch in _TRUNKS and _is_over(one, place))
        if one["branch"] == place.branch or (one in here and (not one["branch"] or has_ended_here)):
            return one
    return next(iter(here), None)


def text(home: str, found: list[Piece], place: Place | None, now: float) -> str:
    """`place` is None outside the project's repository."""
    piece = chosen(found, place)
    since, others = _since(piece, home, place) if piece and piece["text"] else "", _others(found, piece, place, now)
    if not piece or not piece["text"]:
        return f"{HEADING}\n{others}" if others else ""
    body = piece["short"] if since or others else piece["text"]
    return "\n".join(filter(None, [HEADING, f"{PAST} {origin(piece, now)}", body, since, others]))


def own(found: list[Piece], session: str) -> str:
    """After a compaction."""
    piece = next((one for one in found if session and one["session"] == session and one["text"]), None)
    return f"{OWN_HEADING}\nBefore it was compacted ({piece['ref']}).\n{piece['text']}" if piece else ""


def origin(piece: Piece, now: float) -> str:
    branch = f"branch {_named(piece['branch'])}" if piece["branch"] else ""
    facts = ", ".join(filter(None, [_age(now - piece["ended"]) if piece["ended"] else "", piece["agent"], branch]))
    return f"{facts[:1].upper()}{facts[1:]} ({piece['ref']}).".lstrip()


def _age(seconds: float) -> str:
    for unit, length in _UNITS:
        if (number := int(seconds // length)) > 0:
            return f"{number} {unit}{'s' if number > 1 else ''} ago"
    return "just now"


def _named(branch: str) -> str:
    start = branch.encode()[:_LONGEST_BRANCH].decode(errors="ignore")
    return branch if start == branch else f"{start}…"


def _is_over(piece: Piece, place: Place) -> bool:
    return piece["merged"] or place.lacks(piece["branch"]) or _was_merged_here(piece, place)


def _was_merged_here(piece: Piece, place: Place) -> bool:
    return any(move.startswith(f"merge {piece['branch']}:") for move in place.moves_since(place.branch, piece["ended"]))


def _since(piece: Piece, home: str, place: Place | None) -> str:
    if Queue(home).is_at_work(piece["session"]):
        return "- That session is still at work."
    if not place or not piece["ended"] or not (branch := piece["branch"] or place.branch):
        return ""
    if piece["merged"] or _was_merged_here(piece, place):
        return "- Since then, that branch has been merged."
    if place.lacks(branch):
        return "- Since then, that branch has been deleted."
    moves = place.moves_since(branch, piece["ended"] + _GRACE)
    return "- Since then, the branch has had later commits." if moves else ""


def _others(found: list[Piece], piece: Piece | None, place: Place | None, now: float) -> str:
    if not place or not place.branch:
        return ""
    latest = {one["branch"]: one for one in reversed(found)}
    names = [
        _named(one["branch"])
        for one in found
        if one is latest[one["branch"]]
        and one["branch"] not in ("", place.branch, piece["branch"] if piece else "")
        and one["unfinished"]
        and now - one["ended"] < _OTHERS_FOR
        and not _is_over(one, place)
    ]
    more = f" and {len(names) - _MOST_BRANCHES} more" if names[_MOST_BRANCHES:] else ""
    return f"- Unfinished on other branches: {', '.join(names[:_MOST_BRANCHES])}{more}." if names else ""
