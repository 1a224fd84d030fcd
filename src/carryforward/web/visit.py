"""One request to the page: who is asking, about which project, and how to answer them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, TypeVar
from urllib.parse import quote, urlencode

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from carryforward.entries.clearance import is_to_be_asked
from carryforward.entries.entry import Author, Entry
from carryforward.errors import CarryError
from carryforward.project import lookup, withheld
from carryforward.project.workspace import Workspace
from carryforward.recall import briefing, reach
from carryforward.recall.brief import left_out_in_doubt
from carryforward.review import approval, conflicts
from carryforward.store import archive
from carryforward.web import outcomes, rendering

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
    projects: Mapping[str, str] = field(default_factory=dict)  # on a team's server, the address of each of theirs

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

    @property
    def on_a_server(self) -> bool:
        """A team's. Guards, hand-overs and metrics are each person's own, on their laptop."""
        return self.space.database.access is not None

    @property
    def may_scope(self) -> bool:
        return self.visitor.may_write and self.visitor.author.is_person

    @property
    def may_share(self) -> bool:
        return self.may_scope and not self.stays_here

    @cached_property
    def stays_here(self) -> str:
        """Why no change reaches the team, if none does."""
        return reach.ONLY_READS if reach.only_reads(self.space) else ""

    def require_a_laptop(self, things: str) -> None:
        if self.on_a_server:
            raise NotFoundError(f"{things} are each person's own. Run `carry ui` on your laptop for yours.")

    def undecided(self, entries: Sequence[Entry]) -> list[Entry]:
        """The lines that wait for the person to say whether their team gets them."""
        return list(filter(is_to_be_asked, entries)) if self.space.has_a_team and self.may_share else []

    @cached_property
    def waiting(self) -> int:
        """How many things wait for review. An error page is shown even when the store cannot be read."""
        try:
            entries = self.space.entries()
            asked = [*approval.proposals(self.space), *withheld.requests(self.space), *left_out_in_doubt(entries)]
            return len(asked) + len(conflicts.every(entries)) + len(self.undecided(entries))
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

    def owners(self) -> dict[str, str]:
        """On a team's server, whose each session is, by its name."""
        with self.space.database.reading() as connection:
            found = archive.every(connection, self.space.project) if self.on_a_server else []
        return {one.name: f"{one.owner}'s agent" if one.by_agent else one.owner for one in found}

    def notice(self) -> str:
        """Of the change that led to this page, if one did."""
        done = self.asked("done")
        return outcomes.message(self.space, done, self.asked("at").split(",")) if done in outcomes.DONE else ""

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

    def done(self, what: str, *, change: str = "", about: Sequence[str] = (), to: str = "") -> Response:
        """Goes back to where the form was, with a notice. `change` is the id by which to undo it."""
        address, targets = to or self.came_from, ",".join(about[: outcomes.MOST_NAMED])
        notice = urlencode({name: value for name, value in zip(_ONCE, (what, change, targets), strict=True) if value})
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
