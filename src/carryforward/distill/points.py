"""The points of a history: rules first, then whatever a model has said of them."""

from carryforward.distill.review.apply import reviewed
from carryforward.distill.weigh import weigh
from carryforward.distill.weights import Weights
from carryforward.records.digest import Point
from carryforward.records.history import History
from carryforward.records.journal import Journal


def points_of(history: History, journal: Journal, weights: Weights) -> list[Point]:
    return reviewed(weigh(history, journal, weights), history, journal)
