"""Turns whatever a client or a server says of a failure into one line that a person can act on."""

import json
import re
from contextlib import suppress

from carryforward.distill.providers.model import ModelError, UnpaidError
from carryforward.privacy.redaction.redact import redact
from carryforward.text import one_line

_LONGEST = 240  # characters of the provider's own words
_MESSAGE = re.compile(r'"(?:message|detail|error|result)"\s*:\s*("(?:[^"\\]|\\.)+")')
_STATUS = re.compile(r"(?:status(?: code)?|API Error):? \(?(\d{3})\b", re.IGNORECASE)
# The first that fits, by its words or by its status. A quota and a rate limit share a status.
_CAUSES: tuple[tuple[str, tuple[int, ...], str], ...] = (
    (r"not logged in|missing bearer|(log|sign) in again|token.{0,20}(expired|revoked)", (), "it is not logged in"),
    (
        r"credit balance|(out of|insufficient|no) credit|insufficient_quota|billing details",
        (402,),
        "the account has no credit",
    ),
    (r"usage.limit|hit your .{0,30}limit|quota", (), "the plan's quota is used up for now"),
    (r"rate.limit|too many requests", (429,), "it hit a rate limit"),
    (
        r"invalid.{0,5}api.key|incorrect api key|_API_KEY|missing environment variable",
        (401,),
        "its key or login is missing or not valid",
    ),
    (
        r"too.long|out of room|context.(length|window|size)",
        (413,),
        "the prompt is too long; lower `batch_tokens` under [model]",
    ),
    (
        r"selected model|model.{0,60}(not (found|exist|supported|available))",
        (404,),
        "that model is not on offer; set `name` under [model]",
    ),
    (r"overloaded|high demand|at capacity", (503, 529), "the service is overloaded for now"),
    (
        r"connection (error|refused|failed)|(unable|failed) to connect|error sending request",
        (),
        "the server cannot be reached",
    ),
)


def explained(who: str, said: str, status: int | None = None, failed: str = "failed") -> ModelError:
    """`status` is the HTTP status, where it is known apart from what was said."""
    status = status or (int(found[1]) if (found := _STATUS.search(said)) else None)
    message = message_in(said)
    for pattern, statuses, cause in _CAUSES:
        if status in statuses or re.search(pattern, said, re.IGNORECASE):
            return UnpaidError(f"{who} {failed}: {cause}." + (f" It says: {message}" if message else ""))
    return ModelError(f"{who} {failed}" + (f": {message}" if message else "."))


def message_in(said: str) -> str:
    """One line, without the JSON around it, and without a key that it may repeat."""
    while messages := _MESSAGE.findall(said):  # a client may wrap a server's JSON in its own
        said = messages[-1][1:-1]
        with suppress(ValueError):
            said = json.loads(messages[-1], strict=False)
    return one_line(redact(said))[-_LONGEST:]


def host(url: str) -> str:
    """With its port, and without the password that a URL can hold."""
    return re.split("[/?#]", url.rpartition("://")[2])[0].rpartition("@")[2]
