"""A project's index as it is read: its three parts, and how far they have followed the store."""

from pathlib import Path

import msgspec
from msgspec import Struct
from tantivy import tantivy

from carryforward import __version__
from carryforward.recall.index.text_index import BAG, TEXT, TextIndex

FOLDER, STATE = "search", "state.json"
# An index of any other version is built again. The number goes up with a change to what is indexed.
VERSION = f"5, carryforward {__version__}, {tantivy.__version__}"


class State(Struct):
    version: str
    seq: int = 0  # the last change that it has followed
    store: str = ""  # what else had to be true of the store, for a read that does not open it


class IndexReader:
    def __init__(self, folder: Path, state: State, *, create: bool = False) -> None:
        self.folder, self.state = folder, state
        self.talk = TextIndex(folder / "talk", TEXT, create=create)  # the dialogue, and entries
        self.output = TextIndex(folder / "output", BAG, create=create)  # tool calls and machine text
        self.episodes = TextIndex(folder / "episodes", BAG, create=create)


def saved_state(folder: Path) -> State | None:
    """None where there is no index that this version can read."""
    try:
        state = msgspec.json.decode((folder / STATE).read_bytes(), type=State)
    except (OSError, ValueError):
        return None
    return state if state.version == VERSION else None


def is_damage(error: BaseException) -> bool:
    # A panic in Rust arrives as a class that cannot be imported, and that is not an Exception.
    return isinstance(error, ValueError | OSError) or type(error).__name__ == "PanicException"
