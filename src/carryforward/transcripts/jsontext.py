"""JSON Lines and JSON documents, read with line numbers and as far as they go."""

import json
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from carryforward.records.session import Problem
from carryforward.transcripts.values import Record

T = TypeVar("T")

HEAD = 64_000  # characters, which is all that a `sniff` looks at
HEAD_RECORDS = 20
CUT_OFF = "the file is cut off here; what came before was read"
# The parsers stop at Python's own limit, which is higher on every version.
TOO_DEEP = "the JSON is nested too deeply (the limit is 500 levels)"
SPACE = re.compile(r"\s*")
NOT_SPACE = re.compile(rb"\S")
LIST_START = re.compile(r"\s*\[\s*\{")
MESSAGES = re.compile(r'"messages"\s*:\s*\[')
# What may stand above a document that was copied or piped: a code fence, comments, OpenCode's line of progress.
PREAMBLE = re.compile(r"\s*+(?:(?:```|//|#|Exporting session)[^\n{]*+\s*+){0,5}")
# JavaScript cuts strings in the middle of an emoji, which leaves an escape that stands for no character.
SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
ESCAPES = re.compile(r"\\(?:\\|ud[89ab]\w\w\\ud[c-f]\w\w|(ud[89a-f]\w\w))", re.IGNORECASE)
ANY_RECORD = msgspec.json.Decoder(Record)
LENIENT = json.JSONDecoder(strict=False)


class JsonItem(Struct, frozen=True):
    value: Any
    line: int
    end_line: int


class JsonText(Struct):
    """The items of one list in a JSON document, and the other fields of the object that holds it."""

    items: list[JsonItem] = []
    fields: Record = {}
    problems: list[Problem] = []


def head_records(text: str) -> list[Record]:
    """The first few whole JSON Lines records, for `sniff`. A line that is broken or runs past the head is skipped."""
    return _records_in(text[:HEAD])


@lru_cache(maxsize=1)  # most readers ask, one after the other
def _records_in(head: str) -> list[Record]:
    lines = [line for line in head.lstrip().split("\n", 4 * HEAD_RECORDS)[: 4 * HEAD_RECORDS] if "{" in line]
    return [record for _, record in islice(json_lines("\n".join(lines), []), HEAD_RECORDS)]


def sniff_lines(text: str, own_start: re.Pattern[str], sureness: Callable[[Record], float]) -> float:
    """Judges JSON Lines by how a line starts, which works for one longer than the head, or else by whole records."""
    if any(map(own_start.match, text[:HEAD].split("\n"))):
        return 0.9
    return max(map(sureness, head_records(text)), default=0)


def document_start(text: str) -> int:
    """Where the JSON begins, if the text is a JSON document."""
    preamble = PREAMBLE.match(text, 0, HEAD)
    return preamble.end() if preamble else 0


def json_lines(text: str | bytes, problems: list[Problem]) -> Iterator[tuple[int, Record]]:
    """Each line's number and object. A line that holds anything else is added to `problems`."""
    return typed_lines(text, ANY_RECORD, problems)


def typed_lines(
    text: str | bytes, decoder: "msgspec.json.Decoder[T]", problems: list[Problem]
) -> Iterator[tuple[int, T]]:
    """As `json_lines`, into a struct, so that the fields which it leaves out are never built."""
    data = text if isinstance(text, bytes) else text.encode("utf-8", "replace")
    view, start, number = memoryview(data), 0, 0
    while start < len(data):
        end = data.find(b"\n", start)
        end = len(data) if end < 0 else end
        line, start, number = view[start:end], end + 1, number + 1
        try:
            yield number, _decoded(line, decoder)
        except msgspec.ValidationError as error:
            problems.append(Problem(f"a record of unexpected shape ({error})", number))
        except RecursionError:
            problems.append(Problem(TOO_DEEP, number))
        except ValueError as error:
            if str(line, "utf-8").strip():
                is_cut = "truncated" in str(error) and not NOT_SPACE.search(data, end)
                problems.append(Problem(CUT_OFF if is_cut else f"the line is not valid JSON ({error})", number))


