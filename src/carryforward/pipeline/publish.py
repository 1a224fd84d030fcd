"""Writes the files that are read without opening the store."""

from carryforward.pipeline import briefing
from carryforward.pipeline.files import write_whole
from carryforward.pipeline.workspace import Workspace
from carryforward.recall.index_page import index_page
from carryforward.records.history import History

INDEX = "INDEX.md"


def publish(space: Workspace, history: History) -> None:
    entries = space.entries()
    briefing.save_warning(space, history)
    write_whole(space.tree / INDEX, index_page(briefing.brief(space, entries), entries, history))
