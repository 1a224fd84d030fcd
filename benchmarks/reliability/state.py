"""All that a home holds, as lines that two runs can be compared by."""

import re
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from benchmarks.reliability.faults import in_fork
from carryforward import Memory
from carryforward.project import write_log
from carryforward.store import archive, journal
from carryforward.store.database import FILE
from carryforward.text import fingerprint

# Writes get random ids and the time of day, and so do the revisions that are made from them.
_BY_CHANCE = re.compile(rf"\b[0-9a-f]{{6,}}\b|{datetime.now(UTC):%Y-%m-%d}[T ][\d:.]+|(?<=revision: ).*")


def of(home: Path) -> list[str]:
    return _lines(lambda: _print_all(home))


def standing(home: Path) -> set[str]:
    """The active entries and the instructions, as the next reader finds them."""
    return set(_lines(lambda: _print_standing(home)))


def _lines(work) -> list[str]:
    status, output = in_fork(work)
    if status:
        raise RuntimeError(f"The store does not open: {output}")
    return sorted(_BY_CHANCE.sub("*", output).split("\n"))


def _print_standing(home: Path) -> None:
    with closing(sqlite3.connect(home / FILE)) as database:
        if (verdict := database.execute("PRAGMA integrity_check").fetchall()) != [("ok",)]:
            raise RuntimeError(verdict)
    with Memory("bookings", home) as memory:
        print(*(entry.text for entry in memory.entries() if entry.status == "active"), sep="\n")
        print(*write_log.files(memory._space).items(), sep="\n")


def _print_all(home: Path) -> None:
    with Memory("bookings", home) as memory:
        space = memory._space
        for entry in memory.entries():
            print("entry", msgspec.json.encode(entry).decode())
        print(*(f"brief {line}" for line in memory.brief().text.split("\n")), sep="\n")
        print(*(f"hit {hit.ref} {hit.text!r}" for hit in memory.search("tablets locks invoices", 50)), sep="\n")
        with space.database.reading() as connection:
            for one in archive.every(connection, space.project):
                print("transcript", one.name, one.live, int(fingerprint(archive.text_of(connection, one)), 16) % 99991)
            for _, kind, body in journal.rows(connection, space.project):
                print("journal", kind, "" if kind == "Tombstone" else body)  # its traces are salted
        for path in space.tree.rglob("[!.]*"):
            text = path.read_text(encoding="utf-8") if path.is_file() else ""
            print(*(f"{path.relative_to(space.tree)}: {line}" for line in text.split("\n")), sep="\n")
        print("hooks", [path.name for path in space.cache.glob("hook-*")])
