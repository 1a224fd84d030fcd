"""A transcript as every reader hands it over: who really spoke, and on which lines."""

from datetime import datetime
from enum import StrEnum

from msgspec import Struct


class Speaker(StrEnum):
    PERSON = "person"
    AGENT = "agent"
    # Text in the person's seat that they did not type: a script, a parent agent, a skill's body, a summary.
    MACHINE = "machine"


class Act(StrEnum):
    SAY = "say"
    ANSWER = "answer"  # the person's answer to one structured question
    REJECT = "reject"  # the person refused a tool call or plan; the text is their words, if any
    INTERRUPT = "interrupt"
    PLAN = "plan"  # the agent's plan
    APPROVE = "approve"  # the person approved the plan just before
    TODO = "todo"  # the agent's whole to-do list as it now stands, one "[ ] item" or "[x] item" a line
    CALL = "call"  # a tool call, with its result
    SUMMARY = "summary"  # written at compaction; it restates earlier turns


# What is worth saying of a turn besides who spoke.
ACT_LABELS = {
    Act.ANSWER: "answers a question",
    Act.REJECT: "rejects a tool call",
    Act.INTERRUPT: "interrupts",
    Act.PLAN: "plans",
    Act.APPROVE: "approves the plan",
    Act.TODO: "updates its to-do list",
    Act.CALL: "calls a tool",
    Act.SUMMARY: "summarises",
}


class Edit(Struct, frozen=True):
    """One replacement in a file. `old` is empty where the file was written whole."""

    file: str
    old: str
    new: str


class Call(Struct, kw_only=True):
    name: str
    command: str = ""  # a shell command line, or a short form of the arguments
    shell: bool = False
    read: tuple[str, ...] = ()
    changed: tuple[str, ...] = ()
    edits: tuple[Edit, ...] = ()
    failed: bool = False  # true as well when the person refused it
    output: str = ""  # its start and end; the archive has all of it


class Event(Struct, kw_only=True):
    speaker: Speaker
    act: Act = Act.SAY
    text: str = ""
    line: int  # 1-based, in the file as it was read
    end_line: int
    # The same in every file that repeats this event (a fork, a resume, a second export), and unique otherwise.
    id: str = ""
    time: datetime | None = None  # aware, in UTC
    name: str = ""  # of the speaker, where the format has one
    branch: str = ""
    question: str = ""  # what an ANSWER answers
    detail: str = ""  # what the option that an ANSWER chose was described as
    call: Call | None = None
    # It did what a person's turn does, but a script or a stranger wrote it. Its speaker is MACHINE.
    stand_in: bool = False

    @property
    def is_prompt(self) -> bool:
        """Whether it set the agent to work, whoever wrote it."""
        return self.act is Act.SAY and (self.speaker is Speaker.PERSON or self.stand_in)

    @property
    def words(self) -> str:
        """The text as it is shown and quoted: an answer makes no sense without its question."""
        return f"{self.question} {self.text}" if self.question else self.text


class Problem(Struct, frozen=True):
    """Something wrong with a file, or with one line of it."""

    cause: str
    line: int | None = None
    source: str = ""

    def __str__(self) -> str:
        return f"{self.source}:{self.line}: {self.cause}" if self.line else f"{self.source}: {self.cause}"


class Session(Struct, kw_only=True):
    format: str
    events: list[Event]
    id: str = ""  # the agent's own, where the format has one
    started: datetime | None = None
    cwd: str = ""
    remote: str = ""
    moves: list[tuple[int, str]] = []  # each line from which the prompts are typed in another folder, and that folder
    parents: list[str] = []  # the ids of the sessions that it was forked from, or that started it
    # A subagent's log or a scripted run: having no human turn is expected.
    scripted: bool = False
    problems: list[Problem] = []

    @property
    def has_person(self) -> bool:
        return any(event.speaker is Speaker.PERSON and event.text for event in self.events)
