"""After the fold: the steps that follow from the entries as they now stand, and from the day."""

from collections.abc import Sequence
from datetime import datetime

from carryforward.distill.distiller import Distiller
from carryforward.distill.model.answered import events_read
from carryforward.distill.rules import consequences, doubts, loops, reversals, triggers
from carryforward.distill.rules.distiller import RulesDistiller
from carryforward.distill.rules.weigh import weigh
from carryforward.distill.rules.weights import Weights
from carryforward.entries import clearance, expiry, keys, places, tiers
from carryforward.entries.draft import Drafts
from carryforward.entries.entry import Entry
from carryforward.entries.fold import fold, take
from carryforward.entries.history import History
from carryforward.entries.ledger import Ledger
from carryforward.entries.use import Work
from carryforward.repository.observed import Observed, Seen
from carryforward.store.records import Journal, Opened


def settle(drafts: Drafts, distillers: Sequence[Distiller], history: History, journal: Journal, now: datetime) -> None:
    """Each is a generator, and sees what those before it have done."""
    seen, work = Seen.of(journal.of(Observed)), Work(history)
    for steps in (
        *(distiller.ratings(drafts) for distiller in distillers),
        expiry.abandoned(drafts, seen),
        consequences.echoes(drafts),
        consequences.clashes(drafts),
        reversals.found(drafts),
        loops.closed(drafts, work),
        expiry.check(drafts, work, seen, now),
        keys.rejected_paths(drafts),
        tiers.aged(drafts, work, journal.of(Opened)),
        consequences.twins(drafts),
        doubts.proposed(drafts, Ledger(journal).waiting),
        doubts.outchosen(drafts),
        doubts.found(drafts, history, events_read(journal)),
        clearance.decided(drafts),
        places.assigned(drafts),
        triggers.derived(drafts),
    ):
        take(drafts, steps)


def by_the_rules(history: History, weights: Weights, now: datetime) -> list[Entry]:
    """From the sessions alone, with no journal: for replaying a history, and for training."""
    rules = RulesDistiller(weigh(history, Journal(), weights), history, (), {})
    drafts = fold(rules.steps).drafts
    settle(drafts, [rules], history, Journal(), now)
    return drafts.entries()
