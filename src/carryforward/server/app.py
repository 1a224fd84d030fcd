"""Puts a replica together."""

from functools import partial
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from carryforward.records.errors import CarryError
from carryforward.server import answers, openapi, page
from carryforward.server.api import OPERATIONS, PROJECT
from carryforward.server.door import Door
from carryforward.server.operation import Operation
from carryforward.server.tools import Tools
from carryforward.store import jobs
from carryforward.store.database import Database


def create(home: Path, database: Database) -> Starlette:
    door, description = Door(home, database), openapi.describe(OPERATIONS)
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
        Route("/healthz", lambda _: answers.as_json({"status": "ok"})),
        Route("/readyz", partial(_ready, database)),
    ]
    app = Starlette(
        routes=routes,
        middleware=[Middleware(answers.Logging)],
        exception_handlers=dict.fromkeys((CarryError, HTTPException), answers.refusal),
        lifespan=lambda _: tools.running(),
    )
    app.router.redirect_slashes = False
    return app


async def _answer(door: Door, by_method: dict[str, Operation], request: Request) -> Response:
    return await by_method["GET" if request.method == "HEAD" else request.method].answer(door, request)


def _ready(database: Database, _request: Request) -> Response:
    with database.reading() as connection:
        return answers.as_json({"status": "ok", "queued_projects": jobs.waiting(connection)})
