"""Logs each request."""

import time

from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from carryforward.server import logs
from carryforward.server.answers import Problem, as_json


class RequestLog:
    """Also the last resort for a bug, so that the web server does not log its message."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        began = time.perf_counter()
        logged: dict[str, object] = {"method": scope["method"]}
        scope.setdefault("state", {})["logged"] = logged

        async def noting(message: Message) -> None:
            if message["type"] == "http.response.start":
                logged["status"] = message["status"]
            await send(message)

        try:
            await self._app(scope, receive, noting)
        except ClientDisconnect:
            pass
        except Exception as error:
            logged |= logs.failure(error)
            if "status" not in logged:
                await as_json(Problem("This is a bug. The server's log says where."), 500)(scope, receive, noting)
        route = getattr(scope.get("route"), "path", None)
        return logs.event("request", **{"route": route, **logged}, ms=round(1000 * (time.perf_counter() - began), 1))
