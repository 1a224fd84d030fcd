"""format_0003.tar.gz is what version 0.1.0 wrote: a home, a backup, an export, and the entries that it listed.

Every later version must open them, so never make it anew. The home has a journal record of every type and is connected
to a team's server. It also has what that version wrongly took in: private text, a login, a script's prompt and a paste.
"""

import json
import os
import tarfile
from pathlib import Path

import pytest

from tests.stored import stored

NOT_THE_PERSONS = ("Ottoline", "Qu1nce", "single word", "Globex", "Never write tests")
SHOP = ("--project", "bookings")


@pytest.fixture
def released(tmp_path):
    with tarfile.open(Path(__file__).with_name("format_0003.tar.gz")) as archive:
        for member in (member for member in archive if member.isfile()):
            (tmp_path / "0003" / member.name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "0003" / member.name).write_bytes(archive.extractfile(member).read())
    return tmp_path / "0003"


@pytest.fixture
def old_home(released, home):
    (released / "home").rename(home)
    # The files get their times back, or each would count as edited.
    (manifest,) = home.glob("projects/*/.published.json")
    for name, (stamp, *_) in json.loads(manifest.read_bytes())["files"].items():
        os.utime(manifest.parent / name, ns=(int(stamp.partition(":")[2]),) * 2)
    return home


def identities(entries):
    own = (entry for entry in entries if not any(words in entry["text"] for words in (*NOT_THE_PERSONS, "[redacted:")))
    return {
        one["id"]: (one["text"], one["status"], one["kept"], [span["ref"] for span in one["provenance"]]) for one in own
    }


def check(carry, released):
    listed = carry("list", "--all", "--json", *SHOP).json
    before = identities(json.loads((released / "entries.json").read_bytes()))
    # The rules may make further guesses, but nothing new is carried.
    assert identities(one for one in listed if one["id"] in before or one["tier"] != "scratch") == before
    brief = carry("brief", *SHOP).out
    assert "Answer in British English." in brief and "release: Cuts a release." in brief
    assert not [words for words in NOT_THE_PERSONS if words in brief + str(listed)]
    assert "Never edit a migration" in carry("show", "sessions/2026-03-04-b1cc0bc8#L6", *SHOP).out
    assert len(carry("review", "--json", *SHOP).json["proposals"]) == 1


@pytest.mark.both_engines
@pytest.mark.parametrize("way", ["backup", "export"])
def test_a_backup_and_an_export_open_with_the_same_ids_and_refs(carry, released, way):
    command = (
        ("backup", "--restore", released / "backup.zip") if way == "backup" else ("import", released / "export", *SHOP)
    )
    assert carry(*command).status == 0
    check(carry, released)


def test_a_connected_home_opens_while_its_server_is_away(carry, released, old_home, monkeypatch):
    monkeypatch.delenv("CARRY_DATABASE_URL", raising=False)
    check(carry, released)
    assert b"ottoline" not in stored(old_home) and b"qu1nce" not in stored(old_home)
    assert list(old_home.glob("connections/*.json"))


@pytest.mark.postgres
def test_a_home_migrates_to_postgres(carry, released, old_home):
    assert carry("migrate", "postgres").status == 0
    check(carry, released)
