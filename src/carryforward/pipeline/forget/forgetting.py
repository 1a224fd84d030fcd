"""Works out what forgetting something would erase, so that the person sees it first, and then erases it."""

import re
from collections.abc import Sequence

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from carryforward import repository
from carryforward.gate import seating
from carryforward.gate.scrubbing import Scrubber, tombstone
from carryforward.lifecycle.requests import phrases_of
from carryforward.pipeline import identity
from carryforward.pipeline.consolidate import consolidate
from carryforward.pipeline.forget import erasure, withheld
from carryforward.pipeline.reading import reopen
from carryforward.pipeline.reads import lookup
from carryforward.pipeline.workspace import Workspace
from carryforward.records.archive import Project, Transcript
from carryforward.records.claim import Scope
from carryforward.records.entry import Entry, Ref, without_lines
from carryforward.records.errors import CarryError
from carryforward.records.forgetting import Declined, Request, Tombstone
from carryforward.records.journal import Archived, Change
from carryforward.records.registry import change_types
from carryforward.records.session import Session
from carryforward.store import archive, entries, tombstones
from carryforward.text import squash, tokens

_FEWEST_LETTERS = 3
_ID = re.compile(r"[0-9a-f]{4,16}")
_TOO_COMMON = "Those words are also part of how {} is stored, and erasing them would break it. Give a longer phrase."


class Plan(Struct, kw_only=True):
    tombstone: Tombstone
    phrases: list[str] = []
    entries: list[Entry] = []
    sessions: list[str] = []  # removed whole
    transcripts: list[str] = []  # those that lose only the words
    records: int = 0  # of the journal
    projects: list[str] = []
    out_of_reach: list[str] = []  # files that are not ours and that hold a copy

    @property
    def empty(self) -> bool:
        return not (self.entries or self.sessions or self.transcripts or self.records)

    def shown(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in self.__struct_fields__ if name != "tombstone"}


def of_words(space: Workspace, words: str) -> Plan:
    """`words` is the id of an entry or of a pending request, or else text."""
    pending, name = withheld.requests(space), words.strip()
    if _ID.fullmatch(name):
        if asked := [request for request in pending if request.id.startswith(name)]:
            return of_requests(space, asked)
        if entry := lookup.by_id(space.entries(), name):
            return _plan(space, phrases_of([entry]), everywhere=entry.scope is Scope.USER)
    if len(squash(name)) < _FEWEST_LETTERS and tokens(squash(name)) < 2:
        raise CarryError(f"Give an entry's id, or text of at least {_FEWEST_LETTERS} letters or digits.")
    found = Scrubber([tombstone([name], (), "", space.now())]).finds
    holding = [entry for entry in space.entries() if withheld.holds(entry, found)]
    asked = [request for request in pending if any(map(found, request.phrases))]
    phrases = [name, *phrases_of(holding), *(phrase for request in asked for phrase in request.phrases)]
    personal = any(entry.scope is Scope.USER for entry in holding) or any(request.everywhere for request in asked)
    return _plan(space, phrases, everywhere=personal)


def of_requests(space: Workspace, asked: Sequence[Request]) -> Plan:
    phrases = [phrase for request in asked for phrase in request.phrases]
    return _plan(space, phrases, everywhere=any(request.everywhere for request in asked))


def of_session(space: Workspace, name: str) -> Plan:
    """`name` is a ref, a transcript's name, or the agent's own id. Revisions and subagents' logs go with it."""
    ref = Ref.parse(name)
    with space.database.reading() as connection:
        known = archive.every(connection, space.project)
    ids = {one.session_id for one in known if (ref.name if ref else name.strip()) in (one.name, one.session_id)}
    if not ids:
        raise CarryError(f"Project {space.project.name} has no session {name}. Give a ref such as `carry show` prints.")
    doomed = [one for one in known if one.session_id in ids]
    names = {str(Ref(one.name)) for one in doomed}
    return Plan(
        tombstone=tombstone((), ids, space.project.name, space.now()),
        entries=[e for e in space.entries() if all(without_lines(span.ref) in names for span in e.provenance)],
        sessions=sorted(names),
        projects=[space.project.name],
        out_of_reach=sorted({one.source for one in doomed}),
    )


