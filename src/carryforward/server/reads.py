"""The four reads, the entries and the tree. Words go in a body and never in a URL, which proxies log."""

from typing import Annotated

from msgspec import Meta, Struct

from carryforward.entries.entry import Entry
from carryforward.recall import briefing, cueing, finding
from carryforward.recall.notes import outcomes
from carryforward.recall.notes.note import BUDGET, LEAST_BUDGET, MOST_BUDGET
from carryforward.recall.search import Hit
from carryforward.server.door import Caller
from carryforward.team.messages import Token
from carryforward.tree import browsing

Words = Annotated[str, Meta(max_length=100_000)]
Short = Annotated[str, Meta(max_length=1000)]


class Given(Struct):
    text: Annotated[str, Meta(description="As it is injected.")]
    items: list[Entry]


class Prompt(Struct, forbid_unknown_fields=True):
    prompt: Words


class Task(Struct, forbid_unknown_fields=True):
    task: Words
    budget: Annotated[int, Meta(ge=LEAST_BUDGET, le=MOST_BUDGET)] = BUDGET


class HandOver(Struct):
    id: str
    text: str
    sources: list[str]
    refs: list[str]


class Query(Struct, forbid_unknown_fields=True):
    query: Words
    k: Annotated[int, Meta(ge=1, le=100)] = 10
    since: Short = ""
    until: Short = ""
    agent: Short = ""
    kind: Short = ""
    file: Short = ""


class Place(Struct, forbid_unknown_fields=True):
    path: Short = ""


class Content(Struct):
    text: Annotated[str | None, Meta(description="Of a file.")] = None
    paths: Annotated[list[str] | None, Meta(description="In a folder. A folder's own ends in /.")] = None


def me(caller: Caller) -> Token:
    """Whose the token is, and what it allows."""
    return caller.token


def brief(caller: Caller) -> Given:
    """What a session opens with."""
    made = briefing.brief(caller.space, caller.space.entries())
    return Given(made.text, made.items)


def cue(caller: Caller, body: Prompt) -> Given:
    """The few entries that fit a prompt and that the brief does not hold; usually none."""
    made = cueing.cue(caller.space, body.prompt)
    return Given(made.text, made.items)


def note(caller: Caller, body: Task) -> HandOver:
    """A note for a task, cut from the entries and from the sessions that the token may read."""
    made = finding.note_as_configured(caller.space, body.task, body.budget)
    outcomes.record_delivery(caller.space, made)
    return HandOver(made.id, made.text, made.sources, made.refs)


def search(caller: Caller, body: Query) -> list[Hit]:
    """Entries, and passages of the sessions that the token may read. The filters are those of `carry search`."""
    filters = {name: getattr(body, name) for name in ("since", "until", "agent", "kind", "file")}
    return finding.search(caller.space, body.query, body.k, **filters).hits


def entries(caller: Caller) -> list[Entry]:
    """Entries of every status, highest carry value first."""
    return caller.space.entries()


def tree(caller: Caller, body: Place) -> Content:
    """A folder or a file of the tree, such as instructions/AGENTS.md or sessions/NAME/transcript.md."""
    found = browsing.Tree(caller.space)
    if found.is_folder(body.path):
        return Content(paths=[item.path + "/" * item.is_folder for item in found.list_folder(body.path)])
    return Content(text=found.read_file(body.path))
