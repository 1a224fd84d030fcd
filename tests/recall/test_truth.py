"""Neither search nor a note gives replaced words as true, or shows what the person asked to forget."""

import pytest

from tests.chats import agent, chat

OLD, NEW = "Always use npm to install packages.", "We've moved to pnpm, so always use pnpm from now on."


@pytest.fixture
def moved(memory):
    memory.ingest([chat(1, f"{OLD} The install script lives in tools."), chat(2, OLD), chat(5, NEW)])
    return memory


def test_search_puts_what_holds_first_and_marks_what_it_replaced(moved):
    first, *rest = moved.search("npm packages")
    assert (first.status, "pnpm" in first.text) == ("active", True)
    replaced = [hit for hit in rest if OLD in hit.text]
    assert len(replaced) == 2
    assert all(hit.status == "superseded" and "pnpm" in hit.replaced_by for hit in replaced)


def test_a_note_gives_the_successor_and_the_rest_of_the_old_passage(moved):
    text = moved.note("Install packages with the npm script").text
    assert "pnpm" in text
    assert "The install script lives in tools." in text
    assert OLD not in text


def test_a_question_about_the_person_finds_entries_by_their_keys(memory):
    memory.ingest([chat(1, "I'm vegetarian.", agent("Noted."))])
    assert "vegetarian" in memory.note("What should I not eat?", 300).text


def test_what_the_person_asked_to_forget_is_not_shown(memory):
    memory.ingest(
        [chat(1, "My address is 12 Quince Lane, Leeds.", agent("Shall I send the parcel there?"), "Yes, do.")]
    )
    assert "Quince" in memory.note("Which address gets the parcel?").text
    memory.ingest([chat(2, "Please forget my address.")])
    shown = repr(memory.search("Quince Lane address parcel")) + memory.note("Which address gets the parcel?").text
    assert "parcel" in shown
    assert "Quince" not in shown
    assert "forget" not in shown
