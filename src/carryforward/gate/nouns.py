"""Spot a noun that names a credential in raw bytes, and tell cheaply whether its sentence is worth reading."""

import re
import string
from dataclasses import dataclass
from functools import cache

from carryforward.gate import credential_words as lists
from carryforward.gate.credential_words import Sort
from carryforward.gate.possessive import compile_pattern

_FOREIGN = r"(?:[\x80-\xff]++|\\++u(?!00[0-7])[0-9a-fA-F]{4})"
_QUOTE = r"""(?:\\*+["'`])"""
_BREAK = r"(?:(?<=[:\x80-\xff])|(?<=[ei]s)|(?<=is )|(?<=: ))(?:\s|\\++[nrt]|```\w*+){1,12}+(?:[-*>] )?"
_WORD = rf"(?:[A-Za-z][\w.@'-]{{0,30}}+(?=[ ,:)\x80-\xff]|\\++[un]|\n)|`[\w.@-]{{1,30}}+`|{_FOREIGN}{{1,80}}+)"
_TO_VALUE = rf"(?:[ ,:=(-]|\*\*){{0,5}}+(?:{_BREAK})?{_QUOTE}?"


def _within(words: int, value: str) -> str:
    return rf"(?:[ ,:=()/*-]{{0,4}}+{_WORD}){{0,{words}}}?{_TO_VALUE}(?:{value})"


_GENERATED = r"(?=[\w+/=!@#$%^&*-]{8})[A-Za-z_+/!@#$%^&*-]{0,60}+\d|[A-Za-z]{20}"
# With a digit at its end or a symbol anywhere.
_CHOSEN = r"(?=[!-~]{5})(?:[\w-]{0,30}+(?:[!@#$%^&]|\\++u0026|\*\w)|[\w-]{5,30}+(?<=\d)|[A-Za-z]{3,20}+\d\d)"
_PAIR = rf"""[\w.@+-]{{2,60}}+{_QUOTE}?(?: [/|] |[/:](?:{_CHOSEN}|[A-Za-z]{{1,20}}+\d))|(?:{"|".join(lists.ACCOUNTS.split())})[/:]"""
_AHEAD = {
    Sort.TOKEN: _within(10, _GENERATED),
    Sort.KEY: _within(7, r"(?=\w{12})[A-Za-z]{0,60}+\d|[A-Za-z]{20}|(?=\w{8})(?:[A-Za-z]*+\d++){2}|[\da-f]{8}-"),
    Sort.PIN: _within(10, rf"\d\d[\d -]\d|\d \d|\xef\xbc[\x90-\x99]|\\++uff1\d|{_CHOSEN}"),
    Sort.SHORT: _within(4, rf"\d{{4}}|{_CHOSEN}") + r"|:? [a-z]{4,20}+(?![ \w])",
    Sort.LOGIN: _within(10, rf"{_PAIR}|{_CHOSEN}|as \S+ (?:with|using) "),
}
# After "password" in English any word can be a value, but only at once or after a link.
_AHEAD_OF_ENGLISH = _within(
    12,
    rf"(?<=[:=`'\"\x80-\xff])|(?<=[:=] )|[\w!@#$%^&*+.-]{{0,40}}?[\d!@#$%^&*]|{_FOREIGN}"
    rf"|(?:{'|'.join(word for word in (lists.COPULAS + ' ' + lists.TOWARDS).split() if word.isascii())})\b",
) + rf"|'s | \w++(?![ \w])| \w++ (?:hai|for|and)|{_QUOTE}: ?{_QUOTE}|[.?]?(?:\r?\n|\\++[rn])|[A-Z]{{9}}"
# A word, then a link and a few more. Sought backwards, so that it is tried in one place only.
_BEHIND_REVERSED = (
    r"""[ -]?(?:[A-Za-z'\x80-\xff-]{1,40}+ ){1,5}?"""
    r"""(?:[`'"\x80-\xff]|[A-Za-z_-]{0,20}+[\d!#$%&*]|\w++ (?i:esu|yrt|retne|epyt))|[ ,]?[\x80-\xff]|[ ,]?\w{4}u\\"""
)


@cache
def _compiled(source: str) -> re.Pattern[bytes]:
    return compile_pattern(source.encode())


@dataclass(frozen=True)
class Noun:
    text: str
    sort: Sort
    takes_ending: bool

    @property
    def is_english(self) -> bool:
        return self.text.rpartition(" ")[2] in lists.ENGLISH

    def anchors_and_pattern(self) -> tuple[list[str], str]:
        """The pattern ends where the noun does."""
        text = self.text
        if text.isascii():
            start = "(?<![a-z])" if len(text) <= 5 or text in lists.FREQUENT else ""
            # What code puts after a name, and the end of a mark.
            end = "" if self.takes_ending else r"(?![\w(\[\]|@;]|\.\w)"
            # What follows `key:` on its line is an assigned value, which has a rule of its own.
            colons = (":\n", ":\r", ":\\") if self.sort in (Sort.TOKEN, Sort.KEY) else (":",)
            ends = (" ", *colons, "\\u", "\\\\u", *"：是为為はが는은码碼コ") if text in lists.FREQUENT else ("",)
            return [text + mark for mark in ends], f"(?i:{start}{re.escape(text)}){end}"
        anchors = sorted({text, text.capitalize(), text.title(), text.upper()})
        sources = [re.escape(spelling) for spelling in anchors]
        # Where JSON escapes the letters, the first escape is the anchor: the backslashes before the next vary.
        for rest in sorted({spelling.lstrip(string.printable) for spelling in anchors} - {""}):
            escapes = (re.escape(letter) if letter.isascii() else rf"\\++u{ord(letter):04x}" for letter in rest)
            anchors.append(f"u{ord(rest[0]):04x}")
            sources.append("".join(escapes).removeprefix(r"\\++"))
        return anchors, f"(?i:{'|'.join(sources)})"

    def may_hand_over(self, match: re.Match[bytes]) -> bool:
        ahead = _AHEAD.get(self.sort, _AHEAD_OF_ENGLISH if self.is_english else "")
        return bool(_compiled(ahead).match(match.string, match.end())) or self.may_follow_value(match)

    def may_follow_value(self, match: re.Match[bytes]) -> bool:
        if self.text in lists.FREQUENT:
            return False
        behind = match.string[max(0, match.start() - 80) : match.start()]
        return not self.text.isascii() or bool(_compiled(_BEHIND_REVERSED).match(behind[::-1]))


NOUNS = tuple(
    Noun(word.rstrip("*").replace("_", " "), sort, word.endswith("*"))
    for sort, words in lists.NOUNS.items()
    for word in words.split()
)
