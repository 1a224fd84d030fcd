"""OpenCode's exports: `{info, messages}`. A message is `{info, parts}` in version 1, and has a `type` in version 2."""

import re
from datetime import timedelta

from carryforward.own_words import typed_text
from carryforward.records.session import Act, Problem, Session, Speaker
from carryforward.transcripts.conversation import Conversation, Origin
from carryforward.transcripts.jsontext import HEAD, document_start, json_document
from carryforward.transcripts.times import parse_time
from carryforward.transcripts.values import Record, dig, first_text, record_at, records_at, text_at, text_of

NAME = "opencode"

SESSION_INFO = re.compile(r'\{\s*"info"\s*:\s*\{')
OWN_FIELDS = re.compile(r'"(?:sessionID|projectID)"\s*:|"id"\s*:\s*"ses_')
MESSAGE_START = re.compile(r'"messages"\s*:\s*\[\s*\{\s*"(?:info|parts)"')
TEMPLATE_SECTIONS = 2
ABORTED = "MessageAbortedError"

# Version 2.
CLIENTS_OWN = ("synthetic", "system", "skill")  # messages that have a text, which nobody said
# What `opencode run` makes of an argument with a space in it.
QUOTED = re.compile(r'"(?=[^ ]* )(?:[^"]|(?<=\\)")*"')
LOST_ATTACHMENT = re.compile(r"^\[Attachment unavailable after migration: .*\]$", re.MULTILINE)
DECLINED = ("The user declined this tool call", "The user dismissed this question")
OWN_REFUSALS = ("Permission denied: ", "This non-interactive run cannot ask")
QUICKEST_PERSON = timedelta(seconds=1.5)


def sniff(text: str) -> float:
    start = document_start(text)
    if not text.startswith("{", start):
        return 0
    has_info = SESSION_INFO.match(text, start) and OWN_FIELDS.search(text, 0, HEAD)
    return 0.85 if has_info or MESSAGE_START.search(text, 0, HEAD) else 0


def read(text: str) -> Session:
    export = json_document(text, "messages")
    info = record_at(export.fields, "info")
    is_subagent = bool(info.get("parentID"))
    is_headless = _is_headless(info, [record_at(item.value) for item in export.items])
    undone_from = "" if dig(info, "revert", "partID") else text_at(info, "revert", "messageID")
    talk, problems = Conversation(has_person=not is_subagent), []
    for item in export.items:
        message = record_at(item.value, "info") or record_at(item.value)
        if undone_from and message.get("id") == undone_from:
            break
        place = Origin(item.line, item.end_line, _lasting_id(message), parse_time(dig(message, "time", "created")))
        place.headless = is_headless
        if "role" in message:
            _add_first_version(talk, place, message, records_at(item.value, "parts"), is_headless)
        elif not _add_second_version(talk, place, message):
            problems.append(Problem(f"a message of type {text_at(message, 'type')!r} has an unknown form", item.line))
    return Session(
        format=NAME,
        events=talk.events,
        id=text_at(info, "id"),
        started=parse_time(dig(info, "time", "created")),
        cwd=text_at(info, "directory") or text_at(info, "location", "directory"),
        parents=[name for name in (text_at(info, "parentID"), text_at(info, "fork", "sessionID")) if name],
        scripted=is_subagent or is_headless,
        problems=[*problems, *export.problems],
    )


def _is_headless(info: Record, messages: list[Record]) -> bool:
    """Version 1's `opencode run` takes the question tool away. Version 2's leaves nothing but its quotation marks."""
    rules = records_at(info, "permission")
    if any((rule.get("permission"), rule.get("action")) == ("question", "deny") for rule in rules):
        return True
    prompts = [text_at(message, "text").strip() for message in messages if message.get("type") == "user"]
    return bool(prompts) and all(map(QUOTED.fullmatch, prompts))


def _lasting_id(message: Record) -> str:
    """A fork gives the messages that it copies new ids, but keeps the millisecond at which each was made."""
    created = dig(message, "time", "created")
    if isinstance(created, int) and created % 1000:
        return f"opencode-{first_text(message, ('role', 'type'))}-{created}"
    return text_at(message, "id")


