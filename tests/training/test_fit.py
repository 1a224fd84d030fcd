"""Training on small made-up projects: a fold's weights owe nothing to the projects that it holds out."""

from types import SimpleNamespace

import pytest

from carryforward.distill.rules.signals import of_text
from tests.chats import agent, chat
from training import corpus
from training.fit import Trainer, folds_of

RULES = ["Every {} must always be logged, because we audit it.", "We should never cache a {}, since it goes stale."]
ERRANDS = ["Fix the {} test please.", "Why is the {} page failing again?"]
REPORTS = ["The root cause is that the {} table has no index.", "The problem was only a typo in the {} page's title."]


class Labelled(corpus.Series):
    """Labelled by its first words, with no scorer."""

    def __init__(self, name, lasting):
        self.name, self.lasting = name, lasting
        for day, thing in enumerate(["order", "refund"]):
            turns = [text.format(thing) for text in RULES + ERRANDS]
            reports = [agent(text.format(thing)) for text in REPORTS * 2]
            chat(day, *(one for pair in zip(turns, reports, strict=True) for one in pair), folder=name)
        self.extractions = list(corpus.extractions(chat(3, "hello", folder=name).parent))
        self.drafts = [draft for extraction in self.extractions for draft in extraction.drafts]

    def label(self, quote):
        found = next((start for start in (*self.lasting, "The root") if quote.startswith(start)), None)
        return corpus.Label(found, 5, True) if found else corpus.Label()


@pytest.fixture
def trained(monkeypatch):
    monkeypatch.setattr("training.fit._examples", list)

    def train(lasting_in_first):
        series = [Labelled("a", lasting_in_first), *(Labelled(name, ("Every", "We")) for name in "bcd")]
        folds, trainer = folds_of(series, 4), Trainer(series)
        return SimpleNamespace(without_first=trainer.weights(folds, folds[0]), with_all=trainer.weights(folds))

    return train


def test_a_held_out_projects_labels_change_nothing(trained):
    right, wrong = trained(("Every", "We")), trained(("Fix", "Why"))
    assert right.without_first == wrong.without_first
    assert right.with_all != wrong.with_all
    said = right.without_first.said
    assert said.log_odds(of_text(RULES[0].format("login"))) > said.log_odds(of_text(ERRANDS[0].format("login")))
