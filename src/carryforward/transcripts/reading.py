"""From files on disk, or text in the archive, to sessions."""

import re
import stat
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from carryforward.decoding import SAMPLE, decode, is_plain, refuse_binary
from carryforward.errors import CarryError, UnreadableError
from carryforward.privacy import private_text
from carryforward.privacy.redaction.redact import redact, redact_bytes
from carryforward.records.session import Problem, Session, Speaker
from carryforward.store.rows import Transcript, Voice
from carryforward.text import fingerprint
from carryforward.transcripts import limits, opencode_db, opencode_storage, packed
from carryforward.transcripts.registry import Bundle, read, reader_for, readers
from carryforward.transcripts.voices import attributed

# SpecStory saves a session again when its title changes, on other lines. Only the file's name tells the copies apart.
_SAVED_UNDER_MANY_NAMES = ("specstory",)
# The ids of these sessions are stored, in the archive and in tombstones, as made with no time of their own.
_KNOWN_BY_NAME_ALONE = ("cursor",)
# 2026-06-21_14-30, 20260621T143005 and the like.
_TIME_IN_NAME = re.compile(r"(?<!\d)(20\d\d)-?(\d\d)-?(\d\d)(?:[T_ -](\d\d)[-:]?(\d\d)(?:[-:]?(\d\d))?)?(?!\d)")


@dataclass
class Document:
    """One session, with the redacted text that it was read from."""

    source: str
    data: bytes  # UTF-8; as a string, one emoji would make it four times as large
    session: Session
    voice: Voice = Voice.LOG
    size: int = 0  # the bytes of its file that it stands for, where that is a plain log of this one session
    private: bool = False  # the log itself shows that all of the session is to be kept out
    withheld: list[private_text.Wordings] = field(default_factory=list)  # the private words that were taken out

    @property
    def stem(self) -> str:
        """Made from the file alone, so that refs are the same on every machine and in every order of ingest."""
        session = self.session
        opening = next((event.text for event in session.events if event.text), "")
        day = f"{session.started:%Y-%m-%d}" if session.started else "undated"
        file = [Path(self.source).name] if session.format in _SAVED_UNDER_MANY_NAMES else []
        return f"{day}-{fingerprint(session.id, opening[:200], *file, length=8)}"

    def transcript(self, name: str) -> Transcript:
        one = self.session
        return Transcript(
            name=name, session_id=one.id, source=self.source, format=one.format, started=one.started, voice=self.voice
        )

    def rewrite(self, data: bytes) -> None:
        if data != self.data:
            self.data, self.session = data, reopen(self.transcript(""), data)

    def give_voice(self, voice: Voice) -> None:
        if voice is not self.voice:
            self.voice = voice
            self.session = reopen(self.transcript(""), self.data)

    def leave_out(self, lines: Container[int]) -> None:
        self.rewrite(self.without(lines))

    def without(self, lines: Container[int]) -> bytes:
        """Empties these lines of a log with one record a line, so that the others keep their numbers."""
        rows = self.data.split(b"\n")
        head = read(readers()[self.session.format], rows[0]) if 1 in lines else None
        names_the_session = bool(head and head.id and not head.events)
        kept = (row if number not in lines else b"" for number, row in enumerate(rows, 1))
        return rows[0] * names_the_session + b"\n".join(kept)

    def screened(self) -> Self:
        """Without what the person marked as private."""
        self.private = private_text.is_whole_session(self.data, self.session)
        words = private_text.wordings(self.session)
        self.withheld += [words] if words else []
        self.withhold(words)
        return self

    def withhold(self, words: private_text.Wordings) -> None:
        for data in private_text.cleanings(self.data, words):
            if is_intact(self.transcript(""), self.data, data):
                self.rewrite(data)
                break

    @classmethod
    def of(cls, transcript: Transcript, data: bytes) -> Self:
        return cls(transcript.source, data, reopen(transcript, data), transcript.voice)


def source_of(path: Path) -> str:
    """The path as storable text, even where its bytes are not UTF-8."""
    return str(path).encode("utf-8", "replace").decode()


