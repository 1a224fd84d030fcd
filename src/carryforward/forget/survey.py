"""Tries a tombstone out on a copy of each transcript, to list all that it would change."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import msgspec
from msgspec import Struct

from carryforward import agents, repository
from carryforward.agents.places import text_in
from carryforward.distill.memories.watching import current
from carryforward.distill.model.answered import Reading, text_of
from carryforward.entries.entry import Entry, Ref, without_lines
from carryforward.errors import CarryError
from carryforward.forget import erasure
from carryforward.forget.trials import Trials, unpacked
from carryforward.journal_types import change_types
from carryforward.privacy.scrubbing import Scrubber
from carryforward.privacy.tombstone import Tombstone
from carryforward.project import identity, withheld
from carryforward.project.workspace import Workspace
from carryforward.recall.notes import curators
from carryforward.records.session import Session
from carryforward.store import archive, packing
from carryforward.store.records import Change, MemoryFile
from carryforward.store.rows import Transcript
from carryforward.transcripts.reading import reopen

_TOO_COMMON = "Those words are also part of how {} is stored, and erasing them would break it. Give a longer phrase."


class Plan(Struct, kw_only=True):
    tombstone: Tombstone
    trials: Trials
    phrases: list[str] = []  # they stay out for good
    sentences: list[str] = []  # they go from what holds them now
    values: list[str] = []  # personal ones that were asked for, which may also be plain words
    entries: list[Entry] = []  # all that change
    staying: list[str] = []  # the ids of those that only lose a quote, or words of one
    sessions: list[str] = []  # removed whole
    transcripts: list[str] = []  # those that lose only the words
    records: int = 0  # of the journal
    projects: list[str] = []
    out_of_reach: list[str] = []  # files that are not ours and that hold a copy

    @property
    def empty(self) -> bool:
        return not (self.entries or self.sessions or self.transcripts or self.records)

    def shown(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in self.__struct_fields__ if name not in ("tombstone", "trials")}


def stored(spaces: Iterable[Workspace]) -> Iterator[tuple[Transcript, packing.Chunks]]:
    for space in spaces:
        with space.database.reading() as connection:
            for transcript in archive.every(connection, space.project):
                yield transcript, archive.chunks_of(connection, transcript)


def opened(space: Workspace, transcript: Transcript) -> Session:
    with space.database.reading() as connection:
        return reopen(transcript, unpacked(archive.chunks_of(connection, transcript)))


def carried_out(plan: Plan, entries: Mapping[Workspace, list[Entry]], going: set[str]) -> Plan:
    """Fills in the plan. `going` has the ids of the entries that were asked for."""
    scrubber, sessions = Scrubber([plan.tombstone], local=True), set[str]()
    changed: dict[str, Entry] = {}
    going = set(going)
    for space, known in entries.items():
        before = len(plan.sessions), len(plan.transcripts), plan.records
        lost = _in_transcripts(plan, space, sessions)
        plan.records += _in_journal(space, plan.tombstone)
        retold = {text_of(step) for reading in space.journal(Reading).of(Reading) for step in reading.steps}
        touched = [one for one in known if one.id in going or _is_touched(one, lost, plan, scrubber)]
        for entry in touched:
            is_left = any(without_lines(span.ref) not in plan.sessions for span in entry.provenance)
            if lost.issuperset(entry.ids) or not is_left or (entry.text in retold and not plan.sessions):
                going.add(entry.id)
        changed |= {entry.id: entry for entry in touched}
        if not plan.sessions:  # what they replaced is archived, or it would come back into force
            replaced = {name for entry in touched if entry.id in going for name in entry.supersedes}
            changed |= {entry.id: entry for entry in known if entry.id in replaced}
        if touched or before != (len(plan.sessions), len(plan.transcripts), plan.records):
            plan.projects.append(space.project.name)
            # Nothing can be taken out of a model's weights, and hours of training are not ours to throw away.
            plan.out_of_reach += [str(model) for model in [curators.model_folder(space)] if model.exists()]
        plan.out_of_reach += [
            one.path for one in current(space.journal(MemoryFile)) if any(map(scrubber.finds, one.lines))
        ]
        if folder := identity.checkout(space.database, space.project):
            held = [name for name, text in repository.instruction_files(folder).items() if scrubber.finds(text)]
            held += [name for name, text in repository.exported_blocks(folder).items() if scrubber.finds(text)]
            plan.out_of_reach += [str(folder / name) for name in held]
            plan.out_of_reach += _prompt_histories(agents.prompt_histories(folder), scrubber, sessions)
    plan.out_of_reach += _prompt_histories(agents.prompt_histories(None), scrubber, sessions)
    plan.entries, plan.staying = list(changed.values()), [name for name in changed if name not in going]
    plan.out_of_reach = sorted(set(plan.out_of_reach))
    return plan


def _in_transcripts(plan: Plan, space: Workspace, sessions: set[str]) -> set[str]:
    """The ids of the statements that would go."""
    stone, lasting, lost = plan.tombstone, Scrubber([plan.tombstone]), set[str]()
    with space.database.reading() as connection:
        for transcript in archive.every(connection, space.project):
            ref, trial = str(Ref(transcript.name)), plan.trials.of(connection, transcript, stone)
            if not trial and not lasting.finds(transcript.source):
                continue
            if trial and not trial.is_intact and not stone.sessions:
                raise CarryError(_TOO_COMMON.format(ref))
            goes = trial is not None and trial.chunks is None
            (plan.sessions if goes else plan.transcripts).append(ref)
            plan.out_of_reach.append(transcript.source)
            sessions.update([transcript.session_id] if goes else [])
            lost.update(old for old, new in (trial.fates if trial else {}).items() if not new)
    return lost


def _in_journal(space: Workspace, stone: Tombstone) -> int:
    with space.database.reading() as connection:
        records = list(erasure.scrubbed_records(connection, space.project, stone))
    for _, name, body in records:
        try:
            msgspec.json.decode(body, type=change_types().get(name, Change))
        except msgspec.ValidationError:
            raise CarryError(_TOO_COMMON.format("the journal")) from None
    return len(records)


def _is_touched(entry: Entry, lost: set[str], plan: Plan, scrubber: Scrubber) -> bool:
    cites_a_session = any(without_lines(span.ref) in plan.sessions for span in entry.provenance)
    return cites_a_session or not lost.isdisjoint(entry.ids) or withheld.holds(entry, scrubber.finds)


def _prompt_histories(files: list[Path], scrubber: Scrubber, sessions: set[str]) -> list[str]:
    held = ((path, text_in(path)) for path in files)
    return [str(path) for path, text in held if scrubber.finds(text) or any(name in text for name in sessions)]
