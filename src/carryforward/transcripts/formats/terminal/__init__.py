"""Claude Code's /export text, and copies of a terminal in which Claude Code or Gemini CLI ran."""

import re
from collections import Counter
from textwrap import dedent

from carryforward.hook.actions import tool_key
from carryforward.records.session import Act, Event, Session, Speaker
from carryforward.transcripts.calls import diff_edits, make_call
from carryforward.transcripts.content_ids import with_content_ids
from carryforward.transcripts.formats.terminal import screen
from carryforward.transcripts.formats.terminal.screen import RESULT, BlockKind
from carryforward.transcripts.jsontext import HEAD
from carryforward.transcripts.plaintext import TextBlock, agent_says, plain, prompt_events

NAME = "terminal"

SIGNS = re.compile(
    r"^(?:(?P<prompt>(?:│  )?[>❯] \S)|(?P<reply>[⏺●✦]\ufe0f? )|(?P<result> {1,4}⎿| ?│ ✔ )"
    r"|(?P<banner>[│╭ ▐▛█▜▌─✻]{1,30}(?:Welcome to Claude Code|Claude Code v\d)|Tips for getting started))",
    re.MULTILINE,
)
CWD = re.compile(r"^│ +cwd: (\S[^│\n]{0,300})", re.MULTILINE)
# "Bash(ls)", "Web Search(…)" and "server - tool (MCP)(…)".
CALL = re.compile(r"([A-Za-z][\w:.-]{0,60}(?: Search| Output| - [\w.-]{1,60})?)(?: \(MCP\))?(?:\(|(?<=\(MCP\))$)")
# Calls that the client has folded into one row, and notices that are drawn like replies.
FOLDED = ("Read Todos", "Compact summary", "Background command ", "API Error")
FOLDED_END = re.compile(r"\(ctrl\+[or] to expand\)$")
BOXED_CALL = re.compile(r" ?([✔✓x✗-]) {1,2}([A-Za-z_]+) ?(.*)")
# The names that the screen gives to tools.
SHOWN_AS = {"Update": "Edit", "Create": "Write"}
PENDING = ("Waiting…", "Running…")
REFUSALS = ("No (tell Claude", "User rejected", "Error: The user doesn't want", "Tool use rejected")
USER_SAID = re.compile(r"(?:the user said|with user message):\s*(.+)", re.DOTALL)
INTERRUPTIONS = ("Interrupted", "Error: Interrupted", "ℹ Request cancelled")
PLAN_REFUSED, PLAN_APPROVED, ANSWERED = "User rejected Claude's plan", "User approved Claude's plan", "User answered"
TODO_MARKS = {"☐": "[ ]", "◻": "[ ]", "◼": "[ ]", "☒": "[x]", "✔": "[x]"}
NUMBERED_ROW = re.compile(r" *\d+ (?: *(?=[-+](?:  |$))| ?(?=[-+]))")


def sniff(text: str) -> float:
    head = plain(text[:HEAD])
    # Line by line, since a search would try each of a JSON log's characters.
    signs = Counter(found.lastgroup for found in map(SIGNS.match, head.split("\n")) if found)
    if (signs["result"] and (signs["reply"] or signs["prompt"])) or (signs["banner"] and signs["prompt"]):
        return 0.6
    # "●" is also an ordinary bullet, but a list does not open with a quotation.
    is_exchange = "⏺" in head or head.lstrip().startswith((">", "❯"))
    return 0.4 if signs["reply"] and signs["prompt"] and is_exchange else 0


def read(text: str) -> Session:
    blocks = [(kind, *screen.split_result(block)) for kind, block in screen.blocks(text) if block.rows]
    width = screen.screen_width([own for kind, own, _ in blocks if kind in (BlockKind.PROMPT, BlockKind.REPLY)])
    events: list[Event] = []
    for kind, own, result in blocks:
        if kind is BlockKind.PROMPT:
            own = screen.indented_part(own)
            events += prompt_events(own, _words(own, width))
        elif kind is BlockKind.REPLY:
            events += _reply(own, result, width)
        elif kind is BlockKind.BOX:
            events += _box(own)
        elif own.rows[0].startswith(INTERRUPTIONS):
            events.append(own.part(0, 1).event(Speaker.PERSON, Act.INTERRUPT))
        events += _reactions(result, width)
    cwd = CWD.search(plain(text[:HEAD]))
    return Session(format=NAME, events=with_content_ids(events, redraws=True), cwd=cwd[1].strip() if cwd else "")


def _words(block: TextBlock, width: int) -> str:
    return screen.unwrapped(["  " + block.rows[0][2:].lstrip(), *block.rows[1:]], width)


def _result_rows(result: TextBlock) -> list[str]:
    rows = (row.replace(RESULT, " ", 1) for row in result.rows)
    return [row for row in rows if row.strip() not in PENDING]


