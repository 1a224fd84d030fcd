"""The server's side of an exchange with a laptop."""

from typing import Annotated

from msgspec import Meta, Struct

from carryforward.server.door import Caller
from carryforward.team import receiving
from carryforward.team.messages import News, Position, Record, Refused, Upload
from carryforward.team.receiving import Taken


class Records(Struct, forbid_unknown_fields=True):
    records: Annotated[list[Record], Meta(max_length=1000)]


def ingest(caller: Caller, body: Upload) -> Taken:
    """Archives a transcript as the token's person's. Entries follow when a worker has been at the project."""
    return receiving.take_transcript(caller.space, body, caller.upload_limit)


def push(caller: Caller, body: Records) -> list[Refused]:
    """For `carry sync`: takes a laptop's journal records, each once, and gives those that it refused."""
    return receiving.take_records(caller.space, body.records)


def pull(caller: Caller, body: Position) -> News:
    """For `carry sync`: what has changed since a position."""
    return receiving.news(caller.space, body)
