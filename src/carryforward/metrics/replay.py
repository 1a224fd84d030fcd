"""Runs a history in order: which of the things that were said again would a brief have held by then?"""

from collections import defaultdict
from collections.abc import Callable
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from carryforward.distill.rules.weights import Weights
from carryforward.distill.settling import by_the_rules
from carryforward.entries.digest import Digest
from carryforward.entries.entry import Span, by_any_id
from carryforward.entries.history import History
from carryforward.metrics.restatements import Restatement, possible_restatements, restatements
from carryforward.recall.brief import BriefSettings, build


class Repeat(Struct, kw_only=True):
    again: Span
    earlier: Span
    carried: bool  # the brief that this session would have opened with holds it
    line: str  # the entry that had it by then, if any
    why_not: str


class Replay(Struct):
    sessions: int
    carried: int
    repeats: list[Repeat]
    possible: list[Repeat]  # less likely to be repeats, and not counted


def replay(
    history: History, weights: Weights, settings: BriefSettings, now: datetime, progress: Callable[[int, int], None]
) -> Replay:
    """The journal is left out: its edits and a model's steps were made with hindsight."""
    by_session: dict[str, list[Restatement]] = defaultdict(list)
    sure = restatements(history)
    for one in (*sure, *possible_restatements(history)):
        by_session[one.again.session].append(one)
    repeats: list[Repeat] = []
    possible: list[Repeat] = []
    for done, (name, found) in enumerate(by_session.items()):
        progress(done, len(by_session))
        number = history.index[name]
        opened = history.sessions[number].started
        past = History(_until(digest, opened) for digest in history.sessions[:number])
        entries = by_the_rules(past, weights, opened or now)
        brief = build(entries, settings, ())
        by_id = by_any_id(entries)
        for one in found:
            held = [by_id[name] for name in (one.earlier.id, *one.also) if name in by_id]
            entry = min(held, key=lambda entry: entry.id in brief.left_out, default=None)
            why_not = brief.left_out.get(entry.id, "") if entry else "it had not become an entry"
            line = entry.text if entry else ""
            (repeats if one in sure else possible).append(
                Repeat(again=one.again.span, earlier=one.earlier.span, carried=not why_not, line=line, why_not=why_not)
            )
    worked = sum(digest.worked for digest in history.sessions)
    return Replay(worked, sum(one.carried for one in repeats), repeats, possible)


def _until(digest: Digest, moment: datetime | None) -> Digest:
    """Sessions overlap, so an earlier one may go on past the moment."""

    def past(span: Span) -> bool:
        return not (moment and span.time) or span.time <= moment

    statements = [one for one in digest.statements if past(one.span)]
    return replace(digest, statements=statements, turns=[turn for turn in digest.turns if past(turn.span)])
