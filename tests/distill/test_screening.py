import random
import re

from carryforward.distill.claims.traits import TRAITS
from carryforward.distill.screening import Screen
from carryforward.distill.word_lists import phrases

PATTERNS = [r"ab(?:c|d)+", r"(?:ab|ac)d?", r"(?i)\bis(?:a|)b", r"(?:ab)?c", r"a(?=bc)|d{2}", r"(?<!ab)cd", "日本|ab.c"]


def test_a_pattern_that_matches_is_never_ruled_out():
    chance, patterns = random.Random(1), [re.compile(pattern) for pattern in PATTERNS]
    screen, ruled_out = Screen(patterns), 0
    for _ in range(3000):
        text = "".join(chance.choices([*"abcdAB ſİı\ud800", "is", "日本"], k=6))
        possible = screen.possible(text)
        assert {place for place, pattern in enumerate(patterns) if pattern.search(text)} <= set(possible), text
        ruled_out += len(patterns) - len(possible)
    assert ruled_out > 3000


def test_most_traits_are_ruled_out_for_an_ordinary_sentence():
    screen = Screen(trait.shape for trait in TRAITS)
    assert len(screen.possible("Can you keep the footer on the left?")) < len(TRAITS) / 4


def test_the_first_listed_phrase_wins():
    assert phrases("go, stop, ^go on, go on now").search("go on now")[0] == "go"
    assert phrases("gone, ^go on, go").search("go on now")[0] == "go on"
