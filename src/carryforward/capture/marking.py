"""Gives a log that has just been archived whole a bookmark, where its later turns can simply be added."""

from pathlib import Path

from sqlalchemy import Connection

from carryforward.capture import bookmarks
from carryforward.hook import disk
from carryforward.hook.place import Place
from carryforward.project import identity
from carryforward.project.workspace import Workspace
from carryforward.store import archive
from carryforward.store.appending import End
from carryforward.store.rows import Transcript, Voice
from carryforward.store.schema import REVISION
from carryforward.text import PRIVATE_MARK
from carryforward.transcripts.reading import Document


def mark(connection: Connection, space: Workspace, log: Path, transcript: Transcript, document: Document) -> None:
    data, began_in = document.data, document.session.cwd
    is_simple = transcript.format in bookmarks.READERS and transcript.voice is Voice.LOG and data.endswith(b"\n")
    # Private words are erased wherever the session repeats them, which takes the whole of it.
    if not (is_simple and document.size) or space.database.shared or PRIVATE_MARK.encode() in data:
        disk.remove(bookmarks.path(space.home, log))
    elif archive.has_all(connection, transcript, data):
        place = Place(began_in or "/")
        is_a_checkout = place.is_a_repository and not identity.holds_many_projects(Path(place.top))
        with log.open("rb") as file:
            found = bookmarks.Bookmark(
                revision=REVISION,
                project=space.project.id,
                name=transcript.name,
                session=transcript.session_id,
                format=transcript.format,
                folder=f"{place.top}/" if is_a_checkout and place.folder == began_in else began_in,
                tree=space.tree.name,
                offset=document.size,
                sample=bookmarks.sample(file, document.size),
                end=End.of(archive.last_chunk(connection, transcript)),
            )
        bookmarks.save(space.home, log, found)
