"""Where words end. Terms, word lists, the hook's keys and the index all start from this, then filter and stem.

The hook imports it, so it uses no library, and compiles each pattern only when that is needed.
"""

from __future__ import annotations

import re

from carryforward.text import beyond_ascii, pieces, without_rare_marks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# A capital that starts a word: getUser, but not OpenAI. The letter comes first, because `re` can then skip to it.
_HUMP = r"[A-Z](?<=[a-z].)(?=[a-z])"
# ... and also one at the edge of an acronym or a number: parseJSON, HTTPServer, utf8Decode.
_ANY_HUMP = r"[A-Z](?:(?<=[a-z0-9].)|(?<=[A-Z].)(?=[a-z]{2}))"
_NAME = r"\w+(?:[./-]\w+)*"
_IDENTIFIER = r"(?<![A-Za-z0-9_])_{0,2}[A-Za-z][a-z0-9]{0,30}[A-Z_][A-Za-z0-9_]{2,40}"
# A run of one script that is written without spaces: katakana, hiragana, or Han and Hangul.
_UNSPACED = r"[\u30a1-\u30fa\u30fc]+|[\u3041-\u309f]+|[\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af]+"


def words(text: str) -> list[str]:
    """In order and in lower case: runs of letters and digits, cut at humps and where the script changes."""
    if not text.isascii():
        text = without_rare_marks(_by_script(text, " {} ".format), " ")
    return pieces((text if text.islower() else re.sub(_HUMP, _space_before, text)).casefold())


def spaced(text: str) -> str:
    """With a space wherever a word may end, for those who also keep names whole and so lose nothing by a wrong cut."""
    return re.sub(_ANY_HUMP, _space_before, _by_script(text, lambda run: f" {' '.join(pairs(run))} "))


def pairs(word: str) -> list[str]:
    """A run of an unspaced script may be many words, so each two neighbours stand for one. Any other word is itself."""
    if len(word) > 2 and is_unspaced(word):
        return [word[start : start + 2] for start in range(len(word) - 1)]
    return [word]


def names(text: str) -> list[str]:
    """The words as they are written, with each identifier or path whole: getUser, get_user, api/user.py."""
    return re.findall(_NAME, _by_script(text, " {} ".format))


def identifiers(text: str) -> list[str]:
    """Only those that are joined by a hump or an underscore."""
    odd = " ".join([word for word in text.split() if not word.islower() or "_" in word])
    return [name for name in re.findall(_IDENTIFIER, odd) if not name.isupper() or "_" in name]


def has_content(word: str) -> bool:
    """It is no number, single character or hiragana."""
    return len(word) > 1 and not word.isdigit() and not is_hiragana(word)


def is_unspaced(word: str) -> bool:
    return "\u3041" <= word < "\ua000" or "\uac00" <= word < "\ud7b0"


def is_hiragana(word: str) -> bool:
    """It is mostly grammar, as stop words are."""
    return "\u3041" <= word < "\u30a0"


def is_katakana(word: str) -> bool:
    return "\u30a0" <= word < "\u3100"


def _space_before(capital: re.Match[str]) -> str:
    return " " + capital[0]


def _by_script(text: str, set_apart: Callable[[str], str]) -> str:
    """With wide letters, ligatures and accents in their usual forms, and each unspaced run set apart."""
    if text.isascii():
        return text
    from unicodedata import normalize  # most prompts need none

    text = normalize("NFKC", text.encode("utf-8", "replace").decode())
    if not any(map(is_unspaced, set(beyond_ascii(text)))):
        return text
    return re.sub(_UNSPACED, lambda run: set_apart(run[0]), text)