def documents(path: Path) -> Iterator[Document]:
    """The sessions in a file. Raises UnreadableError or OSError."""
    source = source_of(path)
    state = path.stat()
    if not stat.S_ISREG(state.st_mode):
        raise UnreadableError("not a regular file")
    if opencode_db.is_database(path):
        for label, text in ((label, redact(text)) for label, text in opencode_db.split(path)):
            yield _document(source, text.encode(), readers()["opencode"].read(text), path.name + label)
        return
    if opencode_storage.is_session(path):
        yield from documents_in(redact(opencode_storage.export(path)).encode(), source, path.name)
        return
    limits.check_file(state.st_size)
    data, problems, size = _redacted(path)
    for document in documents_in(data, source, packed.plain_name(path.name)):
        document.session.problems, problems = [*problems, *document.session.problems], []
        document.size = size
        yield document


def _redacted(path: Path) -> tuple[bytes, list[Problem], int]:
    """In UTF-8, which most files are already. A large one is never held more often than it must be."""
    with path.open("rb") as file:
        start = file.read(SAMPLE)
    if packed.is_packed(start):
        data = limits.unpacked(path.read_bytes())
    else:
        refuse_binary(start)
        data = path.read_bytes()
    size = 0 if packed.is_packed(start) else len(data)
    if not is_plain(data):
        data, size = decode(data, may_be_cut=True).encode("utf-8", "replace"), 0
    data, problems = limits.without_long_lines(data)
    return redact_bytes(data), problems, size


def documents_in(whole: bytes, source: str, name: str) -> Iterator[Document]:
    """The sessions in the redacted text of a file with this name."""
    reader = reader_for(whole)
    if not isinstance(reader, Bundle):
        yield _document(source, whole, read(reader, whole), name)
        return
    for label, text in reader.split(whole.decode()):
        yield _document(source, text.encode(), reader.read(text), name + label)


def _document(source: str, data: bytes, session: Session, name: str) -> Document:
    return Document(source, data, attributed(_completed(session, name), Voice.LOG)).screened()


def reopen(transcript: Transcript, text: str | bytes) -> Session:
    """An archived transcript, as today's reader sees it."""
    if transcript.format not in readers():
        raise CarryError(f"sessions/{transcript.name} needs the reader {transcript.format!r}, which is not installed.")
    session = read(readers()[transcript.format], text)
    session.id, session.started = transcript.session_id, transcript.started or session.started
    voice = Voice.OTHERS if transcript.by_agent else transcript.voice
    return attributed(_completed(session, Path(transcript.source).name), voice)


def is_intact(transcript: Transcript, text: str | bytes, clean: str | bytes) -> bool:
    """Erasing "assistant" or "2026" would take the speakers or the times with it."""
    try:
        was = shape(reopen(transcript, text))
        return has_shape(reopen(transcript, clean), was)
    except CarryError:
        return False


Shape = tuple[set[tuple[str, bool]], int]  # who speaks, and whether with a time; how many lines cannot be read


def shape(session: Session) -> Shape:
    spoken = (event for event in session.events if event.speaker is not Speaker.MACHINE or event.stand_in)
    return {(event.speaker, bool(event.time)) for event in spoken}, len(session.problems)


def has_shape(session: Session, was: Shape) -> bool:
    speakers, problems = shape(session)
    return was[0] <= speakers and problems <= was[1]


def _completed(session: Session, name: str) -> Session:
    """With a start where one can be told, and with ids where the format has none."""
    session.started = session.started or next((event.time for event in session.events if event.time), None)
    session.started = session.started or _time_in(name)
    start = _time_in(name) if session.format in _KNOWN_BY_NAME_ALONE else session.started
    session.id = session.id or fingerprint(name, str(start), length=16)
    repeats: Counter[str] = Counter()
    for event in session.events:
        if not event.id:
            repeats[event.text] += 1
            event.id = fingerprint(session.id, event.text, str(repeats[event.text]), length=16)
    return session


def _time_in(name: str) -> datetime | None:
    if found := _TIME_IN_NAME.search(name):
        year, month, day, hour, minute, second = (int(part or 0) for part in found.groups())
        try:
            return datetime(year, month, day, hour, minute, second, tzinfo=UTC)
        except ValueError:
            return None
    return None
