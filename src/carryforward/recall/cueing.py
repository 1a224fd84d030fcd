"""The cue for a prompt, and the triggers behind it."""

from collections.abc import Collection
from pathlib import Path

from carryforward.distill.rules.extractor import shown_history
from carryforward.entries.entry import Entry
from carryforward.errors import CarryError
from carryforward.hook import disk, matching, wording
from carryforward.hook.conditions import Situation
from carryforward.hook.place import Place
from carryforward.hook.prompts import typed
from carryforward.hook.table import HEADER, Table
from carryforward.hook.words import checksum, key, keys
from carryforward.project.workspace import Workspace
from carryforward.recall import briefing
from carryforward.recall.cue import Cue
from carryforward.recall.hook_table import publish_table
from carryforward.store import changes
from carryforward.store.files import file_lock, write_whole


def cue(space: Workspace, prompt: str) -> Cue:
    """What a hook would add to this prompt in the current folder, in a session that has been given the brief."""
    table, entries = _table(space), space.entries()
    briefed = {entry.id for entry in briefing.brief(space, entries).items}
    by_id = {entry.id: entry for entry in entries}
    words = typed(prompt)
    now = Situation(Place(str(Path.cwd())), words)
    found = matching.cues(table, now, lambda line: line["id"] in briefed or line["id"] not in by_id) if words else []
    text = wording.block(wording.CUE, [line["text"] for line, _ in found])
    triggers = {line["id"]: fired_triggers(by_id[line["id"]], fired) for line, fired in found}
    return Cue(wording.fence(text) if text else "", [by_id[name] for name in triggers], triggers)


def pointer(space: Workspace, prompt: str) -> str:
    """The line with which a hook would point this prompt to past work."""
    table, now = _table(space), Situation(Place(str(Path.cwd())), typed(prompt))
    line = matching.episode(table, now, lambda _: False) if table.get(HEADER)["note"] != "off" else None
    return line["text"] if line else ""


def fired_triggers(entry: Entry, fired: Collection[int]) -> list[str]:
    """The entry's triggers that have these checksums."""
    return [
        trigger
        for trigger in entry.bring_when
        if any(checksum(form) in fired for form in (trigger, key(trigger), *(keys(trigger) if " " in trigger else ())))
    ]


def _follow(space: Workspace) -> None:
    """On a server nothing is published, so each person's table is built when it is read and found out of date."""
    with space.database.reading() as connection:
        latest = str(changes.latest(connection, space.project))
    built = space.cache / f"{disk.TABLE}.seq"
    with file_lock(space.home, f"{space.project.id}.cues"):
        if not (space.cache / disk.TABLE).exists() or disk.read(str(built)) != latest:
            publish_table(space, shown_history(space), space.entries(), {})
            write_whole(built, latest)


def _table(space: Workspace) -> Table:
    path = str(space.cache / disk.TABLE)
    if space.database.access:
        _follow(space)
    if table := Table.open(path):
        return table
    with space.lock():
        space.alone().refresh(alone=True)
        if table := Table.open(path):
            return table
    raise CarryError(f"{path} was written, but cannot be read.")
