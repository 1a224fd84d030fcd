"""Why some words are in the brief, or are not."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from msgspec import Struct

from carryforward.distill.rules.extractor import shown_history
from carryforward.entries.digest import Highlight
from carryforward.entries.entry import Entry, Ref, Span, without_lines
from carryforward.project import lookup
from carryforward.project.workspace import Workspace
from carryforward.recall import briefing, deliveries, unshared
from carryforward.recall.deliveries import Delivery
from carryforward.text import squash
from carryforward.text.likeness import share
from carryforward.text.terms import terms

# Shares of the asked-for words that a text must have, to be the one that was meant and to be near it.
_MEANT, _NEAR = 0.75, 0.4
_MOST_OTHERS = 5
T = TypeVar("T")


class Explanation(Struct, kw_only=True):
    entry: Entry | None = None
    in_brief: bool = False
    why: str
    others: list[Entry] = []  # further entries that the words fit
    highlight: Highlight | None = None  # the nearest, where they became no entry
    deliveries: list[Delivery] = []  # of the entry, newest first
    unshared: dict[str, str] = {}  # why a quote's session cannot be opened, by its ref


def explain(space: Workspace, asked: str) -> Explanation:
    """`asked` is an entry's id, a ref, or some words."""
    entries = space.entries()
    fit = _fit_of(asked)
    named = lookup.by_id(entries, asked)
    found = [named] if named else _best(entries, lambda entry: fit(entry.text, entry.provenance), _MEANT)
    if not found:
        sessions = shown_history(space).sessions
        loud = [highlight for digest in sessions for highlight in digest.highlights]
        near = _best(loud, lambda highlight: fit("", [highlight.span]), _NEAR)
        others = _best(entries, lambda entry: fit(entry.text, entry.provenance), _NEAR)[:_MOST_OTHERS]
        return Explanation(why="no entry holds these words", highlight=near[0] if near else None, others=others)
    entry, brief = found[0], briefing.brief(space, entries)
    carried = [item.id for item in brief.items]
    if entry.id not in carried:
        why = brief.left_out[entry.id]
    elif entry.kept:
        why = "you chose to keep it"
    else:
        why = f"it ranks {carried.index(entry.id) + 1} of {len(carried)} by carry value"
    others, given = found[1 : _MOST_OTHERS + 1], deliveries.of_entry(space, entry)
    return Explanation(
        entry=entry,
        in_brief=entry.id in carried,
        why=why,
        others=others,
        deliveries=given,
        unshared=unshared.among(space, entry.provenance),
    )


def _fit_of(asked: str) -> Callable[[str, Sequence[Span]], float]:
    """Measures a text and its quotes: the share of the words that they have, and 2 for the very words or ref."""
    ref, letters, wanted = Ref.parse(asked), squash(asked), set(terms(asked))

    def fit(text: str, spans: Sequence[Span]) -> float:
        if ref:
            return 2.0 * any(str(ref) in (span.ref, without_lines(span.ref)) for span in spans)
        whole = " ".join([text, *(span.quote for span in spans)])
        found = share(wanted, set(terms(whole)))
        # Letters alone would find "npm" in "pnpm".
        return 2.0 if letters and letters in squash(whole) and (found or not wanted) else found

    return fit


def _best(items: Iterable[T], measure: Callable[[T], float], least: float) -> list[T]:
    """Those that reach `least`, best first. Equals keep their order."""
    scored = [(score, item) for item in items if (score := measure(item)) >= least]
    return [item for _, item in sorted(scored, key=lambda pair: -pair[0])]
