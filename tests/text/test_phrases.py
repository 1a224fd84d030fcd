import pytest

from carryforward.text.phrases import Phrases, folded


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Don’t push", "dont"),
        ("I said don't", None),
        ("It is temporarily off", "temporarily"),
        ("a tern, at last", "tern"),
        ("a lantern", None),
        ("これは禁止です", "禁止"),
    ],
)
def test_a_phrase_is_found_as_whole_words(text, found):
    match = Phrases("^dont, temporar*, tern, 禁止").search(folded(text))
    assert (match and match[0]) == found


@pytest.mark.parametrize(("listing", "first"), [("go, stop, ^go on, go on now", "go"), ("gone, ^go on, go", "go on")])
def test_the_first_listed_phrase_wins(listing, first):
    assert Phrases(listing).search("go on now")[0] == first
