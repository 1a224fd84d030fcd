import random
import re

import pytest

from carryforward.cli.commands.demo import EXAMPLE
from carryforward.text import literals, patterns
from carryforward.text.patterns import Choice, Pattern
from carryforward.text.phrases import Phrases, folded

SOURCES = [
    *(r"ab(?:c|d)+", r"(?:ab|ac)d?", r"(?i)\bis(?:a|)b", r"(?:ab)?c", r"a(?=bc)|d{2}", r"(?<!ab)cd", "日本|ab.c"),
    *(r"^ab\b", r"(?<![\w-])is(?!\w)", r"\b-ab", r"(?m)^cd$", r"a[bc]'d\b", r"(?:^|\bab )c+d", r"(?i)éa|ab$", r"a\Bb"),
    r"(?<![^\w])ab",
]
LISTINGS = ["^is, ab c", "a*d, is-a", "ab *d, 日本", "^éa, cd*"]


def test_a_pattern_finds_what_it_would_unscreened():
    chance, made, skipped = random.Random(1), [*map(Pattern, SOURCES), *map(Phrases, LISTINGS)], 0
    for _ in range(4000):
        said = "".join(chance.choices([*"abcdAB  -_'\néÉßſİı\ud800", "is", "ab", "cd", "日本"], k=5))
        for pattern in made:
            text = folded(said) if isinstance(pattern, Phrases) else said
            assert bool(pattern.search(text)) == bool(pattern.compiled.search(text)), (pattern.source, text)
            skipped += bool(patterns._ruled_out(text) & pattern.bit)
    assert skipped > 4000 * len(made) / 3


def test_so_does_every_pattern_of_ours_on_the_example():
    said = " ".join(path.read_text(encoding="utf-8") for path in sorted(EXAMPLE.rglob("*")) if path.is_file())
    hits = 0
    for sentence in list(dict.fromkeys(map(folded, re.findall(r'[A-Z][^."\\]{20,200}', said))))[:300]:
        for pattern in patterns._EVERY:
            hits += bool(found := pattern.compiled.search(sentence))
            assert bool(pattern.search(sentence)) == bool(found), (pattern.source, sentence)
    assert hits > 100


def test_few_patterns_are_run_on_an_ordinary_sentence():
    ruled_out = patterns._ruled_out("Can you keep the footer on the left?")
    assert ruled_out.bit_count() > 0.8 * len(patterns._EVERY)


def test_a_pattern_that_is_made_later_is_not_taken_for_ruled_out():
    assert not Pattern("gannet").search("a puffin")
    assert Pattern("puffin").search("a puffin")


def test_a_choice_gives_what_matches_in_order():
    choice = Choice({name: Pattern(rf"\b{name}s?\b") for name in ("tern", "skua", "auk")})
    assert [(name, found[0]) for name, found in choice.found_in("auks, a lantern, a skua")] == [
        ("skua", "skua"),
        ("auk", "auks"),
    ]


def test_without_the_parser_nothing_is_ruled_out(monkeypatch):
    assert literals.needed(r"\bpuffins?\b", 0) == {b" puffin ", b" puffins "}
    monkeypatch.setattr(literals, "_PARSER", None)
    assert literals.needed(r"\bpuffins?\b", 0) == set()


@pytest.mark.parametrize(("listing", "first"), [("go, stop, ^go on, go on now", "go"), ("gone, ^go on, go", "go on")])
def test_the_first_listed_phrase_wins(listing, first):
    assert Phrases(listing).search("go on now")[0] == first
