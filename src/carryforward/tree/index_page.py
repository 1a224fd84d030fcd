"""INDEX.md: the brief, the hand-over and, for the person alone, the loud things that it leaves out."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime

from carryforward.entries.entry import Entry, Span
from carryforward.entries.history import History
from carryforward.hook.handover import HEADING, PAST
from carryforward.hook.shapes import Piece
from carryforward.kinds import Status
from carryforward.recall.brief import Brief, body
from carryforward.text import fingerprint, one_line, printable, shorten, squash
from carryforward.transcripts.salience import LOUD
from carryforward.tree.index_file import FOOTER

_MOST_LEFT_OUT = 8
_LENGTH = 160
_NOT_AN_ENTRY = "it was about the task at hand"
_HOW_TO_DISMISS = "<!-- Delete this section to dismiss it. Rewording it changes nothing. -->"

_Row = tuple[str, str, Span, str]  # an id, the words, where they were said, and why they are left out


def index_page(
    brief: Brief, piece: Piece | None, entries: Sequence[Entry], history: History, dismissed: Collection[str]
) -> str:
    page = f"# Brief\n\n{body(brief, ids=True) or 'Nothing to carry yet.'}\n\n"
    page += f"{handover_section(piece)}\n{_HOW_TO_DISMISS}\n\n" if piece else ""
    page += "# Do not carry\n\n"
    rows = [row for row in _left_out(brief, entries, history) if row[0] not in dismissed]
    lines = [
        f"- {shorten(text, _LENGTH)} ({span.ref}): {one_line(why)} <!-- {name} -->" for name, text, span, why in rows
    ]
    page += "\n".join(lines) or "Nothing loud was left out."
    return f"{page}\n\n{FOOTER.format(fingerprint(page, length=8))}\n"


def handover_section(piece: Piece) -> str:
    """With its date, and without what a hook adds as a session opens, so that time alone never changes the file."""
    day = f"{datetime.fromtimestamp(piece['ended'], UTC):%Y-%m-%d}" if piece["ended"] else ""
    facts = ", ".join(filter(None, [day, piece["agent"], piece["branch"] and f"branch {piece['branch']}"]))
    first = one_line(f"{PAST} {facts} ({piece['ref']}). <!-- {piece['id']} -->")
    return "\n".join([HEADING, *(f"> {printable(row)}" for row in (first, *piece["text"].split("\n")))])


def highlight_id(span: Span) -> str:
    return fingerprint(span.ref, span.quote)


def _is_always_listed(entry: Entry) -> bool:
    """Dropped; or pinned and yet left out, which must not look as if the line had been lost."""
    return entry.kept is False or (entry.kept is True and entry.status is Status.ACTIVE)


def _left_out(brief: Brief, entries: Sequence[Entry], history: History) -> list[_Row]:
    """All that the person dropped, then the loudest of the rest."""
    outside = [
        (entry, (entry.id, entry.text, entry.provenance[0], brief.left_out[entry.id]))
        for entry in entries
        if entry.id in brief.left_out
    ]
    listed = [row for entry, row in outside if _is_always_listed(entry)]
    loud = [(entry.salience, row) for entry, row in outside if not _is_always_listed(entry) and entry.salience >= LOUD]
    cited = {span.ref for entry in entries for span in entry.provenance}
    loud += [
        (one.salience, ("", one.span.quote, one.span, f"{one.reasons[0]}, but {_NOT_AN_ENTRY}"))
        for digest in history.sessions
        for one in digest.highlights
        if one.span.ref not in cited
    ]
    distinct: dict[str, _Row] = {}
    for _, (name, text, span, why) in sorted(loud, key=lambda pair: (-pair[0], pair[1][2].ref)):
        distinct.setdefault(squash(text), (name or highlight_id(span), text, span, why))
        if len(distinct) == _MOST_LEFT_OUT:
            break
    return listed + list(distinct.values())