def _reply(own: TextBlock, result: TextBlock, width: int) -> list[Event]:
    title, rows = own.rows[0][2:].strip(), _result_rows(result)
    if title.startswith(PLAN_APPROVED):
        plan = agent_says(result, screen.unwrapped(rows, width), Act.PLAN)
        return [*plan, result.event(Speaker.PERSON, Act.APPROVE)]
    if title.startswith(ANSWERED) and rows:
        return _answers(result, rows)
    if title == "Update Todos":
        return agent_says(result, _todo_list(rows), Act.TODO)
    if title.startswith(FOLDED) or FOLDED_END.search(title):
        return []
    if (call := CALL.match(title)) and (rows or own.rows[-1].endswith((")", ")…"))):
        arguments = " ".join([title[call.end() :], *(row.strip() for row in own.rows[1:])])
        event = _call(own, call[1], arguments.removesuffix("…").removesuffix(")"), rows)
        event.end_line = max(event.end_line, result.end_line if result.rows else 0)
        return [event]
    own = screen.indented_part(own)
    return agent_says(own, _words(own, width))


def _call(where: TextBlock, name: str, argument: str, rows: list[str], failed: bool = False) -> Event:
    name, output = SHOWN_AS.get(name, name), dedent("\n".join(rows)).strip()
    failed = failed or output.startswith(("Error", *REFUSALS, *INTERRUPTIONS))
    path = argument.removeprefix("file_path: ").partition(", ")[0].strip('"')
    is_shell = tool_key(name) in ("bash", "shell")
    call = make_call(name, {"command": argument} if is_shell else {"path": path or argument}, output, failed)
    if call.changed:
        numbered = ((NUMBERED_ROW.match(row), row) for row in rows)
        call.edits = diff_edits(path, (row[found.end() :] if found else "" for found, row in numbered))
    event = where.event(Speaker.AGENT, Act.CALL)
    event.call = call
    return event


def _reactions(result: TextBlock, width: int) -> list[Event]:
    """What the person did about the block above: refused it, or broke it off."""
    for at, row in enumerate(result.rows):
        if not row.lstrip().startswith(RESULT):
            continue
        notice = row.lstrip()[1:].strip()
        if notice.startswith(PLAN_REFUSED):
            rest = result.part(at + 1)
            plan = agent_says(rest, screen.unwrapped(screen.unboxed(rest.rows), width), Act.PLAN)
            return [*plan, result.part(at).event(Speaker.PERSON, Act.REJECT)]
        if notice.startswith(REFUSALS):
            rest = result.part(at)
            said = USER_SAID.search(screen.unwrapped(_result_rows(rest), width))
            return [rest.event(Speaker.PERSON, Act.REJECT, said[1] if said else "")]
        if notice.startswith(INTERRUPTIONS):
            return [result.part(at, at + 1).event(Speaker.PERSON, Act.INTERRUPT)]
    return []


def _todo_list(rows: list[str]) -> str:
    items = (row.strip() for row in rows)
    return "".join(
        f"\n{TODO_MARKS[item[0]]}{item[1:]}" if item[0] in TODO_MARKS else f" {item}" for item in items if item
    )


def _answers(result: TextBlock, rows: list[str]) -> list[Event]:
    events = []
    for pair in f" {' '.join(row.strip() for row in rows)}".split(" · "):
        question, _, answer = pair.partition("→")
        if answer.strip():
            events.append(result.event(Speaker.PERSON, Act.ANSWER, answer.strip()))
            events[-1].question = question.strip()
    return events


def _box(box: TextBlock) -> list[Event]:
    """Gemini CLI draws a box around each prompt that was sent, and around each group of tool calls."""
    end = next((at for at, row in enumerate(box.rows) if row.lstrip().startswith("╰")), len(box.rows))
    inside = box.part(1, end)
    rows = screen.unboxed(inside.rows)
    if rows and rows[0].startswith("  > "):
        return prompt_events(inside, screen.unwrapped([f"    {rows[0][4:]}", *rows[1:]], len(box.rows[0]) - 6))
    calls = [(at, found) for at, row in enumerate(rows) if (found := BOXED_CALL.match(row))]
    events: list[Event] = []
    if not calls or calls[0][0]:
        return events
    for (at, found), end in zip(calls, [*(at for at, _ in calls[1:]), len(rows)], strict=True):
        mark, name, argument = found.groups()
        # After a command comes its description in brackets, and after a file's name a preview of the change.
        argument = argument.rpartition(" (")[0] or argument if name == "Shell" else argument.partition(": ")[0]
        where = inside.part(at, end)
        events.append(_call(where, name, argument.removeprefix("Writing to "), rows[at + 1 : end], mark not in "✔✓"))
        if mark == "-":
            events.append(where.event(Speaker.PERSON, Act.REJECT))
    return events
