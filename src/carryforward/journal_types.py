"""Every type of journal record, for code that meets rows of any type."""

from carryforward.distill.model import answered
from carryforward.entries import requests, writes
from carryforward.privacy import tombstone
from carryforward.recall.notes import note
from carryforward.repository import observed
from carryforward.store import records, usage
from carryforward.store.records import Change

_MODULES = (answered, note, observed, records, requests, tombstone, usage, writes)


def change_types() -> dict[str, type[Change]]:
    """By stored name."""
    found = (kind for module in _MODULES for kind in vars(module).values() if isinstance(kind, type))
    return {kind.__name__: kind for kind in found if issubclass(kind, Change) and kind is not Change}