def json_value(text: str) -> object:
    """The value in a string that should hold JSON, such as a tool's arguments, or None."""
    try:
        return LENIENT.decode(_whole_characters(text))
    except (ValueError, RecursionError):
        return None


def json_document(text: str, key: str | None = None) -> JsonText:
    """The items of the top-level list, or of the list under `key`. A cut-off document gives those before the cut."""
    scanner = _Scanner(_whole_characters(text))
    try:
        scanner.read(key)
    except json.JSONDecodeError as error:
        rest = text[error.pos :].strip()
        if error.msg.startswith("Unterminated") or (len(rest) < 12 and not rest.endswith(("}", "]"))):
            problem = Problem(CUT_OFF, text.rstrip().count("\n") + 1)
        else:
            problem = Problem(f"not valid JSON ({error.msg}); what came before was read", error.lineno)
        scanner.document.problems.append(problem)
    except (ValueError, RecursionError):
        scanner.document.problems.append(Problem(f"{TOO_DEEP}, or holds an endless number", scanner.line()))
    return scanner.document


def _decoded(line: memoryview, decoder: "msgspec.json.Decoder[T]") -> T:
    try:
        return decoder.decode(line)
    except ValueError:
        # Files that were joined end to end have a byte order mark in the middle.
        return decoder.decode(_whole_characters(str(line, "utf-8")).strip("\ufeff\0"))


def _whole_characters(text: str) -> str:
    """The same JSON, of the same length, with each lone surrogate replaced."""
    if not SURROGATE.search(text):
        return text
    return ESCAPES.sub(lambda escape: r"\ufffd" if escape[1] else escape[0], text)


def _after_space(text: str, at: int) -> int:
    space = SPACE.match(text, at)
    return space.end() if space else at


class _Scanner:
    """Walks the outer levels of a document by hand, since no JSON library says where a value was."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.document = JsonText()
        self.at = document_start(text)
        self.counted_to = self.breaks = 0

    def read(self, key: str | None) -> None:
        if self.take("["):
            self.read_items()
        else:
            self.expect("{")
            for _ in self.members("}"):
                name = str(self.value())
                self.expect(":")
                if name == key and self.take("["):
                    self.read_items()
                else:
                    self.document.fields[name] = self.value()
        self.take("```")
        if self.skip_space() < len(self.text):
            self.document.problems.append(Problem("text after the end of the JSON document was not read", self.line()))

    def read_items(self) -> None:
        for _ in self.members("]"):
            self.skip_space()
            first = self.line()
            start = self.at
            try:
                self.document.items.append(JsonItem(self.value(), first, self.line()))
            except json.JSONDecodeError as error:
                self.skip_item(start, error)

    def skip_item(self, start: int, error: json.JSONDecodeError) -> None:
        """Goes on after a broken item, where indentation shows which brace closes it."""
        indent = self.text[self.text.rfind("\n", 0, start) + 1 : start]
        end = self.text.find(f"\n{indent}}}", error.pos - len(indent) - 1) if indent.isspace() else -1
        if end < 0:
            raise error
        self.document.problems.append(Problem(f"not valid JSON ({error.msg}); this item was skipped", error.lineno))
        self.at = max(end + len(indent) + 2, start + 1)

    def members(self, closer: str) -> Iterator[None]:
        while not self.take(closer):
            yield
            if not self.take(","):
                self.expect(closer)
                return

    def value(self) -> object:
        value, self.at = LENIENT.raw_decode(self.text, self.skip_space())
        return value

    def take(self, mark: str) -> bool:
        found = self.text.startswith(mark, self.skip_space())
        self.at += len(mark) if found else 0
        return found

    def expect(self, mark: str) -> None:
        if not self.take(mark):
            raise json.JSONDecodeError(f"Expecting '{mark}'", self.text, self.at)

    def skip_space(self) -> int:
        self.at = _after_space(self.text, self.at)
        return self.at

    def line(self) -> int:
        self.breaks += self.text.count("\n", self.counted_to, self.at)
        self.counted_to = self.at
        return self.breaks + 1
