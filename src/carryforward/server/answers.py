"""Turns results and errors into responses."""

import msgspec
from msgspec import Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from carryforward.errors import CarryError, UnavailableError
from carryforward.server.admitting import UnknownTokenError
from carryforward.store.access import ForbiddenError
from carryforward.team.messages import PROTOCOL, PROTOCOL_HEADER
from carryforward.team.receiving import MismatchError


class TooLargeError(CarryError):
    pass


class OtherVersionError(CarryError):
    pass


class TooOftenError(CarryError):
    def __init__(self, limit: int, seconds: int) -> None:
        super().__init__(f"This token may make {limit} requests a minute. Try again in {seconds} s.")
        self.seconds = seconds


UNAVAILABLE = "The database cannot be reached. Send the same request again."
# The first that fits.
STATUSES: dict[type[Exception], tuple[int, str]] = {
    UnknownTokenError: (401, "No token, or an unknown or revoked one"),
    ForbiddenError: (403, "Another project's token, too low a role, or an agent's where a person's is needed"),
    MismatchError: (409, "The server does not have the start that `after` names"),
    TooLargeError: (413, "Too large"),
    # A laptop drops what is answered with 400, 409 or 413. After this it keeps its changes.
    OtherVersionError: (426, f"For `push` and `pull`: {PROTOCOL_HEADER} is missing, or is not the server's"),
    TooOftenError: (429, "Too many requests; see Retry-After"),
    UnavailableError: (503, "The database cannot be reached; send the same request again"),
    CarryError: (400, "Refused, with the reason"),
}


class Problem(Struct):
    error: str


def as_json(data: object, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    headers = {"Cache-Control": "no-store", PROTOCOL_HEADER: PROTOCOL, **(headers or {})}
    return Response(msgspec.json.encode(data), status, headers, "application/json")


def refusal(_request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return as_json(Problem(error.detail), error.status_code, dict(error.headers or {}))
    status = next(status for kind, (status, _) in STATUSES.items() if isinstance(error, kind))
    text, headers = str(error).encode("utf-8", "replace").decode(), {}
    if isinstance(error, UnknownTokenError):
        headers = {"WWW-Authenticate": "Bearer"}
    elif isinstance(error, TooOftenError):
        headers = {"Retry-After": str(error.seconds)}
    elif isinstance(error, UnavailableError):  # its own words name the database
        text, headers = UNAVAILABLE, {"Retry-After": "1"}
    return as_json(Problem(text), status, headers)
