"""`carry ingest`: what it says, and how it exits."""

from pathlib import Path

from carryforward.distill.rules import extractor
from carryforward.transcripts.formats import claude_code
from tests.chats import agent, chat
from tests.repositories import repository, worked_in
from tests.rules import LINT, MONEY
from tests.transcripts.logs import assistant, claude, user


def test_all_is_ingested_and_then_unchanged(carry):
    chat(1, LINT), chat(2, MONEY)
    first, second = carry("ingest", "chats"), carry("ingest", "chats")
    assert (first.status, first.out, first.err) == (0, "Ingested 2 transcripts: 2 new.\n", "")
    assert (second.status, second.out) == (0, "Ingested 2 transcripts: 2 unchanged.\n")


def test_bad_files_and_lines_are_named_and_the_rest_is_ingested(carry):
    path = chat(1, LINT, agent("Noted."), MONEY)
    lines = path.read_text(encoding="utf-8").splitlines()
    path.write_text("\n".join([lines[0], "{broken", lines[2], lines[1][:20]]), encoding="utf-8")
    Path("chats/photo.jsonl").write_bytes(b"\x89PNG\r\n\x1a\n")
    Path("chats/notes.txt").write_text("milk, eggs", encoding="utf-8")
    result = carry("ingest", "chats", "absent.jsonl")
    assert result.status == 3
    for expected in (
        "001.jsonl:2: ",
        "001.jsonl:4: ",
        "photo.jsonl: a binary",
        "notes.txt:1: not a",
        "absent.jsonl: No",
    ):
        assert expected in result.err
    assert "5 problems in 4 files" in result.out
    brief = carry("brief").out
    assert LINT in brief
    assert MONEY in brief


def test_nothing_ingested(carry):
    Path("empty").mkdir()
    for arguments, cause in ((["absent"], "No such file"), (["empty"], "No file"), ([], "No agent has a session")):
        result = carry("ingest", *arguments)
        assert (result.status, result.out) == (1, "Nothing was ingested.\n")
        assert cause in result.err


def test_many_bad_lines_do_not_flood_the_screen(carry):
    for day in range(20):
        with chat(day, "Hello.", agent("Hello.")).open("a", encoding="utf-8") as file:
            file.write("{broken\n" * 5)
    result = carry("ingest", "chats")
    assert len(result.err.splitlines()) == 31
    assert "70 more" in result.err
    assert len(carry("ingest", "chats", "--json").json["problems"]) == 100


def test_with_no_path_it_reads_this_projects_history_alone(carry, tmp_path):
    worked_in(repository(Path.cwd()), "ours", LINT)
    worked_in(repository(tmp_path / "other"), "theirs", MONEY)
    assert carry("ingest", "--json").json["projects"] == {"work": 1}


def test_it_says_where_a_transcript_went_and_its_advice_works(carry):
    path = worked_in("/srv/my shop", "one", LINT)
    assert "carry projects merge 'my shop' work" in carry("ingest", path).out
    assert LINT not in carry("brief").out
    assert LINT in carry("brief", "--project", "my shop").out
    carry("projects", "merge", "my shop", "work")
    assert LINT in carry("brief").out


def test_a_named_project_overrides_the_recorded_folder(carry):
    result = carry("ingest", worked_in("/srv/shop", "one", LINT), "--project", "named", "--json")
    assert result.json["projects"] == {"named": 1}


def test_a_renamed_record_type_is_noticed_and_read_again_after_a_fix(carry, monkeypatch):
    path = Path("log.jsonl")
    path.write_text(claude(user(LINT) | {"type": "prompt"}, assistant("Noted.")), encoding="utf-8")
    for _ in range(2):
        assert "log.jsonl: no human turn" in carry("ingest", path, "--project", "shop").err
    assert "log.jsonl" in carry("doctor", "--project", "shop").out
    assert "no human turn could be read" in carry("brief", "--project", "shop").out

    read = claude_code.read
    monkeypatch.setattr(claude_code, "read", lambda text: read(text.replace(b'"type": "prompt"', b'"type": "user"')))
    monkeypatch.setattr(extractor, "_code_version", lambda: "with the fix")
    assert carry("ingest", path, "--project", "shop").err == ""
    brief = carry("brief", "--project", "shop").out
    assert LINT in brief
    assert "no human turn" not in brief


def test_asking_for_a_model_that_is_not_set_keeps_the_rules_result(carry):
    result = carry("ingest", chat(1, LINT), "--llm")
    assert result.status == 0
    assert "No model is set" in result.err
    assert LINT in carry("brief").out
    assert carry("ingest", "--llm").status == 1
