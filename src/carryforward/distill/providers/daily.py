"""The daily cap, which all processes and projects of a home share."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

from filelock import FileLock

from carryforward.distill.providers.model import Reply, Schema, Service, Terms, UnpaidError
from carryforward.hook import disk
from carryforward.text import tokens

_ANSWER = 4  # an answer takes about a quarter of the tokens of its prompt


@dataclass(frozen=True)
class Capped:
    home: Path
    cap: int
    service: Service

    def terms(self) -> Terms:
        return self.service.terms()

    def ask(self, prompt: str, schema: Schema | None = None) -> Reply:
        """The cost is booked first, so that calls at the same time count each other, and one that is killed counts."""
        day, size = _today(), tokens(prompt)
        booked = size + size // _ANSWER
        self._book(day, booked, within=self.cap)
        try:
            reply = self.service.ask(prompt, schema)
        except UnpaidError:
            self._book(day, -booked)
            raise
        self._book(day, (reply.input_tokens or size) + (reply.output_tokens or tokens(reply.text)) - booked)
        return reply

    def _book(self, day: str, amount: int, within: int | None = None) -> None:
        with FileLock(self.home / "locks" / "model-spending.lock"):
            total = _spending(self.home).get(day, 0) + amount
            if within is not None and total > within:
                raise reached(within)
            # A call that ends after midnight was booked to the day before.
            saved = day != _today() or disk.save(_file(self.home), {day: max(0, total)})
            if within is not None and not saved:
                raise UnpaidError(f"No model is called while {_file(self.home)} cannot be written: it counts the cost.")


def left(home: Path, cap: int) -> int:
    """The tokens that may still be spent today."""
    return max(0, cap - _spending(home).get(_today(), 0))


def reached(cap: int) -> UnpaidError:
    return UnpaidError(f"Stopped at the daily cap of {cap:,} tokens on {_today()} (`daily_tokens` under [model]).")


def _today() -> str:
    return date.today().isoformat()


def _file(home: Path) -> str:
    return disk.live(str(home), "model-spending.json")


def _spending(home: Path) -> dict[str, int]:
    found = disk.load(_file(home))
    return {day: spent for day, spent in found.items() if isinstance(spent, int)} if isinstance(found, dict) else {}
