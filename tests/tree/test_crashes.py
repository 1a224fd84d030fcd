"""A run that is cut short between two of its steps. benchmarks/reliability/crashes.py does it with SIGKILL."""

from pathlib import Path

import pytest

from carryforward import flow
from carryforward.project import write_log
from carryforward.store.files import write_whole
from carryforward.tree import mirroring
from carryforward.tree.disk import Mirror
from tests.chats import chat
from tests.rules import LINT

SKILL = "---\nname: release\ndescription: Cuts a release.\n---\nTag it.\n"


class Died(BaseException):
    pass


def dies(owner, name, work, after=0):
    real, calls = getattr(owner, name), iter(range(after))

    def step(*arguments):
        if next(calls, None) is None:
            raise Died
        return real(*arguments)

    with pytest.MonkeyPatch.context() as patch, pytest.raises(Died):
        patch.setattr(owner, name, step)
        work()


@pytest.fixture(autouse=True)
def filled(memory):
    memory.ingest(chat(1, LINT))


def test_a_file_that_we_removed_is_not_taken_for_one_that_the_person_deleted(memory, space):
    write_whole(space.tree / "skills/release/SKILL.md", SKILL)
    memory.entries()
    (space.tree / "skills/.keep").touch()  # with the whole folder gone, nothing counts as deleted
    dies(Mirror, "save", lambda: mirroring.clear(space), after=1)
    assert not (space.tree / "skills/release/SKILL.md").exists()
    memory.entries()
    assert (space.tree / "skills/release/SKILL.md").read_text(encoding="utf-8") == SKILL


def test_a_folder_that_was_emptied_goes_with_the_next_run(space):
    mirror, wanted = Mirror(space.tree.with_name("other")), {"knowledge/larch-lane/a.md": ("1", lambda: "text")}
    mirror.publish(wanted)
    dies(Path, "rmdir", lambda: mirror.publish({}))
    assert (mirror.top / "knowledge/larch-lane").is_dir()
    Mirror(mirror.top).publish({})
    assert not (mirror.top / "knowledge/larch-lane").exists()


@pytest.mark.parametrize(("owner", "step"), [(Mirror, "save"), (flow, "_derived")])
def test_an_edit_takes_effect_once(memory, space, owner, step):
    write_whole(space.tree / "knowledge/rooms.md", "Room 7 has no projector.\n")
    dies(owner, step, memory.entries)
    assert [entry.text for entry in memory.entries()].count("Room 7 has no projector.") == 1
    assert len(write_log.ledger(space).writes) == 1
