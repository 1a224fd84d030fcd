"""Memory for coding agents that selects what the next session needs."""

# Hooks import this package before every prompt, so it loads nothing, not even `typing`, until asked.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from carryforward.errors import CarryError
    from carryforward.memory import Memory

__all__ = ["CarryError", "Memory"]
__version__ = "0.2.0"

_MODULES = {"Memory": "carryforward.memory", "CarryError": "carryforward.errors"}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(_MODULES[name]), name)
