"""What every way in shares: the token is checked, counted and logged here, and nowhere else."""

import math
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from limits import RateLimitItemPerMinute, storage, strategies
from msgspec import Meta, Struct
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from carryforward import config
from carryforward.entries.entry import Author
from carryforward.kinds import Authority
from carryforward.project.workspace import Workspace
from carryforward.server import admitting
from carryforward.server.answers import TooLargeError, TooOftenError
from carryforward.store.access import ForbiddenError, Role
from carryforward.store.database import Database
from carryforward.team.messages import Token

MEGABYTE = 2**20


class ServerSettings(Struct, forbid_unknown_fields=True):
    upload_mb: Annotated[int, Meta(ge=1)] = 64
    requests_per_minute: Annotated[int, Meta(ge=1)] = 600


@dataclass(frozen=True)
class Caller:
    token: Token
    space: Workspace  # as it is from the token's caller
    upload_limit: int  # in bytes

    @property
    def author(self) -> Author:
        return Author(Authority.AGENT if self.token.agent else Authority.PERSON, self.token.person, "api")

    def require(self, role: Role, *, person: bool = False) -> None:
        if not self.token.role.covers(role):
            raise ForbiddenError(f"This needs the role {role}, and the token has {self.token.role}.")
        if person and self.token.agent:
            raise ForbiddenError("This needs a person's token, and this one is an agent's.")


class Door:
    def __init__(self, home: Path, database: Database) -> None:
        self.home, self.database = home, database
        self.settings = config.section(home, "server", ServerSettings)
        self._rate = RateLimitItemPerMinute(self.settings.requests_per_minute)
        self._limiter = strategies.MovingWindowRateLimiter(storage.MemoryStorage())  # each replica counts for itself

    async def admit(self, request: Request, project: str | None, secret: str | None = None) -> Caller:
        """By the request's bearer token, unless a secret is given."""
        if secret is None:
            scheme, _, secret = request.headers.get("authorization", "").partition(" ")
            secret = secret if scheme.lower() == "bearer" else ""
        token, space = await run_in_threadpool(admitting.admit, self.home, self.database, secret.strip(), project)
        caller = Caller(token, space, self.settings.upload_mb * MEGABYTE)
        request.state.logged.update(token=caller.token.id, project=caller.space.project.name)
        if not self._limiter.hit(self._rate, token.id):
            wait = self._limiter.get_window_stats(self._rate, token.id).reset_time - time.time()
            raise TooOftenError(self._rate.amount, max(1, math.ceil(wait)))
        return caller


async def body_of(request: Request, megabytes: int) -> bytes:
    """No more than the limit is ever held, whether or not the request states its length."""
    pieces, size = [], 0
    stated = request.headers.get("content-length", "")
    refusal = TooLargeError(f"The request is larger than {megabytes} MB, which is this route's limit.")
    if stated.isdecimal() and int(stated) > megabytes * MEGABYTE:
        raise refusal
    async for piece in request.stream():
        if (size := size + len(piece)) > megabytes * MEGABYTE:
            raise refusal
        pieces.append(piece)
    return b"".join(pieces)