def _add_prompt(talk: Conversation, place: Origin, text: str, is_argument: bool) -> None:
    if is_argument and text.startswith('"') and text.endswith('"'):  # the command line adds these
        text = text[1:-1].replace('\\"', '"')
    # Nothing marks a slash command's template, which is stored as if typed. Its form gives it away.
    if text.startswith("# ") and text.count("\n## ") >= TEMPLATE_SECTIONS:
        talk.machine(place, text)
    else:
        talk.prompt(place, text)


def _add_first_version(
    talk: Conversation, place: Origin, message: Record, parts: list[Record], is_headless: bool
) -> None:
    if message["role"] == "user":
        typed = [part for part in parts if not part.get("synthetic") and not part.get("ignored")]
        _add_prompt(talk, place, text_of(typed).strip(), is_headless)
    elif message.get("summary") is True:
        talk.summary(place, text_of(parts))
    elif message["role"] == "assistant":
        _add_reply(talk, place, parts)
        if dig(message, "error", "name") == ABORTED:
            talk.interrupt(place)


def _add_reply(talk: Conversation, place: Origin, parts: list[Record]) -> None:
    for part in parts:
        if part.get("type") == "tool":
            state = record_at(part, "state")
            failed = state.get("status") == "error" or bool(dig(state, "metadata", "exit"))
            output, ran = first_text(state, ("error", "output")), "error" not in state
            talk.finished_call(
                place, text_at(part, "tool"), state.get("input"), output, failed, state.get("metadata"), ran
            )
        elif not part.get("synthetic"):
            talk.reply(place, text_of(part))


def _add_second_version(talk: Conversation, place: Origin, message: Record) -> bool:
    """False for a message that may hold words, and is not understood."""
    match message:
        case {"type": "user", "text": str(text), "metadata": {"schedule": _}}:
            talk.machine(place, text)
        case {"type": "user", "text": str(text)}:
            text = LOST_ATTACHMENT.sub("", text).strip()
            _add_prompt(talk, place, text, bool(QUOTED.fullmatch(text)))
        case {"type": "assistant", "content": list()}:
            for part in records_at(message, "content"):
                if part.get("type") == "tool":
                    _add_call(talk, place, part)
                else:
                    talk.reply(place, text_of(part))
            if dig(message, "error", "type") == "aborted":
                talk.interrupt(place)
        case {"type": "compaction", "status": "completed"}:
            talk.summary(place, text_at(message, "summary"))
        case {"type": "shell", "command": str(command)}:
            output = text_at(message, "output", "output")
            talk.finished_call(place, "shell", {"command": command}, output, bool(message.get("exit")), ran=True)
        case {"type": "user" | "assistant"}:
            return False
        case {"type": kind} if kind not in CLIENTS_OWN:
            return not (message.get("text") or message.get("content"))
    return True


def _add_call(talk: Conversation, place: Origin, part: Record) -> None:
    state = record_at(part, "state")
    error, kind = text_at(state, "error", "message"), dig(state, "error", "type")
    failed = state.get("status") == "error" or bool(dig(state, "metadata", "exit"))
    output = error or text_of(state.get("content"))
    # A call that was copied from version 1 has its refusal in that version's words, which `finished_call` knows.
    ran = not error or kind in ("aborted", "permission.rejected")
    talk.finished_call(place, text_at(part, "name"), state.get("input"), output, failed, state.get("metadata"), ran)
    if kind == "aborted" and error in DECLINED:
        talk.add(place, Speaker.PERSON, Act.REJECT)
    elif kind == "permission.rejected" and not error.startswith(OWN_REFUSALS) and _took_typing(part):
        talk.add(place, Speaker.PERSON, Act.REJECT, typed_text(error))


def _took_typing(part: Record) -> bool:
    """A plug-in's reason for a denial is stored just as the person's is, but comes at once."""
    asked, answered = (parse_time(dig(part, "time", name)) for name in ("ran", "completed"))
    return bool(asked and answered and answered - asked >= QUICKEST_PERSON)
