"""What each agent's next session would open with, here and now, as the hook serves it."""

from collections.abc import Sequence

from msgspec import Struct

from carryforward.entries.entry import Entry
from carryforward.hook.conditions import Situation
from carryforward.hook.place import Place
from carryforward.hook.wording import without
from carryforward.project import identity, write_log
from carryforward.project.workspace import Workspace
from carryforward.recall import briefing, cue, handover, loaded
from carryforward.recall.brief import Brief
from carryforward.recall.fence import unfenced


class Preview(Struct):
    clients: list[str]  # those that get this same text
    brief: Brief  # its text has no fence and no hand-over


def every(space: Workspace, entries: Sequence[Entry]) -> list[Preview]:
    """Agents load different files by themselves, so their briefs can differ. A team's server has one for all."""
    if space.database.access:
        return [Preview([], _served(briefing.brief(space, entries), None))]
    place = handover.place(space) or Place(str(identity.checkout(space.database, space.project) or space.home))
    ledger, found = write_log.ledger(space), dict[str, Preview]()
    for client, has in loaded.by_agent(space, entries).items():
        brief = _served(briefing.brief(space, entries, has, ledger), Situation(place))
        brief.left_out |= dict.fromkeys(has.ids, "the agent loads it by itself")
        found.setdefault(brief.text, Preview([], brief)).clients.append(client)
    return list(found.values())


def _served(brief: Brief, now: Situation | None) -> Brief:
    lines = (cue.line_of(entry, {}, {}) for entry in brief.items)
    dropped = {line["id"]: line["text"] for line in lines if now and not now.allows(line)}
    brief.text = without(unfenced(brief.text), set(dropped.values()))
    brief.items = [entry for entry in brief.items if entry.id not in dropped]
    brief.left_out |= dict.fromkeys(dropped, "it does not hold on this branch, in this folder or today")
    return brief
