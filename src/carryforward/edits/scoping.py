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
from carryforward.text import fingerprint
from carryforward.tree.planner import Planner


def move(space: Workspace, names: Sequence[str], scope: Scope, author: Author = PERSON, *, seen: str = "") -> Receipt:
    """In one change, whose receipt is of the first entry. `seen` is the `stamp` of the words that were shown."""
    writing.require_person(author)
    with writing.planning(space, author) as plan:
        entries = [lookup.named(space, name) for name in names]
        for entry in entries:
            if scope is not Scope.PROJECT and not may_take(space, entry, author):
                raise CarryError(f"Entry {entry.id} is {entry.by}'s. You can drop or archive it, but not take it away.")
            if seen and (stamp(entry) != seen or not entry.is_open):
                raise CarryError("This line has changed or ended since it was shown to you. Look at it again first.")
        steps = [step for entry in entries for step in _steps(plan, entry, scope)]
        earlier = _earlier(plan, entries) if scope is not Scope.PROJECT else ()
        shared = (one for one in earlier if one.sharing.is_for_the_team and may_take(space, one, author))
        return writing.submit(
            space, plan, [*steps, *(Amend(target=one.id, scope=Scope.PRIVATE) for one in shared)], author
        )


def _earlier(plan: Planner, entries: Sequence[Entry]) -> list[Entry]:
    """What they replaced, and so on. To the person those are the same lines, in older words."""
    found = list(entries)
    for entry in found:
        found += [old for name in entry.supersedes if (old := plan.by_id.get(name)) and old not in found]
    return found[len(entries) :]


def may_take(space: Workspace, entry: Entry, author: Author) -> bool:
    """Only somebody who said it can take it from the team."""
    me = member.person if (member := space.member()) else author.name
    return not me or bool({me, ""} & {span.by for span in entry.provenance})


def stamp(entry: Entry) -> str:
    words = offered(entry)
    return fingerprint(words.text, words.quote)


def offered(entry: Entry) -> Wording:
    """What teammates get of it, or would."""
    if entry.cleared and entry.sharing.is_for_the_team:
        return entry.cleared
    is_written = "text" in entry.by_hand or entry.scope is Scope.USER  # which moves as a new entry, without its quote
    said = entry.provenance[0]
    return Wording(entry.text, entry.text) if is_written else Wording(entry.text, said.quote, said.ref)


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
