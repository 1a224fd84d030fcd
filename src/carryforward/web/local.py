"""Serves one project's page on loopback."""

import os
import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import uvicorn
from starlette.requests import Request

from carryforward.errors import CarryError
from carryforward.tree.mirroring import take_edits
from carryforward.web.app import build
from carryforward.web.guard import HOST, Guard
from carryforward.web.listening import listen
from carryforward.web.visit import Visitor


def serve(visitor: Visitor, port: int, ready: Callable[[str], None]) -> None:
    """Until it is interrupted. `ready` is given the address. With port 0, any free one is taken."""
    try:
        listener = listen(HOST, port)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise CarryError(f"Port {port} cannot be used: {cause}. Give another, or leave --port out.") from None
    with listener:
        token, port = secrets.token_urlsafe(18), listener.getsockname()[1]
        guarded = Guard(build(partial(_up_to_date, visitor)), token, port)
        # No access log: each line of it would hold the token.
        settings = uvicorn.Config(
            guarded, log_level="critical", access_log=False, lifespan="off", ws="none", proxy_headers=False
        )
        ready(f"http://{HOST}:{port}/{token}/")
        uvicorn.Server(settings).run([listener])


def _up_to_date(visitor: Visitor, _: Request) -> Visitor:
    """The person may have saved a file of the tree since the last request. A fault will show in the view itself."""
    with suppress(CarryError, OSError):
        take_edits(visitor.space)
    return visitor
