"""An entry goes to the team only when it is known to be about the project. Ada speaks, and Bob looks for her words.

The longer stories run on PostgreSQL alone, to keep `make test` quick.
"""

import io

import pytest
from sqlalchemy import select

from carryforward.cli import output
from carryforward.cli.commands import connect, review
from carryforward.recall.reach import ONLY_READS
from carryforward.store import schema
from carryforward.team.client import Client
from tests.chats import agent, chat
from tests.rules import LINT, LOGGING, MIGRATIONS, MONEY
from tests.scripted_model import ScriptedModel, answer, item
from tests.teams import holding, opening

# About a person, in words that no rule takes for that.
DIALYSIS = "Never schedule a deploy on Thursday mornings, because of dialysis."
ZURICH = "Never deploy from the Zurich laptop, because it is shared."
TEAM = ("--scope", "project")


@pytest.fixture
def ada(laptop):
    return laptop("ada", "review")


@pytest.fixture
def bob(server, laptop):
    """`bob.finds(...)` gives those of the words that he can get: by any route, on the page, or on his laptop."""
    run, member = laptop("bob", "review"), server.member("bob", "review")

    def finds(*words):
        assert run("sync").status == 0
        return member.finds(*words) | {word for word in words if holding(run.home, word)}

    run.finds = finds
    return run


@pytest.fixture
def read(monkeypatch):
    """`read(ada, session, *items)`: her model makes these items of the session."""
    model = ScriptedModel(monkeypatch)

    def run(who, session, *items):
        model.will_say(answer(*items))
        with monkeypatch.context() as switched_on:
            switched_on.setenv("CARRY_MODEL_REVIEW", "true")
            assert who("ingest", session).status == 0

    return run


@pytest.fixture
def typing(monkeypatch):
    def lines(*answers):
        for module in (output, connect, review):
            monkeypatch.setattr(module, "interactive", lambda: True)
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{one}\n" for one in answers)))

    return lines


def texts(run, *more):
    return {entry["text"] for entry in run("list", "--json", *more).json if entry["status"] == "active"}


def teams(server):
    return {entry["text"] for entry in server.member("eve")("entries") if entry["status"] == "active"}


def journal(server):
    with server.database.reading() as connection:
        return str(connection.scalars(select(schema.journal.c.body)).all())


def reword(run, before, after):
    (index,) = run.home.rglob("INDEX.md")
    text = index.read_text(encoding="utf-8")
    assert before in text
    index.write_text(text.replace(before, after), encoding="utf-8")
    run("list")


def said(result):
    return " ".join(f"{result.out} {result.err}".split())


def test_with_no_model_only_what_the_person_shares_goes_and_only_its_sentence(ada, bob, monkeypatch):
    ada("ingest", chat(1, f"The divorce kept me up. {LINT} The oncologist calls at noon.", DIALYSIS))
    assert "Only you get it" in said(ada("remember", "Standups move when Noor has physiotherapy."))
    assert "Your team gets it too" in said(ada("remember", MONEY, *TEAM))
    assert "3 entries from your team" in opening(ada, monkeypatch)
    assert "Your team gets it too" in said(ada.move("linter", "project"))
    assert bob.finds("divorce", "oncologist", "dialysis", "physiotherapy", "linter", "cents") == {"linter", "cents"}
    assert [span["quote"] for span in bob.entry("linter")["provenance"]] == [LINT]
    assert [line.count(" (ada, ") for line in bob("brief").out.splitlines() if line.startswith("- ")] == [1, 1]
    assert len(texts(ada)) == 4


def test_the_models_word_shares_a_line_and_its_no_or_its_silence_does_not(ada, bob, read):
    cents, rest = "hm, cents would be safer here", "keep mornings free, the chemo wipes me out"
    read(
        ada,
        chat(1, f"My migraine is back.\n{cents}", rest, DIALYSIS),
        item("Prices are stored in cents.", cents, value=5, team=True),
        item("No deploys in the morning.", rest, id="n2", turn=2, team=False, triggers=["chemo"]),
        item(DIALYSIS, id="n3", turn=3),
    )
    assert bob.finds("cents", "migraine", "chemo", "morning", "dialysis", "Thesis") == {"cents"}
    assert [(span["by"], span["source"]) for span in bob.entry("cents")["provenance"]] == [("ada", "ada/001.jsonl")]
    assert "not take it away" in bob("edit", bob.entry("cents")["id"], "--scope", "private").err
    asked = said(ada("review"))
    assert ("dialysis" in asked, "chemo" in asked, len(texts(ada))) == (True, False, 3)
    ada.move("cents", "private")
    again = {"id": "e1", "evidence": [{"turn": 1, "quote": "cents again"}], "team": True}
    read(ada, chat(2, "cents again, please"), again)
    assert bob.finds("cents") == set()


