"""The records of a Claude Code log, and which of them the conversation still stands on."""

from typing import Any

import msgspec
from msgspec import Raw, Struct

from carryforward.own_words import typed_text
from carryforward.transcripts.values import dig, text_of

HEADLESS = ("sdk", "mcp", "claude-code-github-action")


class Message(Struct, gc=False):
    content: Any = None
    model: Any = None


class LogEntry(Struct, rename="camel", gc=False):
    """The fields that we use. The decoder skips the rest, which is most of a log's bytes."""

    type: Any = None
    subtype: Any = None
    uuid: str | None = None
    parent_uuid: str | None = None
    logical_parent_uuid: str | None = None  # links a compaction boundary to what came before it
    session_id: str | None = None
    forked_from: Any = None
    request_session_id: Any = None
    agent_id: str | None = None
    timestamp: Any = None
    cwd: str | None = None
    git_branch: str | None = None
    entrypoint: Any = None
    is_sidechain: Any = False
    is_meta: Any = False
    is_compact_summary: Any = False
    is_api_error_message: Any = False
    origin: Any = None
    prompt_source: Any = None
    message: Message | str | None = None
    tool_use_result: Raw = Raw(b"null")
    made_in: str | None = msgspec.field(default=None, name="sourceToolAssistantUUID")
    attachment: Any = None
    operation: Any = None
    content: Any = None

    @property
    def is_turn(self) -> bool:
        return self.type in ("user", "assistant")

    @property
    def body(self) -> object:
        return self.message.content if isinstance(self.message, Message) else self.message

    @property
    def origins(self) -> list[str]:
        """The sessions in which it was made. A fork gives the records that it copies its own id."""
        names = self.session_id, self.request_session_id, self.forked_from and dig(self.forked_from, "sessionId")
        return [name for name in names if name and isinstance(name, str)]

    @property
    def is_headless(self) -> bool:
        """`claude -p`, a CI job or a program on the SDK, unless that says that a person typed this."""
        by_program = str(self.entrypoint or self.prompt_source).startswith(HEADLESS)
        return by_program and self.prompt_source != "typed" and dig(self.origin, "kind") != "human"

    @property
    def is_machine_made(self) -> bool:
        return bool(self.is_meta) or self.prompt_source == "system" or not is_human(self.origin)


Numbered = tuple[int, LogEntry]
DECODER = msgspec.json.Decoder(LogEntry)


def is_human(origin: object) -> bool:
    """Only newer versions say where a prompt came from."""
    return dig(origin, "kind") in (None, "human")


def live_entries(entries: list[Numbered]) -> list[Numbered]:
    """The entries less repeats, and less the branches that the person took back by rewinding.

    Parallel tool calls fork the tree too, and compaction cuts it, so the path from the last record is not the
    conversation. A rewind is narrower: a prompt that follows the same turn as an earlier prompt did.
    """
    first = {entry.uuid: (line, entry) for line, entry in reversed(entries) if entry.uuid}
    entries = [(line, entry) for line, entry in entries if not entry.uuid or _is_first(line, entry, first[entry.uuid])]
    if not (dead := _rewound(entries)):
        return entries
    live = []
    in_dead_branch = False
    for line, entry in entries:
        if entry.uuid:
            in_dead_branch = entry.uuid in dead or _parent(entry) in dead
            if in_dead_branch:
                dead.add(entry.uuid)
        # The queue's records are outside the tree: they belong to the branch that was being written.
        if not in_dead_branch:
            live.append((line, entry))
    return live


def _is_first(line: int, entry: LogEntry, first: Numbered) -> bool:
    return line == first[0] or entry.body != first[1].body


def _parent(entry: LogEntry) -> str | None:
    return entry.parent_uuid or entry.logical_parent_uuid


def _rewound(entries: list[Numbered]) -> set[str | None]:
    turn_at: dict[str | None, str] = {}  # the nearest turn at or above each record
    prompt_after: dict[tuple[str, str | None], str] = {}
    replaced_on: dict[str | None, int] = {}
    for line, entry in entries:
        if not entry.uuid:
            continue
        before = turn_at.get(_parent(entry))
        turn_at[entry.uuid] = entry.uuid if entry.is_turn or not before else before
        if before and _is_prompt(entry):
            if earlier := prompt_after.get((before, entry.session_id)):
                replaced_on[earlier] = line
            prompt_after[before, entry.session_id] = entry.uuid
    # A branch that goes on afterwards is a second terminal on the same session.
    last_line = _last_turns(entries) if replaced_on else {}
    return {uuid for uuid, line in replaced_on.items() if last_line.get(uuid, 0) < line}


def _last_turns(entries: list[Numbered]) -> dict[str | None, int]:
    """The line of the last turn that descends from each record."""
    last_line: dict[str | None, int] = {}
    for line, entry in reversed(entries):
        if entry.uuid:
            own = last_line.get(entry.uuid) or (line if entry.is_turn else 0)
            last_line[_parent(entry)] = max(own, last_line.get(_parent(entry), 0))
    return last_line


def _is_prompt(entry: LogEntry) -> bool:
    if entry.type != "user" or entry.is_sidechain or entry.is_machine_made:
        return False
    if isinstance(entry.body, list) and any(dig(block, "type") == "tool_result" for block in entry.body):
        return False
    text = text_of(entry.body)
    return text.startswith("<command-message>") or bool(typed_text(text))