def erase(space: Workspace, plan: Plan) -> None:
    doomed = {entry.id for entry in plan.entries}
    # Forgetting the new address must not make the old one true again.
    replaced = {name for entry in plan.entries for name in entry.supersedes} - doomed if plan.phrases else set()
    space.record(*(Archived(time=space.now(), target=name) for name in sorted(replaced)))
    if seat := space.database.seat:
        adopt(space.whole(), seating.signed(replace(plan.tombstone, project=space.project.name), seat))
        return
    tombstones.save(space.home, plan.tombstone)
    erasure.catch_up(space)


def adopt(space: Workspace, stone: Tombstone) -> None:
    """On a server: carries out one person's tombstone on everybody's rows, unless that has been done."""
    with space.database.reading() as connection:
        if any(known.id == stone.id for known in tombstones.of(connection, space.project)):
            return
        # Only for its refusal of words whose erasure would break a transcript or the journal.
        _survey(connection, space.project, Scrubber([stone]), Plan(tombstone=stone))
    tombstones.save(space.home, stone)
    erasure.catch_up(space)


def decline(space: Workspace, request: Request) -> None:
    """It may have been made in another project."""
    owner = space.on(withheld.owner(space, request))
    owner.record(Declined(time=space.now(), target=request.id))
    consolidate(owner)


def _plan(space: Workspace, phrases: list[str], *, everywhere: bool) -> Plan:
    stone = tombstone(phrases, (), "" if everywhere else space.project.name, space.now())
    plan, scrubber = Plan(tombstone=stone, phrases=list(dict.fromkeys(phrases))), Scrubber([stone])
    with space.database.reading() as connection:
        reached = erasure.reach(connection, stone)
        for project in reached:
            _survey(connection, project, scrubber, plan)
    for project in reached:
        if folder := identity.checkout(space.database, project):
            held = [name for name, text in repository.instruction_files(folder).items() if scrubber.finds(text)]
            plan.out_of_reach += [str(folder / name) for name in held]
    plan.entries = list({entry.id: entry for entry in plan.entries}.values())
    plan.out_of_reach = sorted(set(plan.out_of_reach))
    return plan


def _survey(connection: Connection, project: Project, scrubber: Scrubber, plan: Plan) -> None:
    before = len(plan.entries), len(plan.transcripts), plan.records
    plan.entries += [entry for entry in entries.every(connection, project) if withheld.holds(entry, scrubber.finds)]
    for transcript in archive.every(connection, project):
        text = archive.text_of(connection, transcript)
        if (clean := scrubber.scrub(text)) != text:
            _check_transcript(transcript, text, clean)
            plan.transcripts.append(str(Ref(transcript.name)))
            plan.out_of_reach.append(transcript.source)
    kinds = change_types()
    for _, name, body in erasure.scrubbed_records(connection, project, scrubber):
        plan.records += 1
        try:
            msgspec.json.decode(body, type=kinds.get(name, Change))
        except msgspec.ValidationError:
            raise CarryError(_TOO_COMMON.format("the journal")) from None
    if before != (len(plan.entries), len(plan.transcripts), plan.records):
        plan.projects.append(project.name)


def _check_transcript(transcript: Transcript, text: str, clean: str) -> None:
    """Erasing "assistant" or "2026" would take the speakers or the times with it."""

    def shape(session: Session) -> tuple[set[tuple[str, bool]], int]:
        return {(event.speaker, bool(event.time)) for event in session.events}, len(session.problems)

    try:
        intact = shape(reopen(transcript, clean)) == shape(reopen(transcript, text))
    except CarryError:
        intact = False
    if not intact:
        raise CarryError(_TOO_COMMON.format(Ref(transcript.name)))
