"""Writes the files that are read without opening the store."""

import json
from pathlib import Path

from carryforward.entries.history import History
from carryforward.entries.steps import BY_FILE
from carryforward.hook import disk, place
from carryforward.project import identity, withheld, write_log
from carryforward.project.workspace import Workspace
from carryforward.recall import briefing, handover
from carryforward.recall.hook_table import publish_table
from carryforward.store import projects
from carryforward.store.files import file_lock, write_whole
from carryforward.text import count
from carryforward.tree import mirroring
from carryforward.tree.disk import Mirror

_MOST_NAMED = 3


def _save_warning(space: Workspace, history: History) -> None:
    """An agent that changes its format would otherwise just stop being remembered, with nobody the wiser."""
    unheard = len(briefing.unheard_lately(history))
    warnings = [
        (unheard, f"Warning: no human turn could be read in {count(unheard, 'recent session')}; run `carry doctor`."),
        # Not its name or its fault, which are words that nobody has approved.
        (Mirror(space.tree).problems(), "Warning: an edit of the memory's files cannot be read; run `carry doctor`."),
        (
            any(write.door == BY_FILE for write in write_log.queue(space, write_log.ledger(space))),
            "An edit of the memory's files waits for the person's `carry review`.",
        ),
    ]
    first = next((text for applies, text in warnings if applies), "")
    write_whole(space.cache / briefing.WARNING, "\n".join(filter(None, [first, _withholding(space)])))


def _withholding(space: Workspace) -> str:
    labels = list(dict.fromkeys(label for request in withheld.requests(space) for label in request.entries.values()))
    named = ", ".join(labels[:_MOST_NAMED]) + (", and more" if labels[_MOST_NAMED:] else "")
    return f"Withheld on a request to forget, until the person's `carry review`: {named}." if labels else ""


def publish(space: Workspace, history: History) -> None:
    entries = space.entries()
    _save_warning(space, history)
    handover.publish(space, history)
    publish_table(space, history, entries, mirroring.publish(space, entries, history))
    _publish_folders(space)
    disk.prepare_for_a_full_disk(str(space.home))


def _publish_folders(space: Workspace) -> None:
    """Every project's folders, in one file."""
    known = {}
    with file_lock(space.home, "folders"), space.database.reading() as connection:
        for project in projects.every(connection):
            value = place.EXCLUDED if project.excluded else project.id
            for folder in projects.aliases_of(connection, project, identity.FOLDER):
                known[(place.FOLDER if identity.holds_many_projects(Path(folder)) else place.TREE) + folder] = value
            for folder in projects.aliases_of(connection, project, identity.GIT):
                known[place.GIT + folder] = value
            known |= {f"{place.BORN}{birth}:{value}": "" for birth in identity.births(connection, project)}
        write_whole(space.home / disk.FOLDER_MAP, json.dumps(known))
