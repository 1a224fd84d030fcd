"""Privacy fails closed, and nothing is lost in silence."""

import json
import shutil
from pathlib import Path

import pytest

from carryforward.hook import disk
from carryforward.opening import open_project
from carryforward.store import archive, packing, projects
from carryforward.store.rows import Transcript
from carryforward.transcripts import reading
from tests.chats import agent, chat
from tests.hooked import Agent, tell, work
from tests.repositories import worked_in
from tests.rules import LINT, MONEY
from tests.stored import stored
from tests.transcripts.logs import assistant, claude, codex, event, user

SECRET = "Never assign reviews to Ottoline, because she resigns in May."


def said(carry, *options):
    return [entry["text"] for entry in carry("list", "--json", *options).json]


@pytest.mark.parametrize(
    "prompt",
    [
        f"{MONEY} <private>{SECRET}</private>",
        f"<PRIVATE>\n{SECRET}\n\nReally.\n</PRIVATE>\n{MONEY}",
        f"{MONEY}\n<private>\n{SECRET}",
        f"{MONEY} Please do not remember this: {SECRET}",
        f"{MONEY}\n\nOff the record: {SECRET}",
        f"{MONEY} Keep this out of your memory. {SECRET}",
        f"{MONEY} Don’t save this, but {SECRET}",
        f"{MONEY} Off the record, {SECRET}",
        f"<private>a <private>b</private> {SECRET}</private> {MONEY}",
        f"{MONEY} {SECRET[:-1]}, don't save that.",
        f"{MONEY} This bit shouldn't be saved. {SECRET}",
        f"{MONEY} I'd rather you didn't record this, but {SECRET}",
        f"{MONEY} No guardes esto: {SECRET}",
    ],
)
@pytest.mark.parametrize("form", ["json", "escaped", "markdown"])
def test_private_text_is_never_stored(carry, home, prompt, form):
    reply = "Prices are done. I will leave Ottoline out."
    log = chat(1, prompt, agent(reply))
    if form == "escaped":
        log.write_text(
            log.read_text(encoding="utf-8").replace("<", "\\u003c").replace(">", "\\u003e"), encoding="utf-8"
        )
    if form == "markdown":
        asked = "".join(f"#### {line}\n" for line in prompt.split("\n"))
        log.write_text(f"# aider chat started at 2026-02-01 10:00:00\n\n{asked}\n{reply}\n", encoding="utf-8")
    carry("ingest", log)
    assert said(carry) == [MONEY]
    assert b"ottoline" not in stored(home) and b"prices are done" in stored(home)


def test_a_request_at_the_end_is_about_what_came_before(carry, home):
    carry("ingest", chat(1, MONEY, f"{SECRET} Don't save that."))
    assert said(carry) == [MONEY] and b"ottoline" not in stored(home)


@pytest.mark.parametrize(
    "prompt",
    [
        "Don't save this file yet.",
        "Don't keep this in memory, stream it.",
        "Don't store this, compute it.",
        "If it fails, don't save this to disk.",
        "If validation fails, don't save that.",
        "The token has expired. Don't save this session.",
        "It prints error: <private> and stops.",
        "I don't remember this.",
        "Why does the log show <private> for the user?",
        "Strip `<private>` and `</private>` from the feed.",
    ],
)
def test_talk_about_code_is_no_such_request(carry, home, prompt):
    carry("ingest", chat(1, f"{prompt} {MONEY}"))
    assert MONEY in said(carry) and b"[private]" not in stored(home)


def test_asking_halfway_keeps_the_whole_session_out(carry, home):
    tell(MONEY)
    session = Agent("one")
    session.turn(SECRET)
    session.turn("Please don't save this conversation.")
    session.turn(LINT)
    assert said(carry) == [MONEY] and b"linter" not in stored(home)
    carry("export", "../export")
    assert not carry("search", "Ottoline", "--json").json
    assert not [path for path in Path("../export").rglob("*.*") if "Ottoline" in path.read_text(encoding="utf-8")]


@pytest.fixture
def private_log(monkeypatch):
    """That of a private session, where `carry ingest` would find it."""
    log = worked_in(Path.cwd(), "secret", SECRET)
    with monkeypatch.context() as private:
        private.setenv("CARRY_PRIVATE", "1")
        Agent("secret").fire("SessionStart", transcript_path=str(log))
    return log


