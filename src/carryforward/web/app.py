"""The page as an application that works under any path prefix. It lets everyone in: put a guard in front."""

import logging
from collections.abc import Awaitable, Callable
from pathlib import Path
from urllib.parse import parse_qsl

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from carryforward.errors import CarryError, InvalidError
from carryforward.store.access import ForbiddenError
from carryforward.tree.browsing import MissingError
from carryforward.web.views import asking, brief, changes, entries, metrics, review, sessions, tree
from carryforward.web.visit import NotFoundError, Visit, Visitor

View = Callable[[Visit], Response]
_READS: dict[str, View] = {
    "/": brief.brief,
    "/map": entries.plot,
    "/entries": entries.listing,
    "/entries/{id}": entries.entry,
    "/keys": entries.keys,
    "/keys/{key:path}": entries.history,
    "/tree": tree.browse,
    "/tree/{path:path}": tree.browse,
    "/sessions": sessions.listing,
    "/sessions/{name}": sessions.conversation,
    "/review": review.queue,
    "/guards": review.guards,
    "/log": review.log,
    "/search": asking.search,
    "/try": asking.task,
    "/metrics": metrics.overview,
    "/metrics/replay": metrics.replay,
    "/metrics/{figure}": metrics.figure,
}
_WRITES: dict[str, View] = {
    "/entries": changes.add,
    "/entries/{id}/keep": changes.keep,
    "/entries/{id}/text": changes.reword,
    "/entries/{id}/triggers": changes.triggers,
    "/entries/{id}/scope": changes.scope,
    "/entries/{id}/guard": changes.guard,
    "/entries/{id}/archive": changes.archive,
    "/entries/{id}/restore": changes.restore,
    "/handovers/{id}/dismiss": changes.dismiss,
    "/review/{id}": review.answer,
    "/conflicts/{id}": review.settle,
    "/log/{id}/undo": review.undo,
}
_LARGEST_FORM = 1_000_000  # bytes
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    # With no-referrer, a browser would also hide the Origin of our own forms.
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def build(identify: Callable[[Request], Visitor]) -> Starlette:
    """`identify` runs in a thread for each request, and may raise HTTPException. Its workspace is not closed here."""

    def endpoint(view: View, *, writes: bool = False) -> Callable[[Request], Awaitable[Response]]:
        async def respond(request: Request) -> Response:
            visitor = await run_in_threadpool(identify, request)
            response = await run_in_threadpool(_answer, view, Visit(request, visitor, await _form(request)), writes)
            response.headers.update(HEADERS)
            return response

        return respond

    return Starlette(
        routes=[
            *(Route(path, endpoint(view)) for path, view in _READS.items()),
            *(Route(path, endpoint(view, writes=True), methods=["POST"]) for path, view in _WRITES.items()),
            Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
            Route("/{rest:path}", endpoint(_nowhere)),
        ]
    )


def _answer(view: View, visit: Visit, writes: bool) -> Response:
    if writes and not visit.visitor.may_write:
        return visit.render("error.html", 403, message="You can read this memory, but not change it.")
    try:
        return view(visit)
    except (NotFoundError, MissingError) as error:
        status, message = 404, str(error)
    except ForbiddenError as error:
        status, message = 403, str(error)
    except CarryError as error:
        status, message = 400, error.summary if isinstance(error, InvalidError) else str(error)
    except OSError as error:
        status, message = 500, f"The memory's files could not be used: {error.strerror or error}."
    except Exception as error:
        logging.getLogger("carryforward").debug("The page failed", exc_info=True)
        status, message = 500, f"Unexpected {type(error).__name__}. This is a bug; set CARRY_DEBUG=1 to see where."
    return visit.render("error.html", status, message=message, failed=status == 500)


async def _form(request: Request) -> dict[str, str]:
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > _LARGEST_FORM:
            raise HTTPException(413, f"A form can hold {_LARGEST_FORM:,} bytes at most.")
    return dict(parse_qsl(body.decode("utf-8", "replace"), keep_blank_values=True))


def _nowhere(visit: Visit) -> Response:
    raise NotFoundError("There is no page at this address.")
