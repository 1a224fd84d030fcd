"""The one normal form in which forgotten words are matched, however a log or a tool has spelled them.

A reading of a text has the text's own length, so a word that is found in it stands at the same place in the text.
"""

import html
import re
import unicodedata
from collections.abc import Callable, Iterator
from typing import AnyStr

from carryforward.text import MARK, WIDE, pieces
from carryforward.text.patterns import lazy

# A letter that nobody types. It pads what is decoded to its old length.
_PAD = "\u3164"
_WORD = lazy(rf"[{WIDE}]{_PAD}*|[^\W_{WIDE}{_PAD}][^\W_{WIDE}]*")
_ESCAPE = r"\\{1,8}"
_FORMS = ("u[0-9a-fA-F]{4}", "x[0-9a-fA-F]{2}", "[23][0-7]{2}")
_BACKSLASHES = lazy(r"\\{2,16}(?=" + "|".join(rf"{form}(?:(\\{{1,8}}){form})?" for form in _FORMS) + ")")
# Each is decoded in what the ones before it have left, so a page's entity inside a JSON string is read too.
_CODE_POINT = lazy(
    rf"{_ESCAPE}u(?:(d[89ab][0-9a-f]{{2}}){_ESCAPE}u(d[c-f][0-9a-f]{{2}})|([0-9a-f]{{4}}))", re.IGNORECASE
)
_COLOUR = lazy(rf"(?:\x1b{_PAD}*|{_ESCAPE}(?:x1[bB]|033|e))\[[0-9;?]{{0,32}}([A-Za-z])")
_BYTE = lazy(rf"(?:%(?:25)?|=(?=[89A-F][0-9A-F])|{_ESCAPE}x)([0-9a-fA-F]{{2}})|{_ESCAPE}([23][0-7]{{2}})")
_BYTES = lazy(rf"(?:{_BYTE.pattern})+")
_ENTITY = lazy(rf"&{_PAD}*(?:amp;)?(#[xX]?[0-9a-fA-F]{{1,7}}|[A-Za-z]{{2,10}});")
_INVISIBLE = lazy("[\u00ad\u200b-\u200f\u2060\ufeff]")
_DECOMPOSED = lazy(
    rf"[^{_PAD}]{_PAD}*+(?:[\u0300-\u036f\u3099\u309a]{_PAD}*)+|[\u1100-\u1112]{_PAD}*(?:[\u1161-\u11c2]{_PAD}*)+"
    r"|[\uff10-\uff5a]"
)
_NOT_AS_TYPED = lazy(r"[\u00ad\u0300-\u036f\u1100-\u1112\u200b-\u200f\u2060\u3099\u309a\ufeff\uff10-\uff5a]")
_ANY_BREAK, _JSON_BREAK = lazy(rf"{_ESCAPE}[nrt]"), lazy(r"\\[\\nrt]")
# What a listing, a search or a page puts between two words: a line's number, with its file, or a tag.
_BETWEEN = lazy(
    rf"(?:(?<=[\n\r])|^)[\s>*#+-]{{0,20}}(?:[\w./-]{{1,200}}[:-])?\d{{1,7}}(?: ?[|│]|[\t→:.)-]|(?= ))"
    rf"|<{_PAD}*/?[A-Za-z][^<>]{{0,200}}>"
)
_JSON = lazy(r'\s{0,1000}(?:\{\s{0,100}"|\[\s{0,100}[\[{"])')

Word = tuple[int, int]


def is_json(text: str) -> bool:
    return bool(_JSON.match(text))


def words(reading: str) -> list[Word]:
    return [found.span() for found in _WORD.finditer(reading)]


def written_forms(text: str, is_wanted: Callable[[str], bool]) -> set[tuple[str, str]]:
    """Each wanted word in normal form, with each way in which the text writes it."""
    found = set[tuple[str, str]]()
    for reading in {text, decoded(text)}:
        for word in set(_WORD.findall(reading)):
            plain = normal(word)
            for form in filter(is_wanted, (plain, plain[1:]) if word[0] in "nrt" else (plain,)):  # after a backslash
                found.update((form, text[at : at + len(word)]) for at in places(reading, word))
    return found


