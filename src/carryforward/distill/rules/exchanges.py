"""Cuts a session into exchanges: one turn of the person's, with what led to it and what came of it."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from carryforward.records.session import Act, Call, Event, Session, Speaker
from carryforward.text.terms import term_set
from carryforward.transcripts import salience
from carryforward.transcripts.salience import Salience

# Files in which agents keep standing instructions, and other prose.
_INSTRUCTIONS = re.compile(r"(?:CLAUDE|AGENTS|GEMINI|MEMORY)[.\w]{0,8}\.md$|/memory/|\.mdc$|\.cursorrules$")
_PROSE = (".md", ".mdx", ".rst", ".txt")
_READ_AT_MOST = 12_000  # characters of the agent's words or edits


@dataclass
class Exchange:
    turn: Event
    loudness: Salience
    number: int
    before: Event | None  # the agent's message or plan that the turn answers
    interrupted: bool
    previous: "Exchange | None"
    work: list[Event] = field(default_factory=list)  # the agent's events, up to the next turn

    @cached_property
    def closing(self) -> Event | None:
        return next((event for event in reversed(self.work) if event.act is Act.SAY and event.text), None)

    @cached_property
    def opening(self) -> str:
        return next((event.text[:200] for event in self.work if event.act is Act.SAY and event.text), "")

    @cached_property
    def calls(self) -> list[Call]:
        return [event.call for event in self.work if event.call and not event.call.failed]

    @cached_property
    def changed(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(file for call in self.calls for file in call.changed))

    @cached_property
    def changed_instructions(self) -> bool:
        return any(_INSTRUCTIONS.search(file) for file in self.changed)

    @cached_property
    def is_asked(self) -> bool:
        """Whether the agent's message before the turn ends in a question."""
        return bool(self.before and re.search("[?？]", self.before.text[-300:]))

    @cached_property
    def terms_before(self) -> set[str]:
        if self.previous and self.before is self.previous.closing:
            return self.previous.terms_of_closing
        return _terms(self.before.text if self.before else "")

    @cached_property
    def terms_of_closing(self) -> set[str]:
        return _terms(self.closing.text if self.closing else "")

    @cached_property
    def terms_of_reply(self) -> set[str]:
        return self.terms_of_closing | term_set(self.opening)

    @cached_property
    def terms_written_down(self) -> set[str]:
        edits = [edit for call in self.calls for edit in call.edits if edit.file.endswith(_PROSE)]
        return _terms(" ".join(edit.new[:3000] for edit in edits))

    @cached_property
    def terms_of_edits(self) -> set[str]:
        return _terms(" ".join(edit.new[:1500] for call in self.calls for edit in call.edits))


def _terms(text: str) -> set[str]:
    return term_set(text[:_READ_AT_MOST])


def exchanges(session: Session) -> list[Exchange]:
    found: list[Exchange] = []
    before: Event | None = None
    interrupted = False
    for event, loudness in zip(session.events, salience.score(session.events), strict=True):
        if event.speaker is Speaker.PERSON and event.act is Act.INTERRUPT:
            interrupted = True
        elif event.speaker is Speaker.PERSON:
            found.append(Exchange(event, loudness, len(found), before, interrupted, found[-1] if found else None))
            interrupted = False
            if event.act is Act.SAY:
                before = None  # a second "yes" accepts nothing more
        elif event.speaker is Speaker.AGENT:
            if event.act in (Act.SAY, Act.PLAN) and event.text:
                before = event
            if found:
                found[-1].work.append(event)
    return found
