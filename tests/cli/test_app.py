"""The frame that every command runs in."""

import os
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from carryforward import __version__
from carryforward.cli import app, output, overview
from carryforward.text import squash
from tests.chats import chat
from tests.rules import LINT

CARRY = [sys.executable, "-m", "carryforward"]


def test_version(carry):
    assert carry("--version").out == f"carryforward {__version__}\n"


def test_help_names_every_command_and_loads_no_heavy_library():
    done = subprocess.run([sys.executable, "-X", "importtime", *CARRY[1:]], capture_output=True, encoding="utf-8")
    assert done.returncode == 0
    assert set(app.modules()) <= set(done.stdout.replace(",", "").split())
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "carryforward.cli" in loaded
    assert not loaded & {"typer", "rich", "sqlalchemy", "pydantic", "tantivy", "mcp"}


def test_help_leads_with_six_commands_and_is_short(carry):
    shown = carry("--help").out
    main = shown.partition("Main commands")[2].partition("Other commands")[0]
    assert re.findall(r"^  (\w+)", main, re.MULTILINE) == ["init", "brief", "note", "remember", "ui", "doctor"]
    assert len(shown.splitlines()) < 35


@pytest.mark.parametrize("name", app.modules())
def test_every_command_has_help_and_docs(carry, request, name):
    own, summary = carry(name, "--help"), overview.summary(Path(find_spec(app.modules()[name]).origin))
    assert own.status == 0
    assert summary
    assert "[[" not in own.out
    assert squash(summary) in squash(own.out)
    pages = (request.config.rootpath / "docs").glob("*.md")
    assert any(re.search(rf"\bcarry {name}\b", page.read_text(encoding="utf-8")) for page in pages)


def test_a_mistyped_command_is_a_usage_error_with_a_suggestion(carry):
    result = carry("breif")
    assert result.status == 2
    assert "brief" in result.err


@pytest.mark.parametrize(
    ("error", "status", "line"),
    [
        (PermissionError(13, "Permission denied", "/a/b"), 1, "carry: /a/b: Permission denied"),
        (KeyboardInterrupt(), 130, "Interrupted."),
        (KeyError("x"), 1, "carry: unexpected KeyError: 'x'. This is a bug; set CARRY_DEBUG=1 to see where."),
    ],
)
def test_a_failure_is_one_line(carry, monkeypatch, error, status, line):
    def fail(*_, **__):
        raise error

    monkeypatch.delenv("CARRY_DEBUG")
    monkeypatch.setattr("carryforward.opening.made_home", fail)
    result = carry("brief")
    assert (result.status, result.out, result.err.strip()) == (status, "", line)


def test_a_home_that_is_a_file_is_named(carry, home):
    home.touch()
    result = carry("brief")
    assert result.status == 1
    assert str(home) in result.err
    assert "CARRY_HOME" in result.err


def test_stored_text_is_printed_as_text(capsys):
    output.say("[bold]a[/bold] \x1b[31mb\x1b]0;title\x07 :smile:")
    assert capsys.readouterr().out == "[bold]a[/bold] b]0;title :smile:\n"


def test_json_holds_no_character_that_a_terminal_obeys(capsys):
    output.say_json(["é\x9b31m\u202e"])
    assert capsys.readouterr().out.split() == ["[", r'"\u00e9\u009b31m\u202e"', "]"]


def test_the_brief_arrives_in_cp1252(carry):
    carry("ingest", chat(1, LINT.replace("linter", "linter ✓ café")))
    done = subprocess.run([*CARRY, "brief"], capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert done.returncode == 0
    assert "linter ? café" in done.stdout.decode("cp1252")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize(("redirect", "error"), [(">/dev/full", "carry: No space left on device\n"), (">&-", "")])
def test_an_output_that_is_full_or_closed_gives_no_traceback(redirect, error):
    done = subprocess.run(["sh", "-c", f'"$@" --version {redirect}', "sh", *CARRY], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (bool(error), error)


def test_a_deleted_folder_and_an_unprintable_name_are_explained(carry):
    Path.cwd().rmdir()
    assert "The current folder has been deleted" in carry("brief").err
    assert "must be printable" in carry("brief", "--project", "a\udcff").err


def test_a_closed_pipe_is_no_error(carry):
    carry("ingest", chat(1, LINT, "word " * 10_000))
    ref = carry("brief", "--json").json["items"][0]["provenance"][0]["ref"].partition("#")[0]
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*CARRY, "show", "--raw", ref], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(("typed", "offered"), [("carry re", "remember"), ("carry forget --y", "--yes")])
def test_the_shell_can_complete_commands_and_options(carry, monkeypatch, typed, offered):
    monkeypatch.setenv("_CARRY_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", typed)
    monkeypatch.setenv("COMP_CWORD", str(typed.count(" ")))
    assert offered in carry().out.split()
