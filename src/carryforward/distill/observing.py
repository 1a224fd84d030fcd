"""Writes what has changed in the repository to the journal, so that entries can be derived without it."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec import Struct

from carryforward import repository
from carryforward.claims.claim import Expiry, On
from carryforward.entries.digest import Statement
from carryforward.entries.expiry import named, stated
from carryforward.entries.history import History
from carryforward.kinds import Authority
from carryforward.privacy import tombstones
from carryforward.privacy.redaction.redact import redact
from carryforward.privacy.scrubbing import Scrubber
from carryforward.project.workspace import Workspace
from carryforward.repository import names
from carryforward.repository.branches import Branches
from carryforward.repository.observed import FileState, Observed, Seen
from carryforward.store.files import write_whole
from carryforward.store.records import InstructionFiles

_SEARCHED = "names-searched.json"
_LATELY = 30  # sessions whose branches a hand-over may speak of
_DECLARED_IN = {On.SYMBOL_GONE: names.CODE, On.DEPENDENCY_GONE: names.MANIFESTS}


class Watched(Struct):
    """What statements depend on."""

    worked_on: set[str]  # branches
    ends: set[Expiry]
    since: datetime | None = None  # when the first was said

    @classmethod
    def by(cls, statements: Sequence[Statement], history: History) -> "Watched":
        ends = {end for one in statements for end in (*stated(one), *named(one))}
        since = min((one.span.time for one in statements if one.span.time), default=None)
        lately = {card.branch for digest in history.sessions[-_LATELY:] for card in digest.cards}
        return cls(({one.branch for one in statements} | lately) - {""}, ends, since)


class _Searched(Struct):
    """Searching the code is slow, so it is done again only after a commit, or for a new name."""

    commit: str = ""
    ends: set[Expiry] = set()


def instruction_files(space: Workspace, folder: Path) -> None:
    with space.database.reading() as connection:
        scrubber = Scrubber(tombstones.of(connection, space.project))
    files = {name: scrubber.scrub(redact(text)) for name, text in repository.instruction_files(folder).items()}
    known = space.journal(InstructionFiles).latest(InstructionFiles)
    if files != (known.files if known else {}):
        space.record(InstructionFiles(time=space.now(), author=Authority.HEARSAY, files=files))


def branches_and_files(space: Workspace, folder: Path, wanted: Watched) -> Observed | None:
    """Gives the new record, if anything had changed."""
    seen, now = Seen.of(space.journal(Observed).of(Observed)), space.now()
    worked_on, ends = wanted.worked_on, wanted.ends
    branches = {}
    if names := worked_on | {end.value for end in ends if end.on is On.BRANCH}:
        here = Branches(folder)
        for name in sorted(names):
            # A name that only words have given may be mistyped, or somebody else's branch.
            existed = name in worked_on or name in seen.branches or name in here.tips
            if here.trunks and existed:
                branches[name] = here.state(name, seen.branches.get(name), now)
    watched = {end.value for end in ends if end.on is On.FILE_CHANGED}
    files = {}
    for path in sorted(watched | {end.value for end in ends if end.on is On.FILE_GONE}):
        known = seen.files.get(path)
        if (file := repository.file_state(folder, path, known, now, changes=path in watched)) != known:
            files[path] = file
    branches = {name: state for name, state in branches.items() if state != seen.branches.get(name)}
    found = {
        name: state for name, state in _names(space, folder, wanted, seen).items() if state != seen.names.get(name)
    }
    if not (branches or files or found):
        return None
    record = Observed(time=now, author=Authority.HEARSAY, branches=branches, files=files, names=found)
    space.record(record)
    return record


def _names(space: Workspace, folder: Path, wanted: Watched, seen: Seen) -> dict[str, FileState]:
    ends = {end for end in wanted.ends if end.on in _DECLARED_IN}
    if not ends or not (commit := repository.git(folder, "rev-parse", "HEAD")):
        return {}
    before, found = _Searched(), dict[str, FileState]()
    with suppress(OSError, msgspec.DecodeError):
        before = msgspec.json.decode((space.cache / _SEARCHED).read_bytes(), type=_Searched)
    if not (due := ends - before.ends if commit == before.commit else ends):
        return {}
    try:
        for on, files in _DECLARED_IN.items():
            new = {end.value for end in due - before.ends if end.on is on} - seen.names.keys()
            gone = names.removed(
                folder, sorted(new - names.present(folder, new, names.CODE)), files, wanted.since or space.now()
            )
            found |= names.states(
                folder, [end.value for end in due if end.on is on], files, seen.names | gone, space.now()
            )
    except OSError:
        return {}
    write_whole(space.cache / _SEARCHED, msgspec.json.encode(_Searched(commit, ends)).decode())
    return found
