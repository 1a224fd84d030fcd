"""Claude Code's session logs: JSON Lines, one record for each message or content block, among much bookkeeping."""

import re
from itertools import pairwise

from carryforward.records.session import Event, Problem, Session
from carryforward.transcripts.formats.claude_code.log import DECODER, LogEntry, Numbered, live_entries
from carryforward.transcripts.formats.claude_code.turns import events_of
from carryforward.transcripts.jsontext import sniff_lines, typed_lines
from carryforward.transcripts.times import parse_time
from carryforward.transcripts.values import Record, record_at

NAME = "claude-code"
TAKES_BYTES = True

# Fields that only Claude Code's records have.
OWN_FIELDS = frozenset({"parentUuid", "leafUuid", "isSidechain", "isSnapshotUpdate"})
OWN_TYPES = ("summary", "queue-operation", "file-history-snapshot", "permission-mode", "last-prompt", "ai-title")
# For a log whose first record is longer than the head, as one with a pasted image is.
OWN_START = re.compile(r'^\{"(?:parentUuid"|type": ?"(?:queue-operation|file-history-snapshot)")', re.MULTILINE)


def sniff(text: str) -> float:
    return sniff_lines(text, OWN_START, _sureness)


def read(text: str | bytes) -> Session:
    problems: list[Problem] = []
    entries = list(typed_lines(text, DECODER, problems))
    turns = [entry for _, entry in entries if entry.is_turn]
    is_subagent = bool(turns) and all(entry.is_sidechain for entry in turns)
    events = events_of(live_entries(entries), is_subagent, problems)
    own = _session_id(turns or [entry for _, entry in entries], is_subagent)
    return Session(
        format=NAME,
        events=events,
        id=own,
        started=next((time for _, entry in entries if (time := parse_time(entry.timestamp))), None),
        cwd=next((entry.cwd for _, entry in entries if entry.cwd), ""),
        moves=[] if is_subagent else _moves(entries, events),
        parents=sorted({name for entry in turns for name in entry.origins} - {own}),
        scripted=is_subagent or {entry.is_headless for entry in turns if entry.type == "user"} == {True},
        problems=sorted(problems, key=lambda problem: problem.line or 0),
    )


def _sureness(record: Record) -> float:
    kind = record.get("type")
    if not OWN_FIELDS.isdisjoint(record) or (kind in ("user", "assistant") and record_at(record, "message")):
        return 0.9
    return 0.5 if kind in OWN_TYPES or {"sessionId", "uuid"} <= record.keys() else 0


def _moves(entries: list[Numbered], events: list[Event]) -> list[tuple[int, str]]:
    """Each record has the folder that the agent's shell is in. Only where a prompt is typed has the session moved."""
    prompts = {event.line for event in events if event.is_prompt}
    places = [(line, entry.cwd) for line, entry in entries if entry.cwd]
    typed_in = [*places[:1], *(place for place in places if place[0] in prompts)]
    return [later for earlier, later in pairwise(typed_in) if later[1] != earlier[1]]


def _session_id(entries: list[LogEntry], is_subagent: bool) -> str:
    # A resumed log begins with records copied from the earlier session, and a subagent logs its parent's id.
    own = next((entry.session_id for entry in reversed(entries) if entry.session_id), "")
    return f"{entries[0].agent_id or entries[0].uuid}-{own}" if is_subagent else own
