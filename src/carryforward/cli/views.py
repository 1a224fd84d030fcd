"""How a brief, an entry, a conversation and an explanation look in a terminal."""

import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import TYPE_CHECKING

from carryforward.cli.output import say
from carryforward.entries.digest import Highlight
from carryforward.entries.entry import Entry, Span
from carryforward.records.session import ACT_LABELS
from carryforward.text import count, one_line, shorten

if TYPE_CHECKING:
    from carryforward.recall.excerpts import Excerpt, SessionRecord
    from carryforward.recall.explain import Explanation

_WIDEST = 110
_CONTEXT_LENGTH = 300
_MOST_STEPS = 12
_MOST_QUOTES = 3  # in an explanation; `carry show` has all
# A line of INDEX.md: its words, its citation, and why it was left out or else its id.
_CITED_LINE = re.compile(
    r"- (?P<text>.*) \((?P<citation>[^()]{0,20}(?:sessions|log)/[^()]{0,100})\)(?:: (?P<why>.{0,300}?))? <!-- \w+ -->"
)


def paragraph(text: str, style: str = "", first: str = "", rest: str | None = None) -> None:
    for line in _wrapped(one_line(text), first, " " * len(first) if rest is None else rest):
        say((line, style))


def page(text: str) -> None:
    """INDEX.md, without its markup."""
    for line in text.rpartition("\n\n<!--")[0].splitlines():
        if line.startswith("#"):
            say((line.lstrip("# "), "bold" if line.startswith("# ") else "cyan"))
        elif found := _CITED_LINE.fullmatch(line):
            paragraph(found["text"], first="  - ")
            paragraph(" - ".join(filter(None, [found["why"], found["citation"]])), "dim", "    ")
        elif line.startswith("> - "):  # of the hand-over
            paragraph(line.removeprefix("> - "), first="  - ")
        elif not line:
            say()
        elif not line.startswith("<!--"):
            paragraph(line.removeprefix("> ").partition(" <!-- ")[0], "dim")


def entry(shown: Entry, closed: Mapping[str, str]) -> None:
    _heading(shown)
    _fields(
        ("status", f"{shown.status}: {shown.status_reason}" if shown.status_reason else shown.status),
        ("carry value", f"{shown.carry_value:.1f}"),
        ("salience", f"{shown.salience:.1f}"),
        ("tier", shown.tier),
        ("scope", shown.scope),
        ("key", shown.key),
        ("path", shown.path),
        ("valid from", _day(shown.valid_from)),
        ("valid to", _day(shown.valid_to)),
        ("supersedes", ", ".join(shown.supersedes)),
        ("superseded by", shown.superseded_by),
        ("conflicts with", ", ".join(shown.conflicts_with)),
        ("fades after", shown.fades_after and count(shown.fades_after, "unused session")),
        ("expires when", "; ".join(map(str, shown.expires_when))),
        ("bring when", ", ".join(shown.bring_when)),
        ("do not bring when", ", ".join(shown.do_not_bring_when)),
        ("guard", str(shown.guard)),
        ("proposed guard", str(shown.proposed_guard)),
    )
    _quotes(shown.provenance, closed)


def explanation(found: "Explanation") -> None:
    if shown := found.entry:
        _heading(shown)
        verdict, style = ("In the brief", "green") if found.in_brief else ("Not in the brief", "yellow")
        paragraph(f"{verdict}: {found.why}.", style)
        _score("Carry value", shown.carry_value, shown.reasons.get("carry_value", ()), "how much later work needs it")
        _score("Salience", shown.salience, shown.reasons.get("salience", ()), "how loud it was; never ranks")
        _quotes(shown.provenance[:_MOST_QUOTES], found.unshared)
        if hidden := len(shown.provenance[_MOST_QUOTES:]):
            say((f"... and {hidden:,} more; `carry show {shown.id}` lists all.", "dim"))
        say("\nIts steps:")
        steps(shown)
        _deliveries(found)
    else:
        paragraph(f"Not in the brief: {found.why}.", "yellow")
        if found.highlight:
            say("\nThe nearest highlight:")
            _highlight(found.highlight)
        paragraph("`carry search` looks through everything that was said.", "dim")
    _entry_list("Entries with words like these", found.others)


def steps(shown: Entry) -> None:
    if hidden := len(shown.steps[:-_MOST_STEPS]):
        say((f"  ... {count(hidden, 'earlier step')}; --json lists all.", "dim"))
    for step in shown.steps[-_MOST_STEPS:]:
        paragraph(f"{_day(step.time)}  {step}" + (f"  {step.ref}" if step.ref else ""), "dim", "  ", "    ")


