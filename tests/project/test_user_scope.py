from carryforward import Memory
from tests.chats import chat
from tests.rules import MONEY


def held(home, project):
    with Memory(project, home) as memory:
        return {entry.text for entry in memory.entries() if entry.status == "active"}


def tell(home, project, *session):
    with Memory(project, home) as memory:
        memory.ingest([chat(*session)])


def test_what_is_said_of_the_person_follows_them_and_nothing_else_does(home):
    tell(home, "blog", 1, "Always use yarn.")
    tell(home, "shop", 2, "I prefer short answers.", "We use pnpm.", MONEY)
    assert held(home, "blog") == {"Always use yarn.", "I prefer short answers."}
    with Memory("blog", home) as memory:
        assert "short answers" in memory.brief().text
        assert not memory.search("integer cents")


def test_a_change_in_one_project_replaces_it_in_all(home):
    tell(home, "shop", 1, "I work at Initech.")
    tell(home, "blog", 2, "I work at Globex.")
    assert held(home, "shop") == held(home, "blog") == {"I work at Globex."}


def test_only_the_personal_part_of_a_long_sentence_leaves_the_project(home):
    long = (
        "The Falcon billing service that we are building for the Hooli contract is late again, and I live in Leeds now."
    )
    tell(home, "blog", 1, "Always use yarn.")
    tell(home, "shop", 2, long)
    with Memory("blog", home) as memory:
        assert "I live in Leeds." in {entry.text for entry in memory.entries()}
        assert "Falcon" not in str(memory.entries()) + memory.brief().text + memory.note("Where do I live?").text


def test_an_excluded_project_shares_nothing(home, carry):
    tell(home, "blog", 1, "Always use yarn.")
    tell(home, "shop", 2, "I prefer short answers.")
    assert carry("projects", "exclude", "shop").status == 0
    assert held(home, "blog") == {"Always use yarn."}
