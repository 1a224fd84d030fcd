"""Entries: listed, plotted, one by one, and as a key's history."""

from collections import Counter, defaultdict

from starlette.responses import Response

from carryforward.edits import scoping
from carryforward.entries import timeline
from carryforward.entries.entry import Entry
from carryforward.kinds import Authority, Kind, Status
from carryforward.project import lookup
from carryforward.recall.explain import explain
from carryforward.web import charts
from carryforward.web.visit import NotFoundError, Visit

_MOST_DOTS = 600
_MOST_QUOTES = 10
_QUOTING, _AGENTS = ("add", "support"), (Authority.AGENT, Authority.ACCEPTED)
_STATES = ("active", "dropped", "superseded", "archived", "proposed")


def listing(visit: Visit) -> Response:
    entries, kind = visit.space.entries(), visit.asked("kind")
    state = visit.asked("state") if visit.asked("state") in _STATES else _STATES[0]
    in_state = {name: [entry for entry in entries if _is(entry, name)] for name in _STATES}
    kinds = Counter(entry.kind for entry in in_state[state])
    return visit.render(
        "entries.html",
        page=visit.paged([entry for entry in in_state[state] if kind in ("", entry.kind)]),
        states={name: len(found) for name, found in in_state.items() if found or name == state},
        kinds={one: kinds[one] for one in Kind if kinds[one]},
        state=state,
        kind=kind,
        carried=visit.carried(entries),
    )


def entry(visit: Visit) -> Response:
    shown = visit.entry()
    return visit.render(
        "entry.html",
        entry=shown,
        explained=explain(visit.space, shown.id),
        may_take=visit.may_scope and scoping.may_take(visit.space, shown, visit.visitor.author),
        agents_words={step.ref for step in shown.steps if step.step in _QUOTING and step.author.authority in _AGENTS},
        own_cues="bring_when" in shown.by_hand,
        page=visit.paged(shown.provenance, _MOST_QUOTES),
    )


def plot(visit: Visit) -> Response:
    entries = visit.space.entries()
    carried = visit.carried(entries)
    active = [entry for entry in entries if entry.status is Status.ACTIVE]
    shown = sorted(active, key=lambda one: (one.id not in carried, -max(one.carry_value, one.salience)))[:_MOST_DOTS]
    by_gap = sorted(shown, key=lambda one: one.carry_value - one.salience)
    return visit.render(
        "map.html",
        dots=charts.dots(shown[::-1], carried),
        total=len(active),
        carried=carried,
        quiet=[one for one in reversed(by_gap) if one.carry_value > one.salience and one.id in carried][:4],
        loud=[one for one in by_gap if one.salience > one.carry_value and one.id not in carried][:4],
    )


def keys(visit: Visit) -> Response:
    held: dict[str, list[Entry]] = defaultdict(list)
    entries = visit.space.entries()
    for one in entries:
        if one.key:
            held[one.key].append(one)
    # A line with no key has a history too, once something has replaced it.
    unkeyed = [(one.id, [one]) for one in entries if not one.key and one.supersedes and not one.superseded_by]
    ranked = sorted(held.items(), key=lambda item: (-len(item[1]), item[0]))
    return visit.render("keys.html", page=visit.paged([*ranked, *unkeyed]))


def history(visit: Visit) -> Response:
    entries, key = visit.space.entries(), visit.part("key")
    start = [found] if (found := lookup.by_id(entries, key)) else timeline.keyed(entries, key)
    if not (versions := timeline.lineage(entries, start)):
        raise NotFoundError("This project has no such key.")
    page = visit.paged(versions[::-1])
    title = (found.key or "One line's history") if found else key
    return visit.render("timeline.html", title=title, page=page, spans=charts.spans(page.items, visit.space.now()))


def _is(one: Entry, state: str) -> bool:
    return one.kept is False and one.status is Status.ACTIVE if state == "dropped" else one.status == state
