"""Turns whatever goes wrong in a command into a line and an exit status."""

import os
import sys
from collections.abc import Callable

from carryforward.cli import output
from carryforward.errors import CarryError

FAILED, INTERRUPTED = 1, 130


def guarded(command: Callable[[], int]) -> int:
    output.prepare()
    try:
        status = command()
        sys.stdout.flush()
    except BrokenPipeError:
        output.give_up()
        return 0  # the reader has all that it wanted, as with `| head`
    except KeyboardInterrupt:
        output.give_up()
        output.warn("\nInterrupted.")
        return INTERRUPTED
    except Exception as error:
        if os.environ.get("CARRY_DEBUG") and not isinstance(error, CarryError | OSError):
            raise
        output.give_up()
        output.warn(f"carry: {_explain(error)}")
        return FAILED
    return status


def _explain(error: Exception) -> str:
    if isinstance(error, CarryError):
        return str(error)
    if isinstance(error, OSError):
        cause = error.strerror or str(error)
        return f"{error.filename}: {cause}" if error.filename else cause
    return f"unexpected {type(error).__name__}: {error}. This is a bug; set CARRY_DEBUG=1 to see where."
