"""The brief of a project, with its settings and any warning about capture."""

from collections.abc import Sequence

from carryforward import config
from carryforward.entries.entry import Entry
from carryforward.entries.history import History
from carryforward.entries.ledger import Ledger
from carryforward.hook.wording import fence, without
from carryforward.project import write_log
from carryforward.project.workspace import Workspace
from carryforward.recall import handover, standing
from carryforward.recall.brief import Brief, BriefSettings, Loaded, build
from carryforward.recall.fence import unfenced
from carryforward.repository import INSTRUCTION_FILES, opening_rules
from carryforward.store.records import InstructionFiles

WARNING = "warning.txt"
_RECENT_SESSIONS = 5


def brief(
    space: Workspace,
    entries: Sequence[Entry],
    loaded: Loaded | None = None,
    ledger: Ledger | None = None,
) -> Brief:
    """For an agent that has `loaded` this, or else all the repository's files. A `ledger` at hand saves reading it."""
    path = space.cache / WARNING
    warning = path.read_text(encoding="utf-8") if path.exists() else ""
    loaded = loaded or _by_any_agent(space)
    orders = without(standing.sections(write_log.files(space, ledger)), loaded.lines)
    orders = "\n\n".join(filter(None, [orders, loaded.outdated]))
    entries = [entry for entry in entries if entry.id not in loaded.ids]
    return build(entries, config.section(space.home, "brief", BriefSettings), loaded.files, warning, orders)


def _by_any_agent(space: Workspace) -> Loaded:
    observed = space.journal(InstructionFiles).latest(InstructionFiles)
    return Loaded((*INSTRUCTION_FILES, *opening_rules(observed.files if observed else {})))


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
