import random

import pytest

from carryforward.metrics import compare
from carryforward.metrics.report import Cohort, Recovery, SessionFigures


def session(tokens, group=Cohort.BRIEFED, drawn=True):
    counted = {name: [] for name in ("restated", "relitigation", "missed", "false", "edits")}
    cost = Recovery(tokens=tokens, minutes=None, corrections=0, stood=True)
    return SessionFigures(ref="", started=None, group=group, drawn=drawn, recovery=cost, given=0, injected=0, **counted)


def sessions(costs, **how):
    return [session(tokens, **how) for tokens in costs]


def test_the_interval_is_welchs():
    # Both variances are 6, so there are 14 degrees of freedom, for which Student's table gives 2.145.
    margin = 2.145 * (6 / 8 + 6 / 8) ** 0.5
    assert compare.interval(range(8), range(10, 18)) == pytest.approx((10 - margin, 10 + margin), abs=0.005)


def test_it_seldom_finds_an_effect_where_there_is_none():
    chance = random.Random(1)
    pairs = [[[chance.lognormvariate(8, 1) for _ in range(12)] for _ in range(2)] for _ in range(400)]
    wrong = sum(not low <= 0 <= high for low, high in (compare.interval(*pair) for pair in pairs))
    assert 4 <= wrong <= 28


@pytest.mark.parametrize(("shift", "verdict"), [(-500, "fewer"), (500, "more"), (1, "No clear change")])
def test_the_verdict_follows_the_interval(shift, verdict):
    first, second = range(1000, 1080, 10), range(1000 + shift, 1080 + shift, 10)
    assert verdict in compare.control([*sessions(first, group=Cohort.CONTROL), *sessions(second)]).verdict
    assert verdict in compare.trend(sessions([*first, *second])).verdict


def test_too_few_sessions_give_no_conclusion_however_large_the_gap():
    found = compare.control([*sessions([9000] * 7, group=Cohort.CONTROL), *sessions([10] * 30)])
    assert found.differences == []
    assert "Too few" in found.verdict
    assert "Too few" in compare.trend([]).verdict


def test_only_sessions_that_drew_are_compared():
    assert compare.control(sessions(range(20), drawn=False)) is None
    mixed = [*sessions(range(8), group=Cohort.CONTROL), *sessions(range(9)), *sessions(range(5), drawn=False)]
    assert compare.control(mixed).differences[0].sizes == (8, 9)


def test_the_opening_verdict_credits_the_brief_only_with_a_control():
    slow, quick = range(1000, 1080, 10), range(500, 580, 10)
    assert compare.verdict([*sessions(slow, group=Cohort.CONTROL), *sessions(quick)]) == (
        "Recovery took fewer tokens with the brief."
    )
    assert "faster than earlier ones, but only a control" in compare.verdict(sessions([*slow, *quick], drawn=False))
    assert "about as fast" in compare.verdict(sessions([*slow, *slow], drawn=False))
    assert "takes 16 sessions that changed a file, and you have 8" in compare.verdict(sessions(slow))
    unserved = sessions([*slow, *quick], group=Cohort.UNBRIEFED, drawn=False)
    assert "no session has been given a brief" in compare.verdict(unserved)
