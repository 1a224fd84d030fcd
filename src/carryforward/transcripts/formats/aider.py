"""Aider's `.aider.chat.history.md`: every launch in one file."""

import re
from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto
from itertools import groupby

from carryforward.records.session import Act, Call, Edit, Event, Session, Speaker
from carryforward.transcripts.calls import make_call
from carryforward.transcripts.content_ids import with_content_ids
from carryforward.transcripts.jsontext import HEAD
from carryforward.transcripts.plaintext import SLASH_COMMAND, TextBlock, agent_says, plain, prompt_events
from carryforward.transcripts.times import parse_time

NAME = "aider"

LAUNCH = re.compile(r"^# aider chat started at ([\d :-]{10,30})", re.MULTILINE)
PADDING = re.compile(r"\n*")
# Aider ends each row that it writes with two spaces, which a model's own heading or quotation lacks.
OWN_ROW = re.compile(r"^(?:####|>) [^\n]*  \r?$", re.MULTILINE)
OWN_NOTICE = re.compile(r"^> (?:Aider v\d|Applied edit to |Repo-map: |Commit [0-9a-f]{7} )", re.MULTILINE)
# The commands whose argument is said to the model.
CHAT_COMMANDS = ("ask", "code", "architect", "context")
TURN = re.compile(rf"^#### (?:[^/!\s]|/(?:{'|'.join(CHAT_COMMANDS)}) +\S|/\w+/)", re.MULTILINE)
# Prompts that Aider writes itself, after a command, a linter, a fetch or /help.
OWN_PROMPTS = (
    "I ran this command:",
    "# Fix any errors below",
    "## Running: ",
    "Here is the content of http",
    "# Question: ",
)
EMPTY_PROMPT = "<blank>"
APPLIED, RAN, INTERRUPTED = "Applied edit to ", "Running ", "^C again to exit"
NOT_APPLIED = "The LLM did not conform to the edit format"
SEARCH, DIVIDER, REPLACE = "<<<<<<< SEARCH", "=======", ">>>>>>> REPLACE"
FENCES = ("```", "<source>", "</source>")


class ChatRow(Enum):
    PROMPT = auto()
    NOTICE = auto()
    REPLY = auto()


def sniff(text: str) -> float:
    head = plain(_unpadded(text)[1][:HEAD]).lstrip()
    if LAUNCH.match(head):
        return 1
    # A history that was cut begins anywhere, but is still mostly rows of Aider's own.
    is_own = not head.startswith(("# ", "{", "[")) and OWN_NOTICE.search(head) and len(OWN_ROW.findall(head)) > 3
    return 0.7 if is_own else 0


def split(text: str) -> Iterator[tuple[str, str]]:
    """A launch in which nothing was said goes with the next one in which something was."""
    launches = [(0, "start"), *((found.start(), found[1].strip()) for found in LAUNCH.finditer(text))]
    seen = Counter[str]()
    start = lines_before = 0
    for (at, label), end in zip(launches, [*(at for at, _ in launches[1:]), len(text)], strict=True):
        if TURN.search(text, at, end) or (end == len(text) and not seen):
            seen[label] += 1
            yield label if seen[label] == 1 else f"{label} ({seen[label]})", "\n" * lines_before + text[start:end]
            start, lines_before = end, lines_before + text.count("\n", start, end)


def read(text: str) -> Session:
    padding, text = _unpadded(plain(text))
    events: list[Event] = []
    proposed: list[Edit] = []
    for kind, passage in _passages(text, padding + 1):
        if kind is ChatRow.PROMPT:
            found = _prompt(passage)
            # "/ask words" is logged again as "words".
            events += [event for event in found if not (event.text and events and events[-1].text == event.text)]
        elif kind is ChatRow.REPLY:
            prose, proposed = _without_edits(passage.rows)
            events += agent_says(passage, "\n".join(prose))
        else:
            # Anywhere but between a prompt and its reply, Ctrl-C is the way to leave.
            if INTERRUPTED in passage.rows and events and events[-1].text and events[-1].end_line + 1 == passage.line:
                events.append(passage.event(Speaker.PERSON, Act.INTERRUPT))
            events += _calls(passage, proposed)
    launches = LAUNCH.findall(text)
    started = parse_time(launches[-1]) if launches else None
    return Session(format=NAME, events=with_content_ids(events, salt=started), started=started)


