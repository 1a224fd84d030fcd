from statistics import harmonic_mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from carryforward.text.likeness import overlap, share

SETS = st.frozensets(st.integers(0, 9))


def test_a_share_is_of_the_first_set():
    assert share({"a", "b"}, {"a", "b", "c", "d"}) == 1
    assert share({"a", "b", "c", "d"}, {"a", "b"}) == 0.5


def test_nothing_is_like_nothing_else():
    assert share(set(), {"a"}) == share({"a"}, set()) == overlap(set(), set()) == overlap("the", "the") == 0


@given(SETS, SETS)
def test_overlap_is_the_harmonic_mean_of_the_two_shares(one, two):
    assert overlap(one, two) == overlap(two, one) == pytest.approx(harmonic_mean([share(one, two), share(two, one)]))


def test_texts_overlap_by_their_terms():
    assert overlap("Always run the migrations", "always running a migration") == 1
    assert overlap("deploy Fridays", "deploy Mondays") == 0.5