def _deliveries(found: "Explanation") -> None:
    if found.deliveries:
        say((f"\nGiven to {count(len({given.session for given in found.deliveries}), 'session')}", "bold"))
    # The latest cues come first: there is nothing to explain about one more brief.
    rows = []
    for given in sorted(found.deliveries, key=lambda given: given.read != "cue"):
        fired = f", triggered by {', '.join(given.triggers)}" if given.triggers else ""
        rows.append(f"{_day(given.time)}, {given.client} session {given.session[:8]}: {given.read}{fired}")
    for row in [*dict.fromkeys(rows)][:_MOST_QUOTES]:
        paragraph(row, first="  ")


def excerpt(opened: "Excerpt") -> None:
    _source(opened.ref, opened.format, opened.source)
    if not any(turn.cited for turn in opened.turns):
        say("No turn is on these lines; --raw prints them.")
    for turn in opened.turns:
        when = f"{turn.time:%Y-%m-%d %H:%M} UTC" if turn.time else ""
        label = f"{turn.speaker} {ACT_LABELS.get(turn.act, '')}".strip()
        detail = (f"  {turn.ref.partition('#')[2]}  {when}".rstrip(), "dim")
        say()
        if turn.cited:
            say((f"> {label}", "green"), detail)
            for line in turn.text.split("\n"):
                say("\n".join(_wrapped(line)))
        else:
            say((f"  {label}", "dim"), detail)
            if turn.text:
                paragraph(shorten(turn.text, _CONTEXT_LENGTH), "dim", "  ")


def session(record: "SessionRecord") -> None:
    _source(record.ref, record.format, record.source)
    started = f"Started {_day(record.started)}. " if record.started else ""
    say(f"{started}The person took {count(record.turns, 'turn')}.")
    if record.replaced:
        say(("Its file has since been rewritten. This revision is kept so that its refs open.", "yellow"))
    if record.thesis:
        say(("\nThesis, by a model", "bold"))
        paragraph(record.thesis)
    say(("\nHighlights" if record.highlights else "\nNothing in it was loud enough to be a highlight.", "bold"))
    for highlight in record.highlights:
        _highlight(highlight)
    _entry_list("Entries that quote it", record.entries)


def _wrapped(line: str, first: str = "", rest: str = "") -> list[str]:
    """Between words for a terminal. For a pipe not at all, so that a quote is found in it as it stands."""
    if not sys.stdout.isatty():
        return [first + line]
    width = min(shutil.get_terminal_size().columns, _WIDEST)
    return textwrap.wrap(
        line, width, initial_indent=first, subsequent_indent=rest, break_long_words=False, break_on_hyphens=False
    )


def _heading(shown: Entry) -> None:
    who = f", said by: {shown.speaker}" if shown.by else ""
    say((shown.id, "cyan"), (f"  {shown.kind}, authority: {shown.authority}{who}", "dim"))
    paragraph(shown.text, "bold")
    say()


def _source(ref: str, form: str, source: str) -> None:
    say((ref, "bold"))
    say((f"{form}, read from {one_line(source)}", "dim"))


def _fields(*fields: tuple[str, object]) -> None:
    filled = [(name, str(value)) for name, value in fields if value]
    width = max(len(name) for name, _ in filled) + 2
    for name, value in filled:
        paragraph(value, first=name.ljust(width))


def _score(name: str, value: float, reasons: Iterable[str], meaning: str) -> None:
    say((f"\n{name} {value:.1f} of 5", "bold"), (f" ({meaning})", "dim"))
    for reason in reasons:
        paragraph(reason, first="  - ")


def _quotes(spans: Iterable[Span], closed: Mapping[str, str]) -> None:
    """`closed` says, by ref, why a session cannot be opened."""
    for span in spans:
        say(f"\n{span.ref}", (f"  {_day(span.time)}".rstrip(), "dim"))
        paragraph(span.quote, first="  > ", rest="  > ")
        if span.ref in closed:
            paragraph(closed[span.ref], "dim", "  ")


def _highlight(highlight: Highlight) -> None:
    paragraph(highlight.span.quote, first="  - ")
    paragraph(
        f"salience {highlight.salience:.1f}: {', '.join(highlight.reasons)} - {highlight.span.ref}", "dim", "    "
    )


def _entry_list(title: str, entries: list[Entry]) -> None:
    if entries:
        say((f"\n{title}", "bold"))
    for listed in entries:
        paragraph(shorten(listed.text, _CONTEXT_LENGTH), first=f"  {listed.id}  ")


def _day(time: datetime | None) -> str:
    return f"{time:%Y-%m-%d}" if time else ""
