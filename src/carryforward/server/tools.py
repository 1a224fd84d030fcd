"""MCP over streamable HTTP: the tools of `carry mcp`, with no session, each call with its own token's access."""

from collections.abc import Iterator
from contextlib import AbstractAsyncContextManager, contextmanager
from contextvars import ContextVar

from mcp.server.transport_security import TransportSecuritySettings
from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from carryforward.errors import CarryError, UnavailableError
from carryforward.mcp import server
from carryforward.server.answers import UNAVAILABLE
from carryforward.server.door import MEGABYTE, Caller, Door
from carryforward.store.access import Role

_CALLER: ContextVar[Caller] = ContextVar("caller")


class Tools:
    def __init__(self, door: Door) -> None:
        self._door = door
        made = server.build(lambda: _CALLER.get().space, _as_the_caller, for_a_team=True)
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


@contextmanager
def _as_the_caller(only_reads: bool) -> Iterator[None]:
    _CALLER.get().require(Role.READ if only_reads else Role.WRITE)
    try:
        yield
    except UnavailableError:  # its own words name the database
        raise CarryError(UNAVAILABLE) from None
