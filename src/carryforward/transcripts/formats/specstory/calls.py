"""The ways in which SpecStory has drawn a tool call, from bare code blocks to <tool-use> elements."""

import re

from carryforward.hook.actions import PATCH_START, SHELL_TOOLS, tool_key
from carryforward.own_words import typed_text
from carryforward.records.session import Act, Call, Event, Speaker
from carryforward.transcripts import dialogue
from carryforward.transcripts.calls import diff_edits, make_call
from carryforward.transcripts.plaintext import TextBlock, agent_says

TOOL_NAME = re.compile(r"Tool use: \*\*([^*\n]{1,100})\*\*")
# Older files name no tool. A part that opens in one of these ways is a call of the tool beside it.
UNNAMED = {
    "Read file:": "read_file",
    "<details": "tool",
    "## Todo List": "todo_write",
    "```bash": "run_terminal_cmd",
    "```diff": "edit_file",
}
# All that older files show of a call that went wrong.
FAILURES = (
    *("The string to replace was not found", "Cancelled", "Error calling tool", "Error parsing", "Tool call timed out"),
    *("Model provided invalid", "The model produced a change which", "Tool apply_patch not found"),
)
EDITED = "<summary>Edit file: "
PATH = re.compile(r"(?:Read|Edit|Deleted?) file: ([^<\n]{1,500})|^ ?`([^`\n]{1,500})`$", re.MULTILINE)
PATH_IN_OUTPUT = re.compile(r"The file (.{1,500}?) has been updated|File created successfully at: (\S{1,500})")
FILE_NAME = re.compile(
    r"(?<![\w./-])(?!(?:Node|Next|Vue|Three)\.js)[\w./-]{0,200}\w"
    r"\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|swift|php|sol|vue|svelte|s?css|html|sql|sh|md|json|ya?ml|toml)\b"
)
INLINE_CODE = re.compile(r"^(?:(?:<summary>)?Tool use: \S{1,100} )?`(.+)`(?:</summary>)?$", re.MULTILINE)
FAILED = re.compile(r"^(?:<tool_use_error>|Exit code [1-9]|Process exited with code [1-9])", re.MULTILINE)
TODO_ITEM = re.compile(r"- \[(.{1,2})\] (.+)")
OPTION = re.compile(r"- \*\*(.{1,300}?)\*\*(?: - (.*))?")
ANSWER = "**Answer:** "
# Claude Code's words after an answer, which SpecStory takes for part of it.
AFTER_ANSWER = re.compile(r'"(?: selected preview:|\. Read the answers carefully|\. You can now continue| user notes:)')
MARKUP = ("<tool-use", "<details", "<summary>", "</details>", "Tool use: **")


def is_call(part: TextBlock) -> bool:
    first = part.rows[0]
    if part.rows[-1] == "```" and not first.startswith(MARKUP):
        prose, code = _sections(part.rows)
        said = [row for row in prose if row]
        # A session that was carried over from another agent keeps only a call's caption and its result.
        if code and code[-1][0] == "text" and len(said) <= 2 and not any(row.endswith((".", ":")) for row in said):
            return True
        if first.startswith("```"):
            return first in UNNAMED and not said
    if first.startswith("```"):
        return False
    return first.startswith((*MARKUP, *UNNAMED)) or (len(part.rows) < 4 and first.startswith(FAILURES))


