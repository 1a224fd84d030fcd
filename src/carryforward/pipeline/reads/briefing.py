"""The brief of a project, with its settings and any warning about capture."""

from collections.abc import Collection, Sequence

from carryforward import config
from carryforward.pipeline.files import write_whole
from carryforward.pipeline.forget import withheld
from carryforward.pipeline.workspace import Workspace
from carryforward.pipeline.writes import write_log
from carryforward.recall.brief import Brief, BriefSettings, build
from carryforward.records.entry import Entry
from carryforward.records.history import History
from carryforward.records.writing import BY_FILE
from carryforward.repository import INSTRUCTION_FILES
from carryforward.text import count
from carryforward.tree import standing
from carryforward.tree.disk import Mirror
from carryforward.tree.ledger import Ledger

_MOST_NAMED = 3
_WARNING = "warning.txt"
_RECENT_SESSIONS = 5


def brief(
    space: Workspace,
    entries: Sequence[Entry],
    loaded: Collection[str] = INSTRUCTION_FILES,
    ledger: Ledger | None = None,
) -> Brief:
    """`loaded` names the instruction files that the agent reads by itself. A `ledger` at hand saves reading it."""
    path = space.cache / _WARNING
    warning = path.read_text(encoding="utf-8") if path.exists() else ""
    orders = standing.sections(write_log.files(space, ledger))
    return build(entries, config.section(space.home, "brief", BriefSettings), loaded, warning, orders)


def unheard_lately(history: History) -> list[str]:
    """The files of recent sessions in which the agent answered, yet nobody was found speaking to it."""
    return [digest.source for digest in history.sessions[-_RECENT_SESSIONS:] if digest.unheard]


def save_warning(space: Workspace, history: History) -> None:
    """An agent that changes its format would otherwise just stop being remembered, with nobody the wiser."""
    unheard = len(unheard_lately(history))
    warnings = [
        (unheard, f"Warning: no human turn could be read in {count(unheard, 'recent session')}; run `carry doctor`."),
        # Not its name or its fault, which are words that nobody has approved.
        (Mirror(space.tree).problems(), "Warning: an edit of the memory's files cannot be read; run `carry doctor`."),
        (
            any(write.door == BY_FILE for write in write_log.queue(space, write_log.ledger(space))),
            "An edit of the memory's files waits for the person's `carry review`.",
        ),
    ]
    first = next((text for applies, text in warnings if applies), "")
    write_whole(space.cache / _WARNING, "\n".join(filter(None, [first, _withholding(space)])))


def _withholding(space: Workspace) -> str:
    labels = list(dict.fromkeys(label for request in withheld.requests(space) for label in request.entries.values()))
    named = ", ".join(labels[:_MOST_NAMED]) + (", and more" if labels[_MOST_NAMED:] else "")
    return f"Withheld on a request to forget, until the person's `carry review`: {named}." if labels else ""
