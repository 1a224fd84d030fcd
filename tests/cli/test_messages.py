"""What commands say where two features meet."""

import json
import shlex
from pathlib import Path

import pytest

from tests.chats import agent, chat
from tests.repositories import repository, worked_in
from tests.rules import MONEY


def test_the_example_in_a_refusal_by_remember_is_a_command_that_works(carry):
    refused = carry("remember", "--key", "Bad Key", "Hello there.")
    program, *arguments = shlex.split(refused.err.splitlines()[-1])
    assert (refused.status, program, carry(*arguments).status) == (1, "carry", 0)


def test_forgetting_what_was_in_no_file_speaks_of_none(carry):
    carry("remember", "Never mail Zebulon directly.")
    said = carry("forget", "Zebulon", "--yes").out
    assert "cannot reach backups" in said and "files" not in said


def test_an_unknown_change_is_said_to_be_unknown(carry):
    assert "There is no change with the id zzzz" in carry("review", "--undo", "zzzz").err


def test_the_log_does_not_name_a_dismissed_highlight_by_its_id(carry):
    carry("ingest", chat(1, MONEY, agent("Done."), "No, that still didn't work"))
    index = Path(carry("path").out.strip(), "INDEX.md")
    lines = index.read_text(encoding="utf-8").splitlines(keepends=True)
    index.write_text("".join(line for line in lines if "didn't work" not in line), encoding="utf-8")
    assert 'take a line off "Do not carry"' in carry("review", "--log").out


def formats_are_fine(carry):
    return next(row["ok"] for row in carry("doctor", "--json").json if row["check"] == "formats")


def test_a_stray_file_that_was_named_to_ingest_is_no_fault(carry):
    Path("README.md").write_text("Hello.\n", encoding="utf-8")
    assert carry("ingest", "README.md").status == 1
    assert formats_are_fine(carry)


def test_a_session_in_which_nobody_spoke_is_a_fault_only_if_the_agent_answered(carry):
    log = worked_in(repository(Path.cwd()), "one", "<system-reminder>Nothing.</system-reminder>")
    opening, answer = log.read_text(encoding="utf-8").splitlines(keepends=True)
    verdicts = []
    for text in (opening, opening + answer):
        log.write_text(text, encoding="utf-8")
        assert "no human turn" in carry("ingest").err
        verdicts.append(formats_are_fine(carry))
    assert verdicts == [True, False]


def test_an_agents_own_log_in_no_known_format_is_a_fault(carry):
    log = worked_in(repository(Path.cwd()), "one", MONEY)
    log.write_text(json.dumps({"kind": "something new", "cwd": str(Path.cwd())}) + "\n", encoding="utf-8")
    carry("ingest")
    assert not formats_are_fine(carry)


@pytest.mark.parametrize("arguments", [("export", "--agents-md", "--all"), ("backup", "memory.zip", "--replace")])
def test_a_flag_that_would_be_ignored_is_a_usage_error(carry, arguments):
    result = carry(*arguments)
    assert (result.status, list(Path.cwd().iterdir())) == (2, [])
    assert arguments[-1] in result.err and "Invalid value" not in result.err
