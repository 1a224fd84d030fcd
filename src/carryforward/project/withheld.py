"""What the person asked to forget and has not yet confirmed. No read may show it."""

from collections.abc import Callable, Collection, Sequence

from msgspec.structs import replace

from carryforward.entries.card import Card
from carryforward.entries.entry import Entry, Ref
from carryforward.entries.history import History
from carryforward.entries.requests import Request, is_unmistakable
from carryforward.privacy.scrubbing import Scrubber, tombstone
from carryforward.project.workspace import Workspace
from carryforward.store import derived
from carryforward.store.rows import Project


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
    stones = []
    for request in pending:
        # In another project, a value of one word is more likely to mean something else.
        is_ours = bool(request.values) and owner(space, request).id == space.project.id
        values = [value for value in request.values if is_ours or " " in value or is_unmistakable(value)]
        lasting = filter(is_unmistakable, values)
        stones.append(tombstone("", space.now(), lasting, local=[*request.phrases, *values], spared=request.spared))
    return Scrubber(stones, local=True)


def holds(entry: Entry, found: Callable[[str], bool]) -> bool:
    return found(entry.text) or any(found(span.quote) for span in entry.provenance)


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
            cards=[one for one in digest.cards if not found(one.words) and not _holds_any(one, refs)],
            failures=[one for one in digest.failures if not found(f"{one.command} {one.span.quote} {one.mend}")],
            highlights=[one for one in digest.highlights if one.span.ref not in refs and not found(one.span.quote)],
        )
        for digest in history.sessions
    )


def _holds_any(card: Card, refs: Collection[str]) -> bool:
    """The agent's report may give in other words what was said there."""
    own, others = Ref.parse(card.ref), filter(None, map(Ref.parse, refs))
    return any(own and ref.name == own.name and own.first <= ref.first <= own.last for ref in others)


def entries_without(space: Workspace, entries: list[Entry], pending: Sequence[Request]) -> list[Entry]:
    """No other entry points at a withheld one, or quotes it."""
    numbered = [value for request in pending for value in request.values if is_unmistakable(value)]
    found = Scrubber([tombstone("", space.now(), numbered)]).finds
    meant = {name for request in pending for name in request.entries}
    gone = {entry.id for entry in entries if meant.intersection(entry.ids) or found(entry.text)}
    quoted = {span.quote for entry in entries if entry.id in gone for span in entry.provenance}
    return [
        replace(
            entry,
            provenance=type(entry.provenance)(
                replace(span, quote=entry.text) if span.quote in quoted or found(span.quote) else span
                for span in entry.provenance
            ),
            edited_from={ref: text for ref, text in entry.edited_from.items() if not (text in quoted or found(text))},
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


def with_the_withheld(space: Workspace) -> list[Entry]:
    """The entries, and those that a request to forget keeps out of the store too."""
    with space.database.reading() as connection:
        entries = derived.of(connection, space.project, Entry)
    if not entries:
        return space.entries()
    caller = space.database.access
    return [entry for entry in entries if not caller or not entry.owner or entry.owner == caller.person]