def call_events(part: TextBlock, lead_in: str) -> list[Event]:
    """`lead_in` is the agent's last line before the call."""
    text = part.text
    named = TOOL_NAME.search(text[:500])
    name = named[1] if named else next((tool for start, tool in UNNAMED.items() if text.startswith(start)), "tool")
    key = tool_key(name)
    if key in dialogue.TODO_TOOLS:
        items = (found for row in part.rows if (found := TODO_ITEM.match(row)))
        return agent_says(part, "\n".join(f"[{'x' if item[1] in 'xX' else ' '}] {item[2]}" for item in items), Act.TODO)
    prose, code = _sections(part.rows)
    output = code[-1][1] if code else ""
    refusal = dialogue.refusal_words(output)
    if key in dialogue.QUESTION_TOOLS and refusal is None:
        return _answers(part)
    if key in dialogue.PLAN_TOOLS:
        events = agent_says(part, "\n".join(row for row in prose if not row.startswith(MARKUP)), Act.PLAN)
        if dialogue.is_approval(output):
            events.append(part.event(Speaker.PERSON, Act.APPROVE))
    else:
        events = [part.event(Speaker.AGENT, Act.CALL)]
        if text.startswith("```diff") and len(files := set(FILE_NAME.findall(lead_in[-500:]))) == 1:
            prose = [f"Edit file: {files.pop()}", *prose]  # the oldest files name it nowhere else
        events[0].call = _call(name, "\n".join(prose), code, refusal is not None)
    if refusal is not None:
        events.append(part.event(Speaker.PERSON, Act.REJECT, typed_text(refusal)))
    elif text == "Cancelled":
        events.append(part.event(Speaker.PERSON, Act.INTERRUPT))
    return events


def _sections(rows: list[str]) -> tuple[list[str], list[tuple[str, str]]]:
    """The rows outside code blocks, and each code block's language and text."""
    prose: list[str] = []
    code: list[tuple[str, list[str]]] = []
    fence = ""
    for row in rows:
        if fence and row == fence:
            fence = ""
        elif fence:
            code[-1][1].append(row)
        elif row.startswith("```"):
            language = row.lstrip("`")
            fence = row.removesuffix(language)
            code.append((language, []))
        else:
            prose.append(row)
    return prose, [(language, "\n".join(body)) for language, body in code]


def _call(name: str, prose: str, code: list[tuple[str, str]], refused: bool) -> Call:
    output = code[-1][1] if code and code[-1][0] in ("", "text") else ""
    diff = "\n\n".join(body for language, body in code if language == "diff")
    failed = refused or prose.startswith(FAILURES) or bool(FAILED.search(output[:300]))
    if tool_key(name) in SHELL_TOOLS:
        inline = INLINE_CODE.search(prose)
        command = next((body for language, body in code if language == "bash"), inline[1] if inline else "")
        return make_call(name, {"command": command}, output, failed)
    if PATCH_START in diff:
        return make_call("apply_patch", diff, output, failed)
    if name == "tool" and (EDITED in prose or PATH_IN_OUTPUT.search(output[:1000])):
        name = "edit_file"
    found = PATH.search(prose) or PATH_IN_OUTPUT.search(output[:1000])
    path = (found[1] or found[2]).strip() if found else ""
    call = make_call(name, {"path": "" if path == "undefined" else path}, output, failed)
    if call.changed:
        call.edits = diff_edits(path, diff.split("\n"))
    return call


def _answers(part: TextBlock) -> list[Event]:
    """The answers to all the questions are on one line, so each is found by the labels of its question's options."""
    questions: list[tuple[str, dict[str, str]]] = []
    rest = ""
    for row in part.rows:
        if row.startswith(ANSWER):
            rest = f", {AFTER_ANSWER.split(row.removeprefix(ANSWER))[0]}, "
        elif row.startswith("**") and row.endswith("**"):
            questions.append((row.strip("*"), {}))
        elif questions and (option := OPTION.fullmatch(row)):
            questions[-1][1][option[1]] = option[2] or ""
    answers, unmatched = [], []
    for question, options in questions:
        chosen = [label for label in options if f", {label}, " in rest]
        for label in chosen:
            rest = rest.replace(f", {label}, ", ", ", 1)
        if chosen:
            answers.append((question, ", ".join(chosen), " ".join(options[label] for label in chosen)))
        else:
            unmatched.append(question)
    if own_words := rest.strip(", "):
        # Among several open questions, nothing says which the words belong to.
        answers.append((unmatched[0] if len(unmatched) == 1 else "", own_words, ""))
    events = [part.event(Speaker.PERSON, Act.ANSWER, answer) for _, answer, _ in answers]
    for event, (question, _, detail) in zip(events, answers, strict=True):
        event.question, event.detail = question, detail
    return events
