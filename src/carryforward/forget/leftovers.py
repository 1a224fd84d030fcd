"""Searches the whole home after an erasure. What it finds decides what the person is told."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from carryforward.entries.entry import Ref
from carryforward.forget import erasure, survey
from carryforward.forget.requests import wordings
from carryforward.forget.survey import Plan
from carryforward.forget.trials import unpacked
from carryforward.privacy import tombstone_files
from carryforward.privacy.scrubbing import Scrubber, tombstone
from carryforward.project import withheld
from carryforward.project.workspace import Workspace
from carryforward.store import database, journal, projects

Finds = Callable[[str | bytes], bool]


def search(space: Workspace, plan: Plan) -> list[str]:
    """Each place that still has what was to go, in words for the person."""
    with space.database.reading() as connection:
        spaces = [space.on(project) for project in projects.every(connection)]
        reached = [project.id for project in erasure.reach(connection, plan.tombstone)]
    lasting, named = Scrubber([tombstone("", space.now(), plan.phrases)]).finds, _naming(plan.values, spaces)

    def words(text: str | bytes) -> bool:
        return lasting(text) or named(text)

    planned = Scrubber([plan.tombstone], local=True).finds
    going = {entry.id for entry in plan.entries} - set(plan.staying)
    found: list[str] = []
    for one in spaces:
        finds = (lambda text: planned(text) or named(text)) if one.project.id in reached else words
        places = [*_in_rows(one, plan, finds), *(f"entry {entry.id}" for entry in one.entries() if entry.id in going)]
        found += [f"project {one.project.name}: {place}" for place in dict.fromkeys(places)]
    # The files are made from the rows, so they would only repeat them.
    return found or [str(path) for path in _files(space.home) if words(path.name) or _holds(path, words)]


def _naming(values: list[str], spaces: list[Workspace]) -> Finds:
    """Finds a personal value as it was spelled, except in the sentence of an entry that only shares the word."""
    if not values:
        return lambda _: False
    spelled = re.compile(rf"\b(?:{'|'.join(map(re.escape, values))})\b").search
    others = [text for one in spaces for entry in one.entries() for text in wordings(entry) if spelled(text)]
    without_others = Scrubber([tombstone("", spaces[0].now(), others)]).scrub

    def finds(text: str | bytes) -> bool:
        if isinstance(text, bytes):
            text = text.decode() if any(value.encode() in text for value in values) else ""
        return bool(spelled(text) and spelled(without_others(text)))

    return finds


def _in_rows(space: Workspace, plan: Plan, finds: Finds) -> Iterator[str]:
    yield from (f"entry {entry.id}" for entry in space.entries() if withheld.holds(entry, finds))
    has_words = plan.values or plan.tombstone.traces or plan.tombstone.local
    for transcript, chunks in survey.stored([space]):
        is_searched = not plan.values and plan.trials.is_wordless(transcript, chunks)
        if has_words and (finds(transcript.source) or (not is_searched and finds(unpacked(chunks)))):
            yield str(Ref(transcript.name))
    with space.database.reading() as connection:
        if any(finds(body) for _, _, body in journal.rows(connection, space.project)):
            yield "the journal"
        if any(map(finds, [space.project.name, *projects.aliases_of(connection, space.project)])):
            yield "its name, or that of a folder or remote that it is known by"


def _files(home: Path) -> list[Path]:
    """Less the database, whose rows are searched as rows: its bytes have the names of tables and fields too."""
    every = sorted(path for path in home.rglob("*") if path.is_file() and not path.is_symlink())
    return [
        path for path in every if not path.name.startswith(database.FILE) and path.parent.name != tombstone_files.FOLDER
    ]


def _holds(path: Path, finds: Finds) -> bool:
    try:
        return finds(path.read_text(encoding="utf-8", errors="replace"))
    except OSError:  # a reader has just replaced it
        return False