def _unpadded(text: str) -> tuple[int, str]:
    padding = found.end() if (found := PADDING.match(text)) else 0
    return padding, text[padding:]


def _passages(text: str, line: int) -> Iterator[tuple[ChatRow, TextBlock]]:
    ending = "  " if OWN_ROW.search(text) else ""  # an editor may have trimmed the file
    rows: list[tuple[ChatRow, str]] = []
    is_open = False  # a notice of several rows has its "> " on the first and its ending on the last
    for row in text.replace("\r\n", "\n").split("\n"):
        if (row.startswith("#### ") and row.endswith(ending)) or row.rstrip() == "####":
            rows.append((ChatRow.PROMPT, row[5:].rstrip()))
        elif (row.startswith("> ") and row.endswith(ending)) or LAUNCH.match(row):
            rows.append((ChatRow.NOTICE, row[2:].strip()))
        elif is_open or (row and rows and rows[-1][0] is not ChatRow.REPLY):
            rows.append((ChatRow.NOTICE, row.removeprefix(">").strip()))  # a reply has a blank row above it
        else:
            rows.append((ChatRow.REPLY, row.rstrip()))
        is_open = rows[-1][0] is ChatRow.NOTICE and (is_open or row.startswith("> ")) and not row.endswith(ending)
    for kind, run in groupby(rows, lambda row: row[0]):
        passage = TextBlock(line, [row for _, row in run])
        line += len(passage.rows)
        if (passage := passage.trimmed()).rows:
            yield kind, passage


def _prompt(passage: TextBlock) -> list[Event]:
    text = passage.text
    command = SLASH_COMMAND.match(text)
    if command and command[1] == "undo":
        return [passage.event(Speaker.PERSON, Act.REJECT)]
    if text.startswith(OWN_PROMPTS):
        return [passage.event(Speaker.MACHINE, text=text)]
    if (command and command[1] not in CHAT_COMMANDS) or text.startswith(("!", EMPTY_PROMPT)):
        return []
    return prompt_events(passage, text)


def _without_edits(rows: list[str]) -> tuple[list[str], list[Edit]]:
    """A reply's prose, and its SEARCH/REPLACE blocks. The file's name is just before or just after the fence."""
    prose: list[str] = []
    edits: list[Edit] = []
    file, above = "", ""
    block: list[str] | None = None
    for row in rows:
        if block is not None and row == REPLACE:
            middle = block.index(DIVIDER) if DIVIDER in block else len(block)
            edits.append(Edit(file, "\n".join(block[:middle]), "\n".join(block[middle + 1 :])))
            block = None
        elif block is not None:
            block.append(row)
        elif row == SEARCH:
            block = []
            for _ in range(2):
                if prose and prose[-1].startswith(FENCES):
                    prose.pop()
                elif prose and len(prose[-1].split()) == 1:
                    file = prose.pop().strip("`*:")
        elif not (above == REPLACE and row.startswith(FENCES)):
            prose.append(row)
        above = row
    return prose, edits


def _calls(passage: TextBlock, proposed: list[Edit]) -> Iterator[Event]:
    for at, row in enumerate(passage.rows):
        call = None
        if row.startswith(APPLIED):
            file = row.removeprefix(APPLIED)
            edits = tuple(edit for edit in proposed if edit.file == file)
            call = Call(name="edit", command=file, changed=(file,), edits=edits)
        elif row.startswith(NOT_APPLIED):
            files = tuple(dict.fromkeys(edit.file for edit in proposed))
            call = Call(name="edit", command=" ".join(files), changed=files, failed=True, output=row)
        elif row.startswith(RAN):
            call = make_call("shell", {"command": row.removeprefix(RAN)})
        if call:
            event = passage.part(at, at + 1).event(Speaker.AGENT, Act.CALL)
            event.call = call
            yield event
