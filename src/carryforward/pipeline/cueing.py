"""The cue for a prompt."""

from carryforward.pipeline import briefing
from carryforward.pipeline.workspace import Workspace
from carryforward.recall.brief import line
from carryforward.recall.cue import Cue
from carryforward.recall.fence import fenced
from carryforward.records.kinds import Status
from carryforward.terms import terms


def cue(space: Workspace, prompt: str) -> Cue:
    entries = space.entries()
    briefed, said = {entry.id for entry in briefing.brief(space, entries).items}, set(terms(prompt))
    live = [entry for entry in entries if entry.status is Status.ACTIVE and entry.authority.has_person]
    items = [entry for entry in live if entry.id not in briefed and len(said.intersection(entry.bring_when)) >= 3][:3]
    return Cue(fenced("\n".join(map(line, items))) if items else "", items)
