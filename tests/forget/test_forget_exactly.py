"""Forgetting takes exactly what was asked for, and all of it."""

import html
import json
import random
import unicodedata
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote, quote_plus

import msgspec
import pytest

from carryforward.privacy.scrubbing import Scrubber, tombstone
from tests.chats import agent, chat
from tests.hooked import Agent, tell
from tests.rules import LINT, MONEY
from tests.stored import stored
from tests.transcripts.logs import assistant, claude, tool_result, tool_use, user

NAMES = [("Renée", "Tollefsrud"), ("Nadezhda", "Ruzhkova"), ("Тимофей", "Жуковский"), ("Thaddeus", "Nørregaard")]
WORDS = [
    *(str, str.upper, str.lower, quote),
    lambda word: unicodedata.normalize("NFD", word),
    lambda word: word.encode("ascii", "xmlcharrefreplace").decode(),
    lambda word: json.dumps(word)[1:-1],
    lambda word: repr(word.encode())[2:-1],
    lambda word: "".join(chr(byte) if byte < 128 else f"\\{byte:o}" for byte in word.encode()),
    lambda word: f"\x1b[01;31m\x1b[K{word[:3]}\x1b[m\x1b[K{word[3:]}",
    lambda word: f"{word[:2]}\u00ad{word[2:]}",
]
GAPS = [" ", "_", "-", ".", "%20", "%2520", "+", "&nbsp;", "&#32;", "\u00a0", "\\", "\n", "\r\n", "\n    12\t", "\n 7→"]
GAPS += ["\nnotes.txt:13:", "\n# ", "</b> <b>", "\x1b[0m \x1b[1m", ""]
BEFORE = ["", "see ", "C:\\Users\\", "/home/", "?q=", "\t", "\n", "<td>", '"']


def spellings(seed, name, number):
    draw = random.Random(seed)
    for _ in range(number):
        first, last = (draw.choice(WORDS)(word) for word in name)
        yield f"{draw.choice(BEFORE)}{first}{draw.choice(GAPS)}{last}", (first, last)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("ascii_only", [False, True])
@pytest.mark.parametrize("is_stored", [False, True])
def test_no_spelling_is_left_and_nothing_else_changes(name, ascii_only, is_stored):
    stone = tombstone("", datetime.now(UTC), [" ".join(name)])
    scrubber = Scrubber([msgspec.convert(msgspec.to_builtins(stone), type(stone)) if is_stored else stone])
    for spelled, words in spellings(7, name, 150):
        text = f"opening words {spelled} closing words"
        in_json = json.loads(scrubber.scrub(json.dumps({"text": text}, ensure_ascii=ascii_only)))["text"]
        for clean in (scrubber.scrub(text), in_json):
            assert not [word for word in words if word[-4:] in clean.replace("[forgotten]", "")], (text, clean)
            assert clean.startswith("opening words ") and clean.endswith(" closing words")
            assert clean.count("\n") == text.count("\n")
    for spelled, _ in spellings(8, (name[0], name[1] + "en"), 50):
        assert scrubber.scrub(spelled) == spelled


def test_a_line_break_in_json_is_not_taken_for_a_letter():
    line = json.dumps({"text": "cold\nice and a\tim"})
    assert Scrubber([tombstone("", datetime.now(UTC), ["nice", "tim"])]).scrub(line) == line


def snapshot(carry, *options):
    listed = carry("list", "--all", "--json", *options).json
    return {one["id"]: (one["text"], one["status"], [span["quote"] for span in one["provenance"]]) for one in listed}


RULES = [
    MONEY,
    LINT,
    "Always use pnpm.",
    "Always use pnpm workspaces for the apps, because they share a lockfile.",
    "Never raise the max upload size, because the proxy drops it.",
    "Always follow the Apple guidelines for icons, because review rejects others.",
    "My name is Max.",
    "I work at Apple.",
    "Always send reports to Nadezhda Ruzhkova, because she signs them.",
]


