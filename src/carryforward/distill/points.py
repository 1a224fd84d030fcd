"""The points of a history: rules first, then whatever a model has said of them."""

from carryforward.distill.weigh import weigh
from carryforward.distill.weights import Weights
from carryforward.records.digest import Point
from carryforward.records.history import History
from carryforward.records.journal import Journal


def points_of(history: History, journal: Journal, weights: Weights) -> list[Point]:
    return weigh(history, journal, weights)