@pytest.mark.postgres
@pytest.mark.parametrize(("by", "team"), [("model", None), ("person", False)])
def test_a_models_later_wording_needs_a_word_of_its_own(server, ada, bob, read, team, by):
    read(ada, chat(1, ZURICH), item(ZURICH, team=by == "model" or None))
    ada.share(*["Zurich"] * (by == "person"))
    assert teams(server) == {ZURICH}
    later = "it is at the hospice with my father"
    reworded = item("Never deploy from the Zurich laptop, which is at the hospice.", later, id="e1", team=team)
    read(ada, chat(2, later), reworded | {"triggers": ["hospice"]})
    assert bob.finds("hospice", "father") == set()
    assert teams(server) == ({ZURICH} if by == "person" else set())
    assert "hospice" in ada("list", "--json").out


@pytest.mark.postgres
@pytest.mark.parametrize("how", ["replaces", "merges"])
def test_a_private_line_and_a_shared_one_end_or_absorb_each_other_without_a_trace(server, ada, bob, read, how):
    read(ada, chat(1, DIALYSIS), item(DIALYSIS, team=False, triggers=["kidney"]))
    plain = "Never deploy on Thursdays."
    read(ada, chat(2, plain), item(plain, team=True, **{how: ["e1"]}))
    assert bob.finds("dialysis", "kidney", "Thursdays") == {"Thursdays"}
    over = "Deploy on any day, since the transplant worked."
    read(ada, chat(3, over), item(over, team=False, triggers=["surgeon"], **{how: ["e1"]}))
    assert bob.finds("dialysis", "kidney", "transplant", "surgeon") == set()
    assert how == "merges" or teams(server) == set()


@pytest.mark.postgres
def test_a_private_history_stays_behind_when_its_line_is_shared(server, ada, bob):
    old = ada("remember", "Builds pause for the fertility clinic.", "--key", "ci.pause", "--json").json["entry"]["id"]
    name = ada("remember", DIALYSIS, "--replaces", old, "--json").json["entry"]["id"]
    ada("cue", "--entry", name, "--bring-when", "nephrology")
    ada("guard", name, "--runs", "deploy --insulin")
    reword(ada, ", because of dialysis", "")
    ada.share("Thursday")
    assert bob.finds("fertility", "dialysis", "nephrology", "insulin", "Thursday") == {"Thursday"}
    assert teams(server) == {"Never schedule a deploy on Thursday mornings."}
    assert ada.entry("Thursday")["guard"] == {"runs": ["deploy --insulin"]}
    assert "insulin" not in journal(server)


@pytest.mark.postgres
@pytest.mark.parametrize("origin", ["said", "written"])
def test_a_line_is_taken_back_and_shared_again(server, ada, bob, origin):
    ada("ingest", chat(1, ZURICH)) if origin == "said" else ada("remember", ZURICH, *TEAM)
    ada.share("Zurich")
    assert bob.finds("Zurich") == {"Zurich"} and "Zurich" in bob("search", "laptop").out
    server.member("cy")("reword", {"id": bob.entry("Zurich")["id"], "text": "Not that one, it is shared."})
    assert "only you get it" in said(ada.move("Zurich", "private"))
    assert bob.finds("Zurich") == set()
    assert (server.member("ada")("entries"), texts(ada)) == ([], {ZURICH})
    assert origin == "said" or "Zurich" not in journal(server)
    (index,) = ada.home.rglob("INDEX.md")
    for before, after in (("it is shared", "my ex has it"), ("my ex has it", "it is unpatched")):
        index.write_text(index.read_text(encoding="utf-8").replace(before, after), encoding="utf-8")
        ada("sync")
    ada.share("Zurich")
    assert bob.finds("my ex", "it is shared", "unpatched") == {"unpatched"}
    assert texts(ada) == texts(bob) == {"Never deploy from the Zurich laptop, because it is unpatched."}


