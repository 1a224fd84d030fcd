"""Builds a session's events from prompts, replies, tool calls and their results, whichever agent logged them."""

from datetime import datetime

from msgspec import Struct, structs

from carryforward.hook.actions import tool_key
from carryforward.own_words import INTERRUPTED, SUMMARY_OPENINGS, divided, typed_text, without_recalled
from carryforward.records.session import Act, Event, Speaker
from carryforward.transcripts import dialogue
from carryforward.transcripts.calls import arguments_of, clipped, make_call
from carryforward.transcripts.values import Record, text_at, text_of

# An id that a secret scanner has blanked is the same for unrelated records.
BLANKED_ID = "redacted"


class Origin(Struct):
    """Where and when a record stands. Every event that comes of the record shares it."""

    line: int
    end_line: int
    id: str = ""
    time: datetime | None = None
    name: str = ""
    branch: str = ""
    aside: bool = False  # a subagent's exchange inside the main log: neither side is the person or their agent
    headless: bool = False  # the log says that a program started this turn


class Pending(Struct):
    """A tool call that waits for its result."""

    place: Origin
    tool: str
    arguments: Record
    event: Event | None


class Conversation:
    def __init__(self, has_person: bool = True) -> None:
        """Without a person, as in a subagent's own log, whatever sits in the person's seat is a machine's."""
        self.events: list[Event] = []
        self._has_person = has_person
        self._pending: dict[str, list[Pending]] = {}
        self._ids: dict[str, int] = {}

    def add(self, place: Origin, speaker: Speaker, act: Act = Act.SAY, text: str = "") -> Event:
        if place.aside or (speaker is Speaker.PERSON and not self._has_person):
            speaker = Speaker.MACHINE
        event = Event(
            speaker=Speaker.MACHINE if place.headless and speaker is Speaker.PERSON else speaker,
            act=act,
            text=text,
            line=place.line,
            end_line=place.end_line,
            id=self._next_id(place.id),
            time=place.time,
            name=place.name,
            branch=place.branch,
            stand_in=place.headless and speaker is Speaker.PERSON,
        )
        self.events.append(event)
        return event

    def prompt(self, place: Origin, *blocks: str) -> None:
        """A message in the person's seat, which their client may have added to or written altogether."""
        typed, beside = [], []
        for block in blocks:
            opening = block.lstrip()
            if opening.startswith(INTERRUPTED):
                self.interrupt(place)
                block = opening.partition("]")[2]
            if opening.startswith(SUMMARY_OPENINGS):
                self.summary(place, block)
                continue
            text, relayed = divided(block)
            if text:
                typed.append(text)
            elif relayed:
                self.machine(place, relayed)
            beside += [relayed] if text and relayed else []
        plan, words = dialogue.split_approved_plan("\n\n".join(typed))
        if plan:
            self.add(place, Speaker.AGENT, Act.PLAN, plan)
            self.add(place, Speaker.PERSON, Act.APPROVE)
        if words:
            self.add(place, Speaker.PERSON, text=words)
        for text in beside:  # last, so that the person's turn has the record's own id
            self.machine(place, text)

    def reply(self, place: Origin, text: str) -> None:
        self._say(place, Speaker.AGENT, Act.SAY, text)

    def machine(self, place: Origin, text: str) -> None:
        self._say(place, Speaker.MACHINE, Act.SAY, text)

    def summary(self, place: Origin, text: str) -> None:
        self._say(place, Speaker.MACHINE, Act.SUMMARY, text)

    def plan(self, place: Origin, text: str) -> None:
        self._say(place, Speaker.AGENT, Act.PLAN, text)

    def interrupt(self, place: Origin) -> None:
        # Refusing a call also stops the turn. That is one gesture, logged twice.
        if not (self.events and self.events[-1].act in (Act.REJECT, Act.INTERRUPT) and not self.events[-1].text):
            self.add(place, Speaker.PERSON, Act.INTERRUPT)

    def call(self, place: Origin, call_id: str, name: str, arguments: object) -> None:
        tool, given, event = tool_key(name), arguments_of(arguments), None
        if tool in dialogue.TODO_TOOLS:
            self.add(place, Speaker.AGENT, Act.TODO, dialogue.todo_list(given))
        elif tool in dialogue.PLAN_TOOLS:
            self.plan(place, text_at(given, "plan"))
        elif tool not in dialogue.TASK_TOOLS:
            event = self.add(place, Speaker.AGENT, Act.CALL)
            event.call = make_call(name, given)
        self._pending.setdefault(call_id, []).append(Pending(place, tool, given, event))

    def take(self, call_id: str, made_in: str = "") -> Pending | None:
        """The call that a result belongs to. Where ids repeat, it is the one made in that record, or the oldest."""
        waiting = self._pending.get(call_id)
        if not waiting:
            return None
        if len(waiting) == 1:
            return waiting.pop()
        return waiting.pop(next((n for n, call in enumerate(waiting) if made_in and call.place.id == made_in), 0))

    def result(
        self, place: Origin, call: Pending | None, output: str, failed: bool, details: object = None, ran: bool = False
    ) -> None:
        """Completes a call, and adds what the person said through it. `details` is the result in structured form.

        The output of a tool that `ran` is the tool's own, so it is no refusal however much it reads like one.
        """
        refusal = dialogue.refusal_words(output) if failed and not ran else None
        if call and call.event and call.event.call:
            call.event.call.output, call.event.call.failed = clipped(output), failed
            call.event.end_line = max(call.event.end_line, place.end_line)
        if call and call.tool in dialogue.QUESTION_TOOLS:
            self._answers(place, call, output, details)
        if refusal is not None:
            self.add(place, Speaker.PERSON, Act.REJECT, typed_text(refusal))
        elif call and call.tool in dialogue.PLAN_TOOLS and not failed and dialogue.is_approval(output):
            if not text_at(call.arguments, "plan"):
                self.plan(place, text_at(details, "plan"))
            self.add(place, Speaker.PERSON, Act.APPROVE)

    def finished_call(
        self,
        place: Origin,
        name: str,
        arguments: object,
        output: str,
        failed: bool,
        details: object = None,
        ran: bool = False,
    ) -> None:
        """A call that is logged in one record with its result."""
        self.call(place, "", name, arguments)
        self.result(place, self.take(""), output, failed, details, ran)

    def result_block(self, place: Origin, call: Pending | None, block: Record) -> None:
        """A `tool_result` block, as Anthropic's API has it."""
        self.result(place, call, text_of(block.get("content")), bool(block.get("is_error")))

    def _answers(self, place: Origin, call: Pending, output: str, details: object) -> None:
        both = structs.replace(place, line=call.place.line)
        for answer in dialogue.answers(call.arguments, output, details):
            if answer.text:
                event = self.add(both, Speaker.PERSON, Act.ANSWER, answer.text)
                event.question, event.detail = answer.question, answer.detail
            else:
                self.reply(both, answer.question)  # the next prompt may answer it in prose

    def _say(self, place: Origin, speaker: Speaker, act: Act, text: str) -> None:
        if text := without_recalled(text).strip():
            self.add(place, speaker, act, text)

    def _next_id(self, record_id: str) -> str:
        if not record_id or BLANKED_ID in record_id.lower():
            return ""
        earlier = self._ids.get(record_id, 0)
        self._ids[record_id] = earlier + 1
        return f"{record_id}:{earlier}" if earlier else record_id
