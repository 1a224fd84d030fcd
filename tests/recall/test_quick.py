"""While the index is current, reads take a short way. It gives what the long way gives, or steps aside."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from carryforward import Memory
from carryforward.recall import quick
from carryforward.recall.index import indexing
from carryforward.recall.index.filters import Filters
from tests.chats import chat
from tests.work import invoice_session

HEAVY = {"sqlalchemy", "pydantic", "typer", "rich", "filelock"}


@pytest.fixture
def indexed(memory):
    memory.ingest(
        [
            chat(1, "We always use npm for packages in this project."),
            chat(2, "We have switched from npm to pnpm. Always use pnpm from now on."),
            invoice_session(3),
        ]
    )
    memory.search("anything")
    return memory


def search(home, query="npm", **filters):
    return quick.search(home, "shop", query, 10, Filters.given(**filters))


def test_it_gives_the_same_hits_and_the_same_note(indexed, home):
    assert search(home) == indexed.search("npm")
    assert any(hit.replaced_by for hit in search(home))
    assert search(home, "invoice", file="invoice.py") == indexed.search("invoice", file="invoice.py") != []
    task = "The invoice export shows the wrong currency"
    assert quick.note(home, "shop", task, 1900) == indexed.note(task)


def test_it_steps_aside_for_a_new_session_until_the_index_has_it(indexed, home):
    indexed.ingest([chat(4, "The walrus importer is slow.")])
    assert search(home, "walrus") is None
    assert indexed.search("walrus") == search(home, "walrus") != []


def test_it_steps_aside_while_a_request_to_forget_waits(indexed, home):
    indexed.ingest([chat(4, "My address is 4 Walrus Street."), chat(5, "Please forget my address.")])
    assert not indexed.search("Walrus Street")
    assert search(home, "Walrus Street") is None


def test_it_steps_aside_for_a_tombstone_damage_or_another_store(indexed, home, monkeypatch):
    assert search(home)
    assert quick.search(home, "nobody", "npm", 10, Filters()) is None
    assert search(home / "elsewhere") is None
    with monkeypatch.context() as patch:
        patch.setenv("CARRY_DATABASE_URL", "postgresql:///other")
        assert search(home) is None
    stone = home / "tombstones" / "new.json"
    stone.parent.mkdir()
    stone.touch()
    assert search(home) is None
    stone.unlink()
    (indexing.folder(indexed._space) / "talk" / "meta.json").write_bytes(b"[]")
    assert search(home) is None


def test_the_command_loads_nothing_heavy_in_a_projects_folder(carry):
    with Memory() as memory:
        memory.ingest([chat(1, "The walrus importer is slow.")])
    printed = carry("search", "walrus", "importer", "-k", "3").out
    script = f"""
import sys
from carryforward.cli import main
try:
    main()
finally:
    print(sorted({HEAVY} & sys.modules.keys()))
"""
    command = [sys.executable, "-c", script, "search", "walrus", "-k", "3", "importer"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=Path.cwd(), check=True)
    assert "walrus importer" in printed
    assert done.stdout == printed + "[]\n"


def test_an_ingest_leaves_the_index_that_a_search_would_build(home, monkeypatch):
    monkeypatch.setattr("carryforward.capture.ingest._WORTH_INDEXING", 0)
    with Memory("indexed") as memory:
        memory.ingest([chat(1, "The quokka importer skips rows."), chat(2, "Why is the quokka test slow?")])
        at_once = quick.search(home, "indexed", "quokka", 10, Filters())
        shutil.rmtree(memory._space.cache)
        assert at_once == memory.search("quokka") != []
