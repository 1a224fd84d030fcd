"""Spot a noun that names a credential in raw bytes, and tell cheaply whether its sentence is worth reading."""

import re
import string
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product

from carryforward.gate import credential_words as lists
from carryforward.gate.credential_words import Sort
from carryforward.gate.possessive import compile_pattern

_FOREIGN = r"(?:[\x80-\xff]++|\\++u(?!00[0-7])[0-9a-fA-F]{4})"
_QUOTE = r"""(?:\\*+["'`])"""
_BREAK = r"(?:(?<=[:\x80-\xff])|(?<=[ei]s)|(?<=is )|(?<=: ))(?:\s|\\++[nrt]|```\w*+){1,12}+(?:[-*>] )?"
_WORD = rf"(?:[A-Za-z][\w.@'-]{{0,30}}+(?=[ ,:)\x80-\xff]|\\++[un]|\n)|`[\w.@-]{{1,30}}+`|{_FOREIGN}{{1,80}}+)"
_TO_VALUE = rf"(?:[ ,:=(>|-]|\*\*){{0,5}}+(?:{_BREAK})?{_QUOTE}?"


def _within(words: int, value: str) -> str:
    return rf"(?:[ ,:=()/*?-]{{0,4}}+{_WORD}){{0,{words}}}?{_TO_VALUE}(?:{value})"


_GENERATED = r"(?=[\w+/=.~!@#$%^&*-]{8})[A-Za-z_+/.~!@#$%^&*-]{0,60}+\d|[A-Za-z]{20}"
# With a digit at its end or a symbol anywhere.
_CHOSEN = r"(?=[!-~]{5})(?:[\w-]{0,30}+(?:[!@#$%^&]|\\++u0026|\*\w)|[\w-]{5,30}+(?<=\d)|[A-Za-z]{3,20}+\d\d)"
_PAIR = rf"""[\w.@+-]{{2,60}}+{_QUOTE}?(?: [/|] |[/:](?:{_CHOSEN}|[A-Za-z]{{1,20}}+\d))|(?:{"|".join(lists.ACCOUNTS.split())})[/:]"""
_AHEAD = {
    Sort.TOKEN: _within(10, _GENERATED),
    Sort.KEY: _within(7, r"(?=\w{12})[A-Za-z]{0,60}+\d|[A-Za-z]{20}|(?=\w{8})(?:[A-Za-z]*+\d++){2}|[\da-f]{8}-"),
    Sort.PIN: _within(10, rf"\d\d[\d -]\d|\d \d|{_CHOSEN}") + r"|.{0,40}?(?:\xef\xbc[\x90-\x99]|\\uff1\d)",
    Sort.SHORT: _within(4, rf"\d{{4}}|(?![\w/]{{25}}|Test[A-Z]){_CHOSEN}") + r"|(?::| is)? [a-z]{4,20}+(?![ \w])",
    Sort.LOGIN: _within(10, rf"{_PAIR}|{_CHOSEN}|as \S+ (?:with|using) "),
}
_LINK = "|".join(word for word in f"{lists.COPULAS} {lists.TOWARDS}".split() if word.isascii())
# After "password" in English any word can be a value, but only after a link or at the end of a clause.
_LAST_WORD = r"[\w-]{4,60}+(?:[^ \w]| (?:for|and|but|if|so|on|now|hai|btw|please|thanks|[^A-Za-z]))|[\w-]{4,60}+\Z"
_AHEAD_OF_ENGLISH = "|".join(
    [
        _within(
            12,
            rf"(?<=[`'\"])[^\s,:)}}\]]{{3}}|[\w.+/:-]{{0,40}}?(?:\d|[!@#$%^&]|\*\w)|{_FOREIGN}|[a-z]*+[A-Z]++[a-z]{{1,2}}[A-Z]",
        ),
        _within(
            12,
            rf"(?:(?:{_LINK})(?: [a-z]++)??\b|(?<=[:=] )|(?<=[:=\n])|(?<=\\n)){_TO_VALUE}(?:{_LAST_WORD}|(?:[a-z]{{3,20}}+ ){{2}})",
        ),
        rf"(?:'s)? (?:{_LAST_WORD})|{_QUOTE}: ?{_QUOTE}|[.?]?(?:\r?\n|\\++[rn])",
    ]
)
# A word, then a link and a few more. Sought backwards, so that it is tried in one place only.
_BEHIND_REVERSED = (
    r"""[ -]?(?:[A-Za-z'\x80-\xff-]{1,40}+ ){1,5}?"""
    r"""(?:[`'"]|[\x98-\x9d]\x80\xe2|[A-Za-z_-]{0,20}+[\d!#$%&*]|\w++ (?i:esu|yrt|retne|epyt))|[\x80-\xff ]{2,70}+[\w!`]|[ ,]?\w{4}u\\"""
)
_AFTER_KEY = (" is", " was", " for", " of", " to", " es", " l", " ad", " `", " '", ' "', ' \\"', " 是")


