"""How the metrics look in a terminal."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from carryforward.cli.output import say
from carryforward.cli.views import paragraph
from carryforward.entries.entry import Span
from carryforward.metrics import captions
from carryforward.metrics.replay import Repeat, Replay
from carryforward.metrics.report import ESTIMATES, RATES, TITLES, Comparison, Report, SessionFigures
from carryforward.text import shorten

_LATEST_SESSIONS = 15
_QUOTE = 220
_COLUMNS = (
    "Session",
    "Group",
    "Tokens",
    "Minutes",
    "Corrections",
    "Reopened",
    "Missed",
    "False",
    "Edits",
    "Stops",
    "Errors",
)


def report(shown: Report) -> None:
    if not shown.sessions:
        return paragraph(captions.NO_SESSIONS)
    paragraph(shown.verdict, "bold")
    say()
    for name in TITLES:
        _heading(shown, name)
    _comparison("Trend", shown.trend)
    _comparison("Control", shown.control)
    latest = shown.sessions[-_LATEST_SESSIONS:]
    say((f"Recovery cost and counts in the latest {len(latest)} of {len(shown.sessions):,} sessions", "bold"))
    _table([_COLUMNS, *map(_row, latest)], left=2)
    say()
    return paragraph(f"`carry metrics {'|'.join(TITLES)}` opens a figure. --json has every session.", "dim")


def figure(shown: Report, name: str) -> None:
    _heading(shown, name)
    if name == "bill":
        rows = [(one.ref, f"{one.injected:,}") for one in shown.sessions]
        return _table([("Session", "Injected"), *rows], left=1)
    for session in shown.sessions:
        if evidence := session.evidence(name):
            cost = f"  {captions.cost(session.recovery)}" if name == "recovery" and session.recovery else ""
            say((session.ref, "cyan"), cost)
            for one in evidence:
                paragraph(one.what + (f" ({one.entry})" if one.entry else ""), first="  - ")
                _quotes(one.span, one.earlier)
            say()
    return None


def replay(shown: Replay) -> None:
    paragraph(captions.replayed(shown), "bold")
    _repeats(shown.repeats)
    if shown.possible:
        say()
        paragraph(captions.POSSIBLE, "bold")
        _repeats(shown.possible)
    say()
    paragraph(" ".join([captions.AT_LEAST, *[captions.NO_SAVING] * bool(shown.repeats or shown.possible)]), "dim")


def _repeats(found: Sequence[Repeat]) -> None:
    for carried, title in ((True, "Would have been carried"), (False, "Would not have been in the brief")):
        repeats = [one for one in found if one.carried is carried]
        if repeats:
            say((f"\n{title}", "cyan"))
        for one in repeats:
            paragraph(shorten(one.line or one.earlier.quote, _QUOTE), first="  - ")
            paragraph(" - ".join(filter(None, [one.why_not, one.earlier.ref])), "dim", "    ")
            paragraph(f'said again: "{shorten(one.again.quote, _QUOTE)}" {one.again.ref}', "dim", "    ")


@contextmanager
def progress() -> Iterator[Callable[[int, int], None]]:
    """A count on the terminal, which is gone when the replay ends."""

    def show(text: str) -> None:
        if sys.stderr.isatty():
            print(f"\r{text:40}\r", end="", file=sys.stderr, flush=True)

    try:
        yield lambda done, total: show(f"Replaying {done + 1} of {total}")
    finally:
        show("")


def _heading(shown: Report, name: str) -> None:
    value, basis = captions.headline(shown, name)
    say((f"{TITLES[name]}: ", "bold"), (value, "cyan"), f" ({basis}{'; an estimate' * (name in ESTIMATES)})")
    paragraph(shown.definitions[name], "dim", "  ")
    if name == "missed":
        paragraph(captions.AT_LEAST, "dim", "  ")
    for line in captions.bill_lines(shown.bill) if name == "bill" else ():
        paragraph(line, first="  ")
    say()


def _comparison(title: str, shown: Comparison | None) -> None:
    say((title, "bold"))
    paragraph(shown.verdict if shown else captions.CONTROL_OFF, first="  ")
    if shown and shown.differences:
        rows = [
            (
                one.figure,
                *(f"{captions.number(mean)} (n={size})" for mean, size in zip(one.means, one.sizes, strict=True)),
                captions.interval(one),
            )
            for one in shown.differences
        ]
        _table([("Mean", *map(str.capitalize, shown.groups), "Difference, 95%"), *rows], left=1)
    say()


def _row(session: SessionFigures) -> tuple[str, ...]:
    cost = session.recovery
    recovery = (cost.tokens, cost.minutes, cost.corrections) if cost else (None, None, None)
    counts = [len(session.evidence(name)) for name in RATES]
    cells = ("-" if value is None else captions.number(value) for value in (*recovery, *counts))
    return session.ref.removeprefix("sessions/"), session.group, *cells


def _table(rows: Sequence[Sequence[str]], left: int) -> None:
    """The first row is the heading, and so many columns are aligned to the left."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for number, row in enumerate(rows):
        cells = (cell.ljust(widths[at]) if at < left else cell.rjust(widths[at]) for at, cell in enumerate(row))
        say(("  " + "  ".join(cells), "" if number else "dim"))


def _quotes(span: Span, earlier: Span | None) -> None:
    paragraph(f'"{shorten(span.quote, _QUOTE)}" {span.ref}', "dim", "    ")
    if earlier:
        paragraph(f'earlier: "{shorten(earlier.quote, _QUOTE)}" {earlier.ref}', "dim", "    ")
