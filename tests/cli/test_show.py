"""`carry show`, `why`, `path` and `rebuild`."""

import shutil
from pathlib import Path

import pytest

from tests.chats import agent, chat
from tests.repositories import worked_in
from tests.rules import LINT, MONEY

SHOUT = "NO!! That's wrong, the banner is still purple!"
LONG_TURN = f"{'Some background comes first. ' * 40}\n\n{LINT}"
DESIGN_FIELDS = """kind text provenance authority salience carry_value reasons key status supersedes superseded_by
valid_from valid_to tier fades_after expires_when bring_when do_not_bring_when path scope"""


@pytest.fixture
def entry(carry):
    """The entry of LINT, on line 5 of a transcript that has since been deleted."""
    turns = ["Far above.", agent("Which page?"), "The home page.", agent("It is done."), LONG_TURN, agent("Noted.")]
    path = chat(1, *turns, SHOUT, agent("Far below."), MONEY)
    carry("ingest", path)
    path.unlink()
    return next(entry for entry in carry("list", "--json").json if entry["text"] == LINT)


@pytest.fixture
def ref(entry):
    return entry["provenance"][0]["ref"]


def test_an_entry_by_the_start_of_its_id(carry, entry, ref):
    assert carry("show", entry["id"][:5], "--json").json == entry
    assert set(DESIGN_FIELDS.split()) <= entry.keys()
    out = carry("show", entry["id"]).out
    assert LINT in out
    assert ref in out


def test_a_ref_opens_whole_among_its_neighbours(carry, ref):
    out = carry("show", f"({ref})").out
    assert LONG_TURN in out
    assert out.index("It is done.") < out.index(LINT) < out.index("Noted.")
    assert "Far " not in out
    assert [turn["cited"] for turn in carry("show", ref, "--json").json["turns"]] == [False, False, True, False, False]


def test_raw_gives_the_archived_lines(carry, entry, ref):
    session = ref.partition("#")[0]
    lines = carry("show", "--raw", session).out.splitlines()
    assert len(lines) == 9
    assert carry("show", "--raw", f"{session}#L2-L3").out.splitlines() == lines[1:3]
    assert carry("show", "--raw", entry["id"], "--json").json == [lines[4]]


def test_a_ref_without_lines_is_the_sessions_record(carry, entry, ref):
    session = ref.partition("#")[0]
    record = carry("show", session, "--json").json
    assert [(loud["span"]["ref"], loud["span"]["quote"]) for loud in record["highlights"]] == [(f"{session}#L7", SHOUT)]
    assert entry in record["entries"]
    assert f"{session}#L7" in carry("show", session).out


def test_a_ref_opens_from_another_project(carry):
    carry("ingest", worked_in("/srv/shop", "one", LINT))
    (entry,) = carry("list", "--project", "shop", "--json").json
    assert LINT in carry("show", entry["provenance"][0]["ref"]).out


def test_what_is_not_there_is_said(carry, ref):
    session = ref.partition("#")[0]
    for name, cause in (
        ("zzzzzz", "no entry zzzzzz"),
        ("sessions/other#L1", "no sessions/other"),
        (f"{session}#L10", "has 9 lines"),
        (f"{session}#L5-L2", "has 9 lines"),
    ):
        result = carry("show", name)
        assert (result.status, result.out) == (1, "")
        assert cause in result.err


def test_why_by_id_ref_or_words(carry, entry, ref):
    for asked in ([entry["id"]], [ref], ["linter", "commits"], ["ALWAYS run the linter"]):
        found = carry("why", *asked, "--json").json
        assert (found["entry"], found["in_brief"]) == (entry, True)
    out = carry("why", "linter").out
    assert f"Carry value {entry['carry_value']:.1f}" in out
    assert all(reason in out for reasons in entry["reasons"].values() for reason in reasons)


def test_why_an_entry_is_out(carry, entry, monkeypatch):
    monkeypatch.setenv("CARRY_BRIEF_SIZE", "0")
    assert "Not in the brief: the brief's 0 places went to" in carry("why", entry["id"]).out


def test_why_words_that_became_no_entry(carry, entry):
    assert SHOUT in carry("why", "purple banner").out
    for asked in ("football", "", '"'):
        found = carry("why", asked, "--json").json
        assert (found["entry"], found["highlight"], found["in_brief"]) == (None, None, False)


def test_path_leads_to_the_index_even_after_it_was_deleted(carry, entry):
    tree = Path(carry("path").out.strip())
    shutil.rmtree(tree)
    carry("path")
    assert LINT in (tree / "INDEX.md").read_text(encoding="utf-8")


def test_rebuild_needs_no_source_file_and_keeps_ids(carry, entry):
    before = carry("list", "--all", "--json").json
    assert carry("rebuild", "--json").json == {"entries": len(before), "added": 0, "removed": 0}
    assert carry("list", "--all", "--json").json == before
