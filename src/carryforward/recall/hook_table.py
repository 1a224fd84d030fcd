"""The one file that holds all that a hook may serve."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from carryforward import config
from carryforward.decoding import decode
from carryforward.entries import clearance, paths
from carryforward.entries.entry import Entry, Ref
from carryforward.entries.history import History
from carryforward.errors import CarryError, UnreadableError
from carryforward.hook import disk, table
from carryforward.hook.shapes import Header, Opening
from carryforward.kinds import Status
from carryforward.project import withheld, write_log
from carryforward.project.workspace import Workspace
from carryforward.recall import action_rows, briefing, cue, finding, loaded
from carryforward.recall.brief import left_out_in_doubt
from carryforward.recall.cue_index import SHIPPED_WEIGHTS, CueIndex, CueWeights
from carryforward.recall.fence import defused, unfenced
from carryforward.store.access import Role
from carryforward.store.files import write_whole
from carryforward.store.usage import MetricsSettings

# The start hook looks at each of these files for an edit, and has a time limit.
_MOST_WATCHED, _MOST_LOADED = 150, 50


class HookSettings(Struct, forbid_unknown_fields=True):
    note: Literal["off", "pointer", "whole"] = "pointer"
    weights: str = ""  # for cues


def publish_table(space: Workspace, history: History, entries: Sequence[Entry], stamps: dict[str, str]) -> None:
    write_whole(space.cache / disk.TABLE, table.dumps(_rows(space, entries, history, stamps)))


def _rows(space: Workspace, entries: Sequence[Entry], history: History, stamps: dict[str, str]) -> dict[str, object]:
    settings, member = str(space.home / config.FILE), space.member()
    watched = {str(space.tree / path): stamps.get(path, "") for path in (paths.INDEX, paths.AGENTS)}
    watched |= dict(islice(loaded.stamps(space).items(), _MOST_LOADED))
    rows: dict[str, object] = {
        table.TREE: [str(space.tree), _most_watched(stamps, entries)],
        table.HEADER: Header(
            watched={settings: disk.stamp(settings), **watched},
            note=config.section(space.home, "hooks", HookSettings).note,
            withheld=len({name for request in withheld.requests(space) for name in request.entries}),
            undecided=sum(map(clearance.is_to_be_asked, entries)) if member and member.role is not Role.READ else 0,
            doubted=len(left_out_in_doubt(entries)),
            control=config.section(space.home, "metrics", MetricsSettings).control,
        ),
    }
    ledger, loaded_by = write_log.ledger(space), loaded.by_agent(space, entries)
    for name, known in loaded_by.items():
        brief = briefing.brief(space, entries, known, ledger)
        rows[table.OPENING + name] = Opening(
            text=unfenced(brief.text), ids=[entry.id for entry in brief.items], standing=defused(brief.standing)
        )

    session_of = {str(Ref(digest.name)): digest.session_id for digest in history.sessions}
    by_id = {entry.id: entry for entry in entries}
    given = [entry for entry in entries if cue.can_be_given(entry)]
    retired = [entry for entry in entries if entry.status in (Status.SUPERSEDED, Status.ARCHIVED)]
    rows |= {table.LINE + alias: entry.id for entry in [*retired, *given] for alias in entry.aliases}
    rows |= {table.LINE + entry.id: cue.retraction_of(entry, by_id.get(entry.superseded_by or "")) for entry in retired}
    rows |= {table.LINE + entry.id: cue.line_of(entry, loaded_by, session_of) for entry in given}
    by_hand = {entry.id for entry in entries if "bring_when" in entry.by_hand}
    cued = [entry for entry in given if entry.id in by_hand or cue.is_worth_a_cue(entry)]
    rows |= action_rows.guards(entries) | action_rows.files(cued) | action_rows.fixes(history)
    index = CueIndex(cued, history)
    pointers = finding.episode_pointers(space, history)
    return rows | index.entry_rows(by_hand, _cue_weights(space.home)) | index.episode_rows(pointers)


def _most_watched(stamps: dict[str, str], entries: Sequence[Entry]) -> dict[str, str]:
    """The top of the tree and the entries of highest value. An edit elsewhere is taken in at the next capture."""
    rank = {entry.file: number for number, entry in enumerate(entries, 1)}
    ranked = sorted(stamps, key=lambda path: (rank.get(path, _MOST_WATCHED // 2), path.count("/"), path))
    return {path: stamps[path] for path in ranked[:_MOST_WATCHED]}


def _cue_weights(home: Path) -> CueWeights:
    named = config.section(home, "hooks", HookSettings).weights
    path = Path(named).expanduser() if named else SHIPPED_WEIGHTS
    try:
        return msgspec.json.decode(decode(path.read_bytes()), type=CueWeights)
    except (OSError, ValueError, UnreadableError) as error:
        raise CarryError(f"The weights in {path} cannot be used: {error}") from None
