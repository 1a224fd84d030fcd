"""The records in the hook's files. The hook itself imports this only while its types are checked."""

from typing import NotRequired, TypedDict


class Header(TypedDict):
    """What one project's prebuilt table says of itself."""

    watched: dict[str, str]  # the files that it was built from and a person may edit, each with its stamp
    note: str  # the [hooks] setting
    withheld: int  # how many entries a request to forget keeps back
    undecided: NotRequired[int]  # how many wait for the person to say whether their team gets them
    doubted: NotRequired[int]  # how many are left out because the person may have taken them back
    control: NotRequired[float]  # the share of sessions that are given nothing


class Line(TypedDict):
    """An entry, ready to be injected."""

    id: str
    text: str
    retired: NotRequired[bool]  # then the text is its retraction
    constraint: NotRequired[bool]
    known_to: NotRequired[list[str]]  # clients whose instruction files already say it
    said_in: NotRequired[list[str]]  # the sessions in which it was last said
    until: NotRequired[str]  # the last day on which it holds
    while_branches: NotRequired[list[str]]  # it ends when one of these is gone
    only_on: NotRequired[list[str]]  # branch globs
    never: NotRequired[list[str]]  # do_not_bring_when


class GuardRow(Line):
    """Its text has the person's words and their source."""

    edits: list[str]  # globs
    runs: list[str]  # patterns


class Cueing(TypedDict):
    """The trained weights that are applied at the prompt, in log-odds. The others are part of the table's rows."""

    triggers: float  # of how many of an entry's triggers fired
    prompt: dict[str, float]  # of the prompt's own signals
    least: float  # what the best entry needs
    least_to_follow: float  # ... and then the others


class Opening(TypedDict):
    """One client's brief."""

    text: str  # without the fence
    ids: list[str]
    standing: NotRequired[str]  # the part of the text that is instructions and skills


class Piece(TypedDict):
    """A card, ready to be handed over."""

    id: str
    session: str  # the agent's own id
    agent: str
    ref: str
    ended: float  # 0 where the transcript has no times
    branch: str
    folder: str
    text: str  # empty once it is dismissed
    short: str  # leaves room for what is added as it is served
    unfinished: bool
    merged: bool


class Job(TypedDict):
    client: str
    session: str
    folder: str
    project: str  # its id, where the hook could tell
    transcript: str  # empty where there is nothing to capture, and the prebuilt files are all that is wanted
    ended: NotRequired[bool]  # the session is over
    turn: NotRequired[bool]  # no more than a turn of it is
    began: NotRequired[float]  # the times of a turn
    until: NotRequired[float]
    process: NotRequired[int]  # the agent's
    stamp: NotRequired[str]  # of the transcript, when an unfinished turn was last picked up


class LogLine(TypedDict):
    """A line of a session's log. It holds no words: those stay in the store, where forgetting reaches them."""

    read: str  # one of the reads and marks that `log` names
    time: float
    items: NotRequired[dict[str, list[int]]]  # each entry's id or episode's ref, and checksums of what triggered it
    wording: NotRequired[dict[str, int]]  # a checksum of each line as it was given
    behind: NotRequired[bool]  # a newer brief was still being built
    lines: NotRequired[int]  # how many of the log's lines are in the journal
    tokens: NotRequired[int]  # of one answer, under the mark `injected`
    withheld: NotRequired[bool]  # the session's side of the control, under the mark `drawn`


class LastCapture(TypedDict):
    """How the worker last fared with one client."""

    captured: float  # when it last succeeded
    error: str
    unread: bool  # the error is about a transcript's format, so only a capture that succeeds clears it
