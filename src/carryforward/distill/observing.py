"""Writes what has changed in the repository to the journal, so that entries can be derived without it."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from carryforward import repository
from carryforward.claims.claim import Expiry, On
from carryforward.entries.digest import Statement
from carryforward.entries.expiry import stated
from carryforward.kinds import Authority
from carryforward.privacy import tombstones
from carryforward.privacy.redaction.redact import redact
from carryforward.privacy.scrubbing import Scrubber
from carryforward.project.workspace import Workspace
from carryforward.repository.branches import Branches
from carryforward.repository.observed import Observed, Seen
from carryforward.store.records import InstructionFiles


class Watched(Struct):
    """What statements depend on."""

    worked_on: set[str]  # branches
    ends: set[Expiry]

    @classmethod
    def by(cls, statements: Sequence[Statement]) -> "Watched":
        return cls({one.branch for one in statements} - {""}, {end for one in statements for end in stated(one)})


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
    if not branches and not files:
        return None
    record = Observed(time=now, author=Authority.HEARSAY, branches=branches, files=files)
    space.record(record)
    return record
