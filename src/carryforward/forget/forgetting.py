"""Works out what forgetting something would erase, so that the person sees it first, and then erases it."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from carryforward.claims.claim import Scope
from carryforward.distill.rules.extractor import Extractor
from carryforward.entries.entry import PERSON, Entry, Ref, without_lines
from carryforward.entries.requests import Declined, Request, is_unmistakable
from carryforward.entries.steps import Retire
from carryforward.errors import CarryError
from carryforward.forget import erasure, requests, survey
from carryforward.forget.survey import Plan
from carryforward.forget.trials import Trials, unpacked
from carryforward.privacy import tombstone_files, tombstones
from carryforward.privacy.scrubbing import Scrubber, hidden, tombstone
from carryforward.privacy.tombstone import Tombstone
from carryforward.project import lookup, permissions, withheld, write_log
from carryforward.project.withheld import with_the_withheld
from carryforward.project.workspace import Workspace
from carryforward.store import archive, packing, projects
from carryforward.text import sentences, squash, tokens
from carryforward.transcripts import cleaning
from carryforward.transcripts.reading import reopen

_FEWEST_LETTERS = 3
_ID = re.compile(r"[0-9a-f]{4,16}")


def of_words(space: Workspace, words: str) -> Plan:
    """`words` is the id of an entry or of a pending request, or else text."""
    pending, name, entries = withheld.requests(space), words.strip(), with_the_withheld(space)
    if _ID.fullmatch(name):
        if asked := [request for request in pending if request.id.startswith(name)]:
            return of_requests(space, asked)
        if entry := lookup.by_id(entries, name):
            values = requests.values_of([entry])
            return _plan(space, [], {entry.id}, values=values, everywhere=entry.scope is Scope.USER)
    if len(squash(name)) < _FEWEST_LETTERS and tokens(squash(name)) < 2:
        raise CarryError(f"Give an entry's id, or text of at least {_FEWEST_LETTERS} letters or digits.")
    found = Scrubber([tombstone("", space.now(), [name])]).finds
    personal = any(entry.scope is Scope.USER and withheld.holds(entry, found) for entry in entries)
    return _plan(space, [name], set(), everywhere=personal)


def of_requests(space: Workspace, asked: Sequence[Request]) -> Plan:
    values = [value for request in asked for value in request.values]
    return _plan(
        space,
        list(filter(is_unmistakable, values)),
        {name for request in asked for name in request.entries},
        said=[phrase for request in asked for phrase in request.phrases],
        values=values,
        everywhere=any(request.everywhere for request in asked),
    )


def of_session(space: Workspace, name: str) -> Plan:
    """`name` is a ref, a transcript's name, or the agent's own id. Revisions and subagents' logs go with it."""
    ref = Ref.parse(name)
    with space.database.reading() as connection:
        known = archive.every(connection, space.project)
        others = [one for one in projects.every(connection) if one.id != space.project.id]
        elsewhere = {one.session_id for other in others for one in archive.every(connection, other)}
    ids = {cleaning.known_as(one) for one in known if (ref.name if ref else name.strip()) in (one.name, one.session_id)}
    if not ids:
        raise CarryError(f"Project {space.project.name} has no session {name}. Give a ref such as `carry show` prints.")
    ids |= {one.session_id for one in known if one.session_id.endswith(tuple(f"-{own}" for own in ids))}
    doomed = [survey.opened(space, one) for one in known if cleaning.known_as(one) in ids]
    events = {event.id for session in doomed for event in session.events if cleaning.is_told_apart(event)}
    # What it has copied from its parent was said there.
    parents = {parent for session in doomed for parent in session.parents} - ids
    for parent in (survey.opened(space, one) for one in known if one.session_id in parents):
        events -= {event.id for event in parent.events}
    has_moved = any(session.id in elsewhere for session in doomed)
    stone = tombstone("" if has_moved else space.project.name, space.now())
    stone = replace(
        stone,
        sessions=tuple(hidden(stone, one) for one in sorted(ids)),
        events=tuple(hidden(stone, one) for one in sorted(events)),
    )
    reached = [space, *map(space.on, others if has_moved else ())]
    return survey.carried_out(
        Plan(tombstone=stone, trials=Trials(Extractor(space.home))),
        {one: with_the_withheld(one) for one in reached},
        set(),
    )


def erase(space: Workspace, plan: Plan) -> None:
    going = [entry for entry in plan.entries if entry.id not in plan.staying and not plan.sessions]
    # Forgetting the new address must not make the old one true again.
    replaced = {name for entry in going for name in entry.supersedes} - {entry.id for entry in going}
    if replaced:
        space.record(write_log.new(space, [Retire(target=name) for name in sorted(replaced)], PERSON))
    if caller := space.database.access:
        adopt(space.whole(), permissions.signed(replace(plan.tombstone, project=space.project.name), caller))
        return
    tombstone_files.save(space.home, plan.tombstone)
    erasure.catch_up(space, (plan.tombstone, plan.trials))


