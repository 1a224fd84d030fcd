"""Narrows a search by time, agent, kind and file."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from typing import Self

import msgspec
from msgspec import Struct
from tantivy import FieldType, Filter, Query, TextAnalyzerBuilder, Tokenizer

from carryforward.entries.entry import Ref
from carryforward.episodes.episode import Source
from carryforward.errors import CarryError
from carryforward.kinds import Kind
from carryforward.recall.index.reader import IndexReader
from carryforward.recall.index.text_index import SCHEMA, any_of
from carryforward.transcripts.times import typed_day

ENTRY = "entry"
KINDS = (ENTRY, *Kind, *Source)
Moment = str | date | None


class _Cited(Struct):
    """Of an episode, no more than is needed to name it."""

    ref: Ref


class Filters(Struct, frozen=True):
    since: datetime | None = None
    until: datetime | None = None  # not included
    agent: str = ""  # the start of a transcript format's name
    kind: str = ""
    file: str = ""  # any run of whole parts of a path

    @classmethod
    def given(
        cls,
        since: Moment = None,
        until: Moment = None,
        agent: str | None = None,
        kind: str | None = None,
        file: str | None = None,
    ) -> Self:
        """As a person writes them: `until` includes the day that it names."""
        kind = (kind or "").strip().casefold().replace("-", "_")
        if kind and kind not in KINDS:
            raise CarryError(f"There is no kind {kind!r}. The kinds are {', '.join(KINDS)}.")
        return cls(_moment(since), _moment(until, end=True), agent or "", kind, file or "")

    def conditions(self, index: IndexReader) -> list[Query]:
        found = [any_of("kind", [self.kind])] if self.kind else []
        if self.since or self.until:
            since, until = (int(time.timestamp()) if time else None for time in (self.since, self.until))
            found.append(Query.range_query(SCHEMA, "time", FieldType.Integer, since, until, True, until is None))
        if self.agent:
            start = "[-_]".join(re.findall(r"[^\W_]+", self.agent.casefold()[:40])) or "-"
            found.append(Query.regex_query(SCHEMA, "agent", f"{start}.*"))
        if self.file:
            found.append(_about(self.file, index))
        return found


def _about(file: str, index: IndexReader) -> Query:
    """Entries that name the file, and the passages of episodes that read or changed it."""
    analyzer = TextAnalyzerBuilder(Tokenizer.simple()).filter(Filter.lowercase()).build()
    parts = analyzer.analyze(file.encode("utf-8", "replace").decode())
    named = Query.phrase_query(SCHEMA, "file", [*parts]) if len(parts) > 1 else any_of("file", parts)
    refs = (msgspec.msgpack.decode(body, type=_Cited).ref for body in index.episodes.bodies(named).values())
    return named.or_should_match(any_of("episode", (str(Ref(ref.name, ref.first)) for ref in refs)))


def _moment(given: Moment, *, end: bool = False) -> datetime | None:
    if not given:
        return None
    text = given.strip() if isinstance(given, str) else given.isoformat()
    if len(text) > len("2026-06-21"):
        with suppress(ValueError):
            time = datetime.fromisoformat(text)
            return time if time.tzinfo else time.replace(tzinfo=UTC)
    day = typed_day(text)
    if end and day == date.max:
        raise CarryError(f"{text!r} is too far ahead. Leave it out to search up to now.")
    return datetime(day.year, day.month, day.day, tzinfo=UTC) + timedelta(days=end)
