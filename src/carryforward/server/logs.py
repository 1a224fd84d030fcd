"""The log: one line of JSON an event. It has no memory text, so no path, query, body or error message goes into it."""

import json
import logging
import sys
import traceback
from datetime import UTC, datetime
from pathlib import Path

LOGGER = logging.getLogger("carryforward.server")
# The web server's own lines on starting and stopping, and why it could not, quote no request.
_TRUSTED = "uvicorn.error"


def event(name: str, **fields: object) -> None:
    LOGGER.info(name, extra={"fields": fields})


def failure(error: BaseException) -> dict[str, object]:
    """Its type and where it was raised. Its message may quote what somebody wrote."""
    frames = traceback.extract_tb(error.__traceback__)[-8:]
    return {"error": type(error).__name__, "at": [f"{Path(one.filename).name}:{one.lineno}" for one in frames]}


def start() -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Lines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("carryforward").setLevel(logging.DEBUG)  # at which the page reports its bugs


class _Lines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {"time": datetime.fromtimestamp(record.created, UTC).isoformat("T", "milliseconds")}
        if record.name == LOGGER.name:
            line |= {"event": record.msg, **getattr(record, "fields", {})}
        else:
            line |= {"event": record.levelname.lower(), "from": f"{record.name}:{record.lineno}"}
            line |= {"message": record.getMessage().partition("\n")[0]} if record.name == _TRUSTED else {}
        if record.exc_info and record.exc_info[1]:
            line |= failure(record.exc_info[1])
        return json.dumps(line)