@pytest.mark.parametrize("seed", range(6))
def test_no_entry_changes_that_the_plan_does_not_list(carry, seed):
    draw = random.Random(seed)
    for day, project in enumerate(["shop", "shop", "blog"], 1):
        said = draw.sample(RULES, 6)
        carry("ingest", chat(day, " ".join(said[:2]), agent("OK."), *said[2:]), "--project", project)
    before = snapshot(carry, "--project", "shop"), snapshot(carry, "--project", "blog")
    target = draw.choice(sorted(before[0], key=before[0].get))
    plan = carry("forget", target, "--yes", "--json", "--project", "shop").json
    assert [entry["id"] for entry in plan["entries"] if entry["id"] not in plan["staying"]] == [target]
    after = snapshot(carry, "--project", "shop"), snapshot(carry, "--project", "blog")
    assert before[0][target] not in after[0].values()
    for old, new in zip(before, after, strict=True):
        assert sorted(words for name, words in old.items() if name != target or words in new.values()) == sorted(
            new.values()
        )


@pytest.mark.parametrize("asking", ["Please forget my name.", "Delete my employer from your memory."])
def test_a_personal_value_that_is_a_plain_word_spares_the_rules(carry, asking):
    rules = RULES[4:6]
    carry("ingest", chat(1, *rules), "--project", "blog")
    carry("ingest", chat(2, RULES[6], agent("Hello, Max at last."), RULES[7], *rules), chat(3, asking))
    for project in ((), ("--project", "blog")):
        assert set(rules) <= {words[0] for words in snapshot(carry, *project).values()}
    plan = carry("forget", "--yes", "--json").json
    assert [entry["text"] for entry in plan["entries"]] == [RULES[6] if "name" in asking else RULES[7]]
    assert ("Hello, Max" in carry("search", "hello").out) == ("name" not in asking)
    carry("ingest", chat(4, later := "Always set max retries to 3 for Apple calls, because of rate limits."))
    assert {*rules, later} <= {words[0] for words in snapshot(carry).values()}


def test_a_fact_in_the_same_sentence_stays(carry, home):
    carry("ingest", chat(1, "I work at Initrode and I live in Porto."), chat(2, "Forget my employer."))
    assert "Porto" in carry("list").out and "Initrode" not in carry("list", "--json").out
    assert "Erased" in carry("forget", "--yes").out
    assert "Porto" in carry("list").out and b"initrode" not in stored(home)


@pytest.mark.parametrize("words", [[], ["Ingeborg"]])
def test_a_rule_in_the_same_breath_as_a_name_stays(carry, home, words):
    asking = [] if words else ["Forget my name."]
    carry("ingest", chat(1, "My name is Ingeborg and never use tabs, because the parser chokes.", *asking))
    assert "Erased" in carry("forget", *words, "--yes").out
    assert "ever use tabs" in carry("brief").out and b"ingeborg" not in stored(home)


def test_an_id_forgets_that_entry_and_its_words_may_be_said_again(carry):
    log = chat(1, RULES[2])
    carry("ingest", log)
    carry("forget", next(iter(snapshot(carry))), "--yes")
    carry("ingest", chat(1, RULES[2], agent("OK."), RULES[3]))
    assert [words[0] for words in snapshot(carry).values()] == [RULES[3]]
    carry("ingest", chat(2, RULES[2]))
    assert RULES[2] in str(snapshot(carry))


def test_an_export_keeps_a_rule_that_was_said_again(carry, tmp_path, monkeypatch):
    carry("remember", MONEY)
    carry("forget", next(iter(snapshot(carry))), "--yes")
    carry("remember", MONEY)
    carry("export", tmp_path / "export")
    monkeypatch.setenv("CARRY_HOME", str(tmp_path / "new"))
    carry("import", tmp_path / "export")
    assert [words[0] for words in snapshot(carry).values()] == [MONEY]


def written(name, *records):
    path = Path(f"{name}.jsonl").absolute()
    path.write_text(claude(*records, session=name), encoding="utf-8")
    return path