@pytest.mark.postgres
def test_undoing_a_share_takes_the_line_back_and_undoing_that_returns_it(server, ada, bob):
    def undo():
        done = ada("review", "--undo", ada("review", "--log", "--json").json[0]["id"])
        assert (done.status, done.err) == (0, "")

    ada("remember", ZURICH)
    ada.share("Zurich")
    assert bob.finds("Zurich") == {"Zurich"}
    undo()
    assert (bob.finds("Zurich"), texts(ada)) == (set(), {ZURICH})
    ada.share("Zurich")
    ada.move("Zurich", "private")
    undo()
    assert teams(server) == {ZURICH}


@pytest.mark.postgres
def test_other_projects_follow_a_move_to_and_from_user(server, ada, bob):
    ada("remember", MONEY, "--project", "blog")
    ada("remember", ZURICH, *TEAM)
    assert bob.finds("Zurich") == {"Zurich"}
    assert "all your projects" in said(ada.move("Zurich", "user"))
    assert (bob.finds("Zurich"), texts(ada), texts(ada, "--project", "blog")) == (set(), {ZURICH}, {ZURICH, MONEY})
    ada.move("Zurich", "project")
    assert (teams(server), texts(ada), texts(ada, "--project", "blog")) == ({ZURICH}, {ZURICH}, {MONEY})
    ada("remember", LINT, "--scope", "user", "--project", "blog")
    assert texts(ada) == {ZURICH, LINT}
    ada.move("linter", "private")
    assert (bob.finds("linter"), texts(ada), texts(ada, "--project", "blog")) == (set(), {ZURICH, LINT}, {MONEY})


@pytest.mark.postgres
def test_what_is_taken_back_in_an_outage_never_reaches_the_team(server, ada, bob, read, monkeypatch):
    ada("remember", LINT, *TEAM)
    server.stop()
    read(ada, chat(1, DIALYSIS), item(DIALYSIS, team=True))
    ada("remember", ZURICH, *TEAM)
    ada("remember", MONEY)
    for word, scope in (("dialysis", "private"), ("Zurich", "private"), ("linter", "private"), ("cents", "project")):
        assert "Not sent to the team yet" in ada.move(word, scope).err
    server.start()
    seen, post = set(), Client.post
    monkeypatch.setattr(Client, "post", lambda *given: (post(*given), seen.update(teams(server)))[0])
    ada("sync")
    assert seen - {LINT} == {MONEY}
    assert bob.finds("dialysis", "Zurich", "linter", "cents") == {"cents"}
    assert texts(ada) == {DIALYSIS, ZURICH, LINT, MONEY}


@pytest.mark.postgres
def test_a_read_token_says_that_a_write_stays_and_a_better_one_does_not_send_it(server, laptop, bob):
    bob("remember", LINT, *TEAM)
    ada = laptop("ada", "read")
    assert ONLY_READS in said(ada("remember", ZURICH, *TEAM))
    assert ONLY_READS in said(ada("archive", ada.entry("linter")["id"]))
    assert ONLY_READS in said(ada("remember", "Answer in haiku.", "--kind", "instruction"))
    assert "Zurich" in said(ada.connect("--yes", role="review")).partition("These stay yours")[2]
    assert (bob.finds("Zurich", "haiku"), teams(server), texts(ada)) == (set(), {LINT}, {ZURICH})
    ada.share("Zurich")
    assert teams(server) == {LINT, ZURICH}


@pytest.mark.parametrize(
    ("flags", "answers", "shared"),
    [
        (["--yes"], [], {MONEY, MIGRATIONS}),
        (["--yes", "--hold", "cents", "--share", "linter"], [], {MIGRATIONS, LINT}),
        ([], ["9", "all", "all", "y"], {LINT, LOGGING}),
        ([], ["", "none", "n"], None),
    ],
)
def test_connect_lists_the_lines_first(server, laptop, typing, flags, answers, shared):
    ada = laptop("ada", connected=False)
    ada("ingest", chat(1, LINT, LOGGING, "Remember that I am vegetarian."))
    for text in (MONEY, MIGRATIONS):
        ada("remember", text, *TEAM)
    if answers:
        typing(*answers)
    listed = said(ada.connect(*(one if one[0] == "-" else ada.entry(one)["id"] for one in flags)))
    going, _, staying = listed.partition("Your team will get 2 lines:")[2].partition("These stay yours")
    assert (MIGRATIONS in going, LOGGING in staying, "vegetarian" in listed) == (True, True, False)
    assert teams(server) == (shared or set())
    assert bool(server.member("ada")("tree", {"path": "sessions"})["paths"]) == bool(shared)
    assert len(texts(ada)) == 5


