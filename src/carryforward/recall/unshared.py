"""A teammate's session that the reader cannot open. All that they get of it is what entries quote."""

from collections.abc import Iterable

from msgspec import Struct

from carryforward.entries.entry import Ref, Span, first_line, transcript_name
from carryforward.project.workspace import Workspace
from carryforward.store import archive
from carryforward.text import one_line


class Unshared(Struct):
    ref: str
    quotes: list[Span]
    rest: str  # why there is no more

    def __str__(self) -> str:
        return "\n\n".join([*(f"{span.ref}\n> {one_line(span.quote)}" for span in self.quotes), self.rest])


def at(space: Workspace, ref: Ref) -> Unshared | None:
    """None where the session can be opened, or no teammate's line cites it."""
    spans = (span for entry in space.entries() for span in entry.provenance) if space.has_a_team else ()
    cited = sorted({span for span in spans if transcript_name(span.ref) == ref.name}, key=_place)
    if not (closed := among(space, cited)):
        return None
    quotes = [span for span in cited if first_line(span.ref) == ref.first] or cited
    return Unshared(str(ref), quotes, next(iter(closed.values())))


def among(space: Workspace, spans: Iterable[Span]) -> dict[str, str]:
    """What to say of the rest, by the ref of each span whose session cannot be opened."""
    with space.database.reading() as connection:
        return {
            span.ref: _rest(space, span)
            for span in spans
            if span.by and (ref := Ref.parse(span.ref)) and not archive.named(connection, space.project, ref.name)
        }


def _rest(space: Workspace, span: Span) -> str:
    private = f"The rest of {one_line(span.by)}'s session is private"
    return f"{private}." if space.database.access else f"{private}, unless they have shared it on the team's server."


def _place(span: Span) -> tuple[int, str]:
    return first_line(span.ref), span.quote