def adopt(space: Workspace, stone: Tombstone) -> None:
    """On a server: carries out one person's tombstone on everybody's rows, unless that has been done."""
    with space.database.reading() as connection:
        if any(known.id == stone.id for known in tombstones.of(connection, space.project)):
            return
    trials = Trials(Extractor(space.home))
    stone = _with_places(stone, [space], trials)  # its maker could not see their teammates' sessions
    # Only for its refusal of words whose erasure would break a transcript or the journal.
    survey.carried_out(Plan(tombstone=stone, trials=trials), {space: []}, set())
    tombstone_files.save(space.home, stone)
    erasure.catch_up(space, (stone, trials))


def decline(space: Workspace, request: Request) -> None:
    """It may have been made in another project."""
    owner = space.on(withheld.owner(space, request))
    owner.record(Declined(time=space.now(), target=request.id))
    owner.refresh()


def _plan(
    space: Workspace,
    lasting: list[str],
    meant: set[str],
    *,
    everywhere: bool,
    said: Sequence[str] = (),
    values: Sequence[str] = (),
) -> Plan:
    """The `lasting` words go from everything and for good. An entry's sentences go from what holds them now."""
    project, now = "" if everywhere else space.project.name, space.now()
    words = tombstone(project, now, lasting)
    with space.database.reading() as connection:
        reached = [space.on(one) for one in erasure.reach(connection, words)]
    entries, found = {one: with_the_withheld(one) for one in reached}, Scrubber([words]).finds
    every = [entry for known in entries.values() for entry in known]
    going = {entry.id for entry in every if meant.intersection(entry.ids) or found(entry.text)}
    doomed, others = [one for one in every if one.id in going], [one for one in every if one.id not in going]
    # An id names the whole entry. A request or words may name one clause of it.
    asked = requests.having(values) if said else found
    local = [*requests.phrases_of(doomed, others, asked), *said]
    local += [
        phrase for value in values if value not in lasting for phrase in _mentions(value, reached, doomed, others)
    ]
    local = list({squash(phrase): phrase for phrase in local}.values())
    inside = Scrubber([tombstone("", now, local=local)], local=True).finds
    shared = {squash(text) for entry in doomed for text in requests.wordings(entry)}
    spared = [text for one in others for text in requests.wordings(one) if inside(text) and squash(text) not in shared]
    trials = Trials(Extractor(space.home))
    stone = _with_places(tombstone(project, now, lasting, local=local, spared=spared), reached, trials)
    plan = Plan(tombstone=stone, trials=trials, phrases=lasting, sentences=local, values=list(values))
    return survey.carried_out(plan, entries, going)


def _mentions(value: str, reached: list[Workspace], doomed: list[Entry], others: list[Entry]) -> list[str]:
    """The value itself. Where it is also a plain word, only the sentences with it in the sessions that stated it."""
    as_said, in_lower_case = (re.compile(rf"\b{re.escape(form)}\b") for form in (value, value.lower()))
    is_plain = any(in_lower_case.search(entry.text.lower()) for entry in others)
    stated_in = {without_lines(span.ref) for entry in doomed for span in entry.provenance}
    found: list[str] = []
    for transcript, chunks in survey.stored(reached):
        is_plain = is_plain or (" " not in value and any(map(in_lower_case.search, _having(chunks, value.lower()))))
        if str(Ref(transcript.name)) in stated_in:
            events = reopen(transcript, unpacked(chunks)).events
            spoken = (one.text for event in events for one in sentences.split(event.text))
            found += [
                part
                for one in filter(as_said.search, spoken)
                for part in requests.own_parts(one, requests.having([value]))
            ]
    taken = {squash(text) for entry in others for text in requests.wordings(entry)}
    return [one for one in found if squash(one) not in {*taken, squash(value)}] if is_plain else [value]


def _having(chunks: packing.Chunks, part: str) -> Iterator[str]:
    texts = (packing.unpack([chunk]) for chunk in chunks.values())
    return (data.decode() for data in texts if part.encode() in data)


def _with_places(stone: Tombstone, reached: list[Workspace], trials: Trials) -> Tombstone:
    """With the sessions and turns that hold its local phrases."""
    found = Scrubber([replace(stone, traces=())], local=True).finds
    within, events = dict(stone.within), list(stone.events)
    for space in reached if stone.local else ():
        with space.database.reading() as connection:
            for transcript, data in trials.holders(connection, space.project, stone):
                if not stone.traces or found(data):
                    name = hidden(stone, transcript.session_id)
                    within[name] = max(within.get(name, 0), _last_line(data))
                    told_apart = filter(cleaning.is_told_apart, reopen(transcript, data).events)
                    events += [hidden(stone, event.id) for event in told_apart if found(event.words)]
    return replace(stone, within=within, events=tuple(dict.fromkeys(events)))


def _last_line(data: bytes) -> int:
    """That is not empty."""
    end = len(data)
    while data[end - 1 : end] == b"\n":
        end -= 1
    return data.count(b"\n", 0, end) + 1
