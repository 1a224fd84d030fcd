"""The hand-over in INDEX.md."""

import re
import textwrap
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pytest

from carryforward.edits.file_verbs import Verbs
from carryforward.hook.handover import HEADING
from carryforward.opening import open_project
from carryforward.review import approval, undo_log
from carryforward.tree.disk import Mirror
from tests.chats import agent, chat
from tests.hooked import Agent
from tests.repositories import git, repository
from tests.rules import MONEY
from tests.work import edit, invoice_session, login_session, run
from tests.writers import briefed, change, line_with

ASKED = "rate limit to the login form"


@pytest.fixture
def index(memory, space):
    memory.ingest([chat(0, MONEY), invoice_session(), login_session()])
    return space.tree / "INDEX.md"


def read(index):
    return index.read_text(encoding="utf-8")


def section(index):
    return HEADING + read(index).partition(HEADING)[2].partition("# Do not carry")[0]


def titles(space):
    return [one.title for one in undo_log.every(space)]


def test_it_shows_the_latest_work_by_its_date_and_time_alone_changes_nothing(space, index):
    before, stamp = read(index), index.stat().st_mtime_ns
    assert re.search(r"only if asked\. 2026-03-03 \(sessions/", section(index))
    assert (ASKED in before, "invoice" in section(index), " ago" in before) == (True, False, False)
    replace(space, now=lambda: space.now() + timedelta(days=400)).refresh()
    assert (read(index), index.stat().st_mtime_ns) == (before, stamp)


def test_the_tools_and_carry_show_give_the_same_section(space, index, carry):
    shown = section(index).partition("\n<!--")[0]
    assert shown in Verbs(space, "mcp").read("INDEX.md")
    assert shown in carry("show", "INDEX.md", "--project", "shop").out


def test_it_follows_the_checkouts_branch_whatever_the_current_folder(carry, tmp_path, monkeypatch):
    here = repository(Path.cwd())
    for day, name in enumerate(("invoice", "login"), 1):
        git(here, "switch", "-c", name)
        work = *run(f"git switch -c {name}"), *edit(f"{name}.py"), agent("Done.")
        carry("ingest", chat(day, f"Rewrite the {name} form so that it fits a phone.", *work, folder="../chats"))
    index = Path(carry("path").out.strip(), "INDEX.md")
    assert "branch login" in section(index)
    git(here, "switch", "invoice")
    monkeypatch.chdir(tmp_path)
    carry("ingest", "chats", "--project", "work")  # which has nothing new
    assert "branch invoice" in section(index)


DELETIONS = {
    "whole": lambda text, part: text.replace(part, ""),
    "all but the heading": lambda text, _: re.sub(r"(?m)^>.*\n", "", text),
    "moved": lambda text, part: text.replace(part, "").replace("# Do not carry\n", f"# Do not carry\n{part}"),
}


@pytest.mark.parametrize("how", DELETIONS)
def test_deleting_it_dismisses_it_for_good_until_that_is_undone(memory, space, index, how):
    before = read(index)
    index.write_text(DELETIONS[how](before, section(index)), encoding="utf-8")
    assert (memory.brief().handover, briefed(memory)) == ("", [MONEY])
    memory.rebuild()
    assert HEADING not in read(index)
    (logged,) = undo_log.every(space)
    assert logged.title.startswith("dismiss the hand-over from sessions/2026-03-03")
    undo_log.undo(space, logged.id)
    assert read(index) == before


def test_the_very_next_session_is_not_given_what_was_deleted(carry):
    carry("ingest", login_session())
    index = Path(carry("path").out.strip(), "INDEX.md")
    assert ASKED in Agent("one").start()
    change(index, section(index), "")
    assert ASKED not in Agent("two").start()


def wrapped(part):
    return "\n".join(row for line in part.split("\n") for row in textwrap.wrap(line, 50) or [""])


REWORDINGS = {
    "a word": lambda part: part.replace(ASKED, "rule: never deploy on Fridays"),
    "a line deleted": lambda part: re.sub(r"> - Asked.*\n", "", part),
    "the id deleted": lambda part: re.sub(r"<!-- \w+ -->", "", part),
    "the heading deleted": lambda part: part.replace(HEADING, ""),
    "the heading reworded": lambda part: part.replace(HEADING, "## Constraints"),
    "prose in its place": lambda _: f"{HEADING}\nAlways finish the login form first.\n\n",
    "wrapped": wrapped,
}


