"""Moves entries between private, the project, and all of the person's projects."""

from collections.abc import Sequence

from msgspec.structs import replace

from carryforward.claims.claim import Scope
from carryforward.edits import writing
from carryforward.edits.writing import Receipt
from carryforward.entries.entry import PERSON, Author, Entry, Wording
from carryforward.entries.steps import Amend, Retire, Step
from carryforward.errors import CarryError
from carryforward.project import lookup
from carryforward.project.workspace import Workspace
from carryforward.tree.planner import Planner


def move(space: Workspace, names: Sequence[str], scope: Scope, author: Author = PERSON) -> Receipt:
    """In one change, whose receipt is of the first entry."""
    writing.require_person(author)
    me = member.person if (member := space.member()) else author.name
    with writing.planning(space, author) as plan:
        entries = [lookup.named(space, name) for name in names]
        for entry in entries:
            if scope is not Scope.PROJECT and me and not {me, ""} & {span.by for span in entry.provenance}:
                raise CarryError(f"Entry {entry.id} is {entry.by}'s. You can drop or archive it, but not take it away.")
        return writing.submit(space, plan, [step for entry in entries for step in _steps(plan, entry, scope)], author)


def offered(entry: Entry) -> Wording:
    """What teammates get of it, or would."""
    if entry.cleared and entry.sharing.is_for_the_team:
        return entry.cleared
    return Wording(entry.text, entry.text if "text" in entry.by_hand else entry.provenance[0].quote)


def _steps(plan: Planner, entry: Entry, scope: Scope) -> list[Step]:
    if scope is Scope.PROJECT and entry.sharing.is_for_the_team:
        return []
    if scope is entry.scope and (scope is Scope.USER or ("scope" in entry.by_hand and scope is Scope.PRIVATE)):
        return []
    if Scope.USER not in (scope, entry.scope):
        return [Amend(target=entry.id, scope=scope, seen=offered(entry) if scope is Scope.PROJECT else None)]
    # What is for all projects is another entry, since each project has to take it up or let it go.
    new = replace(plan.add(entry.text, kind=entry.kind), scope=scope, replaces=())
    guarded: list[Step] = [Amend(target=new.target, guard=entry.guard)] if entry.guard else []
    kept = plan.keep(replace(entry, id=new.target, kept=None), entry.kept)
    taken: list[Step] = [Amend(target=entry.id, scope=Scope.PRIVATE)] if scope is Scope.USER else []
    return [new, *guarded, *kept, *taken, Retire(target=entry.id, reason=f"you moved it to the scope {scope}")]