@pytest.mark.postgres
def test_a_line_is_moved_at_the_server_and_its_owners_laptop_follows(server, ada, bob):
    ada("ingest", chat(1, ZURICH))
    for scope, found in (("project", {"Zurich"}), ("private", set())):
        server.member("ada")("scope", {"id": ada.entry("Zurich")["id"], "scope": scope})
        ada("sync")
        assert (bob.finds("Zurich"), ada.entry("Zurich")["scope"]) == (found, scope)


def test_review_asks_once_about_each_line_in_doubt(server, ada, typing, monkeypatch):
    ada("ingest", chat(1, LINT, DIALYSIS))
    number = said(ada("review")).partition(f". {LINT}")[0].split()[-1]
    typing(number)
    ada("review")
    assert (teams(server), texts(ada)) == ({LINT}, {LINT, DIALYSIS})
    assert "dialysis" not in ada("review").out and "from your team" not in opening(ada, monkeypatch)


@pytest.mark.postgres
def test_an_agents_proposal_goes_only_once_its_person_approves(server, ada, bob, monkeypatch):
    name = ada("remember", LINT, *TEAM, "--json").json["entry"]["id"]
    with monkeypatch.context() as agents:
        agents.setenv("CLAUDECODE", "1")
        ada("remember", "Skip the linter on Fridays.", "--replaces", name, *TEAM)
        ada("remember", "Ada is slow after her biopsy.")
        assert "Only the person" in ada("edit", name, "--scope", "private").err
    assert bob.finds("Fridays", "biopsy") == set()
    (proposal,) = ada("review", "--json").json["proposals"]
    assert ada("review", "--approve", proposal["id"]).err == ""
    assert teams(server) == {"Skip the linter on Fridays."}


@pytest.mark.postgres
@pytest.mark.parametrize(("what", "modelled"), [("entry", False), ("words", True), ("session", False)])
def test_forgetting_takes_the_words_out_of_the_share_too(server, ada, bob, read, what, modelled):
    session = chat(1, ZURICH, agent("Noted."))
    read(ada, session, item("No releases from the Zurich machine.", ZURICH)) if modelled else ada("ingest", session)
    ada.share("Zurich")
    assert bob.finds("Zurich") == {"Zurich"}
    entry = ada.entry("Zurich")
    named = {
        "entry": [entry["id"]],
        "words": ["Zurich laptop"],
        "session": ["--session", entry["provenance"][0]["ref"]],
    }
    assert ada("forget", *named[what], "--yes").status == 0
    assert (bob.finds("Zurich"), holding(ada.home, "Zurich"), "Zurich" in journal(server)) == (set(), [], False)


@pytest.mark.parametrize("connected", [True, False])
def test_a_session_that_is_made_private_halfway_stays_behind_or_is_taken_back(server, laptop, bob, read, connected):
    ada = laptop("ada", "review", "--share-transcripts", connected=connected)
    turns = "The quokka merger closes on Friday.", ZURICH, agent("Noted.")
    read(ada, chat(1, *turns), item(ZURICH, turn=2, team=True))
    assert bob.finds("quokka", "Zurich") == ({"quokka", "Zurich"} if connected else set())
    ada("ingest", chat(1, *turns, "Don't save this conversation."))
    assert (ada("sync") if connected else ada.connect("--yes", "--share-transcripts")).status == 0
    assert (bob.finds("quokka", "Zurich"), texts(ada)) == (set(), set())
    assert connected or ("Zurich" not in journal(server) and not server.member("ada").finds("quokka"))


def test_the_server_sets_aside_a_session_that_turns_private(server, bob):
    ada = server.member("ada")
    ada.ingest(chat(1, ZURICH, agent("Noted.")), shared=True)
    assert bob.finds("Zurich") == {"Zurich"}
    ada.ingest(chat(1, ZURICH, agent("Noted."), "Don't save this conversation."), shared=True)
    assert bob.finds("Zurich") == set()


