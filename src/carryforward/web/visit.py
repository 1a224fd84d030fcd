"""One request to the page: who is asking, about which project, and how to answer them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar
from urllib.parse import quote, urlencode

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from carryforward.edits import dismissing, guarding
from carryforward.entries.entry import Author, Entry
from carryforward.errors import CarryError
from carryforward.project import lookup, withheld
from carryforward.project.workspace import Workspace
from carryforward.recall import briefing
from carryforward.recall.brief import next_session
from carryforward.review import approval
from carryforward.web import rendering

_PER_PAGE = 40
# They belong to one notice, and are left out of every link made from this address.
_ONCE = ("done", "change", "at")
T = TypeVar("T")


class NotFoundError(CarryError):
    """The address names nothing that the project has."""


@dataclass(frozen=True)
class Visitor:
    space: Workspace
    author: Author
    may_write: bool = True
    may_review: bool = True
    owns_all: bool = False  # the other projects of this store are theirs too

    @property
    def may_rule(self) -> bool:
        """Approving, rejecting, restoring and undoing need the person's authority."""
        return self.may_write and self.may_review and self.author.is_person


@dataclass(frozen=True)
class Page(Generic[T]):
    items: Sequence[T]
    number: int
    last: int


@dataclass(frozen=True)
class Visit:
    request: Request
    visitor: Visitor
    form: Mapping[str, str]

    @property
    def space(self) -> Workspace:
        return self.visitor.space

    @cached_property
    def waiting(self) -> int:
        """How many things wait for review. An error page is shown even when the store cannot be read."""
        try:
            conflicts = approval.conflicts(self.space.entries())
            return len(approval.proposals(self.space)) + len(conflicts) + len(withheld.requests(self.space))
        except (CarryError, OSError):
            return 0

    @property
    def here(self) -> str:
        """This address within the page, for a form to come back to."""
        if self.request.method == "POST":
            return self.came_from
        return self._this_address()

    @property
    def came_from(self) -> str:
        """What the form says, if that is an address within the page."""
        back = self.form.get("back", "")
        inside = back.startswith("/") and back.isprintable() and not any(part in back for part in ("//", "\\", "/."))
        return back if inside else "/"

    def entry(self) -> Entry:
        """The one that the address names."""
        if found := lookup.by_id(self.space.entries(), self.part("id")):
            return found
        raise NotFoundError("This project has no such entry. It may have been forgotten.")

    def carried(self, entries: Sequence[Entry]) -> set[str]:
        """The ids of those that are in the brief."""
        return {entry.id for entry in briefing.brief(self.space, entries).items}

    def outcome(self) -> str:
        """What the next session gets of the entry that was just changed, or in place of the hand-over."""
        if self.asked("done") == "dismissed":
            return dismissing.next_session(self.space)
        entries = self.space.entries()
        entry = next((one for one in entries if one.id == self.asked("at")), None)
        if entry and self.asked("done") == "guarded":
            return guarding.next_session(entry)
        return next_session(entry, briefing.brief(self.space, entries)) if entry else ""

    def part(self, name: str) -> str:
        return str(self.request.path_params.get(name, ""))

    def asked(self, name: str) -> str:
        return self.request.query_params.get(name, "")

    def number(self, name: str) -> int:
        """0 where it is missing or is no number."""
        text = self.asked(name)
        return int(text) if text.isascii() and text.isdigit() and len(text) < 13 else 0

    def url(self, path: str = "/", **query: object) -> str:
        return self.url_of(_address(path, query))

    def url_of(self, address: str) -> str:
        """For an address within the page that is quoted already, and may have a query."""
        return quote(self._root) + address

    def turned_to(self, number: int) -> str:
        return self.url_of(self._this_address(page=number))

    def paged(self, items: Sequence[T], size: int = _PER_PAGE, showing: int = 0) -> Page[T]:
        """The page that was asked for, or else the one with item number `showing`."""
        last = max(1, -(-len(items) // size))
        number = min(last, self.number("page") or showing // size + 1)
        return Page(items[(number - 1) * size : number * size], number, last)

    def render(self, template: str, status: int = 200, **shown: object) -> Response:
        return HTMLResponse(rendering.render(template, visit=self, **shown), status)

    def done(self, what: str, *, change: str = "", entry: str = "", to: str = "") -> Response:
        """Goes back to where the form was, with a notice. `change` is the id by which to undo it."""
        address = to or self.came_from
        notice = urlencode({name: value for name, value in zip(_ONCE, (what, change, entry), strict=True) if value})
        return RedirectResponse(self.url_of(f"{address}{'&' if '?' in address else '?'}{notice}"), 303)

    def _this_address(self, **changed: object) -> str:
        query = {name: value for name, value in self.request.query_params.items() if name not in _ONCE}
        return _address(self.request.scope["path"].removeprefix(self._root), query | changed)

    @property
    def _root(self) -> str:
        return str(self.request.scope.get("root_path", ""))


def _address(path: str, query: Mapping[str, object]) -> str:
    given = urlencode({name: value for name, value in query.items() if value})
    return quote(path) + (f"?{given}" if given else "")