def test_words_go_from_tool_output_and_from_a_files_name(carry, home):
    outputs = [text for text, _ in spellings(3, NAMES[1], 12)] + [quote_plus("Nadezhda Ruzhkova"), html.escape("x")]
    calls = [one for text in outputs for one in (tool_use("Bash", {"command": "cat"}), tool_result(text))]
    log = written("one", user(MONEY), *calls).rename("call-nadezhda-ruzhkova.jsonl")
    history = Path.home() / ".claude/history.jsonl"
    history.parent.mkdir()
    history.write_text('{"display": "Ring Nadezhda Ruzhkova"}\n', encoding="utf-8")
    carry("ingest", log, "--project", "shop")
    done = carry("forget", "Nadezhda Ruzhkova", "--yes", "--project", "shop")
    assert "Erased" in done.out and str(history) in done.out
    assert carry("ingest", log, "--project", "shop", "--json").json["unchanged"] == 1
    assert b"kova" not in stored(home) and b"cents" in stored(home)


def test_it_does_not_say_erased_of_words_that_it_still_holds(carry):
    for day, project in enumerate(["shop", "blog"], 1):
        carry("ingest", chat(day, RULES[8]), "--project", project)
    done = carry("forget", "Ruzhkova", "--yes", "--project", "shop")
    assert "Erased" not in done.out and "project blog" in done.out
    assert "Erased" in carry("forget", "Ruzhkova", "--yes", "--project", "blog").out


@pytest.mark.parametrize("fork_comes", ["before", "after"])
def test_a_sessions_turns_go_from_its_forks(carry, home, fork_comes):
    shared = user(MONEY), tool_use("Bash", {"command": "ls"}), tool_result("ledger-of-zanzibar"), assistant("OK.")
    parent, fork = written("parent", *shared), written("fork", *shared, user(LINT), assistant("OK."))
    carry("ingest", parent, *[fork] * (fork_comes == "before"), "--project", "shop")
    assert "Erased" in carry("forget", "--session", "parent", "--yes", "--project", "shop").out
    carry("ingest", parent, fork, "--project", "shop")
    assert [words[0] for words in snapshot(carry, "--project", "shop").values()] == [LINT]
    assert b"zanzibar" not in stored(home) and b"cents" not in stored(home)


def test_forgetting_a_fork_leaves_its_parent(carry):
    copied = user(MONEY, forkedFrom={"sessionId": "parent"})
    carry("ingest", written("parent", user(MONEY)), written("fork", copied, user(LINT)), "--project", "shop")
    carry("forget", "--session", "fork", "--yes", "--project", "shop")
    assert [words[0] for words in snapshot(carry, "--project", "shop").values()] == [MONEY]


@pytest.mark.parametrize(
    "task",
    [
        "Remove the upload size from memory.",
        "Drop my upload size from memory.",
        "Clear the upload size out of your memory pool.",
        "Delete the upload size I told you about.",
        "Forget the stored upload size.",
        "Don't store my upload size in the cookie.",
    ],
)
def test_a_coding_task_is_no_request_to_forget(carry, task):
    carry("ingest", chat(1, RULES[4]), chat(2, task))
    assert RULES[4] in carry("brief").out and carry("forget").status == 1


@pytest.mark.parametrize(
    "asking",
    [
        "Delete from your memory that we never raise the upload size.",
        "Forget the upload size rule.",
        "Forget what I told you about the upload size.",
    ],
)
def test_a_rule_can_be_asked_away(carry, asking):
    assert "waiting" in carry("ingest", chat(1, RULES[4], MONEY), chat(2, asking)).out
    assert [words[0] for words in snapshot(carry).values()] == [MONEY]


def test_the_next_session_says_what_is_withheld():
    tell(MONEY, RULES[7], "Forget my employer.")
    session = Agent("next")
    opening = session.start()
    assert "employer" in opening and "Apple" not in opening
    assert "withholding 1 entry" in session.notice
