"""The tree, read from the store. No path here ever touches the disk."""

from functools import cached_property

from carryforward.distill.rules.extractor import shown_history
from carryforward.entries import paths
from carryforward.entries.entry import Entry, Ref
from carryforward.errors import CarryError
from carryforward.project import lookup, write_log
from carryforward.project.workspace import Workspace
from carryforward.recall import briefing, offered, unshared
from carryforward.recall.brief import body
from carryforward.recall.excerpts import OpenRef
from carryforward.records.session import Act
from carryforward.text import count, one_line, shorten
from carryforward.tree import entry_file, listing
from carryforward.tree.index_page import handover_section
from carryforward.tree.listing import Listed

HIGHLIGHTS, TRANSCRIPT = "highlights.md", "transcript.md"
_CALL_LENGTH = 300


class MissingError(CarryError):
    """The tree has no such file or folder."""


class Tree:
    """As it is at the first read."""

    def __init__(self, space: Workspace, *, with_handover: bool = True) -> None:
        self._space, self._with_handover = space, with_handover

    @cached_property
    def entries(self) -> list[Entry]:
        return self._space.entries()

    @cached_property
    def documents(self) -> dict[str, str]:
        return write_log.files(self._space)

    def is_folder(self, path: str) -> bool:
        path = paths.plain(path)
        top, _, name = path.partition("/")
        return (not name or name in self._sessions) if top == paths.SESSIONS else path in self._folders

    def is_file(self, path: str) -> bool:
        folder = (path := paths.plain(path)).rpartition("/")[0]
        return self.is_folder(folder) and any(
            one.path == path and not one.is_folder for one in self.list_folder(folder)
        )

    def list_folder(self, path: str) -> list[Listed]:
        """Folders first. The top is the empty path."""
        if not self.is_folder(path := paths.plain(path)):
            raise self._missing(path)
        if path == paths.SESSIONS:
            return list(self._sessions.values())
        if path.startswith(paths.SESSIONS):
            about = {HIGHLIGHTS: "what stood out, and the entries kept from it", TRANSCRIPT: "all that was said"}
            return [Listed(f"{path}/{name}", False, summary) for name, summary in about.items()]
        return self._folders[path]

    def files_under(self, path: str) -> list[Listed]:
        """Sessions are many and long, so they are walked only from inside sessions/."""
        if self.is_file(path):
            return [one for one in self.list_folder(path.rpartition("/")[0]) if one.path == paths.plain(path)]
        items = (item for item in self.list_folder(path) if item.path != paths.SESSIONS)
        return [one for item in items for one in (self.files_under(item.path) if item.is_folder else [item])]

    def read_file(self, path: str) -> str:
        folder, _, name = (path := paths.plain(path)).rpartition("/")
        if path == paths.INDEX:
            return self._index()
        if entry := self._by_file.get(path):
            return entry_file.render(entry)
        if path in self.documents:
            return self.documents[path]
        if paths.is_listing(path) and self.is_folder(folder):
            return listing.page(folder, self.list_folder(folder))
        if path.startswith(paths.SESSIONS) and self.is_file(path):
            session = folder.partition("/")[2]
            return self._highlights(session) if name == HIGHLIGHTS else self._transcript(session)
        if (ref := Ref.parse("/".join(path.split("/")[:2]))) and (quoted := unshared.at(self._space, ref)):
            return f"{quoted}\n"
        raise self._missing(path)

    @cached_property
    def _by_file(self) -> dict[str, Entry]:
        return {entry.file: entry for entry in self.entries if entry.file}

    @cached_property
    def _folders(self) -> dict[str, list[Listed]]:
        return listing.folders(self.entries, self.documents)

    @cached_property
    def _sessions(self) -> dict[str, Listed]:
        history = shown_history(self._space)
        return {item.path.partition("/")[2]: item for item in listing.sessions(history)}

    def _index(self) -> str:
        """Without "Do not carry", which is for the person alone."""
        page = f"# Brief\n\n{body(briefing.brief(self._space, self.entries), ids=True) or 'Nothing yet.'}\n"
        piece = offered.at_checkout(self._space) if self._with_handover else None
        return f"{page}\n{handover_section(piece)}\n" if piece else page

    def _highlights(self, name: str) -> str:
        record = OpenRef(self._space, Ref(name)).record()
        lines = [f"# {record.ref}", "", f"{record.format}, {count(record.turns, 'turn')}. {record.thesis}".strip()]
        lines += ["", "## Highlights", *(f"- {one_line(one.span.quote)} ({one.span.ref})" for one in record.highlights)]
        lines += ["", "## Entries", *(f"- {one_line(one.text)} ({one.id}, {one.status})" for one in record.entries)]
        return "\n".join(lines) + "\n"

    def _transcript(self, name: str) -> str:
        parts = []
        for event in lookup.transcript(self._space, name).session.events:
            call = event.call if event.act is Act.CALL else None
            words = shorten(f"{call.name}: {call.command}", _CALL_LENGTH) if call else event.words
            parts.append(
                f"## L{event.line} {event.speaker}{'' if event.act is Act.SAY else f' ({event.act})'}\n{words}\n"
            )
        return "\n".join(parts)

    def _missing(self, path: str) -> MissingError:
        if self.is_folder(path):
            return MissingError(f"{path}/ is a folder.")
        folder = path
        while not self.is_folder(folder):
            folder = folder.rpartition("/")[0]
        names = shorten(", ".join(item.name for item in self.list_folder(folder)), 400) or "nothing"
        return MissingError(f"The tree has no {path}. {folder}/ holds {names}.")
