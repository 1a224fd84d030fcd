import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from carryforward.hook.conditions import Situation
from carryforward.hook.place import Place
from carryforward.hook.table import Table, dumps
from carryforward.hook.words import keys

KEYS = st.text("ab.-部é", min_size=1, max_size=3)


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.dictionaries(KEYS, st.text("a\t\n\u2028部", max_size=20)), KEYS)
def test_every_row_is_found_and_no_other(rows, other):
    table = Table(dumps(rows).encode())
    assert [table.get(key) for key in [*rows, other]] == [*rows.values(), rows.get(other)]


@pytest.mark.parametrize(
    "forms",
    ["migrate migrations migrating", "retry retries retried", "commit commits committed", "cache cached caching"],
)
def test_forms_of_a_word_share_a_key(forms):
    assert len(set(keys(forms))) == 1


@pytest.mark.parametrize(
    ("glob", "prompt", "fits"),
    [
        ("*.sql", "Open `db/seed.sql`.", True),
        ("src/**/*.ts", "See /work/shop/src/a.ts", True),
        ("docs/", "Edit docs/index.md, please", True),
        ("docs/", "Edit mydocs/index.md", False),
        ("*.ts", "Edit a.tsx", False),
    ],
)
def test_globs_fit_the_paths_that_a_prompt_names(glob, prompt, fits):
    assert Situation(Place("."), prompt).fits(glob) is fits
