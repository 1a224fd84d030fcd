"""The page shows what a session gets, and says what each change does to that."""

from contextlib import closing
from itertools import pairwise

from carryforward.edits import scoping, writing
from carryforward.opening import open_project
from carryforward.recall.brief import IN_CONFLICT
from carryforward.review import undo_log
from carryforward.text import fingerprint
from carryforward.web import marks
from tests.capture.test_agent_memories import NPM, PNPM, SANDBOX, claudes
from tests.chats import agent, chat
from tests.hooked import Agent, tell
from tests.teams import holding
from tests.web.test_app import AGENT, client, given, plain, words
from tests.work import edit

TASK = "The invoice export rounds totals wrongly for orders with a discount."


def test_the_brief_has_instructions_and_marks_and_each_answer_says_what_follows(memory, space):
    memory.ingest([chat(1, "We use Postgres."), chat(2, "We also use MongoDB.")])
    web, proposal = client(space), writing.instruct(space, "Answer in English.", AGENT).id
    approved = web.post(f"/review/{proposal}", data={"answer": "approve"}).text
    assert "Approved. The next session gets instructions/AGENTS.md as it now stands." in approved
    assert given(approved) == plain(memory.brief().text)
    assert "Answer in English." in given(approved) and IN_CONFLICT in words(approved)

    later = next(entry for entry in memory.entries() if entry.status == "proposed")
    settled = web.post(f"/conflicts/{later.id}", data={"answer": "both"})
    assert "gets “We also use MongoDB”. The next session gets “We use Postgres”." in settled.text
    undone = web.post(f"/log/{settled.url.params['change']}/undo").text
    assert f"The next session gets “We use Postgres”, marked {IN_CONFLICT}." in undone


def test_the_log_has_each_edits_old_words_until_they_are_forgotten(memory, space, carry, home):
    texts = [f"Always print labels in {colour} ink." for colour in ("vermilion", "green", "blue")]
    memory.ingest(chat(1, texts[0]))
    web, name = client(space), memory.entries()[0].id
    for old, new in pairwise(texts):
        web.post(f"/entries/{name}/text", data={"seen": fingerprint(old), "text": new})
    changes = undo_log.every(space)
    assert [change.was for change in changes] == [[texts[1]], [texts[0]]]
    assert f"{changes[0].time:%H:%M} UTC" in (page := web.get("/log").text) and "<mark>vermilion</mark>" in page
    carry("forget", "vermilion", "--yes", "--project", "shop")
    assert holding(home, "vermilion") == []


def test_a_line_moves_between_scopes_and_only_the_words_shown_are_shared(memory, space):
    web = client(space)
    web.post("/entries", data={"text": "Always print labels in black.", "scope": "private"})
    [shown] = memory.entries()
    writing.reword(space, shown.id, "Always print labels in black, like the Acme deal says.")
    for form in ({"seen": scoping.stamp(shown)}, {}):
        assert web.post(f"/entries/{shown.id}/scope", data={"scope": "project", **form}).status_code == 400
    [entry] = memory.entries()
    assert entry.scope == "private"
    web.post(f"/entries/{entry.id}/scope", data={"scope": "project", "seen": scoping.stamp(entry)})
    assert memory.entries()[0].sharing == "cleared"
    assert "this goes for all your projects" in web.post(f"/entries/{entry.id}/scope", data={"scope": "user"}).text
    assert [one.scope for one in memory.brief().items] == ["user"]


def test_sessions_are_cards_a_cut_is_marked_and_a_task_gets_its_pointer(memory, space):
    memory.ingest(chat(1, TASK, *edit("shop/invoice.py", new="x" * 700), agent("Shall I round each row too?")))
    web = client(space)
    listing = words(web.get("/sessions").text)
    assert TASK in listing and "Changed invoice.py." in listing and "unfinished" in listing
    ref = memory.search("invoice")[0].ref.partition("#")[0]
    assert "cut here: 100 more characters" in web.get(f"/{ref}").text
    assert ref in web.get("/try", params={"text": TASK}).text.partition('id="pointer"')[2].partition("</section>")[0]


def test_a_snippet_shows_its_match():
    pieces = marks.snippet(f"The ledger. {'Filler words here. ' * 60}The ledger rounds badly.", "ledger rounding", 200)
    assert [text for text, is_marked in pieces if is_marked] == ["ledger", "rounds"]


def test_each_agents_brief_is_what_its_hook_gives_and_a_memory_line_links_to_no_log():
    claudes("tools.md", NPM), claudes("sandbox.md", SANDBOX)
    tell(PNPM)
    with closing(open_project(None)) as space:
        web = client(space)
        assert given(page := web.get("/").text) == plain(Agent("one").start()) and "Out of date in what you" in page
        assert given(web.get("/?agent=codex").text) == plain(Agent("two", "codex").start())
        listing = web.get("/entries").text
    assert "From memory/claude/sandbox.md" in words(listing) and "/log" not in listing
