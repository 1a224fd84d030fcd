import pytest

from carryforward.episodes import splitting, work
from carryforward.episodes.episode import Ending
from carryforward.store.rows import Transcript
from carryforward.transcripts.reading import documents
from tests.chats import agent, chat
from tests.work import call, edit, invoice_session, run

TASK = "Make the invoice export round totals correctly."


def described(path, folder=""):
    [document] = documents(path)
    transcript = Transcript(name="one", session_id="one", source=str(path), format="neutral", started=None)
    return [work.describe(held, transcript, folder) for held in splitting.split(document.session.events)]


def test_a_new_subject_starts_an_episode_and_a_follow_up_does_not():
    login = "Add a rate limit to the login form, five attempts a minute."
    path = chat(
        1,
        *(TASK, *edit("invoice.py"), "yes, go on", *edit("invoice.py")),
        *("Still wrong whenever the customer has two separate discount vouchers.", *edit("vouchers.py")),
        *(login, *edit("login.py")),
    )
    first, second = described(path)
    assert (first.task, second.task) == (TASK, login)
    assert [file.text for file in first.changed] == ["invoice.py", "vouchers.py"]
    assert (first.ref.first, first.ref.last, second.ref.first) == (1, 9, 10)


def test_a_session_that_never_changes_subject_is_still_cut():
    assert len(described(chat(1, *["ok", agent("Going on.")] * 200))) == 3


def test_an_error_is_paired_with_the_command_that_then_passed():
    [fix] = described(invoice_session())[0].fixes
    assert (fix.command.text, fix.error) == (
        "pytest tests/test_invoice.py",
        "ModuleNotFoundError: No module named 'shop'",
    )
    assert fix.retry.text == "uv run pytest tests/test_invoice.py"


def test_an_error_is_paired_with_the_files_changed_before_it_passed():
    [episode] = described(chat(1, TASK, *run("make test", "FAILED a", True), *edit("a.py"), *run("make test")))
    assert episode.fixes[0].changed == ("a.py",)


def test_looking_around_is_no_command_that_worked():
    [episode] = described(chat(1, TASK, *run("ls -la"), *run("git status"), *run("cd /srv/shop && make seed 2>&1")))
    assert [step.text for step in episode.worked] == ["make seed"]


def test_paths_start_at_the_project_and_scratch_files_are_left_out():
    scratch = call("write", {"path": "/srv/shop/probe.py", "content": "print(1)"})
    [episode] = described(chat(1, TASK, *scratch, *edit("/srv/shop/src/a.py"), *run("rm probe.py")), "/srv/shop")
    assert [file.text for file in episode.changed] == ["src/a.py"]


@pytest.mark.parametrize(
    ("after", "ending"),
    [
        ([agent("Fixed, and all tests pass.")], Ending.CLAIMED),
        ([*run("pytest", "2 passed"), agent("Fixed.")], Ending.CHECKED),
        ([*run("pytest", "1 failed", True), agent("Fixed, and all tests pass.")], Ending.FAILING),
        ([*run("pytest | tail -3", "1 failed, 2 passed"), agent("Fixed.")], Ending.FAILING),
        ([*run("pytest", "2 passed"), *edit("b.py"), agent("Fixed.")], Ending.CLAIMED),
        ([agent("Fixed."), "That works, thanks"], Ending.CONFIRMED),
        ([*run("pytest", "2 passed"), "It still fails for me"], Ending.DISPUTED),
        ([agent("Which currency do you mean?")], Ending.UNKNOWN),
    ],
)
def test_the_ending_is_what_the_transcript_shows_after_the_last_change(after, ending):
    [episode] = described(chat(1, TASK, *edit("a.py"), *after))
    assert episode.ending is ending
