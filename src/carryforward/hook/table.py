"""A file of sorted `key<TAB>JSON` lines. A look-up reads a few pages of it, however many entries there are."""

from __future__ import annotations

import json
import mmap

from carryforward.hook import disk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

# The first character of a key says what its row is.
TREE = "T"  # the tree's folder, and the stamp of each file and folder in it
HEADER, OPENING, LINE, CUEING, STANDING, WORD, PHRASE, GLOBS, EPISODE, EPISODE_WORD = "HOLCSWPGEe"
GUARDS, FILE, FILE_GLOBS, FIX = "gFfX"


def dumps(rows: Mapping[str, object]) -> str:
    from msgspec.json import encode  # no hook writes a table

    return "".join([f"{key}\t{encode(rows[key]).decode()}\n" for key in sorted(rows)])


class Table:
    def __init__(self, data: mmap.mmap | bytes) -> None:
        self._data = data

    @classmethod
    def open(cls, path: str) -> Table | None:
        """None where the file is missing or damaged."""
        try:
            with open(path, "rb") as file:
                table = cls(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
            return table if table._data[-1:] == b"\n" and table.get(HEADER) else None
        except (OSError, ValueError):
            return None

    def get(self, key: str) -> Any:
        data, wanted = self._data, key.encode("utf-8", "replace") + b"\t"
        low, high = 0, len(data)
        while low < high:
            start = data.rfind(b"\n", low, (low + high) // 2) + 1 or low
            end = data.find(b"\n", start) + 1
            here = data[start : start + len(wanted)]
            if here == wanted:
                return json.loads(data[start + len(wanted) : end].decode())
            low, high = (end, high) if here < wanted else (low, start)
        return None


def is_outdated(table: Table, *, whole_tree: bool) -> bool:
    """Whether the settings, or a file of the tree, have been edited since it was built."""
    watched = table.get(HEADER)["watched"]
    if whole_tree and (tree := table.get(TREE)):
        watched |= {f"{tree[0]}/{path.rstrip('/')}": stamp for path, stamp in tree[1].items()}
    return any(disk.stamp(path) != stamp for path, stamp in watched.items())
