"""Extraction, done once a transcript and cached."""

from functools import cache, lru_cache, partial
from itertools import zip_longest
from pathlib import Path

from msgspec import Struct

import carryforward
from carryforward import config, watchlist
from carryforward.decoding import decode
from carryforward.distill import parallel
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
_FOR_A_WORKER = 3_000_000  # bytes of the archive that make one more process worth its start


class ScoringSettings(Struct, forbid_unknown_fields=True):
    weights: str = ""


class Extracted(Struct):
    digest: bytes
    of: int  # the checksum of the chunks


class Extractor:
    def __init__(self, home: Path) -> None:
        named = config.section(home, "scoring", ScoringSettings).weights
        path = Path(named).expanduser() if named else SHIPPED_WEIGHTS
        watchlist.file(path)
        try:
            self.source = decode(path.read_bytes())
            self.weights = parsed_weights(self.source)
        except (OSError, ValueError, UnreadableError) as error:
            raise CarryError(f"The weights in {path} cannot be used: {error}") from None
        self.version = fingerprint(_code_version(), self.source)

    def digest(self, transcript: Transcript, session: Session) -> Digest:
        return extract(session, transcript, self.weights)

    def history(self, space: Workspace) -> History:
        """The project's sessions. What another version extracted, or nothing did, is read again from the archive."""
        with space.database.reading() as connection:
            found = digests.current(connection, space.project, self.version)
            missing = [
                known for known in archive.every(connection, space.project) if known.live and known.id not in found
            ]
            sizes = archive.sizes(connection, space.project) if len(missing) > 1 else {}
        size = sum(sizes.get(transcript.id, 0) for transcript in missing)
        with parallel.WorkerPool(parallel.workers_for(size, _FOR_A_WORKER)) as pool:
            stored = ((transcript, _chunks_of(space, transcript)) for transcript in missing)
            done = pool.attempts(partial(extract_stored, self.source), stored if pool.size else ())
            for transcript, attempt in zip_longest(missing, done):
                found[transcript.id] = self._extract_again(space, transcript, attempt)
        return History(found.values())

    def _extract_again(self, space: Workspace, transcript: Transcript, attempt: Extracted | None) -> Digest:
        # In one transaction, so that a file that grows meanwhile does not keep the digest of its old text.
        with space.database.writing() as connection:
            chunks = archive.chunks_of(connection, transcript)
            if not attempt or attempt.of != packing.checksum(chunks):
                attempt = extract_stored(self.source, (transcript, chunks))
            digests.drop(connection, transcript)
            digests.add(connection, transcript, self.version, attempt.digest)
        return unpack_digest(attempt.digest)


def _chunks_of(space: Workspace, transcript: Transcript) -> packing.Chunks:
    with space.database.reading() as connection:
        return archive.chunks_of(connection, transcript)


@cache
def _code_version() -> str:
    """From the source itself: an install from git changes without a new version number."""
    files = sorted(path for pattern in _EXTRACTING_CODE for path in _PACKAGE.glob(pattern))
    return fingerprint(carryforward.__version__, *(path.read_text(encoding="utf-8") for path in files))


def extract_stored(weights: str, stored: tuple[Transcript, packing.Chunks]) -> Extracted:
    transcript, chunks = stored
    digest = extract(reading.reopen(transcript, packing.unpack(chunks.values())), transcript, parsed_weights(weights))
    return Extracted(pack_digest(digest), packing.checksum(chunks))


@lru_cache(maxsize=1)
def parsed_weights(text: str) -> Weights:
    return Weights.parse(text)


def shown_history(space: Workspace) -> History:
    """The project's sessions, as any read may show them."""
    return withheld.without(space, Extractor(space.home).history(space))
