"""Drafts, the person's own version, undo, drops and triggers: each through the command line and through the page."""

import pytest

from carryforward.edits import writing
from carryforward.entries.entry import Author
from carryforward.kinds import Authority
from carryforward.project.recording import RefusedError
from carryforward.review import approval, undo_log
from carryforward.text import fingerprint
from tests.chats import chat
from tests.rules import MONEY
from tests.web.test_app import client

AGENT = Author(Authority.AGENT, door="mcp")
SKILL = "skills/release/SKILL.md"


class Command:
    def __init__(self, carry, space, monkeypatch):
        self.carry, self.project, self.monkeypatch = carry, ("--project", space.project.name), monkeypatch

    def answer(self, name, verb):
        return self.carry("review", f"--{verb}", name, *self.project).status == 0

    def approve_as(self, name, text):
        self.monkeypatch.setattr("carryforward.cli.editor.edit", lambda path: path.write_text(text, encoding="utf-8"))
        return self.answer(name, "edit")

    def undo(self, name):
        return self.answer(name, "undo")

    def triggers(self, name, words):
        self.carry("cue", "--entry", name, "--bring-when", words, *self.project)


class Page:
    def __init__(self, _carry, space, _monkeypatch):
        self.web = client(space)

    def answer(self, name, verb):
        return self.web.post(f"/review/{name}", data={"answer": verb}).status_code == 200

    def approve_as(self, name, text):
        return self.web.post(f"/review/{name}", data={"answer": "edit", "text": text}).status_code == 200

    def undo(self, name):
        return self.web.post(f"/log/{name}/undo").status_code == 200

    def triggers(self, name, words):
        self.web.post(f"/entries/{name}/triggers", data={"bring_when": words})


@pytest.fixture(params=[Command, Page])
def door(request, carry, space, monkeypatch):
    return request.param(carry, space, monkeypatch)


def draft(space, steps):
    return writing.save(space, SKILL, f"---\nname: release\ndescription: {steps}\n---\n\n{steps}\n", AGENT).id


def waiting(space):
    return [proposal.id for proposal in approval.proposals(space)]


def test_a_new_draft_replaces_the_last_for_good(door, space, memory):
    first, second = draft(space, "Tag, then push."), draft(space, "Test, tag, then push.")
    assert waiting(space) == [second] and not door.answer(first, "approve")
    assert door.answer(second, "approve")
    assert waiting(space) == [] and "Test, tag" in memory.brief().text
    assert undo_log.named(space, first).state == "replaced"


def test_a_rejection_covers_the_earlier_drafts_and_is_shown_beside_later_ones(door, space):
    draft(space, "Tag, then push.")
    door.answer(rejected := draft(space, "Test, tag, then push."), "reject")
    assert waiting(space) == []
    with pytest.raises(RefusedError):
        draft(space, "Tag, then push.")
    draft(space, "Ship it from the laptop.")
    (later,) = approval.proposals(space)
    assert "you rejected" in later.warning and rejected in later.warning


@pytest.mark.parametrize("version", ["Answer in two lines.", "- Use British spelling.\n- Answer in two lines.\n"])
def test_the_persons_version_changes_only_the_proposed_lines(door, space, version):
    writing.instruct(space, "Use British spelling.")
    name = writing.instruct(space, "Answer in one line.", AGENT).id
    writing.instruct(space, "Show diffs.")
    assert approval.proposals(space)[0].text == "- Answer in one line."
    assert door.approve_as(name, version)
    lines = (space.tree / "instructions/AGENTS.md").read_text(encoding="utf-8").splitlines()
    assert sorted(line for line in lines if line.startswith("- ")) == [
        "- Answer in two lines.",
        "- Show diffs.",
        "- Use British spelling.",
    ]


def test_undoing_a_rejection_brings_the_proposal_back(door, space):
    door.answer(name := writing.instruct(space, "Answer in one line.", AGENT).id, "reject")
    assert door.undo(name) and waiting(space) == [name]


@pytest.mark.parametrize("last", ["Please use yarn for all installs.", "Always use bun for installs."])
def test_undoing_an_edit_leaves_a_later_edit(door, space, memory, last):
    entry = writing.remember(space, "Always use npm for installs.").entry
    first = writing.reword(space, entry.id, "Always use yarn for installs.")
    writing.reword(space, first.entry.id, last)
    assert first.entry.id != entry.id and door.undo(first.id)
    assert [item.text for item in memory.brief().items] == [last]


def test_a_drop_covers_the_same_point_in_other_words(space, memory):
    memory.ingest([chat(1, "Never push generated files to the repository, because reviews drown.", MONEY)])
    written = writing.remember(space, "Never push the generated files to our repository.").entry
    assert len(memory.brief().items) == 3
    dropping = writing.keep(space, written.id, False)
    assert [item.text for item in memory.brief().items] == [MONEY]
    undo_log.undo(space, dropping.id)
    assert all(entry.kept is None for entry in memory.entries())


def test_the_page_says_what_the_next_session_gets(space, memory, monkeypatch):
    memory.ingest([chat(1, MONEY, "I live in Porto.")])
    rule, fact = sorted(memory.entries(), key=lambda entry: entry.scope)
    web = client(space)
    for _ in range(2):  # a double click
        assert "Pinned. The next session gets it." in web.post(f"/entries/{rule.id}/keep", data={"keep": "pinned"}).text
    assert "all your projects" in web.post(f"/entries/{fact.id}/keep", data={"keep": "dropped"}).text
    long = {"text": MONEY + " Mind the rounding." * 60, "seen": fingerprint(MONEY)}
    assert "It is not in the brief: it is too long" in web.post(f"/entries/{rule.id}/text", data=long).text


@pytest.mark.parametrize(
    ("trigger", "fires", "quiet"),
    [
        ("404", "Why the 404?", "Why port 14045?"),
        ("C++", "Port it to c++ now", "Port it to C now"),
        ("src/components", "Open web/src/components/Cart.tsx", "Open the src of the components"),
        ("HTTP 500", "We get 500 over http", "We get 200 over http"),
        (".env", "Read the .env.local file", "Read the env"),
    ],
)
def test_a_trigger_with_digits_or_signs_fires(door, space, memory, monkeypatch, trigger, fires, quiet):
    monkeypatch.setenv("CARRY_BRIEF_SIZE", "0")
    door.triggers(writing.remember(space, MONEY).entry.id, trigger)
    assert memory.cue(fires).items and not memory.cue(quiet).items
