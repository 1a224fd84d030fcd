"""What the archive makes of files that grow, are rewritten, repeat each other, or are saved another way."""

import codecs
import shutil
from contextlib import closing
from pathlib import Path

import pytest
import zstandard
from sqlalchemy import LargeBinary, select

from carryforward import Memory
from carryforward.pipeline.extraction import Extractor
from carryforward.pipeline.workspace import Workspace
from carryforward.store import archive
from carryforward.store.schema import metadata
from tests.chats import agent, chat
from tests.readers import logs
from tests.rules import LINT, LOGGING, MIGRATIONS, MONEY, texts


@pytest.fixture
def space():
    with closing(Workspace.open("shop")) as opened:
        yield opened


def turns(space):
    return [turn.span.quote for digest in Extractor(space.home).history(space).sessions for turn in digest.turns]


def ref_of(memory, text):
    return next(entry for entry in memory.entries() if entry.text == text).provenance[0].ref


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def test_a_half_written_transcript_grows_and_is_deleted(memory, space, carry):
    path = chat(1, LINT, agent("Noted."), MONEY, agent("Noted."), LOGGING)
    whole = path.read_bytes()
    path.write_bytes(whole[: whole.index(b"integer cents")])
    assert [problem.line for problem in memory.ingest(path).problems] == [3]
    early = ref_of(memory, LINT)
    path.write_bytes(whole)
    report = memory.ingest(path)
    assert (report.added, report.updated, report.problems) == (0, 1, [])
    path.unlink()
    memory.rebuild()
    assert turns(space) == [LINT, MONEY, LOGGING]
    assert ref_of(memory, LINT) == early
    for rule in (LINT, MONEY, LOGGING):
        assert rule in carry("show", ref_of(memory, rule), "--project", "shop").out


def test_growth_across_chunks_keeps_every_line(memory, space, monkeypatch):
    monkeypatch.setattr(archive, "_CHUNK_CHARACTERS", 200)
    for length in (3, 4, 20):
        path = chat(1, *(f"Look at page {number}." for number in range(length)))
        memory.ingest(path)
    with space.database.reading() as connection:
        (transcript,) = archive.every(connection, space.project)
        assert archive.text_of(connection, transcript) == path.read_text(encoding="utf-8")


def test_a_json_document_that_grows_stays_one_transcript(memory, space):
    messages = [logs.gemini_message(number, "user", rule) for number, rule in enumerate((LINT, MONEY))]
    memory.ingest(write("chat.json", logs.gemini(messages[0])))
    early = ref_of(memory, LINT)
    memory.ingest(write("chat.json", logs.gemini(*messages)))
    assert turns(space) == [LINT, MONEY]
    assert ref_of(memory, LINT) == early


def test_a_rewritten_file_is_a_new_revision_and_old_refs_open(memory, carry):
    memory.ingest(chat(1, LINT, MONEY))
    old = ref_of(memory, MONEY)
    memory.ingest(chat(1, LINT, MIGRATIONS))
    assert texts(memory.entries()) == {LINT, MIGRATIONS}
    assert ref_of(memory, MIGRATIONS) != old
    assert MONEY in carry("show", old, "--project", "shop").out
    memory.ingest(chat(1, LINT, MONEY))
    assert ref_of(memory, MONEY) == old


def test_a_file_that_is_cut_short_loses_nothing(memory):
    memory.ingest(chat(1, LINT, MONEY))
    memory.ingest(chat(1, LINT))
    assert texts(memory.entries()) == {LINT, MONEY}


def test_a_fork_and_a_copy_count_each_turn_once(memory, space):
    shared = logs.user(LINT), logs.assistant("Noted.")
    write("parent.jsonl", logs.claude(*shared, session="parent"))
    write("fork.jsonl", logs.claude(*shared, logs.user(MONEY), session="fork"))
    shutil.copy("parent.jsonl", "copy.jsonl")
    memory.ingest(".")
    assert sorted(turns(space)) == sorted([LINT, MONEY])
    assert [len(entry.provenance) for entry in memory.entries()] == [1, 1]


def test_twice_or_in_another_order_gives_the_same_index(tmp_path):
    files = [chat(1, LINT, "NO!! Wrong file!"), chat(2, MONEY, LINT), chat(3, MIGRATIONS), chat(4, MONEY, LOGGING)]
    pages = set()
    for number, batches in enumerate(([files], [files, files], files[::-1], [files[2], files[0], files])):
        with Memory("shop", tmp_path / f"home{number}") as memory:
            for batch in batches:
                memory.ingest(batch)
        pages.add(next((tmp_path / f"home{number}").rglob("INDEX.md")).read_bytes())
    (page,) = pages
    assert LINT.encode() in page


@pytest.mark.parametrize(
    ("save", "line"),
    [
        (lambda text: codecs.BOM_UTF8 + text.encode(), 3),
        (lambda text: text.replace("\n", "\r\n").encode(), 3),
        (lambda text: text.encode("utf-16"), 3),
        (lambda text: ("\n" + text.replace("\n", "\n\n")).encode(), 6),
    ],
    ids=["bom", "crlf", "utf-16", "blank lines"],
)
def test_how_a_file_was_saved_changes_nothing_but_line_numbers(memory, tmp_path, save, line):
    path = chat(1, "Café first.", agent("Yes."), LINT)
    memory.ingest(path)
    path.write_bytes(save(path.read_text(encoding="utf-8")))
    with Memory("shop", tmp_path / "other") as other:
        assert other.ingest(path).problems == []
        assert [entry.id for entry in other.entries()] == [entry.id for entry in memory.entries()]
        assert other.brief().text == memory.brief().text.replace("#L3", f"#L{line}")


def test_no_stored_byte_holds_a_token(memory, space, home):
    typed, printed = "ghp_" + "k3Xq9Zt7Lm2W" * 3, "sk-ant-api03-" + "Hv8n4Rb6Yc1P" * 7
    records = [
        logs.user(f"From now on, always push with the token {typed}, because the old one was revoked."),
        logs.tool_use("Bash", {"command": "cat .env"}),
        logs.tool_result(f"DEBUG=1\nANTHROPIC_API_KEY={printed}\n"),
        logs.user(LINT),
    ]
    memory.ingest(write("log.jsonl", logs.claude(*records)))
    stored = [path.read_bytes() for path in home.rglob("*") if path.is_file()]
    packed = [column for table in metadata.sorted_tables for column in table.c if isinstance(column.type, LargeBinary)]
    with space.database.reading() as connection:
        stored += [zstandard.decompress(data) for column in packed for data in connection.scalars(select(column))]
    everything = b"".join(stored)
    assert b"DEBUG=1" in everything
    assert typed[4:16].encode() not in everything
    assert printed[13:25].encode() not in everything
