"""Puts a replica together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from anyio import to_thread
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from carryforward.errors import CarryError
from carryforward.server import answers, page
from carryforward.server.api import OPERATIONS, PROJECT
from carryforward.server.door import Door
from carryforward.server.operation import Operation, describe
from carryforward.server.request_log import RequestLog
from carryforward.server.tools import Tools
from carryforward.store import jobs
from carryforward.store.database import Database

# Each may hold two connections, and PostgreSQL allows 100 by default.
_THREADS = 16


def create(home: Path, database: Database) -> Starlette:
    door, description = Door(home, database), describe(OPERATIONS)
    tools = Tools(door)
    by_path: dict[str, dict[str, Operation]] = {}
    for operation in OPERATIONS:
        by_path.setdefault(operation.path, {})[operation.method] = operation
    routes: list[BaseRoute] = [
        *(Route(path, partial(_answer, door, ones), methods=list(ones)) for path, ones in by_path.items()),
        Route(f"{PROJECT}/mcp", tools),
        *page.routes(door),
        # These three need no token, and say nothing of any project.
        Route("/openapi.json", lambda _: answers.as_json(description)),
        Route("/healthz", _alive),
        Route("/readyz", partial(_ready, database)),
    ]
    app = Starlette(
        routes=routes,
        middleware=[Middleware(RequestLog)],
        exception_handlers=dict.fromkeys((CarryError, HTTPException), answers.refusal),
        lifespan=lambda _: _running(tools),
    )
    app.router.redirect_slashes = False
    return app


@asynccontextmanager
async def _running(tools: Tools) -> AsyncIterator[None]:
    to_thread.current_default_thread_limiter().total_tokens = _THREADS
    async with tools.running():
        yield


async def _alive(_request: Request) -> Response:
    """Needs no thread, so a busy replica still answers."""
    return answers.as_json({"status": "ok"})


async def _answer(door: Door, by_method: dict[str, Operation], request: Request) -> Response:
    return await by_method["GET" if request.method == "HEAD" else request.method].answer(door, request)


def _ready(database: Database, _request: Request) -> Response:
    with database.reading() as connection:
        return answers.as_json({"status": "ok", "queued_projects": jobs.waiting(connection)})
