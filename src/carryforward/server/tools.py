"""MCP over streamable HTTP: the tools of `carry mcp`, with no session, each call from its own token's seat."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from contextvars import ContextVar
from functools import wraps
from typing import Any

from mcp.server.transport_security import TransportSecuritySettings
from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from carryforward.mcp import server
from carryforward.pipeline.workspace import Workspace
from carryforward.records.archive import Project
from carryforward.records.errors import CarryError, UnavailableError
from carryforward.records.team import Role
from carryforward.server.answers import UNAVAILABLE
from carryforward.server.door import Caller, Door
from carryforward.server.limits import MEGABYTE

_CALLER: ContextVar[Caller] = ContextVar("caller")


class Tools:
    def __init__(self, door: Door) -> None:
        self._door = door
        # Describing the tools is slow, so it is done once, on a workspace that no call ever uses.
        nobody = Workspace(door.home, door.database, Project("", ""), named=True)
        made = server.serving(
            (_for_the_caller(tool, hints.read_only_hint), hints) for tool, hints in server.tools(nobody)
        )
        # A rebound name gains a page nothing here: every request needs a token, which no browser adds by itself.
        unguarded = TransportSecuritySettings(enable_dns_rebinding_protection=False)
        made.streamable_http_app(
            json_response=True, stateless_http=True, max_request_body_size=MEGABYTE, transport_security=unguarded
        )
        self._sessions = made.session_manager

    def running(self) -> AbstractAsyncContextManager[None]:
        return self._sessions.run()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        mark = _CALLER.set(await self._door.admit(request, request.path_params["project"]))
        try:
            await self._sessions.handle_request(scope, receive, send)
        finally:
            _CALLER.reset(mark)


def _for_the_caller(described: Callable[..., str], only_reads: bool | None) -> Callable[..., str]:
    @wraps(described)
    def call(**arguments: Any) -> str:
        caller = _CALLER.get()
        caller.require(Role.READ if only_reads else Role.WRITE)
        tool = next(tool for tool, _ in server.tools(caller.space) if tool.__name__ == described.__name__)
        try:
            return tool(**arguments)
        except UnavailableError:
            raise CarryError(UNAVAILABLE) from None

    return call