@pytest.mark.parametrize("way", ["backup", "export"])
def test_privacy_survives_a_move_to_another_home(carry, home, private_log, way):
    tell(MONEY)
    carry(way, "../copy")
    shutil.rmtree(home)
    assert carry(*(("backup", "--restore") if way == "backup" else ("import",)), "../copy").status == 0
    carry("ingest", private_log)
    assert said(carry) == [MONEY]


@pytest.mark.parametrize("mark", ["forkedFrom", "requestSessionId", "copied ids", "codex"])
def test_a_fork_of_a_private_session_is_private(carry, home, private_log, mark):
    fields = {"forkedFrom": {"forkedFrom": {"sessionId": "secret"}}, "requestSessionId": {mark: "secret"}}
    text = claude(user(SECRET), assistant("OK.", **fields.get(mark, {})), session="fork")
    if mark == "copied ids":
        text = private_log.read_text(encoding="utf-8").replace('"sessionId": "secret"', '"sessionId": "fork"')
    if mark == "codex":
        text = codex(event("user_message", message=SECRET), forked_from_id="secret")
    Path("fork.jsonl").write_text(text, encoding="utf-8")
    assert "a private session" in carry("ingest", "fork.jsonl").err
    assert b"ottoline" not in stored(home)


@pytest.mark.parametrize("failing", [["save"], ["save", "touch"]])
def test_a_full_disk_does_not_open_a_private_session(carry, monkeypatch, failing):
    session = Agent("one")
    with monkeypatch.context() as full:
        full.setenv("CARRY_PRIVATE", "1")
        for name in failing:
            full.setattr(disk, name, lambda *_, **__: False)
        session.prompt(SECRET)
    assert "a private session" in carry("ingest", session.transcript).err


def test_a_session_that_could_not_be_queued_is_reported_and_caught_up(carry, monkeypatch):
    tell(LINT)
    lost = Agent("lost")
    lost.transcript = worked_in(Path.cwd(), "lost", MONEY)
    with monkeypatch.context() as full:
        full.setattr(disk, "save", lambda *_, **__: False)
        lost.fire("Stop")
    assert "disk full" in lost.notice
    following = Agent("following")
    following.start()
    work()
    assert "cents" in following.start() and "failing" not in following.notice


def test_a_file_that_does_not_fit_in_memory_is_named_and_the_rest_are_read(carry, monkeypatch):
    large, small, read = chat(1, LINT), chat(2, MONEY), reading.documents

    def documents(path):
        if path == large:
            raise MemoryError
        return read(path)

    with monkeypatch.context() as short:
        short.setattr(reading, "documents", documents)
        done = carry("ingest", large, small)
    assert done.status == 3 and f"{large}: there is not enough memory" in done.err and said(carry) == [MONEY]
    carry("ingest", large)
    assert LINT in said(carry)


@pytest.mark.parametrize("door", ["ingest", "remember"])
def test_a_sentence_that_hands_over_a_credential_is_neither_briefed_nor_exported(carry, door):
    text = "Always deploy with the token ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8, because the other has expired."
    carry(door, chat(1, text) if door == "ingest" else text)
    carry("export", "--agents-md")
    given = (
        carry("brief").out + carry("cue", "Deploy with the token").out + Path("AGENTS.md").read_text(encoding="utf-8")
    )
    assert "expired" in carry("list").out and "expired" not in given


def test_the_upgrade_screens_what_was_stored_before(carry, home):
    logs = {
        "one": claude(user(MONEY), assistant("OK."), user(f"<private>{SECRET}</private>")),
        "two": claude(user(f"Review this. {LINT}", entrypoint="sdk-py", uuid="other"), session="s2"),
        "three": claude(user("Always log in with the password: Xk29!fjw0q", uuid="third"), session="s3"),
    }
    space = open_project(home=home)
    with space.database.writing() as connection:
        for name, text in logs.items():
            session = json.loads(text.partition("\n")[0])["sessionId"]
            known = Transcript(name=name, session_id=session, source=name, format="claude-code", started=None)
            archive.add(connection, space.project, known, packing.pack(text.encode()))
        projects.set_screened(connection, space.project, False)
    space.close()
    assert [item["text"] for item in carry("brief", "--json").json["items"]] == [MONEY]
    assert b"ottoline" not in stored(home) and b"xk29" not in stored(home)
