"""Values that a program keeps under a namespace and a key. Each is an entry, so the person sees it and can edit it."""

import json
import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from carryforward.edits import writing
from carryforward.entries import paths, schemas
from carryforward.entries.entry import Author, Entry
from carryforward.entries.steps import Add, Retire
from carryforward.errors import InvalidError
from carryforward.kinds import Status
from carryforward.project import write_log
from carryforward.project.workspace import Workspace
from carryforward.text import fingerprint

_TEXT_FIELDS = ("content", "text", "memory", "data")
_NOT_IN_A_NAME = re.compile(r"[^\w-]+")

Place = tuple[tuple[str, ...], str]  # a namespace and a key


class Stored(Struct):
    value: dict[str, Any]
    entry: Entry
    created: datetime
    updated: datetime


def every(space: Workspace) -> dict[Place, Stored]:
    entries = {entry.id: entry for entry in space.entries()}
    found: dict[Place, Stored] = {}
    created: dict[Place, datetime] = {}
    for effect in write_log.ledger(space).effects:
        if isinstance(step := effect.step, Add) and step.data:
            namespace, key, value = json.loads(step.data)
            first = created.setdefault(place := (tuple(namespace), key), effect.time)
            found.pop(place, None)
            if entry := _current(step.target, entries):
                edited = {_text_field(value) or "text": entry.text} if entry.text != step.text else {}
                found[place] = Stored(value | edited, entry, first, effect.time)
    return found


def put(space: Workspace, place: Place, value: Mapping[str, Any] | None, author: Author) -> None:
    """None deletes. Over a value that the person has edited, either waits for their review."""
    with writing.planning(space, author) as plan:
        old = every(space).get(place)
        if value is None:
            writing.submit(space, plan, [Retire(target=old.entry.id)] if old else [], author)
        elif not old or old.value != value:
            if len(data := json.dumps([*place, dict(value)], ensure_ascii=False)) > schemas.LONGEST_FILE:
                raise InvalidError("value", f"it is over {schemas.LONGEST_FILE:,} characters as JSON")
            field = _text_field(value)
            text = (value[field] if field else "\n".join(_flat(value, place[1])))[: schemas.LONGEST_ENTRY]
            step = plan.add(text if any(map(str.isalnum, text)) else f"{place[1]} is empty.")
            step = replace(step, file=_file(place), data=data, replaces=(old.entry.id,) if old else ())
            writing.submit(space, plan, [step], author)


def _current(name: str, entries: Mapping[str, Entry]) -> Entry | None:
    """Or what the person has put in its place. One that merely faded is still there for the program."""
    entry, seen = entries.get(name), set()
    while entry and entry.superseded_by and entry.id not in seen:
        seen.add(entry.id)
        entry = entries.get(entry.superseded_by)
    return entry if entry and (entry.status is Status.ACTIVE or entry.valid_to is None) else None


def _text_field(value: Mapping[str, Any]) -> str | None:
    return next((name for name in _TEXT_FIELDS if isinstance(value.get(name), str)), None)


def _flat(value: Any, name: str) -> Iterator[str]:
    if isinstance(value, Mapping):
        for field, item in value.items():
            yield from _flat(item, str(field))
    else:
        yield f"{name}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"


def _file(place: Place) -> str:
    def name(part: str) -> str:
        plain = _NOT_IN_A_NAME.sub("-", part.removesuffix(".md"))[:40].strip("-")
        return plain if paths.is_name(plain) and not paths.is_listing(f"{plain}.md") else fingerprint(part)

    return "/".join([paths.KNOWLEDGE, *map(name, place[0][: paths.DEEPEST]), f"{name(place[1])}.md"])
