"""Keeps the tree on disk in step with the store, in both directions."""

from collections.abc import Callable, Sequence
from functools import partial

import msgspec

from carryforward.entries import paths
from carryforward.entries.entry import Entry
from carryforward.entries.history import History
from carryforward.project import write_log
from carryforward.project.workspace import Workspace
from carryforward.recall import briefing, offered, standing
from carryforward.text import fingerprint
from carryforward.tree import entry_file, index_file, listing
from carryforward.tree.disk import Mirror
from carryforward.tree.index_page import index_page

_MOST_SESSIONS = 100
_ON_DEMAND = "\nThese are rendered on demand: `carry show sessions/NAME/highlights.md`, or transcript.md.\n"


def publish(space: Workspace, entries: Sequence[Entry], history: History) -> dict[str, str]:
    """Gives the stamps by which a hook can tell that a file has been edited."""
    mirror, ledger = Mirror(space.tree), write_log.ledger(space)
    files = write_log.files(space, ledger)
    brief = briefing.brief(space, entries, ledger=ledger)
    page = index_page(brief, offered.at_checkout(space), entries, history, ledger.dismissed)
    index = index_file.parse(page)
    mirror.note_revision(index.revision, index.base())
    sessions = listing.page(paths.SESSIONS, listing.sessions(history)[:_MOST_SESSIONS]) + _ON_DEMAND
    texts = {paths.INDEX: page, f"{paths.SESSIONS}/{paths.LISTING}": sessions}
    for folder, items in listing.folders(entries, files).items():
        if folder and paths.is_listing(path := f"{folder}/{paths.LISTING}"):
            texts[path] = listing.page(folder, items)
    texts |= files | {paths.AGENTS: standing.with_revision(files.get(paths.AGENTS, ""))}
    wanted: dict[str, tuple[str, Callable[[], str]]] = {
        path: (fingerprint(text), partial(str, text)) for path, text in texts.items()
    }
    for entry in (entry for entry in entries if entry.file):
        signature = fingerprint(msgspec.json.encode(entry_file.fields(entry)).decode())
        wanted[entry.file] = signature, partial(entry_file.render, entry)
    mirror.publish(wanted)
    return mirror.watched()


def absorb(space: Workspace, *, patient: bool = True) -> None:
    if Mirror(space.tree).changed():
        # The schemas are slow to import, and mostly nothing was edited.
        from carryforward.tree import file_edits

        file_edits.absorb(space, patient=patient)


def clear(space: Workspace) -> None:
    """Removes every file that holds no unread edit. Forgetting needs it, since even a name can hold the words."""
    if space.tree.is_dir():
        Mirror(space.tree).publish({})


def take_edits(space: Workspace) -> None:
    """Before a read, so that it shows what the person has changed in the tree, or said in an open session."""
    if not space.database.access and (space.is_behind or Mirror(space.tree).behind()):
        space.refresh()
