"""Deliberate writes, and forgetting."""

from typing import Annotated

from msgspec import Meta, Struct

from carryforward.claims.claim import Scope
from carryforward.edits import scoping, writing
from carryforward.edits.writing import Receipt
from carryforward.errors import CarryError
from carryforward.forget import forgetting
from carryforward.kinds import Kind
from carryforward.server.door import Caller
from carryforward.server.reads import Short, Words

Id = Annotated[str, Meta(min_length=4, max_length=64)]


class NewEntry(Struct, forbid_unknown_fields=True):
    text: Words
    kind: Kind | None = None
    key: Short = ""
    replaces: Annotated[tuple[Id, ...], Meta(max_length=20)] = ()
    because: Annotated[Short, Meta(description="What prompted it; a reviewer reads this.")] = ""
    scope: Annotated[Scope | None, Meta(description="Only with `project` do teammates get it.")] = None


class Move(Struct, forbid_unknown_fields=True):
    id: Id
    scope: Scope


class Rewording(Struct, forbid_unknown_fields=True):
    id: Id
    text: Words
    because: Short = ""


class Retirement(Struct, forbid_unknown_fields=True):
    id: Id
    because: Short = ""


class File(Struct, forbid_unknown_fields=True):
    path: Short
    text: Words
    because: Short = ""


class Erasure(Struct, forbid_unknown_fields=True):
    words: Annotated[Words, Meta(description="Text, or an entry's id.")] = ""
    session: Annotated[Short, Meta(description="Or else a whole session, by its ref.")] = ""
    erase: Annotated[bool, Meta(description="Without it, the answer only says what would go.")] = False


class Erased(Struct):
    """What the token can see of it. The words go from teammates' private sessions too."""

    erased: bool
    entries: list[str]
    sessions: list[str]


def remember(caller: Caller, body: NewEntry) -> Receipt:
    """Writes an entry. An agent's write over a person's entry waits for review."""
    fields = {"kind": body.kind or "", "key": body.key, "because": body.because}
    return writing.remember(
        caller.space, body.text, caller.author, replaces=body.replaces, pin=False, scope=body.scope, **fields
    )


def reword(caller: Caller, body: Rewording) -> Receipt:
    """Gives an entry other words."""
    return writing.reword(caller.space, body.id, body.text, caller.author, because=body.because)


def scope(caller: Caller, body: Move) -> Receipt:
    """Shares one of the caller's entries with the team, or takes it back."""
    return scoping.move(caller.space, [body.id], body.scope, caller.author)


def archive(caller: Caller, body: Retirement) -> Receipt:
    """Retires an entry. It stays in search and notes."""
    return writing.retire(caller.space, body.id, caller.author, because=body.because)


def save(caller: Caller, body: File) -> Receipt:
    """Writes a whole file of knowledge/, instructions/ or skills/."""
    return writing.save(caller.space, body.path, body.text, caller.author, because=body.because)


def forget(caller: Caller, body: Erasure) -> Erased:
    """Erases words or a session for good, here and then on every replica and connected laptop."""
    if bool(body.words) == bool(body.session):
        raise CarryError("Give either `words` or `session`.")
    space = caller.space
    plan = forgetting.of_session(space, body.session) if body.session else forgetting.of_words(space, body.words)
    if plan.empty:
        raise CarryError("Nothing that this token can read holds those words. Whole words are matched.")
    if body.erase:
        forgetting.erase(space, plan)
    return Erased(body.erase, [entry.id for entry in plan.entries], [*plan.sessions, *plan.transcripts])
