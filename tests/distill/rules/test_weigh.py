"""Which statements make an entry."""

import pytest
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


def alone(number, text, lasting, salience=0.0):
    """A session of one statement that is so likely to last."""
    session = digest(number, [RULE])
    (one,) = session.statements
    terms = tuple(sorted(set(digest(number, [f"Always note this: {text}"]).turns[0].terms) - {"note", "alway"}))
    said = replace(one, text=text, terms=terms, lasting=lasting, plain=None, salience=salience)
    return replace(session, statements=[said])


def points(sessions, *changes):
    return {point.text: point for point in weigh(History(sessions), Journal(map(Journal.row, changes)), weights())}


@pytest.mark.parametrize(
    "ruling",
    [
        lambda name: wrote(day(1), Keep(target=name, keep=True)),
        lambda name: Write(time=day(1), id="w", steps=(Amend(target=name, text="Tax is per line."),)),
    ],
)
def test_other_weights_never_take_away_an_entry_that_the_person_ruled_on(ruling):
    first = alone(0, WEAK, 0.05)
    assert WEAK not in points([first])
    assert WEAK in points([first], ruling(first.statements[0].id))


def test_loud_words_make_an_entry_that_does_not_last():
    assert points([alone(0, WEAK, 0.15, salience=3.0)])[WEAK].lasts is False


def test_a_statement_that_is_passed_over_still_joins_the_entry_that_repeats_it():
    first, again = alone(0, WEAK, 0.1), alone(1, RULE, 0.9)
    assert [one.text for one in points([first, again])[RULE].statements] == [RULE, WEAK]


def test_the_short_way_to_a_link_gives_what_the_signals_do():
    said = [RULE, WEAK, "Add tests for the invoice totals.", "Invoice coverage should stay high."]
    likeness, same = Likeness(History(alone(n, text, 0.5) for n, text in enumerate(said)).statements), weights().same
    for number in range(len(said)):
        overlaps = likeness.neighbours(number)
        assert overlaps
        long_way = {other: chance(same.log_odds(likeness.pair(number, other, o))) for other, o in overlaps.items()}
        assert likeness.links(number, overlaps, same) == pytest.approx(long_way)
