"""Keeps the local page to the person who started it."""

import secrets

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

HOST = "127.0.0.1"
_NAMES = (HOST, "localhost")
_SAFE_METHODS = ("GET", "HEAD")


class Guard:
    """The token is the first part of every path. A cookie would also be sent to every other server on this machine."""

    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app, self._token = app, token
        self._hosts = {f"{name}:{port}" for name in _NAMES} | set(_NAMES if port == 80 else ())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        if refusal := self._refusal(scope):
            await PlainTextResponse(refusal, 403, {"X-Content-Type-Options": "nosniff"})(scope, receive, send)
            return
        root = f"/{self._token}"
        path = scope["path"] + "/" * (scope["path"] == root)
        await self._app({**scope, "root_path": root, "path": path}, receive, send)

    def _refusal(self, scope: Scope) -> str:
        headers, reads = Headers(scope=scope), scope["method"] in _SAFE_METHODS
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if not scope.get("client") or scope["client"][0] != HOST:
            return "This page answers only on this machine."
        # Another website's name can be made to lead here, and then its scripts could read the answers.
        if host not in self._hosts:
            return "This page answers only at its own address."
        if origin != f"http://{host}" and (origin is not None or not reads):
            return "This page takes no requests from other websites."
        if headers.get("sec-fetch-site", "none") not in ("same-origin", "none") and not _is_a_link(headers, reads):
            return "This page takes no requests from other websites."
        given = scope["path"].lstrip("/").partition("/")[0]
        if not secrets.compare_digest(given.encode("utf-8", "replace"), self._token.encode()):
            return "Open the address that `carry ui` printed. It is different at each run."
        return ""


def _is_a_link(headers: Headers, reads: bool) -> bool:
    """A terminal or a notebook in a browser opens the printed address from a site of its own."""
    return reads and headers.get("sec-fetch-dest") == "document"
