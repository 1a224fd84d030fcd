"""Extraction, done once a transcript and cached."""

from functools import cache
from pathlib import Path

from msgspec import Struct

import carryforward
from carryforward import config
from carryforward.distill.extract import extract
from carryforward.pipeline.preparing import parsed_weights
from carryforward.pipeline.reading import reopen
from carryforward.pipeline.workspace import Workspace
from carryforward.records.archive import Transcript
from carryforward.records.digest import Digest
from carryforward.records.errors import CarryError
from carryforward.records.history import History
from carryforward.records.session import Session
from carryforward.store import archive, digests
from carryforward.text import fingerprint

_PACKAGE = Path(carryforward.__file__).parent
SHIPPED_WEIGHTS = _PACKAGE / "distill" / "weights.json"
# A change to any of these can change what is extracted.
_EXTRACTING_CODE = ("records/**/*.py", "readers/**/*.py", "distill/**/*.py", "terms.py", "text.py", "automaton.py")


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
            missing = [known for known in archive.every(connection, space.project) if known.live]
        for transcript in missing:
            if transcript.id not in found:
                # In one transaction, so that a file that grows meanwhile does not keep the digest of its old text.
                with space.database.writing() as connection:
                    session = reopen(transcript, archive.text_of(connection, transcript))
                    found[transcript.id] = self.digest(transcript, session)
                    digests.put(connection, transcript, self.version, found[transcript.id])
        return History(found.values())


@cache
def _code_version() -> str:
    """From the source itself: an install from git changes without a new version number."""
    files = sorted(path for pattern in _EXTRACTING_CODE for path in _PACKAGE.glob(pattern))
    return fingerprint(carryforward.__version__, *(path.read_text(encoding="utf-8") for path in files))
