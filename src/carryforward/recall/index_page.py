"""INDEX.md: the brief and, for the person alone, the loud things that it leaves out."""

from collections.abc import Sequence

from carryforward.recall.brief import Brief, body
from carryforward.records.entry import Entry, Span
from carryforward.records.history import History
from carryforward.text import shorten, squash

_MOST_LEFT_OUT = 8
_LOUD = 2.0
_NOT_AN_ENTRY = "it was about the task at hand"


def index_page(brief: Brief, entries: Sequence[Entry], history: History) -> str:
    page = f"# Brief\n\n{body(brief, ids=True) or 'Nothing to carry yet.'}\n\n# Do not carry\n\n"
    lines = [f"- {shorten(text, 160)} ({span.ref}): {why}" for text, span, why in _left_out(brief, entries, history)]
    return page + ("\n".join(lines) or "Nothing loud was left out.") + "\n"


def _left_out(brief: Brief, entries: Sequence[Entry], history: History) -> list[tuple[str, Span, str]]:
    """All that the person dropped, then the loudest of the rest."""
    outside = [entry for entry in entries if entry.id in brief.left_out]
    dropped = [(entry.text, entry.provenance[0], brief.left_out[entry.id]) for entry in outside if entry.kept is False]
    loud = [
        (entry.salience, entry.text, entry.provenance[0], brief.left_out[entry.id])
        for entry in outside
        if entry.kept is not False and entry.salience >= _LOUD
    ]
    cited = {span.ref for entry in entries for span in entry.provenance}
    loud += [
        (highlight.salience, highlight.span.quote, highlight.span, f"{highlight.reasons[0]}, but {_NOT_AN_ENTRY}")
        for digest in history.sessions
        for highlight in digest.highlights
        if highlight.span.ref not in cited
    ]
    distinct: dict[str, tuple[str, Span, str]] = {}
    for _, text, span, why in sorted(loud, key=lambda row: (-row[0], row[2].ref)):
        distinct.setdefault(squash(text), (text, span, why))
    return dropped + list(distinct.values())[:_MOST_LEFT_OUT]
