"""Extraction, done once a transcript and cached."""

from functools import cache, lru_cache
from pathlib import Path

from msgspec import Struct

import carryforward
from carryforward import config, watchlist
from carryforward.decoding import decode
from carryforward.distill.rules import digests
from carryforward.distill.rules.digests import pack_digest, unpack_digest
from carryforward.distill.rules.extract import extract
from carryforward.distill.rules.weights import SHIPPED_WEIGHTS, Weights
from carryforward.entries.digest import Digest
from carryforward.entries.history import History
from carryforward.errors import CarryError, UnreadableError
from carryforward.project import withheld
from carryforward.project.workspace import Workspace
from carryforward.records.session import Session
from carryforward.store import archive, packing
from carryforward.store.rows import Transcript
from carryforward.text import fingerprint
from carryforward.transcripts import reading

_PACKAGE = Path(carryforward.__file__).parent
# A change to any of these can change what is extracted.
_EXTRACTING_CODE = (
    *("transcripts/**/*.py", "distill/rules/*.py", "episodes/*.py", "claims/*.py", "text/*.py"),
    *(
        "records/*.py",
        "entries/entry.py",
        "entries/digest.py",
        "entries/card.py",
        "hook/actions.py",
        "hook/failures.py",
        "decoding.py",
        "kinds.py",
        "own_words.py",
    ),
)


class ScoringSettings(Struct, forbid_unknown_fields=True):
    weights: str = ""


class Extractor:
    def __init__(self, home: Path) -> None:
        named = config.section(home, "scoring", ScoringSettings).weights
        path = Path(named).expanduser() if named else SHIPPED_WEIGHTS
        watchlist.file(path)
        try:
            source = decode(path.read_bytes())
            self.weights = _parsed(source)
        except (OSError, ValueError, UnreadableError) as error:
            raise CarryError(f"The weights in {path} cannot be used: {error}") from None
        self.version = fingerprint(_code_version(), source)

    def digest(self, transcript: Transcript, session: Session) -> Digest:
        return extract(session, transcript, self.weights)

    def history(self, space: Workspace) -> History:
        """The project's sessions. What another version extracted, or nothing did, is read again from the archive."""
        with space.database.reading() as connection:
            found = digests.current(connection, space.project, self.version)
            missing = [
                known for known in archive.every(connection, space.project) if known.live and known.id not in found
            ]
        return History([*found.values(), *(self._extract_again(space, transcript) for transcript in missing)])

    def _extract_again(self, space: Workspace, transcript: Transcript) -> Digest:
        # In one transaction, so that a file that grows meanwhile does not keep the digest of its old text.
        with space.database.writing() as connection:
            data = packing.unpack(archive.chunks_of(connection, transcript).values())
            packed = pack_digest(self.digest(transcript, reading.reopen(transcript, data)))
            digests.drop(connection, transcript)
            digests.add(connection, transcript, self.version, packed)
        return unpack_digest(packed)


@cache
def _code_version() -> str:
    """From the source itself: an install from git changes without a new version number."""
    files = sorted(path for pattern in _EXTRACTING_CODE for path in _PACKAGE.glob(pattern))
    return fingerprint(carryforward.__version__, *(path.read_text(encoding="utf-8") for path in files))


@lru_cache(maxsize=1)
def _parsed(text: str) -> Weights:
    return Weights.parse(text)


def shown_history(space: Workspace) -> History:
    """The project's sessions, as any read may show them."""
    return withheld.without(space, Extractor(space.home).history(space))