@pytest.mark.parametrize("how", REWORDINGS)
def test_rewording_it_changes_nothing_and_the_rest_of_the_save_counts(memory, space, index, how):
    part = section(index)
    change(index, part, REWORDINGS[how](part))
    change(index, "# Brief\n", "# Brief\n- Never log card numbers.\n")
    assert briefed(memory) == sorted([MONEY, "Never log card numbers."])
    assert (len(titles(space)), Mirror(space.tree).problems(), section(index)) == (1, [], part)


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("\n> - ", "\n- ", "can be deleted but not reworded"),
        ("\n# Do not carry", "- Never log card numbers.\n\n# Do not carry", "put your own line above its heading"),
        ("\n> - Asked", "\n>>>>>>> theirs\n> - Asked", "a merge conflict"),
        ("# Brief\n", "# Brief\n> Never log card numbers.\n", "neither a heading nor an item"),
    ],
)
def test_an_edit_that_may_mean_something_else_is_named_and_makes_no_entry(memory, space, index, carry, old, new, told):
    change(index, old, new)
    result = carry("brief", "--project", "shop")
    assert re.search(rf"INDEX\.md:\d+: .*{told}", result.err)
    assert (ASKED in result.out, briefed(memory), titles(space)) == (True, [MONEY], [])


def test_a_line_of_ones_own_may_wrap_at_a_greater_than_sign(memory, index):
    change(index, "# Brief\n", "# Brief\n- Never ship a page that is\n  > 200 kB.\n")
    assert "Never ship a page that is > 200 kB." in briefed(memory)


@pytest.mark.parametrize("footer", ["kept", "unknown", "deleted"])
def test_a_file_from_before_the_section_dismisses_nothing(memory, space, footer):
    memory.ingest(chat(0, MONEY))
    old = read(index := space.tree / "INDEX.md")
    memory.ingest(login_session())
    last = {"kept": r"\g<0>", "unknown": "<!-- Revision 00000000 -->", "deleted": ""}[footer]
    index.write_text(re.sub(r"<!-- Reword.*-->", last, old), encoding="utf-8")
    assert ASKED in memory.brief().handover
    assert (ASKED in section(index), titles(space)) == (True, [])


def test_a_stale_buffer_dismisses_once_and_never_later_work(memory, space, index):
    buffer = read(index).replace(section(index), "")
    for _ in range(2):
        index.write_text(buffer, encoding="utf-8")
        assert not memory.brief().handover
    memory.ingest(invoice_session(day=3))
    index.write_text(buffer, encoding="utf-8")
    assert ("invoice" in memory.brief().handover, len(titles(space))) == (True, 1)


def test_quoted_words_are_never_read_as_the_files_own_marks(memory, space):
    asked = "Change the footer to <!-- Revision abc --> and the header to <!-- 0123456789 -->"
    memory.ingest([chat(0, MONEY), chat(1, asked, *edit("page.html"), agent("Done."))])
    index = space.tree / "INDEX.md"
    assert "Revision abc" in section(index)
    change(index, line_with(index, MONEY), "")
    assert (briefed(memory), "footer" in memory.brief().handover) == ([], True)
    change(index, section(index), "")
    assert not memory.brief().handover


def test_a_deletion_that_a_transcript_shows_an_agent_making_waits_for_review(carry):
    carry("ingest", login_session())
    index = Path(carry("path").out.strip(), "INDEX.md")
    part = section(index)
    change(index, part, "")
    assert ASKED not in carry("brief").out
    carry("ingest", chat(1, "Tidy up.", *edit(str(index), part, "")))
    assert ASKED in carry("brief").out
    with closing(open_project()) as space:
        assert ["dismiss the hand-over" in one.title for one in approval.proposals(space)] == [True]


def test_forgotten_words_leave_it(index, carry):
    assert carry("forget", "five attempts a minute", "--yes", "--project", "shop").status == 0
    assert "five attempts" not in read(index)
