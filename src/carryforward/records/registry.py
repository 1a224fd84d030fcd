"""Every type of journal record, for code that meets rows of any type."""

import pkgutil
from importlib import import_module

from carryforward import records
from carryforward.records.journal import Change


def change_types() -> dict[str, type[Change]]:
    """By stored name, whichever of their modules this process has imported so far."""
    for module in pkgutil.iter_modules(records.__path__):
        import_module(f"{records.__name__}.{module.name}")
    return {kind.__name__: kind for kind in Change.__subclasses__()}
