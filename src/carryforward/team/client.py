"""Calls a team's server."""

import time
from contextlib import suppress
from typing import TypeVar
from urllib.parse import quote

import msgspec

from carryforward.errors import CarryError, UnavailableError
from carryforward.team.messages import PROTOCOL, PROTOCOL_HEADER
from carryforward.text import shorten

T = TypeVar("T")
_ANSWER_SECONDS, _CONNECT_SECONDS = 120, 3
_TOO_OFTEN, _MOST_PAUSES, _LONGEST_PAUSE = 429, 5, 60
# About this request alone. After any other status, nothing that is sent next would fare better.
_REFUSALS = (400, 409, 413)
WHO = "/v1/me"


class ServerRefusalError(CarryError):
    """Sending the same again would not help."""

    def __init__(self, reason: str, status: int) -> None:
        super().__init__(reason)
        self.status = status


class Client:
    def __init__(self, url: str, secret: str, project: str = "") -> None:
        import httpx2  # most commands on a connected laptop only read

        self.url, self._project, self._agreed = url, project, False
        self._errors = (httpx2.HTTPError, httpx2.InvalidURL)
        self._http = httpx2.Client(
            headers={
                "Authorization": f"Bearer {secret}",
                "Content-Type": "application/json",
                PROTOCOL_HEADER: PROTOCOL,
            },
            timeout=httpx2.Timeout(_ANSWER_SECONDS, connect=_CONNECT_SECONDS),
        )

    def close(self) -> None:
        self._http.close()

    def get(self, path: str, shape: type[T]) -> T:
        return self._call("GET", path, None, shape)

    def post(self, route: str, body: object, shape: type[T]) -> T:
        if route != "pull" and not self._agreed:  # another version would store what it could not read in full
            self.get(WHO, object)
        path = f"/v1/projects/{quote(self._project, safe='')}/{route}"
        return self._call("POST", path, msgspec.json.encode(body), shape)

    def _call(self, method: str, path: str, body: bytes | None, shape: type[T]) -> T:
        try:
            for _ in range(_MOST_PAUSES):  # a long history is more than a minute's requests
                if (answer := self._http.request(method, self.url + path, content=body)).status_code != _TOO_OFTEN:
                    break
                time.sleep(min(_number(answer.headers.get("Retry-After", "")) or 1, _LONGEST_PAUSE))
        except self._errors as error:
            raise UnavailableError(f"{self.url} cannot be reached: {str(error) or type(error).__name__}.") from None
        reason = f"{self.url} did not answer as this version's server does (HTTP {answer.status_code})."
        with suppress(msgspec.DecodeError, KeyError):
            if answer.status_code == 200:
                theirs = answer.headers.get(PROTOCOL_HEADER, "")
                self._agreed = theirs == PROTOCOL
                if self._agreed:
                    return msgspec.json.decode(answer.content, type=shape)
                msgspec.json.decode(answer.content)  # what is not even JSON is no server of ours, of any version
                raise UnavailableError(upgrade_advice(laptop=PROTOCOL, server=theirs))
            reason = shorten(msgspec.json.decode(answer.content, type=dict[str, str])["error"], 400)
        if answer.status_code in _REFUSALS:
            raise ServerRefusalError(reason, answer.status_code)
        raise UnavailableError(reason)


def upgrade_advice(*, laptop: str, server: str) -> str:
    """For two protocols that differ. Version 0.1.0 names none."""
    if _number(laptop) > _number(server):
        older, newer, advice = "The team's server", "this laptop", "Have the server upgraded"
    else:
        older, newer, advice = "This laptop", "the team's server", "Upgrade the laptop"
    return f"{older} runs an older version of carryforward than {newer}. {advice}; your changes wait until then."


def _number(header: str) -> float:
    return float(header) if header.isdecimal() else 0
