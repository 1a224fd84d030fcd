"""Small measures and clean-ups of text that several stages share. The hook imports this file, so it stays light."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# Han, kana and Hangul: no spaces between words, and about one token a character.
WIDE = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af"
# Stands where words were erased.
MARK = "[forgotten]"
# ... and where they were never stored, since the person had marked them as private.
PRIVATE_MARK = "[private]"
_MOST_REMEMBERED = 50_000
_FEW_MARKS = 30
# Tables for UTF-8 bytes, which are many times quicker than a pattern. They leave what is not ASCII alone.
_ASCII = bytes(range(128))
_ASCII_MARKS = bytes(code for code in _ASCII if not chr(code).isalnum())
_MARKS_TO_SPACES = bytes.maketrans(_ASCII_MARKS, b" " * len(_ASCII_MARKS))
# Colour and cursor sequences, other control characters, direction overrides and halves of surrogate pairs.
_UNPRINTABLE = r"\x1b\[[0-9;?]{0,32}[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


class Memo(dict[str, tuple[str, ...]]):
    """What a function gives for each word. It is lighter than `lru_cache`: when full, it starts anew."""

    def __init__(self, function: Callable[[str], tuple[str, ...]]) -> None:
        self._function = function

    def __missing__(self, word: str) -> tuple[str, ...]:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        found = self[word] = self._function(word)
        return found


def tokens(text: str) -> int:
    """An estimate that needs no tokenizer: four characters a token, and one for each wide character."""
    wide = 0 if text.isascii() else len(re.findall(f"[{WIDE}]", beyond_ascii(text)))
    return wide + -(-(len(text) - wide) // 4)


def squash(text: str) -> str:
    """Letters and digits alone, for telling whether two texts are the same words."""
    return alphanumeric(text.casefold())


def alphanumeric(text: str) -> str:
    rest = text.encode("utf-8", "replace").translate(None, _ASCII_MARKS).decode()
    return without_rare_marks(rest, "")


def without_rare_marks(text: str, instead: str) -> str:
    """Without dashes, arrows and other marks beyond ASCII. Many a text is all ASCII then, and quicker to read."""
    if text.isascii():
        return text
    marks = [one for one in set(beyond_ascii(text)) if not one.isalnum()]
    if len(marks) > _FEW_MARKS:
        return text.translate(dict.fromkeys(map(ord, marks), instead))
    for mark in marks:
        text = text.replace(mark, instead)
    return text


def beyond_ascii(text: str) -> str:
    return text.encode("utf-8", "surrogatepass").translate(None, _ASCII).decode("utf-8", "surrogatepass")


def pieces(text: str) -> list[str]:
    """The text cut at spaces and at ASCII's marks. A piece that is all ASCII is one run of letters and digits."""
    return text.encode("utf-8", "replace").translate(_MARKS_TO_SPACES).decode().split()


def printable(text: str) -> str:
    """Without anything that a terminal would obey."""
    return text if text.isprintable() else re.sub(_UNPRINTABLE, "", text)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def shorten(text: str, length: int) -> str:
    line = one_line(text[: length * 4])
    return line if len(line) <= length else line[: length - 1].rstrip() + "…"


def file_name(path: str) -> str:
    """Of a path of any system. `pathlib` takes ten times as long."""
    return path.replace("\\", "/").rstrip("/").rpartition("/")[2]


def file_stem(path: str) -> str:
    name = file_name(path)
    return name.rpartition(".")[0] or name


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def fingerprint(*parts: str, length: int = 10) -> str:
    import hashlib  # a search needs none, and is quick enough to notice

    return hashlib.sha256("\0".join(parts).encode("utf-8", "replace")).hexdigest()[:length]
