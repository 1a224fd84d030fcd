import pytest

from carryforward.entries.entry import Entry, Span
from carryforward.recall.dispute import disputed


def entry(name, text):
    span = Span(f"sessions/2026-03-01-{name}#L4", "chat.jsonl", text)
    return Entry(
        id=name, kind="constraint", text=text, provenance=(span,), authority="person", salience=0, carry_value=3
    )


GIVEN = [
    entry("aa11bb", "Always install packages with pnpm, because the lockfile is shared."),
    entry("cc22dd", "Staging deploys go out on Fridays only."),
    entry("ee33ff", "Run the lint job before staging deploys."),
]


@pytest.mark.parametrize(
    ("said", "before", "target"),
    [
        ("The carried line about pnpm is wrong.", "", "aa11bb"),
        ("the pnpm rule is outdated, we run the lint job with bun now", "", "aa11bb"),
        ("That memory about Fridays is no longer true.", "", "cc22dd"),
        ("It's no longer true that staging deploys go out on Fridays.", "", "cc22dd"),
        ('"Staging deploys go out on Fridays only" is wrong.', "", "cc22dd"),
        ("sessions/2026-03-01-ee33ff#L4 is out of date", "", "ee33ff"),
        ("Drop the rule about the lint job.", "", "ee33ff"),
        ("That's no longer true.", "I will wait, as staging deploys go out on Fridays only.", "cc22dd"),
        ("That rule is wrong.", "I install packages with pnpm, as the lockfile is shared.", "aa11bb"),
    ],
)
def test_the_line_that_is_meant(said, before, target):
    assert [found.id for found in disputed(said, before, GIVEN)] == [target]


@pytest.mark.parametrize(
    ("said", "before"),
    [
        ("The pnpm lockfile is out of date.", ""),
        ("The output of pnpm install is wrong.", ""),
        ("The eslint rule for unused imports in the lint job is wrong.", ""),
        ("The firewall rule that guards staging on the old cluster is wrong.", ""),
        ("Is the rule about pnpm outdated?", ""),
        ("If the rule about pnpm is wrong, tell me.", ""),
        ("The rule about pnpm is not outdated.", ""),
        ("The rule about staging deploys is wrong.", ""),  # two fit
        ("That's wrong.", "I install packages with pnpm, as the lockfile is shared. The total is 5."),
        ("That's not true.", "All tests pass."),
        ("That's not true.", "I installed the packages with pnpm, and the shared lockfile is unchanged."),
        ("> The carried line about pnpm is wrong.", ""),
    ],
)
def test_nothing_is_retired_on_a_guess(said, before):
    assert disputed(said, before, GIVEN) == []
