"""Transcripts, opened at the words that something cites."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace
from starlette.responses import Response

from carryforward.distill.rules.extractor import shown_history
from carryforward.entries.card import Card
from carryforward.entries.entry import Ref, transcript_name
from carryforward.project import lookup
from carryforward.project.workspace import Workspace
from carryforward.recall import cards, handover, unshared
from carryforward.records.session import ACT_LABELS, Act, Event
from carryforward.store import archive, projects
from carryforward.upkeep import model_status
from carryforward.web import marks
from carryforward.web.visit import NotFoundError, Visit

_SESSIONS_A_PAGE = 15
_MOST_CALLS = 50  # in one fold
_AROUND = 1500  # characters shown of a message, on each side of the marked words


@dataclass
class Block:
    """A message, or a run of tool calls."""

    events: list[Event]
    cited: list[Event] = field(default_factory=list)
    pieces: marks.Pieces = field(default_factory=list)
    clipped: int = 0  # characters


def listing(visit: Visit) -> Response:
    history = shown_history(visit.space)
    work: dict[str, list[Card]] = defaultdict(list)
    for one in handover.latest_first(visit.space, history):
        work[one.session.name].append(one.card)
    return visit.render(
        "sessions.html",
        page=visit.paged(history.sessions[::-1], _SESSIONS_A_PAGE),
        work=work,
        outcome=_outcome,
        owners=visit.owners(),
        model=model_status.of(visit.space),
    )


def _outcome(card: Card) -> list[str]:
    """What came of it. What was asked is its heading."""
    return [line.removeprefix("- ") for line in cards.lines(replace(card, asked="", then_asked="")).split("\n")]


def conversation(visit: Visit) -> Response:
    name = visit.part("name")
    if quoted := unshared.at(visit.space, Ref(name, visit.number("line"))):
        return visit.render("unshared.html", quoted=quoted)
    transcript, _, session = lookup.transcript(_holder(visit, name), name)
    blocks = _blocks(session.events)
    first = _cite(blocks, visit.number("line"), visit.number("to"), visit.asked("words"))
    page = visit.paged(blocks, showing=first or 0)
    for block in page.items:
        _clip(block, whole=bool(block.cited and visit.asked("whole")))
    return visit.render(
        "conversation.html",
        transcript=transcript,
        owner=visit.owners().get(name, ""),
        page=page,
        first=None if first is None else blocks[first],
        kept=[entry for entry in visit.space.entries() if transcript_name(entry.provenance[0].ref) == name],
        acts={act: label for act, label in ACT_LABELS.items() if act is not Act.CALL},
    )


def _holder(visit: Visit, name: str) -> Workspace:
    """An entry about the person may come from any of their projects."""
    space = visit.space
    with space.database.reading() as connection:
        if archive.named(connection, space.project, name):
            return space
        if visit.visitor.owns_all and (others := projects.holding(connection, name)):
            return space.on(others[0])
    raise NotFoundError(f"Project {space.project.name} has no sessions/{name} that you can open.")


def _blocks(events: Sequence[Event]) -> list[Block]:
    blocks: list[Block] = []
    for event in events:
        if event.call and blocks and blocks[-1].events[0].call and len(blocks[-1].events) < _MOST_CALLS:
            blocks[-1].events.append(event)
        else:
            blocks.append(Block([event], pieces=[(event.words, False)]))
    return blocks


def _cite(blocks: Sequence[Block], first: int, last: int, words: str) -> int | None:
    """Marks what is on these lines, and gives the first such block's place. Several turns may share one line."""
    last = max(first, last)
    placed = [(at, event) for at, block in enumerate(blocks) for event in block.events]
    touching = [(at, event) for at, event in placed if event.line <= last and first <= event.end_line]
    for at, event in touching:
        if not event.call and (pieces := marks.find(event.words, words)):
            blocks[at].cited, blocks[at].pieces = [event], pieces
            return at
    # A tool call's lines reach to its result, and so may enclose other turns.
    cited = [(at, event) for at, event in touching if event.line == first] or touching
    for at, event in cited:
        blocks[at].cited.append(event)
    return cited[0][0] if cited else None


def _clip(block: Block, *, whole: bool) -> None:
    if whole:
        return
    size, last = sum(len(text) for text, _ in block.pieces), len(block.pieces) - 1
    block.pieces[last] = (block.pieces[last][0][:_AROUND], False)
    if last:
        block.pieces[0] = (block.pieces[0][0][-_AROUND:], False)
    block.clipped = size - sum(len(text) for text, _ in block.pieces)
