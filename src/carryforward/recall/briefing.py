"""The brief of a project, with its settings and any warning about capture."""

from collections.abc import Collection, Sequence

from carryforward import config
from carryforward.entries.entry import Entry
from carryforward.entries.history import History
from carryforward.entries.ledger import Ledger
from carryforward.hook.wording import fence
from carryforward.project import write_log
from carryforward.project.workspace import Workspace
from carryforward.recall import handover, standing
from carryforward.recall.brief import Brief, BriefSettings, build
from carryforward.recall.fence import unfenced
from carryforward.repository import INSTRUCTION_FILES

WARNING = "warning.txt"
_RECENT_SESSIONS = 5


def brief(
    space: Workspace,
    entries: Sequence[Entry],
    loaded: Collection[str] = INSTRUCTION_FILES,
    ledger: Ledger | None = None,
) -> Brief:
    """`loaded` names the instruction files that the agent reads by itself. A `ledger` at hand saves reading it."""
    path = space.cache / WARNING
    warning = path.read_text(encoding="utf-8") if path.exists() else ""
    orders = standing.sections(write_log.files(space, ledger))
    return build(entries, config.section(space.home, "brief", BriefSettings), loaded, warning, orders)


def unheard_lately(history: History) -> list[str]:
    """The files of recent sessions in which the agent answered, yet nobody was found speaking to it."""
    return [digest.source for digest in history.sessions[-_RECENT_SESSIONS:] if digest.unheard]


def opening(space: Workspace, entries: Sequence[Entry]) -> Brief:
    """With the hand-over, which stays on this machine: all that a session here would open with."""
    made = brief(space, entries)
    made.handover = handover.opening(space)[0]
    if made.handover:
        made.text = fence("\n\n".join(filter(None, [unfenced(made.text), made.handover])))
    return made
