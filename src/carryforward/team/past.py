"""The writes from before a project was connected. The team gets what `carry connect` listed, and no earlier words."""

from collections.abc import Iterator
from datetime import datetime

import msgspec
from msgspec.structs import replace

from carryforward.claims.claim import Scope
from carryforward.entries import merging
from carryforward.entries.entry import Wording
from carryforward.entries.ledger import Ledger
from carryforward.entries.steps import Amend, Put, Step
from carryforward.entries.writes import Write
from carryforward.store.records import Journal
from carryforward.team import wire
from carryforward.team.messages import Record


class Past:
    def __init__(self, ledger: Ledger, connected: datetime) -> None:
        self._connected = connected
        self._files: dict[str, tuple[str, str | None]] = {}  # the last write to each, and the text that it left
        for effect in ledger.effects:
            write, step = effect.write, effect.step
            if isinstance(step, Put) and effect.authority.has_person and not write.by and write.time < connected:
                _, text = self._files.get(step.target, ("", None))
                self._files[step.target] = write.id, merging.applied(step, text)

    def as_listed(self, record: Record) -> Record | None:
        write = msgspec.convert(record.body, Write) if record.type == Write.__name__ else None
        if not write or write.time >= self._connected:
            return record
        steps = tuple(kept for step in write.steps for kept in self._steps(write, step))
        is_of_files = all(isinstance(step, Put) for step in steps)
        shown = replace(write, steps=steps, because="") if is_of_files else replace(write, steps=steps, private=True)
        return wire.packed(*Journal.row(shown)) if steps else None

    def _steps(self, write: Write, step: Step) -> Iterator[Step]:
        if isinstance(step, Put):
            last, text = self._files.get(step.target, ("", None))
            if last == write.id and text is not None:
                yield Put(target=step.target, before=None, after=text)
            return
        yield step
        if isinstance(step, Amend) and step.text and write.private is False:
            # The team's wording follows only the edits that it can see.
            yield Amend(target=step.target, scope=Scope.PROJECT, seen=Wording(step.text, step.text))
