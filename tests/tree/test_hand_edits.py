import shutil

import pytest

from carryforward.edits import writing
from carryforward.forget import forgetting
from carryforward.recall.brief import IN_CONFLICT
from carryforward.review import conflicts, undo_log
from carryforward.tree import mirroring
from carryforward.tree.disk import Mirror
from tests.chats import chat
from tests.writers import SKILL, SKILL_PATH, active, briefed, change, holding, line_with

PNPM = "Always use pnpm, never npm."
RULE = "Never commit directly to the main branch."
LATER = "From now on, always write the changelog in English."
LOUD = "NO!!! WHY IS THIS THE WRONG FILE AGAIN?!"


@pytest.fixture
def index(memory, space):
    memory.ingest(chat(1, PNPM, RULE, LOUD))
    assert briefed(memory) == [PNPM, RULE]
    return space.tree / "INDEX.md"


def survives(memory, expected):
    assert briefed(memory) == sorted(expected)
    memory.ingest(chat(2, LATER))
    memory.rebuild()
    assert briefed(memory) == sorted([*expected, LATER])


def test_a_line_is_reworded_deleted_and_added_in_one_save(memory, index):
    change(index, "directly to the main branch", "to the main branch, even for typos")
    change(index, line_with(index, "pnpm"), "* Prices are kept in cents.\n")
    survives(memory, ["Never commit to the main branch, even for typos.", "Prices are kept in cents."])
    assert "you dropped it" in line_with(index, "pnpm")
    assert not memory.cue("Should I install it with pnpm or npm?").items


def test_lines_move_to_and_from_do_not_carry(memory, index):
    rule, loud = line_with(index, "main branch"), line_with(index, "WRONG FILE")
    change(index, rule, "")
    change(index, loud, rule)
    change(index, "# Brief\n", f"# Brief\n{loud}")
    [quote] = set(briefed(memory)) - {PNPM}
    assert quote in LOUD
    assert holding(memory, "WRONG FILE").provenance[1].ref.startswith("sessions/")
    rule = line_with(index, "main branch")
    change(index, rule, "")
    change(index, "# Brief\n", f"# Brief\n{rule}")
    survives(memory, [PNPM, RULE, quote])


def test_a_line_appended_to_the_file_is_carried(memory, index):
    index.write_text(index.read_text(encoding="utf-8") + "- Prices are kept\n  in cents.\n", encoding="utf-8")
    assert "Prices are kept in cents." in briefed(memory)


def test_a_stale_buffer_deletes_nothing_that_was_added_meanwhile(memory, space, index):
    agents = space.tree / "instructions/AGENTS.md"
    buffers = {path: path.read_text(encoding="utf-8") for path in (index, agents)}
    memory.ingest(chat(2, LATER))
    writing.instruct(space, "Be brief.")
    index.write_text(buffers[index].replace(line_with(index, "pnpm"), ""), encoding="utf-8")
    agents.write_text(buffers[agents] + "- Cite files.\n", encoding="utf-8")
    assert briefed(memory) == [LATER, RULE]
    assert "- Be brief.\n- Cite files.\n" in memory.brief().text


def test_a_stale_entry_file_changes_only_what_was_edited(memory, space, index):
    entry = holding(memory, "main branch")
    buffer = (space.tree / entry.file).read_text(encoding="utf-8")
    writing.reword(space, entry.id, "Never commit to the main branch at all.")
    (space.tree / entry.file).write_text(buffer.replace("carry: auto", "carry: never"), encoding="utf-8")
    assert holding(memory, "at all").kept is False


def test_an_edit_that_races_an_ingest_loses_neither(memory, index, monkeypatch):
    publish = mirroring.publish

    def edited_meanwhile(*arguments):
        monkeypatch.setattr(mirroring, "publish", publish)
        change(index, "# Brief\n", "# Brief\n- Prices are kept in cents.\n")
        return publish(*arguments)

    monkeypatch.setattr(mirroring, "publish", edited_meanwhile)
    memory.ingest(chat(2, LATER))
    assert briefed(memory) == sorted([PNPM, RULE, LATER, "Prices are kept in cents."])