def places(text: AnyStr, part: AnyStr) -> Iterator[int]:
    at = text.find(part)
    while at >= 0:
        yield at
        at = text.find(part, at + len(part))


def letters(text: str) -> str:
    """A text of which each word of each reading is a part, in normal form."""
    return normal("\n".join({text, _with_code_points(text), decoded(text)})) if text else ""


def normal(word: str) -> str:
    return word.replace(_PAD, "").casefold()


def normal_words(reading: str) -> list[str]:
    """As many as `words` gives."""
    if reading.isascii():
        return pieces(reading.lower())
    return normal("\n".join(_WORD.findall(reading))).split()


def phrase_words(phrase: str) -> list[str]:
    return normal_words(decoded(phrase))


def decoded(text: str) -> str:
    """With each letter written as itself. A backslash before a letter is left, since that can be read in two ways."""
    text = _with_code_points(text)
    if "[" in text:
        text = _COLOUR.sub(lambda found: (_PAD if found[1] in "mK" else " ") * len(found[0]), text)
    text = _ENTITY.sub(_entity, _BYTES.sub(_bytes, text))
    if _NOT_AS_TYPED.search(text):
        text = _DECOMPOSED.sub(_composed, _INVISIBLE.sub(_PAD, text))
    return text


def readings(text: str, *, in_json: bool) -> set[str]:
    r"""Every way to read it. `\t` is a tab or opens a folder's name, and `%41` is a letter or a sign and a number."""
    found = set()
    for letters in {decoded(text), _with_code_points(text)}:
        # In JSON a single backslash is never a folder's, and erasing the letter after it would break the line.
        as_written = _JSON_BREAK.sub(_break, letters) if in_json else letters
        for reading in {as_written, _ANY_BREAK.sub(_break, letters)}:
            found |= {reading, _BETWEEN.sub(lambda between: " " * len(between[0]), reading)}
    return found


def _with_code_points(text: str) -> str:
    text = _BACKSLASHES.sub(_without_a_folders, text.replace(MARK, " " * len(MARK)))
    return _CODE_POINT.sub(_code_point, text)


def _without_a_folders(found: re.Match[str]) -> str:
    """Each level of escaping doubles a backslash. Any more than that, or than the next escape has, end a path."""
    size = len(found[0])
    is_first = not found.string.startswith("\\u", max(0, found.start() - 6), found.start())
    following = next(filter(None, found.groups()), found[0]) if is_first else found[0]
    own = min(size & -size, len(following))
    return ("\\" * own).rjust(size)


def _code_point(found: re.Match[str]) -> str:
    units = bytes.fromhex(found[3] or found[1] + found[2])
    return units.decode("utf-16-be", "replace").ljust(len(found[0]), _PAD)


def _bytes(found: re.Match[str]) -> str:
    each = list(_BYTE.finditer(found[0]))
    data = bytes(int(one[1], 16) if one[1] else int(one[2], 8) for one in each)
    parts, at = [], 0
    for letter in data.decode("utf-8", "surrogateescape"):
        size = len(letter.encode("utf-8", "surrogateescape"))
        written = found[0][each[at].start() : each[at + size - 1].end()]
        parts.append(written if "\udc80" <= letter <= "\udcff" else letter.ljust(len(written), _PAD))
        at += size
    return "".join(parts)


def _entity(found: re.Match[str]) -> str:
    letter = html.unescape(f"&{found[1]};")
    return letter.ljust(len(found[0]), _PAD) if len(letter) == 1 else found[0]


def _composed(found: re.Match[str]) -> str:
    letters = unicodedata.normalize("NFKC", found[0].replace(_PAD, ""))
    return letters.ljust(len(found[0]), _PAD) if len(letters) <= len(found[0]) else found[0]


def _break(found: re.Match[str]) -> str:
    return {"n": "\n", "r": "\n", "t": "\t"}.get(found[0][-1], " ").rjust(len(found[0]))
