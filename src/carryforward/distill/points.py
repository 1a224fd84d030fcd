"""The points of a history: rules first, then whatever a model has said of them."""

from carryforward.distill.model.apply import reviewed
from carryforward.distill.rules.weigh import weigh
from carryforward.distill.rules.weights import Weights
from carryforward.entries.digest import Point
from carryforward.entries.history import History
from carryforward.store.records import Journal


def points_of(history: History, journal: Journal, weights: Weights) -> list[Point]:
    return reviewed(weigh(history, journal, weights), history, journal)
