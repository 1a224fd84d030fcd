"""What the person asked to forget and has not yet confirmed. No read may show it."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from carryforward.gate.scrubbing import Scrubber, tombstone
from carryforward.pipeline.workspace import Workspace
from carryforward.records.archive import Project
from carryforward.records.entry import Entry
from carryforward.records.forgetting import Request
from carryforward.records.history import History
from carryforward.store import derived


def requests(space: Workspace) -> list[Request]:
    """Those that hold in this project. Two results are equal for as long as the same words are withheld."""
    with space.database.reading() as connection:
        found = derived.by_project(connection, Request)
    return [
        request
        for project, made in found.items()
        for request in made
        if request.everywhere or project.id == space.project.id
    ]


def owner(space: Workspace, request: Request) -> Project:
    with space.database.reading() as connection:
        found = derived.by_project(connection, Request)
    return next((project for project, made in found.items() if request in made), space.project)


def withheld(space: Workspace) -> Callable[[str], bool]:
    """True for a text that must not be shown."""
    return scrubber(space, requests(space)).finds


def masked(space: Workspace, text: str) -> str:
    """A transcript's text as it would be after erasure."""
    return scrubber(space, requests(space)).scrub(text)


def scrubber(space: Workspace, pending: Sequence[Request]) -> Scrubber:
    return Scrubber([tombstone(request.phrases, (), "", space.now()) for request in pending])


def holds(entry: Entry, found: Callable[[str], bool]) -> bool:
    return found(entry.text) or any(found(span.quote) for span in entry.provenance)


def shown_history(space: Workspace) -> History:
    """The project's sessions, as any read may show them."""
    from carryforward.pipeline.extraction import Extractor  # slow to import, and most reads need no history

    return without(space, Extractor(space.home).history(space))


def without(space: Workspace, history: History) -> History:
    """A turn or a highlight has only the start of the person's words, so it goes with any statement of its turn."""
    if not (pending := requests(space)):
        return history
    found = scrubber(space, pending).finds
    refs = {statement.span.ref for statement in history.statements if found(statement.span.quote)}
    return History(
        replace(
            digest,
            statements=[one for one in digest.statements if not found(one.span.quote)],
            turns=[
                one
                for one in digest.turns
                if one.span.ref not in refs and not found(one.span.quote + " " + one.outcome)
            ],
            highlights=[one for one in digest.highlights if one.span.ref not in refs and not found(one.span.quote)],
        )
        for digest in history.sessions
    )


def entries_without(entries: list[Entry], found: Callable[[str], bool]) -> list[Entry]:
    """No other entry points at a withheld one, or quotes it as the reason for its own end."""
    gone = {entry.id for entry in entries if holds(entry, found)}
    return [
        replace(
            entry,
            supersedes=tuple(name for name in entry.supersedes if name not in gone),
            conflicts_with=tuple(name for name in entry.conflicts_with if name not in gone),
            superseded_by=None if entry.superseded_by in gone else entry.superseded_by,
            status_reason=(
                "it gave way to something that you asked to forget"
                if entry.status_reason and gone & {entry.superseded_by, *entry.conflicts_with}
                else entry.status_reason
            ),
        )
        for entry in entries
        if entry.id not in gone
    ]
