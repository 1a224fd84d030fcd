"""From a project's archive and journal to its entries, and on to the files that people and hooks read.

sessions -> distillers --+
writes and reviews ------+-> steps -> gate -> apply -> entries -> tree, the hooks' table
"""

from carryforward import freshness, watchlist
from carryforward.collector import without_collector
from carryforward.distill import observing, user_scope
from carryforward.distill.distiller import Distiller
from carryforward.distill.memories import folding, watching
from carryforward.distill.model.answered import Reading
from carryforward.distill.model.distiller import ModelDistiller
from carryforward.distill.rules.distiller import RulesDistiller
from carryforward.distill.rules.extractor import Extractor
from carryforward.distill.rules.weigh import weigh
from carryforward.distill.rules.weights import Weights
from carryforward.distill.settling import settle
from carryforward.entries import expiry, signing
from carryforward.entries.draft import Drafts
from carryforward.entries.entry import Entry
from carryforward.entries.fold import fold, take
from carryforward.entries.history import History
from carryforward.entries.ledger import Ledger
from carryforward.entries.requests import Declined, Request
from carryforward.forget import requests
from carryforward.hook import disk
from carryforward.metrics import feedback
from carryforward.project import folded, identity, recording, withheld, write_log
from carryforward.project.workspace import Workspace
from carryforward.publishing import publish
from carryforward.recall import deliveries
from carryforward.repository.observed import Observed, Seen
from carryforward.store import archive, derived
from carryforward.store import journal as journal_rows
from carryforward.store.records import Journal
from carryforward.team import fetched, hiding, pooling
from carryforward.tree import mirroring


def run(space: Workspace) -> tuple[list[Entry], bool]:
    """Also gives whether something about the person has changed, which the other projects have to follow."""
    is_replica = space.database.access is not None  # of a team's server, which keeps no tree
    with space.lock(), without_collector():
        if not is_replica:
            mirroring.absorb(space)
            deliveries.record_deferred(space)
        behind = disk.behind_file(str(space.home), space.project.id)
        turns = disk.read(behind)
        if space.exchange:
            space.exchange(space)
        inputs = None if is_replica else freshness.inputs(space)
        extractor = Extractor(space.home)
        history = extractor.history(space)
        if people := _people(space):
            entries, watched, is_personal = (
                _of_a_team(space, people, history, extractor.weights),
                observing.Watched.by([], history),
                False,
            )
        else:
            entries, watched, is_personal = _derived(space, history, extractor.weights)
            entries = fetched.with_the_teams(space, entries)
        entries, is_withholding = _stored(space, history, [*entries, *folding.entries(space, entries)])
        if inputs:
            publish(space, withheld.without(space, history))
            freshness.note(space, inputs, watched, entries)
            if disk.read(behind) == turns:
                disk.remove(behind)
                disk.remove(disk.rule_file(str(space.home), space.project.id))
    return entries, is_personal or is_withholding


def _derived(space: Workspace, history: History, weights: Weights) -> tuple[list[Entry], observing.Watched, bool]:
    if folder := identity.checkout(space.database, space.project):
        observing.instruction_files(space, folder)
        watching.look(space)
    # What teammates wrote comes with the team's entries.
    journal = space.journal().by("", member.person) if (member := space.member()) else space.journal()

    # The steps: what was written, what the model made of the sessions, and what the rules make of the rest.
    own = Ledger(journal).effects
    written = signing.signed(own)
    model, rules = _distillers(history, journal, weights)
    steps = [*model.steps, *rules.steps, *written]

    # What is about the person goes to the other projects, and theirs comes here.
    with space.database.writing() as connection:
        is_personal = user_scope.offer(connection, space.project, steps, rules.points)
        rules.take(user_scope.visiting(connection, space.project, steps))
        if visiting := user_scope.effects(connection, space.project):
            written = signing.signed(sorted([*own, *visiting], key=lambda one: one.time))
        write_log.save_lapse_date(connection, space, history)
    steps = [*model.steps, *rules.steps, *written]

    # What has become of the branches and files that they depend on.
    watched = observing.Watched.by([one.statement for one in steps if one.statement], history)
    if folder and (observed := observing.branches_and_files(space, folder, watched)):
        journal.add(observed)
    seen = Seen.of(journal.of(Observed))

    drafts = folded.onto_stored(space, list(expiry.on_branches(steps, seen)), watchlist.code_stamp())
    return _settled(space, drafts, [model, rules], history, journal).entries(), watched, is_personal


def _people(space: Workspace) -> dict[str, set[str]]:
    """In a team's store, each person with the names of their transcripts. What came before any token is nobody's."""
    if space.link.exists():
        return {}
    with space.database.reading() as connection:
        people: dict[str, set[str]] = {name: set() for name in ("", *journal_rows.authors(connection, space.project))}
        for name, owner in archive.owners(connection, space.project):
            people.setdefault(owner, set()).add(name)
    return people if space.database.access or len(people) > 1 else {}


def _of_a_team(space: Workspace, people: dict[str, set[str]], whole: History, weights: Weights) -> list[Entry]:
    journal, own = space.journal(), {}
    ledger = Ledger(journal)  # of everybody, since one person may approve or undo what another wrote
    written = signing.signed(ledger.effects)
    for person, names in sorted(people.items()):
        history, theirs = History(one for one in whole.sessions if one.name in names), journal.by(person)
        model, rules = _distillers(history, theirs, weights)
        steps = [*model.steps, *rules.steps, *(one for one in written if one.author.name == person)]
        drafts = fold(expiry.on_branches(steps, Seen.of(theirs.of(Observed)))).drafts
        own[person] = _settled(space, drafts, [model, rules], history, theirs)
    with space.database.writing() as connection:
        write_log.save_lapse_date(connection, space, whole)
    entries = pooling.entries(own, written, ledger.waiting)
    hiding.follow(space, entries, own)
    return entries


def _distillers(history: History, journal: Journal, weights: Weights) -> tuple[ModelDistiller, RulesDistiller]:
    model = ModelDistiller(history, journal)
    return model, RulesDistiller(weigh(history, journal, weights), history, model.read, model.cited)


def _settled(
    space: Workspace, drafts: Drafts, distillers: list[Distiller], history: History, journal: Journal
) -> Drafts:
    settle(drafts, distillers, history, journal, space.now())
    take(drafts, feedback.shifts(drafts, history, journal))
    return drafts


def _stored(space: Workspace, history: History, entries: list[Entry]) -> tuple[list[Entry], bool]:
    """Without what the person has asked to forget. Also whether that has changed for all projects."""
    asked = requests.pending(history, entries, space.journal(Declined, Reading))
    before = withheld.requests(space)
    with space.database.writing() as connection:
        derived.put(connection, space.project, Request, asked)
    pending = withheld.requests(space)
    shown = withheld.entries_without(space, entries, pending) if pending else entries
    with space.database.writing() as connection:
        derived.put(connection, space.project, Entry, entries if pending else [])
        recording.commit(connection, space.project, shown)
    return shown, [one for one in before if one.everywhere] != [one for one in pending if one.everywhere]
