"""The stored state of a project's fold. It is a file in the cache, so forgetting removes it."""

from collections.abc import Sequence
from contextlib import suppress

import cramjam
import msgspec

from carryforward.entries.draft import Drafts
from carryforward.entries.fold import Folded, fold
from carryforward.entries.steps import Signed
from carryforward.project.workspace import Workspace
from carryforward.store import packing
from carryforward.store.files import write_whole

_FILE = "folded.json.zst"


def onto_stored(space: Workspace, steps: Sequence[Signed], version: str) -> Drafts:
    """With the project's lock held. A state that another `version` of the code left is not used."""
    path, stored = space.cache / _FILE, None
    with suppress(OSError, msgspec.DecodeError, cramjam.DecompressionError):
        made_by, _, body = packing.unpack([path.read_bytes()]).partition(b"\n")
        stored = msgspec.json.decode(body, type=Folded) if made_by == version.encode() else None
    checksum = stored.checksum if stored else ""
    folded = fold(steps, stored)
    if folded.checksum != checksum:
        write_whole(path, bytes(cramjam.zstd.compress(b"%b\n%b" % (version.encode(), msgspec.json.encode(folded)), 1)))
    return folded.drafts


def discard(space: Workspace) -> None:
    (space.cache / _FILE).unlink(missing_ok=True)
