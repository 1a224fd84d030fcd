"""The person's program that does a task with a note, and prints the reward."""

import json
import math
from contextlib import suppress
from pathlib import Path

from carryforward.distill.providers import causes, process
from carryforward.distill.providers.model import ModelError
from carryforward.errors import CarryError
from carryforward.recall.notes.note import Note
from carryforward.text import fingerprint, shorten

_LARGEST_REWARD = 1e12


class Program:
    """Each run may be a whole session of an agent, so no note is run twice, even after an interrupt."""

    def __init__(self, command: str, timeout: float, folder: Path) -> None:
        try:
            self._words = process.program(command)
        except ModelError:
            raise CarryError(f"The executor {command!r} is not a command that can be found.") from None
        self._timeout = timeout
        self._ledger = folder / f"rewards-{fingerprint(command)}.txt"
        self._known: dict[str, float] = {}
        with suppress(OSError, ValueError):
            for line in self._ledger.read_text(encoding="utf-8").splitlines():
                name, reward = line.split()
                self._known[name] = float(reward)

    def __call__(self, note: Note) -> float:
        if note.id not in self._known:
            self._known[note.id] = self._run(note)
            self._ledger.parent.mkdir(parents=True, exist_ok=True)
            with self._ledger.open("a", encoding="utf-8") as file:
                file.write(f"{note.id} {self._known[note.id]}\n")
        return self._known[note.id]

    def finish(self) -> None:
        """The program may have changed by the next training."""
        self._ledger.unlink(missing_ok=True)

    def _run(self, note: Note) -> float:
        try:
            ended = process.run(self._words, json.dumps({"task": note.task, "note": note.text}), self._timeout)
        except ModelError as error:  # which would be taken for the curator's failure
            raise CarryError(f"The executor {error}") from None
        if ended.status:
            complaint = causes.message_in(ended.err or ended.out) or "it gave no reason"
            raise CarryError(
                f"The executor `{Path(self._words[0]).name}` failed with status {ended.status}: {complaint}"
            )
        last = ended.out.rpartition("\n")[2]
        with suppress(ValueError):
            if math.fabs(reward := float(last)) <= _LARGEST_REWARD:
                return reward
        raise CarryError(f"The executor's last line must be the reward, such as 0.5, not {shorten(last, 80)!r}.")
