"""Tools through which an agent talks with the person: questions, plans, to-do lists, and refusals."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from carryforward.transcripts.jsontext import json_value
from carryforward.transcripts.values import Record, dig, first_text, list_at, records_at, text_at, texts_of

# Tool names, as `tool_key` gives them.
QUESTION_TOOLS = frozenset({"askuserquestion", "requestuserinput", "question", "askuser"})
PLAN_TOOLS = frozenset({"exitplanmode", "planexit"})
TODO_TOOLS = frozenset({"todowrite", "writetodos", "updateplan"})
TASK_TOOLS = frozenset({"taskcreate", "taskupdate"})  # these change one item at a time

# How a tool's result begins when the person refused the call.
REFUSALS = (
    "The user doesn't want to proceed",
    "The user doesn't want to take this action",
    "The user rejected permission",
    "The user dismissed this question",
    "exec command rejected by user",
    "patch rejected by user",
    "[Operation Cancelled] Reason: User",
)
# What comes between that and their own words, and what the client adds after them.
BEFORE_WORDS = ("the user said:", "reason for the rejection:", "with the following feedback:")
AFTER_WORDS = "\n\nNote: The user's next message"
# The client writes this in the place of their words when they choose to discuss a question.
NOT_WORDS = ("The user wants to clarify these questions", "The user has indicated they have provided enough")
APPROVALS = ("User has approved", "User approved", "Plan approved")
# A prompt that hands the agent its own plan back, the client's notes after the plan, and the person's remark on it.
PLAN_OPENINGS = ("Implement the following plan:", "PLEASE IMPLEMENT THIS PLAN:")
PLAN_TRAILERS = ("If you need specific details from before exiting plan mode", "If this plan can be broken down into")
PLAN_REMARK = "\nUser feedback on this plan:"
# Codex lists typed notes among the chosen options, under this prefix.
NOTE_PREFIX = "user_note: "
DONE = ("completed", "done")
DROPPED = ("cancelled", "deleted")


class Chosen(Struct, frozen=True):
    question: str
    text: str
    detail: str


def refusal_words(output: str) -> str | None:
    """What the person said in refusing a call, which may be "". None when the call failed for another reason."""
    output = output.lstrip().removeprefix("Error: ")
    if not output.startswith(REFUSALS):
        return None
    words = next((output.partition(lead)[2] for lead in BEFORE_WORDS if lead in output[:400]), "")
    words = words.partition(AFTER_WORDS)[0].strip()
    return "" if words.startswith(NOT_WORDS) else words


def is_approval(output: str) -> bool:
    return output.lstrip().startswith(APPROVALS)


def split_approved_plan(prompt: str) -> tuple[str, str]:
    """The agent's plan that this prompt hands back, if it does, and the person's own words."""
    if not prompt.startswith(PLAN_OPENINGS):
        return "", prompt
    plan, _, remark = prompt.partition(":")[2].partition(PLAN_REMARK)
    for trailer in PLAN_TRAILERS:
        plan = plan.partition(trailer)[0]
    return plan.strip(), remark.strip()


def todo_list(arguments: Record) -> str:
    items = records_at(arguments, "todos") or records_at(arguments, "plan")
    return checklist((first_text(item, ("content", "step", "description")), text_at(item, "status")) for item in items)


def checklist(items: Iterable[tuple[str, str]]) -> str:
    """One line for each text and status."""
    return "\n".join(
        f"[{'x' if status in DONE else ' '}] {' '.join(text.split())}"
        for text, status in items
        if text and status not in DROPPED
    )


def answers(arguments: Record, output: str, details: object) -> Iterator[Chosen]:
    """Each question that was put, with the person's answer or an empty one."""
    given = dig(details, "answers") or dig(json_value(output), "answers")
    for number, asked in enumerate(records_at(arguments, "questions") or [arguments]):
        if not (question := text_at(asked, "question")):
            continue
        chosen = _chosen(given, number, asked) or texts_of(_quoted_answer(output, question))
        text = ", ".join(choice.removeprefix(NOTE_PREFIX) for choice in chosen)
        notes = text_at(details, "annotations", question, "notes")
        # Several choices may come joined in one string.
        picked = (
            text_at(option, "description")
            for option in records_at(asked, "options")
            if f", {text_at(option, 'label')}, " in f", {text}, "
        )
        yield Chosen(question, (text if notes in text else f"{text}\n{notes}").strip(), " ".join(picked))


def _chosen(given: object, number: int, asked: Record) -> list[str]:
    """Agents key the answers by position, by the question's id or by its text."""
    if isinstance(given, list):
        return texts_of(given[number]) if number < len(given) else []
    found = dig(given, text_at(asked, "question")) or dig(given, text_at(asked, "id")) or dig(given, str(number))
    return texts_of(list_at(found, "answers") or found)


def _quoted_answer(output: str, question: str) -> str:
    """The answer as the model was told it, for logs that keep no structured result."""
    if rest := output.partition(f'"{question}"="')[2]:
        ends = [
            at for mark in ('", "', '". You can now', '" selected ', '" user notes:') if (at := rest.find(mark)) >= 0
        ]
        answer = rest[: min(ends)] if ends else rest.rstrip('".')
        return "" if answer == "Unanswered" else answer
    return output.partition(f'"{question}"\n  Answer: ')[2].partition("\n")[0]
