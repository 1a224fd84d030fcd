import random
from collections import Counter

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from carryforward import Memory
from carryforward.entries.steps import Restore, Retire
from tests.chats import chat
from tests.lives import active, day, lived, wrote

SINGLE = ["project.package_manager", "project.database", "user.employer", "user.diet", "function_name.prefix"]
SENTENCES = [
    *(f"{opening} {tool}." for tool in ("npm", "pnpm", "yarn") for opening in ("Always use", "We've moved to")),
    "Never use npm.",
    "Maybe we should switch to yarn.",
    "My colleague says we use bun.",
    "We switched to pnpm because npm was too slow.",
    "We use Postgres.",
    "We use Postgres 16.",
    "We also use MongoDB.",
    "I work at Initech.",
    "I work at Globex.",
    "I no longer work at Initech.",
    "I'm vegan.",
    "I'm vegetarian now.",
    "I eat meat again.",
    "Function names start with `do_`.",
    "Function names start with `fn_`.",
    "No deploys until 2026-03-03.",
]
histories = st.lists(st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=3), min_size=2, max_size=8)
rulings = st.lists(st.tuples(st.sampled_from([Retire, Restore]), st.integers(0, 50), st.integers(0, 9)), max_size=4)
seeded = settings(max_examples=40, derandomize=True, deadline=None, database=None, phases=[Phase.generate])


def ruled(sessions, chosen):
    ids = [entry.id for entry in lived(*sessions)]
    return lived(
        *sessions, changes=[wrote(day(when + 0.5), kind(target=ids[n % len(ids)])) for kind, n, when in chosen]
    )


@seeded
@given(histories, rulings)
def test_a_single_valued_key_has_at_most_one_active_entry_and_pointers_agree(sessions, chosen):
    entries = ruled(sessions, chosen)
    held = Counter(entry.key for entry in active(entries))
    assert all(held[key] <= 1 for key in SINGLE)
    by_id = {entry.id: entry for entry in entries}
    assert len(by_id) == len(entries)
    for entry in entries:
        assert (entry.status == "superseded") == (entry.superseded_by is not None)
        assert all(by_id[name].superseded_by == entry.id for name in entry.supersedes)


@seeded
@given(histories, rulings)
def test_no_rule_and_no_ruling_loses_text(sessions, chosen):
    quoted = {(span.ref.partition("#")[0], span.quote) for e in ruled(sessions, chosen) for span in e.provenance}
    assert quoted == {(f"sessions/day-{n}", turn) for n, turns in enumerate(sessions) for turn in turns}


@pytest.mark.parametrize("seed", range(2))
def test_any_ingest_order_gives_the_same_state(tmp_path, seed):
    chance = random.Random(seed)
    files = [chat(number, *chance.sample(SENTENCES, 3)) for number in range(6)]
    with Memory("shop", tmp_path / "together") as together, Memory("shop", tmp_path / "shuffled") as shuffled:
        together.ingest(files)
        for file in chance.sample(files, len(files)):
            shuffled.ingest([file])
        assert any(entry.status == "superseded" for entry in together.entries())
        assert shuffled.entries() == together.entries()
