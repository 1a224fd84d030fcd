"""One tantivy index. There are three, so that tool output does not decide which words of the dialogue are rare."""

import math
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import tantivy
from msgspec import Struct
from tantivy import FieldType, Occur, Query

from carryforward.recall.index import words

TEXT = "text"  # with the order of its words, for phrases
BAG = "bag"  # without, which takes half the room
SPEAKER, PLACE = "speaker", "place"
_ANALYZER = "words"
_WRITER_BYTES = 20_000_000  # for each of the three
_POSITIONS = 2**22  # in one owner


class Document(Struct, kw_only=True):
    """One document. Only its body and its place can be read back."""

    owner: str  # the transcript's name, or the entry's id
    position: int = 0  # neighbours in a dialogue differ by one
    body: bytes
    text: str  # as `words.indexed` gives it, and so is the speaker
    speaker: str = ""
    episode: str = ""
    time: datetime | None = None
    agents: Sequence[str] = ()
    kinds: Sequence[str] = ()
    files: Sequence[str] = ()
    events: Sequence[int] = ()


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field(TEXT, tokenizer_name=_ANALYZER)
    for name in (BAG, SPEAKER):
        builder.add_text_field(name, tokenizer_name=_ANALYZER, index_option="freq")
    for name in ("owner", "episode", "agent", "kind"):
        builder.add_text_field(name, tokenizer_name="raw", index_option="basic")
    builder.add_text_field("file")
    builder.add_integer_field("event", indexed=True)
    builder.add_integer_field(PLACE, indexed=True, fast=True)
    builder.add_integer_field("time", fast=True)
    builder.add_bytes_field("body", stored=True)
    return builder.build()


SCHEMA = _schema()


class TextIndex:
    """tantivy raises ValueError for whatever is wrong with its files."""

    def __init__(self, folder: Path, field: str, *, create: bool) -> None:
        if create:
            folder.mkdir(parents=True)
        self.field = field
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

    def document(self, document: Document) -> tantivy.Document:
        made = tantivy.Document()
        made.add_text(self.field, document.text)
        made.add_text("owner", document.owner)
        made.add_integer(PLACE, place_of(document.owner, document.position))
        made.add_bytes("body", document.body)
        if document.speaker:
            made.add_text(SPEAKER, document.speaker)
        if document.episode:
            made.add_text("episode", document.episode)
        if document.time:
            made.add_integer("time", int(document.time.timestamp()))
        for name, values in (("agent", document.agents), ("kind", document.kinds), ("file", document.files)):
            for value in values:
                made.add_text(name, value)
        for event in document.events:
            made.add_integer("event", event)
        return made

    def frequency(self, term: str, name: str = "") -> int:
        return self._searcher.doc_freq(name or self.field, term)

    def rarity(self, term: str) -> float:
        """BM25's inverse document frequency."""
        holding = min(self.frequency(term), len(self))
        return math.log(1 + (len(self) - holding + 0.5) / (holding + 0.5))

    def starting_with(self, prefix: str, most: int) -> list[str]:
        return [term for term, _ in self._searcher.terms_with_prefix(self.field, prefix, limit=most)]

    def scores(self, query: Query, most: int) -> dict[int, float]:
        """The best, by place. No document is read, so this is quick."""
        return {place: score for place, score, _ in self._hits(query, most)}

    def best(self, query: Query, most: int) -> list[tuple[int, float, bytes]]:
        """Each with its place, its score and its body."""
        hits = self._hits(query, most)
        return [(place, score, self._searcher.doc(address)["body"][0]) for place, score, address in hits]

    def bodies(self, query: Query) -> dict[int, bytes]:
        """Of all that match, by place."""
        matching = self._searcher.search(query, 1).count  # type: ignore[attr-defined]
        return {place: body for place, _, body in self.best(query, matching)}

    def _hits(self, query: Query, most: int) -> Iterator[tuple[int, float, tantivy.DocAddress]]:
        hits = self._searcher.search(query, max(1, min(most, len(self))), count=False).hits
        places = self._searcher.fast_field_values(PLACE, [address for _, address in hits])
        return ((int(place or 0), score, address) for place, (score, address) in zip(places, hits, strict=True))


def number_of(name: str) -> int:
    """40 bits that stand for a name."""
    data = name.encode("utf-8", "replace")
    return zlib.crc32(data) << 8 | zlib.crc32(data[::-1]) & 0xFF


def place_of(owner: str, position: int) -> int:
    """A document's key, from which its neighbours' follow."""
    return number_of(owner) * _POSITIONS + position % _POSITIONS


def owner_at(place: int) -> int:
    return place // _POSITIONS


def not_of(query: Query, owner: int) -> Query:
    first = owner * _POSITIONS
    return query.and_must_not_match(Query.range_query(SCHEMA, PLACE, FieldType.Integer, first, first + _POSITIONS - 1))


def any_of(name: str, values: Iterable[str | int]) -> Query:
    return Query.term_set_query(SCHEMA, name, list(values))


def narrowed(query: Query, *conditions: Query) -> Query:
    """The conditions choose documents, and leave their scores alone."""
    musts = [query, *(Query.const_score_query(condition, 0) for condition in conditions)]
    return Query.boolean_query([(Occur.Must, must) for must in musts]) if conditions else query