@cache
def _compiled(source: str) -> re.Pattern[bytes]:
    return compile_pattern(source.encode())


def spellings(name: str) -> set[str]:
    """With each of its words in small letters, in capitals or with a capital. Lowering all text would cost more."""
    words = re.split(r"(?<=[ _-])|(?<=^pass)(?=word|phrase)|(?<=^api)(?=key)|(?<=^user)(?=name)", name)
    return {"".join(cases) for cases in product(*({word, word.capitalize(), word.upper()} for word in words))}


def _usual_spellings(name: str) -> set[str]:
    if " " not in name and name.isascii():
        return spellings(name)
    acronyms = {
        re.sub(r"\b(?:api|pin)\b", lambda word: word[0].upper(), form, flags=re.I)
        for form in (name, name.capitalize(), name.title())
    }
    return {name, name.capitalize(), name.title(), name.upper(), *acronyms}


@dataclass(frozen=True, eq=False)
class Noun:
    text: str
    sort: Sort
    takes_ending: bool

    @cached_property
    def is_english(self) -> bool:
        return self.text.rpartition(" ")[2] in lists.ENGLISH

    @cached_property
    def _ahead(self) -> re.Pattern[bytes]:
        return _compiled(_AHEAD.get(self.sort, _AHEAD_OF_ENGLISH if self.is_english else ""))

    def anchors_and_pattern(self) -> tuple[list[str], str]:
        """The pattern ends where the noun does."""
        text = self.text
        if text.isascii():
            start = "(?<![a-z0-9])" if len(text) <= 5 or text in lists.FREQUENT else ""
            start += "(?<!['-])" if self.sort is Sort.SHORT else ""
            # What code puts after a name, and the end of a mark.
            end = "" if self.takes_ending else r"(?![\w(\[\]|@;]|\.\w)"
            # What follows `key:` on its line is an assigned value, which has a rule of its own.
            colons = (
                (":\n", ":\r", ":\\")
                if self.sort in (Sort.TOKEN, Sort.KEY)
                else (":", "=")
                if self.sort is Sort.SHORT
                else (":",)
            )
            spaces = _AFTER_KEY if text == "key" else (" ",)
            ends = (*spaces, *colons, "\\u", "\\\\u", *"：是为為はが는은码碼コ") if text in lists.FREQUENT else ("",)
            return [
                spelling + mark for spelling in _usual_spellings(text) - {"PASS"} for mark in ends
            ], f"(?i:{start}{re.escape(text)}){end}"
        anchors = sorted(_usual_spellings(text))
        sources = [re.escape(spelling) for spelling in anchors]
        # Where JSON escapes the letters, the first escape is the anchor: the backslashes before the next vary.
        for rest in sorted({spelling.lstrip(string.printable) for spelling in anchors} - {""}):
            escapes = (re.escape(letter) if letter.isascii() else rf"\\++u{ord(letter):04x}" for letter in rest)
            anchors += f"u{ord(rest[0]):04x}", f"u{ord(rest[0]):04X}"
            sources.append("".join(escapes).removeprefix(r"\\++"))
        return anchors, f"(?i:{'|'.join(sources)})"

    def may_hand_over(self, match: re.Match[bytes]) -> bool:
        return bool(self._ahead.match(match.string, match.end())) or self.may_follow_value(match)

    def may_follow_value(self, match: re.Match[bytes]) -> bool:
        if self.text in lists.FREQUENT:
            return False
        behind = match.string[max(0, match.start() - 80) : match.start()]
        return (
            behind.endswith(b"\\")
            or not (self.text.isascii() or self.text[0] > "\u036f")
            or bool(_compiled(_BEHIND_REVERSED).match(behind[::-1]))
        )


NOUNS = tuple(
    Noun(word.rstrip("*").replace("_", " "), sort, word.endswith("*"))
    for sort, words in lists.NOUNS.items()
    for word in words.split()
)
