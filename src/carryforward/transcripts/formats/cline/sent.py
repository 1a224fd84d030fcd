"""`api_conversation_history.json`: the task as the model got it, with the person's words inside tags."""

import re

from carryforward.hook.actions import READ_TOOLS
from carryforward.own_words import typed_text
from carryforward.records.session import Act, Event, Speaker
from carryforward.transcripts.conversation import Conversation, Origin, Pending
from carryforward.transcripts.jsontext import JsonItem, json_value
from carryforward.transcripts.times import parse_time
from carryforward.transcripts.values import Record, dig, first_text, record_at, records_at, text_at, texts_of

TYPED = re.compile(r"<(task|feedback|answer|user_message|user_input)(?: [^<>]{0,100})?>")
# The row above such a tag, unless the tag opens its block. Anywhere else it is part of a tool's output.
LEAD_INS = ("The user ", "New instructions for", "New message to", "[The user has switched")
RESULT_HEADER = re.compile(r"\[\w{1,40}(?: [^\n]{0,500})?\](?: Result:|$)", re.MULTILINE)
DENIED = "The user denied this operation"
FAILURES = ("The tool execution failed", "<error", "Error ")
# Models without native tools write a call as XML: a snake_case tag around one tag for each argument.
XML_CALL = re.compile(r"<([a-z]{2,20}(?:_[a-z]{2,20}){1,4})>\s{0,20}(?=<[a-z_]{2,30}>)")
XML_ARGUMENT = re.compile(r"<(?!args>|file>)([a-z_]{2,30})>(.*?)(?:</\1>|\Z)", re.DOTALL)
THINKING = re.compile(r"<thinking>.*?(?:</thinking>|\Z)", re.DOTALL)
SEARCH_REPLACE = re.compile(
    r"^[-<]{7} SEARCH\n(.*?)(?:^={7}\n(.*?)(?:^[+>]{7} REPLACE|\Z)|\Z)", re.DOTALL | re.MULTILINE
)
# Tools through which the agent speaks, and the argument that holds its words.
SPEAKING = {"attempt_completion": "result", "ask_followup_question": "question", "plan_mode_respond": "response"}


def sent_events(items: list[JsonItem], is_tagged: bool, is_subagent: bool) -> list[Event]:
    talk = Conversation(has_person=not is_subagent)
    for item in items:
        place = Origin(item.line, item.end_line, time=parse_time(dig(item.value, "ts")))
        role, content = dig(item.value, "role"), dig(item.value, "content")
        if dig(item.value, "isSummary"):
            talk.summary(place, "\n".join(texts_of(content)))
        elif role == "assistant":
            _add_reply(talk, place, content)
        elif role == "user":
            for block in records_at(content):
                if block.get("type") == "tool_result":
                    call = talk.take(text_at(block, "tool_use_id"))
                    _add_result(talk, place, call, texts_of(block.get("content")), bool(block.get("is_error")))
            if is_tagged:
                _add_result(talk, place, talk.take(""), texts_of(content), False)
            else:
                talk.prompt(place, *(_tagged(block) or block for block in texts_of(content)))
    return talk.events


def _add_reply(talk: Conversation, place: Origin, content: object) -> None:
    for block in texts_of(content):
        text = THINKING.sub("", block)
        opening = XML_CALL.search(text)
        talk.reply(place, text[: opening.start()] if opening else text)
        if opening:
            body = text[opening.end() :].partition(f"</{opening[1]}>")[0]
            _add_call(
                talk, place, "", opening[1], {name: value.strip("\n") for name, value in XML_ARGUMENT.findall(body)}
            )
    for call in records_at(content):
        if call.get("type") == "tool_use":
            _add_call(talk, place, text_at(call, "id"), text_at(call, "name"), record_at(call, "input"))


def _add_call(talk: Conversation, place: Origin, call_id: str, name: str, arguments: Record) -> None:
    if name in SPEAKING:
        talk.reply(place, text_at(arguments, SPEAKING[name]))
    elif name == "update_todo_list":
        rows = text_at(arguments, "todos").strip().split("\n")
        talk.add(
            place, Speaker.AGENT, Act.TODO, "\n".join(row.removeprefix("- ").replace("[-]", "[ ]") for row in rows)
        )
    else:
        blocks = SEARCH_REPLACE.findall(text_at(arguments, "diff"))
        edits = [{"old_text": old.removesuffix("\n"), "new_text": new.removesuffix("\n")} for old, new in blocks]
        talk.call(place, call_id, name, {"edits": edits, **arguments})


def _add_result(talk: Conversation, place: Origin, call: Pending | None, blocks: list[str], failed: bool) -> None:
    bodies = (block[found.end() :] if (found := RESULT_HEADER.match(block)) else block for block in blocks)
    blocks = [body.strip() for body in bodies if body.strip() and not body.startswith("<environment_details>")]
    output = blocks[0] if blocks else ""
    verdict = json_value(output) if output.startswith('{"status"') else None
    denied = output.startswith(DENIED) or dig(verdict, "status") == "denied"
    talk.result(place, call, output, failed or denied or output.startswith(FAILURES))
    if call and call.tool in READ_TOOLS and not denied:
        return  # a file may hold anything, these tags too
    words = [first_text(verdict, ("feedback",)), *map(_tagged, blocks)]
    if denied:
        talk.add(place, Speaker.PERSON, Act.REJECT, typed_text("\n".join(words)))
    else:
        talk.prompt(place, *words)


def _tagged(block: str) -> str:
    """The person's words in this block, if it has any."""
    if not (tag := TYPED.search(block)):
        return ""
    above = block[: tag.start()].rstrip().rpartition("\n")[2]
    return block[tag.end() :].partition(f"</{tag[1]}>")[0] if not above or above.startswith(LEAD_INS) else ""
