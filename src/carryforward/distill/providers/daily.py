"""The daily cap, which all processes and projects of a home share."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from carryforward.distill.providers.model import Reply, Schema, Service, Terms, UnpaidError
from carryforward.hook import disk
from carryforward.text import tokens

_ANSWER = 4  # an answer takes about a quarter of the tokens of its prompt


class Booking(NamedTuple):
    day: str
    tokens: int


@dataclass(frozen=True)
class Capped:
    home: Path
    cap: int
    service: Service

    def terms(self) -> Terms:
        return self.service.terms()

    def ask(self, prompt: str, schema: Schema | None = None) -> Reply:
        booking = book(self.home, self.cap, size := tokens(prompt))
        try:
            reply = self.service.ask(prompt, schema)
        except UnpaidError:
            settle(self.home, booking, 0)
            raise
        settle(self.home, booking, (reply.input_tokens or size) + (reply.output_tokens or tokens(reply.text)))
        return reply


def book(home: Path, cap: int, size: int) -> Booking:
    """Before the prompt is sent, so that calls at the same time count each other, and one that is killed counts."""
    booking = Booking(_today(), size + size // _ANSWER)
    _add(home, booking.day, booking.tokens, within=cap)
    return booking


def settle(home: Path, booking: Booking, spent: int) -> None:
    _add(home, booking.day, spent - booking.tokens)


def spent_today(home: Path) -> int:
    return _spending(home).get(_today(), 0)


def left(home: Path, cap: int) -> int:
    """The tokens that may still be spent today."""
    return max(0, cap - spent_today(home))


def reached(cap: int) -> UnpaidError:
    return UnpaidError(f"Stopped at the daily cap of {cap:,} tokens on {_today()} (`daily_tokens` under [model]).")


def _add(home: Path, day: str, amount: int, within: int | None = None) -> None:
    with FileLock(home / "locks" / "model-spending.lock"):
        total = _spending(home).get(day, 0) + amount
        if within is not None and total > within:
            raise reached(within)
        # A call that ends after midnight was booked to the day before.
        saved = day != _today() or disk.save(_file(home), {day: max(0, total)})
        if within is not None and not saved:
            raise UnpaidError(f"No model is called while {_file(home)} cannot be written: it counts the cost.")


def _today() -> str:
    return date.today().isoformat()


def _file(home: Path) -> str:
    return disk.live(str(home), "model-spending.json")


def _spending(home: Path) -> dict[str, int]:
    found = disk.load(_file(home))
    return {day: spent for day, spent in found.items() if isinstance(spent, int)} if isinstance(found, dict) else {}
