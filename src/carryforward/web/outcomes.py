"""What the page says after a change: what was done, what the next session will now get, and who else gets it."""

from collections.abc import Sequence

from carryforward.edits import dismissing, guarding
from carryforward.entries import paths
from carryforward.entries.entry import Entry, by_any_id
from carryforward.project import write_log
from carryforward.project.workspace import Workspace
from carryforward.recall import briefing, cue, offered, reach, standing
from carryforward.recall.brief import Brief, mark
from carryforward.text import count, shorten

DONE = {
    "pinned": "Pinned.",
    "dropped": "Dropped. Search still finds it.",
    "released": "Its carry value decides again.",
    "saved": "Saved.",
    "cued": "Saved.",
    "guarded": "Saved.",
    "archived": "Archived. Search and notes still find it.",
    "restored": "Restored.",
    "dismissed": "Dismissed.",
    "approved": "Approved.",
    "rejected": "Rejected. It cannot be proposed again.",
    "settled": "Settled.",
    "undone": "Undone.",
    "held": "Proposed. It has no effect until the person approves it in review.",
}
MOST_NAMED = 3
_OUT_OF_SIGHT = ("approved", "settled", "undone")  # the line is not on the page that follows, so it is quoted
_QUOTED = 60


def message(space: Workspace, done: str, targets: Sequence[str]) -> str:
    """`targets` are the ids of entries or hand-overs, or the paths of files."""
    return " ".join(filter(None, [DONE[done], *_effects(space, done, targets[:MOST_NAMED])]))


def _effects(space: Workspace, done: str, targets: Sequence[str]) -> list[str]:
    if done in ("held", "rejected"):
        return ["The next session gets what it got before.", reach.ONLY_READS if reach.only_reads(space) else ""]
    if done == "dismissed" or any(offered.is_known(space, name) for name in targets):
        return [dismissing.next_session(space)]
    if files := [path for path in targets if path.startswith((f"{paths.INSTRUCTIONS}/", f"{paths.SKILLS}/"))]:
        return [_of_a_file(space, files[0]), reach.of_a_change(space, None, is_a_file=True)]
    entries = space.entries()
    by_id, brief = by_any_id(entries), briefing.brief(space, entries)
    if not (changed := [by_id[name] for name in targets if name in by_id]):
        return ["The next session does not get it.", reach.of_a_change(space, None)]
    if done == "guarded":
        return [guarding.next_session(changed[0])]
    if done == "cued":
        return [_of_cues(changed[0], brief), reach.of_a_change(space, changed[0])]
    lines = [_of_an_entry(entry, brief, quoted=done in _OUT_OF_SIGHT) for entry in changed]
    return [*lines, reach.of_a_change(space, changed[0])]


def _of_an_entry(entry: Entry, brief: Brief, *, quoted: bool) -> str:
    name = f"“{shorten(entry.text, _QUOTED).rstrip('.')}”" if quoted else "it"
    if reason := brief.left_out.get(entry.id):
        return f"{name if quoted else 'It'} is not in the brief: {reason}."
    marked = f", marked {mark(entry)}" if mark(entry) else ""
    guarded = f" It stops {entry.guard}." if quoted and entry.guard else ""
    return f"The next session gets {name}{marked}.{guarded}"


def _of_cues(entry: Entry, brief: Brief) -> str:
    never = f", but not at {', '.join(entry.do_not_bring_when)}" if entry.do_not_bring_when else ""
    if entry.id not in brief.left_out:
        return f"The next session gets it in the brief{never}."
    if not cue.can_be_given(entry):
        return f"No session gets it: {brief.left_out[entry.id]}."
    return f"The next session gets it when a prompt has {', '.join(entry.bring_when) or 'words near it'}{never}."


def _of_a_file(space: Workspace, path: str) -> str:
    files = write_log.files(space)
    if not files.get(path, "").strip():
        return f"The next session gets nothing from {path}."
    if paths.skill_of(path):
        return f"The next session is told of the skill {paths.skill_of(path)}."
    left = standing.overflow(files)
    return f"The next session gets {path} as it now stands" + (
        f", less {count(left, 'line')} with no room." if left else "."
    )
