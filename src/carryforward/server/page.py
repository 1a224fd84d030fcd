"""The web page behind tokens. A browser signs in once, and its cookie is then checked as the token is."""

from functools import partial
from urllib.parse import parse_qs, quote

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send

from carryforward.entries.entry import Author
from carryforward.server.admitting import UnknownTokenError
from carryforward.server.door import Door, body_of
from carryforward.store.access import ForbiddenError, Role
from carryforward.team.messages import Token
from carryforward.web import app as web
from carryforward.web import rendering
from carryforward.web.visit import Visitor

COOKIE = "carry-token"
_COOKIE_SECONDS = 30 * 24 * 3600


def routes(door: Door) -> list[BaseRoute]:
    return [
        Route("/", partial(_front, door), methods=["GET", "POST"]),
        Mount("/static", StaticFiles(packages=[("carryforward.web", "static")])),
        Route("/projects/{project}", lambda request: RedirectResponse(_address(request.path_params["project"]))),
        Mount("/projects/{project}", _Guarded(door)),
    ]


class _Guarded:
    def __init__(self, door: Door) -> None:
        self._door = door
        self._page = web.build(lambda request: request.state.visitor)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        request.state.logged["route"] = "page"
        by_cookie = "authorization" not in request.headers
        try:
            secret = request.cookies.get(COOKIE, "") if by_cookie else None
            caller = await self._door.admit(request, request.path_params["project"], secret)
            if by_cookie:
                _require_own_form(request)
        except (UnknownTokenError, ForbiddenError) as error:
            return await _signing_in(error, told=bool(secret) or not by_cookie)(scope, receive, send)
        role, author = caller.token.role, Author(caller.author.authority, caller.token.person, "web")
        projects = {name: _address(name) for name in caller.token.projects}
        request.state.visitor = Visitor(
            caller.space, author, role.covers(Role.WRITE), role.covers(Role.REVIEW), projects=projects
        )
        return await self._page(scope, receive, send)


async def _front(door: Door, request: Request) -> Response:
    """Signs in, signs out, and lists the token's projects."""
    secret = request.cookies.get(COOKIE, "")
    try:
        if request.method == "POST":
            _require_own_form(request)
            form = parse_qs((await body_of(request, 1)).decode("utf-8", "replace"))
            secret = form.get("token", [""])[0].strip()
        token = (await door.admit(request, None, secret)).token if secret else None
    except (UnknownTokenError, ForbiddenError) as error:
        return _signing_in(error, told=True)
    if request.method != "POST":
        return _shown(200, token, "")
    response = RedirectResponse(_address(token.projects[0]) if token and len(token.projects) == 1 else "/", 303)
    secure = request.headers.get("origin", "").startswith("https:")  # what the browser sees, whatever proxy is between
    response.set_cookie(COOKIE, secret, _COOKIE_SECONDS if token else 0, httponly=True, secure=secure, samesite="lax")
    return response


def _require_own_form(request: Request) -> None:
    """A browser adds the cookie by itself, also when another website makes the request."""
    if request.method in ("GET", "HEAD"):
        return
    site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin", "")
    if not (site == "same-origin" if site else origin.partition("://")[2] == request.headers.get("host")):
        raise ForbiddenError("This page takes no requests from other websites.")


def _signing_in(error: Exception, *, told: bool) -> Response:
    return _shown(401 if isinstance(error, UnknownTokenError) else 403, None, str(error) * told)


def _shown(status: int, token: Token | None, message: str) -> Response:
    text = rendering.render("signing_in.html", token=token, message=message, address=_address)
    return HTMLResponse(text, status, web.HEADERS)


def _address(project: str) -> str:
    return f"/projects/{quote(project, safe='')}/"
