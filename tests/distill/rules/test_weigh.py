"""Which statements are weighed, and which make an entry however they are weighed."""

import random

import pytest
from carryforward.distill.rules.evidence import Corroboration
from msgspec.structs import replace

from carryforward.distill.rules.likeness import Likeness
from carryforward.distill.rules.weigh import weigh
from carryforward.distill.rules.weights import chance
from carryforward.entries.history import History
from carryforward.entries.steps import Amend, Keep
from carryforward.entries.writes import Write
from carryforward.store.records import Journal
from tests.lives import day, digest, weights, wrote

WEAK = "The tax office checks each invoice line."
RULE = "Invoice totals should be rounded per line, because the tax office checks each invoice line."


def alone(number, text, lasting):
    """A session of one statement that is so likely to last."""
    session = digest(number, [RULE])
    (one,) = session.statements
    terms = tuple(sorted(set(digest(number, [f"Always note this: {text}"]).turns[0].terms) - {"note", "alway"}))
    return replace(session, statements=[replace(one, text=text, terms=terms, lasting=lasting)])


@pytest.fixture(scope="module")
def crowd():
    """A later session with so many lasting statements that the bar is at its highest."""
    session, pick = digest(50, [RULE]), random.Random(1)
    (one,) = session.statements
    topics = [tuple(sorted(f"w{n}" for n in pick.sample(range(5000), 5))) for _ in range(400)]
    many = [replace(one, id=f"s{n}", turn=n, terms=t, text=" ".join(t), lasting=0.9) for n, t in enumerate(topics)]
    return replace(session, statements=many)


def points(sessions, *changes):
    return {point.text: point for point in weigh(History(sessions), Journal(map(Journal.row, changes)), weights())}


@pytest.mark.parametrize(
    "ruling",
    [
        lambda name: wrote(day(1), Keep(target=name, keep=True)),
        lambda name: Write(time=day(1), id="w", steps=(Amend(target=name, text="Tax is per line."),)),
    ],
)
def test_more_history_never_takes_away_an_entry_that_the_person_ruled_on(crowd, ruling):
    first = alone(0, WEAK, 0.15)
    assert WEAK in points([first])
    assert WEAK not in points([first, crowd])
    assert WEAK in points([first, crowd], ruling(first.statements[0].id))


def test_a_crowded_history_weighs_only_what_could_make_an_entry(crowd, monkeypatch):
    sessions, weighed = [alone(0, WEAK, 0.1), crowd, alone(60, "The footer is grey on Mondays.", 0.1)], []
    real = Likeness.neighbours
    monkeypatch.setattr(
        Likeness, "neighbours", lambda self, n: weighed.append(self.statements[n].text) or real(self, n)
    )
    points(sessions)
    assert WEAK not in weighed
    assert "The footer is grey on Mondays." in weighed


def test_a_statement_that_is_passed_over_still_joins_the_entry_that_repeats_it(crowd):
    first, again = alone(0, WEAK, 0.1), alone(1, RULE, 0.9)
    assert [one.text for one in points([first, again, crowd])[RULE].statements] == [RULE, WEAK]


def test_the_short_way_to_a_link_gives_what_the_signals_do():
    said = [RULE, WEAK, "Add tests for the invoice totals.", "Invoice coverage should stay high."]
    likeness, same = (
        Corroboration(History(alone(n, text, 0.5) for n, text in enumerate(said))).likeness,
        weights().same,
    )
    for number in range(len(said)):
        overlaps = likeness.neighbours(number)
        assert overlaps
        long_way = {other: chance(same.log_odds(likeness.pair(number, other, o))) for other, o in overlaps.items()}
        assert likeness.links(number, overlaps, same) == pytest.approx(long_way)
