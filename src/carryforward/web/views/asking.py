"""Search, and a place to try what a task would be given. Neither is recorded as a delivery."""

from starlette.responses import Response

from carryforward.entries.entry import by_any_id
from carryforward.recall import cueing, finding
from carryforward.text import tokens
from carryforward.web import marks
from carryforward.web.visit import Visit

_MOST_HITS, _PER_PAGE = 100, 20
_KINDS = {"": "Everything", "entry": "Entries", "person": "Your words", "agent": "The agent's", "tool": "Tools"}


def search(visit: Visit) -> Response:
    query, kind = visit.asked("q").strip(), visit.asked("kind")
    found = finding.search(visit.space, query, _MOST_HITS, kind=kind or None) if query else finding.Found([], [])
    page = visit.paged(found.hits, _PER_PAGE)
    return visit.render(
        "search.html",
        query=query,
        kind=kind,
        kinds=_KINDS,
        page=page,
        messages=found.messages,
        entries=by_any_id(visit.space.entries()),
        owners=visit.owners(),
        snippet=marks.snippet,
    )


def task(visit: Visit) -> Response:
    """The note is the extractive one: trying a task should cost nothing."""
    if not (text := visit.asked("text").strip()):
        return visit.render("try.html", text="", cue=None, note=None)
    space = visit.space
    cue, pointer, note = cueing.cue(space, text), cueing.pointer(space, text), finding.note(space, text)
    return visit.render("try.html", text=text, cue=cue, pointer=pointer, note=note, tokens=tokens(note.text))
