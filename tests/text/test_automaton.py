import random

from carryforward.text import automaton


def test_the_slow_way_finds_the_same_in_the_same_order():
    chance = random.Random(1)
    for _ in range(200):
        words = sorted({"".join(chance.choices("abé", k=chance.randint(1, 4))) for _ in range(8)})
        text = "".join(chance.choices("abé ", k=40))
        encoded = [word.encode() for word in words]
        for long in (False, True):
            assert automaton.one_by_one(encoded, text.encode()) == automaton.of(encoded, for_long_texts=long)(
                text.encode()
            )
