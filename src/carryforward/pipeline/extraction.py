"""Extraction, done once a transcript and cached."""

from functools import cache, partial
from itertools import zip_longest
from pathlib import Path

from msgspec import Struct

import carryforward
from carryforward import config
from carryforward.distill.extract import extract
from carryforward.pipeline import parallel
from carryforward.pipeline.preparing import Extracted, extract_stored, parsed_weights
from carryforward.pipeline.workspace import Workspace
from carryforward.records.archive import Transcript
from carryforward.records.digest import Digest
from carryforward.records.errors import CarryError
from carryforward.records.history import History
from carryforward.records.session import Session
from carryforward.store import archive, digests, packing
from carryforward.text import fingerprint

_PACKAGE = Path(carryforward.__file__).parent
SHIPPED_WEIGHTS = _PACKAGE / "distill" / "weights.json"
# A change to any of these can change what is extracted.
_EXTRACTING_CODE = (
    *("records/**/*.py", "readers/**/*.py", "distill/**/*.py", "pipeline/voices.py"),
    *("terms.py", "text.py", "seat.py", "automaton.py"),
)
_FOR_A_WORKER = 3_000_000  # bytes of the archive that make one more process worth its start


class ScoringSettings(Struct, forbid_unknown_fields=True):
    weights: str = ""


class Extractor:
    def __init__(self, home: Path) -> None:
        named = config.section(home, "scoring", ScoringSettings).weights
        path = Path(named).expanduser() if named else SHIPPED_WEIGHTS
        try:
            self.source = path.read_text(encoding="utf-8-sig")
            self.weights = parsed_weights(self.source)
        except (OSError, ValueError) as error:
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
        with parallel.Crew(parallel.workers_for(size, _FOR_A_WORKER)) as crew:
            stored = ((transcript, _chunks_of(space, transcript)) for transcript in missing)
            done = crew.attempts(partial(extract_stored, self.source), stored if crew.size else ())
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
        return packing.unpack_digest(attempt.digest)


def _chunks_of(space: Workspace, transcript: Transcript) -> packing.Chunks:
    with space.database.reading() as connection:
        return archive.chunks_of(connection, transcript)


@cache
def _code_version() -> str:
    """From the source itself: an install from git changes without a new version number."""
    files = sorted(path for pattern in _EXTRACTING_CODE for path in _PACKAGE.glob(pattern))
    return fingerprint(carryforward.__version__, *(path.read_text(encoding="utf-8") for path in files))
