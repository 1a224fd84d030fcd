"""How large a request may be, and how often a token may make one."""

import math
import threading
import time
from collections.abc import Callable
from typing import Annotated

from msgspec import Meta, Struct
from starlette.requests import Request

from carryforward.errors import CarryError

MEGABYTE = 2**20


class ServerSettings(Struct, forbid_unknown_fields=True):
    upload_mb: Annotated[int, Meta(ge=1)] = 64
    requests_per_minute: Annotated[int, Meta(ge=1)] = 600


class TooLargeError(CarryError):
    pass


class TooOftenError(CarryError):
    def __init__(self, limit: int, seconds: int) -> None:
        super().__init__(f"This token may make {limit} requests a minute. Try again in {seconds} s.")
        self.seconds = seconds


class Rate:
    """A bucket for each token, which holds a minute's requests and refills evenly. Each replica counts for itself."""

    def __init__(self, per_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._size, self._clock = per_minute, clock
        self._buckets: dict[str, tuple[float, float]] = {}
        self._lock = threading.Lock()

    def spend(self, token: str) -> None:
        with self._lock:
            now = self._clock()
            left, then = self._buckets.get(token, (self._size, now))
            left = min(self._size, left + (now - then) * self._size / 60)
            if left < 1:
                raise TooOftenError(self._size, math.ceil((1 - left) * 60 / self._size))
            self._buckets[token] = left - 1, now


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
