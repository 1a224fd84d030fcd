"""From a project's archive and journal to its entries, and on to the files that people and hooks read.

sessions -> distillers --+
writes and reviews ------+-> steps -> gate -> apply -> entries -> tree, the hooks' table
"""

from msgspec.structs import replace

from carryforward import freshness
from carryforward.distill import observing, parallel, user_scope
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
from carryforward.metrics import feedback
from carryforward.project import folded, identity, recording, withheld, write_log
from carryforward.project.workspace import Workspace
from carryforward.publishing import publish
from carryforward.repository.observed import Observed, Seen
from carryforward.store import archive, derived
from carryforward.store.records import Journal
from carryforward.team import fetched, owners
from carryforward.tree import mirroring


def run(space: Workspace) -> tuple[list[Entry], bool]:
    """Also gives whether something about the person has changed, which the other projects have to follow."""
    is_replica = space.database.access is not None  # of a team's server, which keeps no tree
    with space.lock(), parallel.without_collector():
        if not is_replica:
            mirroring.absorb(space)
        if space.exchange:
            space.exchange(space)
        inputs = None if is_replica else freshness.inputs(space)
        extractor = Extractor(space.home)
        history = extractor.history(space)
        entries, watched, is_personal = _derived(space, history, extractor.weights)
        entries = fetched.with_the_teams(space, entries)
        entries, is_withholding = _stored(space, history, [*entries, *folding.entries(space, entries)])
        if inputs:
            publish(space, withheld.without(space, history))
            freshness.note(space, inputs, watched, entries)
    return entries, is_personal or is_withholding


def _derived(space: Workspace, whole: History, weights: Weights) -> tuple[list[Entry], observing.Watched, bool]:
    if folder := identity.checkout(space.database, space.project):
        observing.instruction_files(space, folder)
        watching.look(space)
    journal = space.journal()

    # The steps: what was written, what the model made of the sessions, and what the rules make of the rest.
    own = Ledger(journal).effects
    written = signing.signed(own)
    team = owners.Division(whole, written)
    history = team.history(None)
    model, points = ModelDistiller(history, journal), weigh(history, journal, weights)
    rules = RulesDistiller(points, history, model.read, model.cited)
    steps = [*model.steps, *rules.steps, *team.written(None, written)]

    # What is about the person goes to the other projects, and theirs comes here.
    with space.database.writing() as connection:
        is_personal = user_scope.offer(connection, space.project, steps, rules.points)
        rules.take(user_scope.visiting(connection, space.project, steps))
        if visiting := user_scope.effects(connection, space.project):
            written = signing.signed(sorted([*own, *visiting], key=lambda one: one.time))
        write_log.save_lapse_date(connection, space, whole)
        transcripts = archive.every(connection, space.project)
    steps = [*model.steps, *rules.steps, *team.written(None, written)]

    # What has become of the branches and files that they depend on.
    watched = observing.Watched.by([one.statement for one in steps if one.statement], history)
    if folder and (observed := observing.branches_and_files(space, folder, watched)):
        journal.add(observed)
    seen = Seen.of(journal.of(Observed))

    drafts = folded.onto_stored(space, list(expiry.on_branches(steps, seen)), freshness.code_stamp())
    entries = team.owned(_settled(space, drafts, [model, rules], history, journal), transcripts)
    for person in team.people:  # what each says of themselves is folded apart
        history, taken = team.history(person), {entry.id for entry in entries}
        rules = RulesDistiller(weigh(history, Journal(), weights), history, (), {})
        found = _settled(space, fold([*rules.steps, *team.written(person, written)]).drafts, [rules], history, journal)
        entries += [replace(one, owner=person) for one in found if one.id not in taken]
    return entries, watched, is_personal


def _settled(
    space: Workspace, drafts: Drafts, distillers: list[Distiller], history: History, journal: Journal
) -> list[Entry]:
    settle(drafts, distillers, history, journal, space.now())
    take(drafts, feedback.shifts(drafts, history, journal))
    return drafts.entries()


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