@pytest.mark.parametrize(
    ("name", "old", "new", "fault"),
    [
        ("INDEX.md", "# Brief\n", "# Brief\n<<<<<<< mine\n", ":2: a merge conflict"),
        ("INDEX.md", "# Brief\n", "# Brief\nsome words\n", ":2: this is neither"),
        ("INDEX.md", "# Do not carry\n", "", '"# Do not carry" is missing'),
        ("entry", "kind: constraint", "kind: rule", ":2: kind: it should be 'constraint'"),
        ("entry", "carry: auto", "carry: a: b", ":4: front matter: this is not YAML"),
        ("entry", "authority: person", "authority: agent", ":12: authority: carry keeps this"),
    ],
)
def test_a_file_that_does_not_parse_is_kept_and_named(memory, space, index, carry, name, old, new, fault):
    path = index if name == "INDEX.md" else space.tree / holding(memory, "main branch").file
    change(path, old, new)
    broken = path.read_bytes()
    memory.ingest(chat(2, LATER))
    result = carry("brief", "--project", "shop")
    assert fault in result.err
    assert all(text in result.out for text in (PNPM, RULE, LATER, "cannot be read"))
    assert path.read_bytes() == broken
    path.unlink()
    assert not memory.brief().warning
    assert path.exists()


def test_entry_files_are_added_moved_copied_and_deleted(memory, space, index):
    top, rule, pnpm = space.tree, holding(memory, "main branch"), holding(memory, "pnpm")
    (top / "knowledge/git").mkdir()
    (top / rule.file).rename(top / "knowledge/git/main.md")
    (top / pnpm.file).unlink()
    (top / "knowledge/cents.md").write_text("Prices are kept in cents.\n", encoding="utf-8")
    assert active(memory) == [RULE, "Prices are kept in cents."]
    assert (holding(memory, "main branch").id, holding(memory, "main branch").path) == (rule.id, "git")
    shutil.copy(top / "knowledge/git/main.md", top / "knowledge/git/tags.md")
    change(top / "knowledge/git/tags.md", RULE, "Sign every tag.")
    assert active(memory) == [RULE, "Prices are kept in cents.", "Sign every tag."]
    assert "- tags.md: Sign every tag." in (top / "knowledge/git/README.md").read_text(encoding="utf-8")
    assert not (top / pnpm.file).parent.exists()


def test_a_deleted_tree_is_written_anew(memory, space, index):
    shutil.rmtree(space.tree / "knowledge")
    index.unlink()
    assert briefed(memory) == [PNPM, RULE]
    assert not undo_log.every(space)
    assert all((space.tree / entry.file).exists() for entry in memory.brief().items)


def test_a_link_is_neither_read_nor_written_through(memory, space, index, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (outside / "note.md").write_text("Words from outside.", encoding="utf-8")
    (space.tree / "knowledge/linked").symlink_to(outside)
    writing.save(space, "knowledge/linked/new.md", "Prices are kept in cents.")
    assert [path.name for path in outside.iterdir()] == ["note.md"]
    assert "Words from outside." not in active(memory)
    assert "a link is not followed" in Mirror(space.tree).problems()[0]


def test_only_what_changed_is_written(space):
    writing.remember(space, "Prices are kept in cents.", folder="billing")
    before = Mirror(space.tree).stamps()
    path = writing.remember(space, "Tags are signed.", folder="git").path
    changed = {path for path, stamp in Mirror(space.tree).stamps().items() if before.get(path) != stamp}
    assert changed == {"INDEX.md", "knowledge/README.md", "knowledge/git/README.md", path}


def test_forgetting_reaches_written_words_and_the_names_of_files(memory, space, index, home):
    writing.remember(space, "The zanzibar contract is worth a lot.")
    writing.save(space, SKILL_PATH, SKILL + "2. Tell zanzibar.\n")
    writing.instruct(space, "Mention zanzibar first.")
    forgetting.erase(space, forgetting.of_words(space, "zanzibar"))
    assert briefed(memory) == [PNPM, RULE]
    assert "cut-release" in memory.brief().text
    for path in home.rglob("*"):
        assert "zanzibar" not in path.name
        assert path.is_dir() or b"zanzibar" not in path.read_bytes().lower()


def test_a_heading_under_do_not_carry_carries_nothing(memory, index):
    change(index, "# Do not carry\n", "# Do\u00a0not carry\n\n## Maybe later\n")
    assert briefed(memory) == [PNPM, RULE]
    assert not memory.brief().warning


def test_a_line_in_conflict_is_marked_until_review_and_the_mark_is_no_edit(memory, space):
    postgres, index = "We use Postgres.", space.tree / "INDEX.md"
    memory.ingest(chat(1, postgres))
    assert IN_CONFLICT not in memory.brief().text
    memory.ingest(chat(2, "We also use MongoDB."))
    [line] = [line for line in memory.brief().text.split("\n") if "Postgres" in line]
    assert line.endswith(IN_CONFLICT) and IN_CONFLICT in line_with(index, "We use Postgres. (")
    change(index, "We use Postgres. (", "We use Postgres, with care. (")
    assert briefed(memory) == ["We use Postgres, with care."]
    [conflict] = conflicts.every(memory.entries())
    writing.retire(space, conflict.challenger.id)
    assert IN_CONFLICT not in memory.brief().text
