"""Puts the report together."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from statistics import median

from msgspec.structs import replace

from carryforward.distill.model.distiller import ModelDistiller
from carryforward.entries.digest import Digest
from carryforward.entries.entry import Entry, Ref
from carryforward.entries.fold import fold
from carryforward.entries.history import History
from carryforward.metrics import compare
from carryforward.metrics.at_tools import errors_met_again, stops
from carryforward.metrics.bill import bill
from carryforward.metrics.effort import Effort
from carryforward.metrics.hand_edits import hand_edits
from carryforward.metrics.hits_and_misses import Carried, Topics
from carryforward.metrics.recovery import recovery
from carryforward.metrics.relitigation import Relitigation
from carryforward.metrics.report import (
    DEFINITIONS,
    ESTIMATES,
    RATES,
    Cohort,
    Evidence,
    Rate,
    Report,
    SessionFigures,
    Typical,
)
from carryforward.metrics.restatements import Restatement, restatements
from carryforward.recall.brief import Brief
from carryforward.store.records import Journal
from carryforward.store.usage import Drawn, Injected, MetricsSettings, ModelUsed
from carryforward.text import tokens


def report(
    history: History,
    efforts: Mapping[str, Effort],
    entries: Sequence[Entry],
    journal: Journal,
    brief: Brief,
    settings: MetricsSettings,
) -> Report:
    """`efforts` has one for each session in which a person worked, by its name."""
    worked = [digest for digest in history.sessions if digest.worked]
    measuring = _Measuring(history, entries, journal)
    sessions = [measuring.session(digest, efforts[digest.name]) for digest in worked]
    _add_hand_edits(sessions, journal, measuring.carried, {entry.id for entry in brief.items})
    return Report(
        verdict=compare.verdict(sessions),
        recovery=_typical(sessions),
        rates={name: _rate(name, sessions) for name in RATES},
        bill=bill(sessions, journal.of(ModelUsed), tokens(brief.text), settings),
        trend=compare.trend(sessions),
        control=compare.control(sessions),
        sessions=sessions,
        definitions=DEFINITIONS,
    )


class _Measuring:
    def __init__(self, history: History, entries: Sequence[Entry], journal: Journal) -> None:
        self.history, self.carried, self.topics = history, Carried(entries, journal), Topics(entries)
        self.relitigation = Relitigation(entries, history, self.topics)
        self.restated: dict[str, list[Restatement]] = defaultdict(list)
        model = ModelDistiller(history, journal)
        drafts = fold(model.steps).drafts
        for one in restatements(history, drafts, model.read):
            self.restated[one.again.session].append(one)
        self.reopened: dict[str, dict[str, Evidence]] = defaultdict(dict)  # by session, then by entry
        for seen in model.reopened:
            if (draft := drafts.get(seen.target)) and (entry := self.carried.by_id.get(draft.id)):
                what = f"{'you' if seen.quote.authority.has_person else 'the agent'} reopened a decision"
                found = Evidence(what, seen.quote.span, entry.provenance[0], entry.id)
                self.reopened[seen.quote.session].setdefault(entry.id, found)
        self.withheld = {draw.session: draw.withheld for draw in journal.of(Drawn)}
        self.stops, self.errors = stops(journal, self.carried.by_id), errors_met_again(history)
        self.injected: Counter[str] = Counter()
        for injection in journal.of(Injected):
            self.injected[injection.session] += injection.tokens

    def session(self, digest: Digest, effort: Effort) -> SessionFigures:
        # A fork repeats its parent's turns, which count where they were first said.
        own = {turn.event for turn in digest.turns}
        steps = [step for step in effort.steps if step.event in own]
        restated, given = self.restated[digest.name], self.carried.given(digest)
        # One id may have several transcripts. Its tokens are counted once.
        injected = self.injected.pop(digest.session_id, 0)
        served = Cohort.BRIEFED if given or injected else Cohort.UNBRIEFED
        needed = {entry.id for one in restated for entry in self.carried.holding(one)}
        by_wording = self.relitigation.within(self.history.index[digest.name], steps)
        reopened = self.reopened[digest.name]
        return SessionFigures(
            ref=str(Ref(digest.name)),
            started=digest.started,
            group=Cohort.CONTROL if self.withheld.get(digest.session_id) else served,
            drawn=digest.session_id in self.withheld,
            recovery=recovery(steps, effort.timed, {one.again.event for one in restated}),
            restated=[Evidence("you said it again", one.again.span, one.earlier.span) for one in restated],
            relitigation=[*reopened.values(), *(one for one in by_wording if one.entry not in reopened)],
            missed=[
                Evidence("it was held and not brought", one.again.span, one.earlier.span, entry.id)
                for entry, one in self.carried.misses(digest, restated)
            ],
            false=[
                Evidence("it was brought and its topic never came up", entry.provenance[0], entry=entry.id)
                for entry in given
                if entry.id not in needed and not self.topics.bears_on(entry, effort.terms)
            ],
            edits=[],
            stops=self.stops.pop(digest.session_id, []),
            errors=self.errors[digest.name],
            given=len(given),
            injected=injected,
        )


def _add_hand_edits(
    sessions: Sequence[SessionFigures], journal: Journal, carried: Carried, brief: Collection[str]
) -> None:
    """Each counts for the latest session that had begun."""
    starts = [one.started.timestamp() if one.started else float("-inf") for one in sessions]
    for edit in hand_edits(journal, carried.by_id, {*carried.briefed, *brief}) if sessions else ():
        span = replace(edit.entry.provenance[0], time=edit.time)
        session = sessions[max(0, bisect_right(starts, edit.time.timestamp()) - 1)]
        session.edits.append(Evidence(f"you {edit.what} it", span, entry=edit.entry.id))


def _typical(sessions: Sequence[SessionFigures]) -> Typical:
    costs = [one.recovery for one in sessions if one.recovery]
    minutes = [cost.minutes for cost in costs if cost.minutes is not None]
    return Typical(
        sessions=len(costs),
        tokens=median(cost.tokens for cost in costs) if costs else None,
        minutes=round(median(minutes), 1) if minutes else None,
        corrections=median(cost.corrections for cost in costs) if costs else None,
    )


def _rate(name: str, sessions: Sequence[SessionFigures]) -> Rate:
    count = sum(len(one.evidence(name)) for one in sessions)
    of, unit = (sum(one.given for one in sessions), "entries given") if name == "false" else (len(sessions), "sessions")
    return Rate(count, of, unit, round(count / of, 3) if of else None, name in ESTIMATES)