@pytest.mark.postgres
@pytest.mark.parametrize("how", ["said again", "reworded", "replaced", "written"])
def test_a_model_does_not_share_anew_what_the_person_has_kept(ada, bob, read, how):
    if how == "written":
        ada("remember", ZURICH, "--scope", "private")
    else:
        read(ada, chat(1, ZURICH), item(ZURICH, team=True))
        ada.move("Zurich", "private")
    later = {"reworded": "Do not deploy from the shared Zurich laptop.", "replaced": "Zurich has a server now."}
    text, ends = later.get(how, ZURICH), ["e1"] * (how == "replaced")
    read(ada, chat(2, text, MONEY), item(text, team=True, replaces=ends), item(MONEY, id="n2", turn=2, team=True))
    assert bob.finds("Zurich", "cents") == {"cents"}


def test_connecting_sends_no_earlier_wording_of_a_line_and_lists_that_of_a_file(server, laptop, bob):
    ada = laptop("ada", "review", connected=False)
    ada("remember", DIALYSIS, *TEAM)
    ada("remember", ZURICH, *TEAM)
    ada("review", "--undo", ada("review", "--log", "--json").json[0]["id"])
    reword(ada, "of dialysis", "of my clinic")
    reword(ada, ", because of my clinic", "")
    ada("remember", "Keep reviews short for my migraine.", "--kind", "instruction")
    (instructions,) = ada.home.rglob("AGENTS.md")
    instructions.write_text("Keep reviews short.\n", encoding="utf-8")
    assert "migraine" in said(ada.connect()).partition("Its history also has")[2]
    assert ada("forget", "for my migraine", "--yes").status == ada.connect("--yes").status == 0
    assert bob.finds("dialysis", "Zurich", "clinic", "migraine") == set()
    assert teams(server) == {"Never schedule a deploy on Thursday mornings."}
    assert "Keep reviews short." in bob("brief").out


@pytest.mark.postgres
def test_a_drop_and_triggers_from_before_connecting_still_hold_for_their_owner(laptop):
    ada = laptop("ada", "review", connected=False)
    ada("remember", MONEY, *TEAM), ada("remember", LINT, *TEAM)
    ada("cue", "--entry", ada.entry("cents")["id"], "--bring-when", "invoices")
    (index,) = ada.home.rglob("INDEX.md")
    reword(ada, next(line for line in index.read_text(encoding="utf-8").splitlines() if "linter" in line), "")
    ada.connect("--yes")
    assert (ada.entry("cents")["bring_when"], "linter" in ada("brief").out) == (["invoices"], False)


@pytest.mark.postgres
def test_a_session_that_is_made_private_while_disconnected_is_taken_back(server, ada, read):
    read(ada, chat(1, ZURICH), item(ZURICH, team=True))
    assert teams(server) == {ZURICH}
    ada("connect", "--off")
    ada("ingest", chat(1, ZURICH, "Don't save this conversation."))
    ada.connect("--yes")
    assert teams(server) == set()


@pytest.mark.postgres
@pytest.mark.parametrize("origin", ["read", "written"])
def test_a_cleaned_line_goes_without_the_triggers_folder_and_key_of_its_old_words(ada, bob, read, origin):
    if origin == "read":
        read(ada, chat(1, DIALYSIS), item(DIALYSIS, team=True, triggers=["kidney clinic"]))
    else:
        ada("remember", DIALYSIS, *TEAM, "--folder", "health/kidney", "--key", "ada.dialysis_day")
    ada.move("Thursday", "private")
    reword(ada, ", because of dialysis", "")
    ada.share("Thursday")
    assert bob.finds("dialysis", "kidney", "Thursday") == {"Thursday"}


@pytest.mark.postgres
def test_a_branch_that_private_words_name_does_not_go_with_the_line(ada, bob, read):
    read(ada, chat(1, ZURICH), item(ZURICH))
    ada.share("Zurich")
    later = "Never deploy from the Zurich laptop until the branch ada/ivf-leave is merged."
    read(ada, chat(2, later), item(later, id="e1", team=False))
    assert bob.finds("ivf", "Zurich") == {"Zurich"}


@pytest.mark.postgres
def test_taking_a_line_back_takes_its_earlier_versions_too(ada, bob):
    ada("remember", "Always use pnpm in this repo, says my therapist.", *TEAM)
    reword(ada, "pnpm", "bun")
    assert bob.finds("therapist") == {"therapist"}
    ada.move("bun", "private")
    assert (bob.finds("therapist"), len(texts(ada))) == (set(), 1)
