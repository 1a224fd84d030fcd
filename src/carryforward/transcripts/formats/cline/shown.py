"""`ui_messages.json`: the task as the panel showed it."""

from carryforward.records.session import Event
from carryforward.transcripts.conversation import Conversation, Origin
from carryforward.transcripts.jsontext import JsonItem, json_value
from carryforward.transcripts.times import parse_time
from carryforward.transcripts.values import dig, first_text, text_at

SPOKEN = ("text", "completion_result")
# These hold JSON, or in older versions plain text.
ASKED = ("followup", "plan_mode_respond", "plan_mode_response")
FAILURES = ("error", "diff_error")
TOOLS = {
    "readFile": "read_file",
    "fileDeleted": "delete_file",
    "updateTodoList": "todo_write",
    **dict.fromkeys(("editedExistingFile", "newFileCreated", "appliedDiff", "insertContent"), "edit_file"),
}
NEEDS_APPROVAL = "REQ_APP"


def shown_events(items: list[JsonItem]) -> list[Event]:
    talk = Conversation()
    for at, item in enumerate(items):
        kind, text = first_text(item.value, ("say", "ask")), text_at(item.value, "text")
        place = Origin(item.line, item.end_line, time=parse_time(dig(item.value, "ts")))
        following = items[at + 1].value if at + 1 < len(items) else None
        if kind in ("task", "user_feedback") or (kind == "text" and not at):
            talk.prompt(place, text)
        elif dig(item.value, "partial") and first_text(following, ("say", "ask")) == kind:
            continue  # an earlier state of the next message
        elif kind in SPOKEN:
            talk.reply(place, text.removesuffix("HAS_CHANGES"))
        elif kind in ASKED:
            asked = json_value(text)
            talk.reply(place, first_text(asked, ("question", "response")) if isinstance(asked, dict) else text)
        elif kind == "condense_context":
            talk.summary(place, text_at(item.value, "contextCondense", "summary"))
        elif kind in ("tool", "command"):
            talk.take("")
            _add_call(talk, place, kind, text)
        elif kind == "command_output" or kind in FAILURES:
            talk.result(place, talk.take(""), text, kind in FAILURES)
    return talk.events


def _add_call(talk: Conversation, place: Origin, kind: str, text: str) -> None:
    if kind == "command":
        talk.call(place, "", "execute_command", {"command": text.removesuffix(NEEDS_APPROVAL)})
        return
    shown = json_value(text)
    name = text_at(shown, "tool")
    talk.call(place, "", TOOLS.get(name, name), {"path": dig(shown, "path"), "todos": dig(shown, "todos")})
