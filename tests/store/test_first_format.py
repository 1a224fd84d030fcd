"""first_format.tar.gz is a home as version 0.1 left it. Every later version must open it, so never make it anew.

It holds the demo's sessions and two more, a journal record of every type, a tombstone, and a tree that was edited.
"""

import json
import os
import tarfile
from pathlib import Path

import pytest

from carryforward import Memory
from carryforward.journal_types import change_types
from carryforward.project import write_log
from carryforward.store import journal
from tests.chats import chat

TYPES = """CuratorTrained Declined Delivered Drawn EpisodeRewarded Injected InstructionFiles ModelUsed
    NoteDelivered NoteRewarded Observed Opened Ranking Reading Settled Tombstone Undone
    Witnessed Write"""
CARRIED = (
    "Never deploy on a Friday.",  # added in INDEX.md
    "must always stay backward compatible",  # reworded there
    "Answer in British English.",  # written in AGENTS.md
    "Run the linter before each commit.",  # an agent's, approved
    "release: Cuts a release.",  # a skill
    "Invoices are rounded half to even",  # archived, then restored
)
NOT_CARRIED = (
    "caching availability",  # deleted from INDEX.md
    "advisory locks",  # its file was deleted
    "recurring bookings",  # archived
    "Meetings end",  # undone
    "Push straight to main.",  # rejected
    "changelog",  # still waits for review
)


@pytest.fixture
def old(home, monkeypatch):
    monkeypatch.delenv("CARRY_DATABASE_URL", raising=False)
    with tarfile.open(Path(__file__).with_name("first_format.tar.gz")) as archive:
        for member in archive:
            (home / member.name).parent.mkdir(parents=True, exist_ok=True)
            (home / member.name).write_bytes(archive.extractfile(member).read())
    # The files get their times back, or each would count as edited.
    (manifest,) = home.glob("projects/*/.published.json")
    for name, (stamp, *_) in json.loads(manifest.read_bytes())["files"].items():
        os.utime(manifest.parent / name, ns=(int(stamp.partition(":")[2]),) * 2)
    with Memory("bookings", home) as memory:
        yield memory


@pytest.mark.parametrize("rebuilt", [False, True])
def test_all_that_the_person_did_still_holds(old, rebuilt):
    if rebuilt:
        old.rebuild()
    brief = old.brief().text
    assert [words for words in CARRIED if words not in brief] == []
    assert [words for words in NOT_CARRIED if words in brief] == []
    assert next(entry for entry in old.entries() if "6432" in entry.text).bring_when == ("pgbouncer",)
    assert len(write_log.ledger(old._space).waiting) == 1


def test_every_record_of_the_journal_can_be_read(old):
    space, known = old._space, change_types()
    with space.database.reading() as connection:
        assert {name for _, name, _ in journal.rows(connection, space.project)} == set(TYPES.split())
    assert all(space.journal().of(known[name]) for name in TYPES.split())


def test_old_refs_and_ids_open_and_the_archive_is_searched(old, carry):
    assert "Never edit a migration" in carry("show", "sessions/2026-03-04-b1cc0bc8#L6", "--project", "bookings").out
    assert "door tablets" in carry("show", "71db304d12", "--project", "bookings").out
    assert any("got room 4 for the same hour" in hit.text for hit in old.search("two people same hour"))


def test_what_was_forgotten_stays_out(old):
    old.ingest(chat(40, "Remember that the generator takes the code 48213-zebra."))
    assert old.search("generator")
    assert not any("48213" in hit.text for hit in old.search("generator zebra"))


def test_the_old_index_page_can_still_be_edited(old):
    page = old._space.tree / "INDEX.md"
    lines = page.read_text(encoding="utf-8").splitlines(keepends=True)
    page.write_text("".join(line for line in lines if "Friday" not in line), encoding="utf-8")
    assert "Friday" not in old.brief().text
