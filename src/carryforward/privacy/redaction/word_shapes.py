"""How much one word of a sentence looks like a password, and what other part it may play there."""

import re
from enum import IntEnum
from functools import cache, lru_cache

from carryforward.privacy.redaction import credential_words as lists


class Shape(IntEnum):
    NONE = 0  # code, a path, a version, a placeholder, or a word that describes a password
    PLAIN = 1  # walrus, blue-walrus
    DIGITS = 2  # 4821
    LIKELY = 3  # walrus7
    CERTAIN = 4  # W4lrus&co


ENGLISH = ""
_REMEMBERED = 8192  # most words come again
_NOT_A_VALUE = r"""
    # Variables, templates and masks
    \$[{(].* | \$[A-Z_][A-Z0-9_]* | \$[a-z_]+ | \$\d | %\w+% | %[({].* | [<{\[(].*
    | .*(?:\{\{|\$\{|\.\.\.|…|\*\*\*|•).* | (?i:x+|.*redacted.*|.*xxxxx.*|your[-_ ].*)
    # Paths, addresses and file names
    | (?:[.~]{0,2}/|[A-Z]:\\|\.[a-z]).* | [\w.@-]+(?:/[\w.*\[\]-]*){2,} | @?[a-z][a-z_.-]+/[\w.-]{0,15} | .*://.*
    | [\w./@*-]+\.(?:[a-z]{1,5}|mp\d|p12)(?:[:\#]L?[\d:-]+)? | [a-z][\w.-]+:\d+ | @[a-z]+
    # Code
    | [!&*@$]{0,2}(?:[A-Za-z_]{3}\w*|[a-z]+(?=\.))(?:[?!]?\.[A-Za-z_]\w*)*
      (?:!?\((?:[A-Za-z_{\[].*|\d*\)?)|\[.*|<[A-Za-z].*)
    | [a-z_]\w*(?:[?!]?\.[A-Za-z_]{2,})+!? | [A-Z]\w+(?:\.[A-Za-z_]{2,})+ | [!&*]{1,2}[a-z]+(?:[._A-Z][A-Za-z]+)*
    | [A-Z][A-Z\d]*(?:_[A-Z\d]+)+(?<!\d\d) | [A-Za-z_][\w.-]{2,}=[^=].* | .*(?:::|->|=>|</?[a-z]+>).*
    # Flags, shortcuts, tickets, colours and stressed words
    | --?[a-z][a-z\d-]*(?:=.*)? | (?i:cmd|ctrl|alt|shift)\+.* | [A-Z]{2,4}-\d{1,4} | \#\d+ | \#[\da-f]{6} | \*?[a-z-]+\*
    # Versions, dates, ranges and bare marks
    | [\w@/^~>=<-]*\d(?:\.[\dx]+)+[\w+-]* | \d{4}-\d\d-\d\d.* | \d{1,3}[-:/,]\d{1,3}\+? | \d+[^\w\#] | [\W_]+
"""
# Names a credential and so is none: `new_password`, `SecretStr`, "Enter the password". But "topsecret" is one.
_ABOUT = r"""(?![a-z]{2,}(?<!new)(?<!old)(?:secret|password)\Z)
    (?i:[^\d!@#$%&*]*(?:passw|passphr|pwd|secret|token|hash|credential)[^\d!@#$%&*]*)"""


@cache
def _compiled(source: str) -> re.Pattern[str]:
    return re.compile(source, re.VERBOSE)


@cache
def any_of(*word_lists: str, around: str = "{}") -> re.Pattern[str]:
    """Compiled when first needed, as most commands read no such sentence."""
    words = sorted(" ".join(word_lists).split(), key=len, reverse=True)
    return re.compile(around.format(f"(?:{'|'.join(words)})"), re.IGNORECASE)


@lru_cache(_REMEMBERED)
def is_in(text: str, *word_lists: str) -> bool:
    return bool(any_of(*word_lists).fullmatch(text))


def is_small(text: str) -> bool:
    return is_in(text, lists.SMALL_WORDS, lists.OWNERS, lists.JOINERS, lists.COPULAS, lists.TOWARDS, lists.FILLERS)


def is_state(text: str, copula: str = ENGLISH) -> bool:
    """`copula` tells the language. One that tells none leaves all languages open."""
    states = [words for copulas, words in lists.STATES.items() if copula in copulas.split()]
    if copula != ENGLISH and not states:
        states = list(lists.STATES.values())
    return any(is_in(text, words) for words in (lists.STATES[ENGLISH], *states))


@lru_cache(_REMEMBERED)
def shape_of(text: str, copula: str = ENGLISH) -> Shape:
    if not 4 <= len(text) <= 400 or _compiled(_NOT_A_VALUE).fullmatch(text) or _is_technology(text):
        return Shape.NONE
    if _compiled(r"\d+(?:[ -]\d+)*\#?").fullmatch(text):
        return Shape.DIGITS
    if _compiled(_ABOUT).fullmatch(text):
        return Shape.NONE
    has_digit = bool(_compiled(r"\d").search(text))
    has_symbol = bool(_compiled(r"[!@#$%^&*+?~€£§]").search(text))
    if " " not in text and (has_digit or has_symbol or _is_jumbled(text)):
        if text.endswith("!") and text[:-1].isalpha() and is_state(text[:-1], copula):
            return Shape.NONE
        is_mixed = len(_compiled(r"\d+(?=[A-Za-z])").findall(text)) >= 2 and text.lower() != text != text.upper()
        return Shape.CERTAIN if len(text) >= 7 and ((has_digit and has_symbol) or is_mixed) else Shape.LIKELY
    parts = _compiled(r"[-\ ]").split(text)
    is_talk = is_small(parts[0]) or is_small(parts[-1]) or (len(parts) < 4 and is_state(parts[-1], copula))
    return Shape.NONE if is_talk or _compiled(r"[/\\<>{}()\[\]|=:]").search(text) else Shape.PLAIN


def _is_technology(text: str) -> bool:
    """Also with a word joined on, as in "bcrypt-hashed"."""
    return is_in(text, lists.TECHNOLOGY) or is_in(_compiled(r"-[a-z]+\Z|!\Z").sub("", text), lists.TECHNOLOGY)


def _is_jumbled(text: str) -> bool:
    """Whether its capitals fall where those of no name would."""
    return len(text) >= 8 and len(_compiled(r"[a-z][A-Z](?![a-z]{2})").findall(text)) >= 2
