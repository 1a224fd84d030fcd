"""One tantivy index. There are three, so that tool output does not decide which words of the dialogue are rare."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from pathlib import Path

import tantivy
from tantivy import FieldType, Occur, Query

from carryforward.index import words

TEXT, NEAR, FAR, SPEAKER = "text", "near", "far", "speaker"
_ANALYZER = "words"
_WRITER_BYTES = 50_000_000


class Shelves(StrEnum):
    TALK = "talk"  # the dialogue, and entries
    OUTPUT = "output"  # tool calls and machine text
    EPISODES = "episodes"


@dataclass
class Card:
    """One document. Only its body and its events can be read back."""

    key: str
    owner: str  # the transcript's name, or the entry's id
    body: bytes
    text: str
    near: str = ""  # its closest context, such as the question that it answers
    far: str = ""
    speaker: str = ""
    episode: str = ""
    time: datetime | None = None
    agents: Sequence[str] = ()
    kinds: Sequence[str] = ()
    files: Sequence[str] = ()
    events: Sequence[str] = ()


@dataclass(frozen=True)
class Filters:
    since: datetime | None = None
    until: datetime | None = None  # not included
    agent: str = ""  # the start of a transcript format's name
    kinds: tuple[str, ...] = ()  # any of them
    file: str = ""  # any run of whole parts of a path


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field(TEXT, tokenizer_name=_ANALYZER)
    for name in (NEAR, FAR, SPEAKER):
        builder.add_text_field(name, tokenizer_name=_ANALYZER, index_option="freq")
    for name in ("key", "owner", "episode", "agent", "kind", "event"):
        builder.add_text_field(name, stored=name in ("owner", "event"), tokenizer_name="raw", index_option="basic")
    builder.add_text_field("file")
    builder.add_integer_field("time", indexed=True, fast=True)
    builder.add_bytes_field("body", stored=True)
    return builder.build()


SCHEMA = _schema()


class Shelf:
    """tantivy raises ValueError for whatever is wrong with its files."""

    def __init__(self, folder: Path, *, create: bool) -> None:
        if create:
            folder.mkdir(parents=True)
        self._index = tantivy.Index(SCHEMA, str(folder)) if create else tantivy.Index.open(str(folder))
        self._index.config_reader("manual")
        self._index.register_tokenizer(_ANALYZER, words.analyzer())
        self._searcher = self._index.searcher()

    def __len__(self) -> int:
        return self._searcher.num_docs

    @contextmanager
    def writing(self) -> Iterator[tantivy.IndexWriter]:
        writer = self._index.writer(_WRITER_BYTES, 1)
        try:
            yield writer
            writer.commit()
        finally:
            writer.wait_merging_threads()
        self._index.reload()
        self._searcher = self._index.searcher()

    def frequency(self, term: str, name: str = TEXT) -> int:
        return self._searcher.doc_freq(name, term)

    def rarity(self, term: str, name: str = TEXT) -> float:
        """BM25's inverse document frequency."""
        holding = min(self.frequency(term, name), len(self))
        return math.log(1 + (len(self) - holding + 0.5) / (holding + 0.5))

    def starting_with(self, prefix: str, most: int) -> list[str]:
        return [term for term, _ in self._searcher.terms_with_prefix(TEXT, prefix, limit=most)]

    def best(self, query: Query, most: int) -> list[tuple[float, tantivy.Document]]:
        hits = self._searcher.search(query, max(1, min(most, len(self))), count=False).hits
        return [(score, self._searcher.doc(address)) for score, address in hits]

    def holding(self, name: str, values: Iterable[str]) -> list[tantivy.Document]:
        return [document for _, document in self.best(any_of(name, values), len(self))]


def document(card: Card) -> tantivy.Document:
    made = tantivy.Document()
    for name, text in ((TEXT, card.text), (NEAR, card.near), (FAR, card.far), (SPEAKER, card.speaker)):
        if text:
            made.add_text(name, words.indexed(text))
    labels = {"key": [card.key], "owner": [card.owner], "episode": [card.episode], "agent": card.agents}
    for name, values in (labels | {"kind": card.kinds, "event": card.events, "file": card.files}).items():
        for value in values:
            made.add_text(name, value)
    if card.time:
        made.add_integer("time", int(card.time.timestamp()))
    made.add_bytes("body", card.body)
    return made


def any_of(name: str, values: Iterable[str]) -> Query:
    return Query.term_set_query(SCHEMA, name, list(values))


def narrowed(query: Query, *conditions: Query) -> Query:
    """The conditions choose documents, and leave their scores alone."""
    musts = [query, *(Query.const_score_query(condition, 0) for condition in conditions)]
    return Query.boolean_query([(Occur.Must, must) for must in musts]) if conditions else query


def without(query: Query, owner: str) -> Query:
    return query.and_must_not_match(any_of("owner", [owner]))


def conditions(filters: Filters) -> list[Query]:
    found = [any_of("kind", filters.kinds)] if filters.kinds else []
    if filters.since or filters.until:
        since, until = (int(time.timestamp()) if time else None for time in (filters.since, filters.until))
        found.append(Query.range_query(SCHEMA, "time", FieldType.Integer, since, until, include_upper=until is None))
    if filters.agent:
        start = "[-_]".join(re.findall(r"[^\W_]+", filters.agent.casefold()[:40])) or "-"
        found.append(Query.regex_query(SCHEMA, "agent", f"{start}.*"))
    if filters.file:
        builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple()).filter(tantivy.Filter.lowercase())
        parts = builder.build().analyze(filters.file.encode("utf-8", "replace").decode())
        found.append(Query.phrase_query(SCHEMA, "file", [*parts]) if len(parts) > 1 else any_of("file", parts))
    return found
