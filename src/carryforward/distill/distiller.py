"""What the two distillers have in common."""

from collections.abc import Iterator
from typing import Protocol

from msgspec.structs import replace

from carryforward.claims import parsing
from carryforward.claims.claim import Scope
from carryforward.entries.digest import Form, Statement
from carryforward.entries.draft import Drafts
from carryforward.entries.entry import Author
from carryforward.entries.history import History
from carryforward.entries.steps import AnyStep, Signed


class Distiller(Protocol):
    steps: list[Signed]  # what the sessions said, each at the time when it was said

    def ratings(self, drafts: Drafts) -> Iterator[Signed]:
        """Once the steps are folded: how each of its entries is best worded, and what it is worth today."""
        ...


def said(step: AnyStep, statement: Statement, author: Author, history: History) -> Signed:
    """The step, at the moment of the statement that it rests on. That may be from another project."""
    number = history.index.get(statement.session, -1)
    time = statement.span.time or (history.sessions[number].started if number >= 0 else None)
    place = number, statement.position
    return Signed(step=step, author=author, time=time, place=place, ref=statement.span.ref, statement=statement)


def with_claim(statement: Statement) -> Statement:
    """Extraction reads keys only in the person's turns. A lasting answer, proposal or report may have one too."""
    if statement.claim or statement.form is Form.SAID:
        return statement
    found = parsing.of_text(statement.text)
    # "I" in anybody else's words is not the person.
    is_usable = found and found.scope is Scope.PROJECT
    return replace(statement, claim=replace(found, standing=False)) if found and is_usable else statement
