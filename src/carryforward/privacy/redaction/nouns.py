"""Spot a noun that names a credential in raw bytes, and tell cheaply whether its sentence is worth reading."""

import re
import string
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product

from carryforward.privacy.redaction import credential_words as lists
from carryforward.privacy.redaction.credential_words import Sort
from carryforward.privacy.redaction.possessive import compile_pattern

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
_ACCOUNT = "|".join(lists.ACCOUNTS.split())
_PAIR = rf"[\w.@+-]{{2,60}}+{_QUOTE}?(?: [/|] |[/:](?:{_CHOSEN}|[A-Za-z]{{1,20}}+\d))|(?:{_ACCOUNT})[/:]"
_AHEAD = {
    Sort.TOKEN: _within(10, _GENERATED),
    Sort.KEY: _within(7, r"(?=\w{12})[A-Za-z]{0,60}+\d|[A-Za-z]{20}|(?=\w{8})(?:[A-Za-z]*+\d++){2}|[\da-f]{8}-"),
    Sort.PIN: _within(10, rf"\d\d[\d -]\d|\d \d|{_CHOSEN}") + r"|.{0,40}?(?:\xef\xbc[\x90-\x99]|\\uff1\d)",
    Sort.SHORT: rf"(?: (?:for|to|de)(?: \w++){{1,3}}?)?(?: is| est)? ?[:=]? ?{_QUOTE}?(?:\d{{4}}|{_CHOSEN})"
    r"|(?::| is)? [a-z]{4,20}+(?![ \w])",
    Sort.LOGIN: _within(10, rf"{_PAIR}|{_CHOSEN}|as \S+ (?:with|using) "),
}
# After "password" in English any word can be a value, but a plain one only after a link and at the end of a clause.
_LINK = "|".join(word for word in f"{lists.COPULAS} {lists.TOWARDS}".split() if word.isascii())
_LINKED = rf"(?:(?:{_LINK})(?: [a-z]++)??\b|(?<=[:=] )|(?<=[:=\n])|(?<=\\n)){_TO_VALUE}"
_LAST_WORD = r"[\w-]{4,60}+(?:[^ \w]|\Z| (?:for|and|but|if|in case|so|on|now|hai|btw|please|thanks|[^A-Za-z]))"
_NOT_PLAIN = r"""(?<=[`'"])[^\s,:)}\]]{3}|[\w.+/:-]{0,40}?(?:[\d!@#$%^&]|\*\w)|[a-z]*+[A-Z]++[a-z]{1,2}[A-Z]"""
_AHEAD_OF_ENGLISH = (
    _within(12, rf"{_NOT_PLAIN}|{_FOREIGN}|{_LINKED}(?:{_LAST_WORD}|(?:[a-z]{{3,20}}+ ){{2}})")
    + rf"|(?:'s)? {_LAST_WORD}|{_QUOTE}: ?{_QUOTE}|[.?]?(?:\r?\n|\\++[rn])"
)
# A value, then a few words. Written and matched backwards, so that it is tried in one place only.
_BEHIND_REVERSED = (
    r"""[ -]?(?:[A-Za-z'\x80-\xff-]{1,40}+ ){1,5}?(?:[`'"]|[\x98-\x9d]\x80\xe2|[A-Za-z_-]{0,20}+[\d!#$%&*]"""
    rf"|\w++ (?i:{lists.OFFERS[::-1].replace(' ', '|')}))"
    r"|[\x80-\xff ]{2,70}+[\w!`]|[ ,]?\w{4}u\\"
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
        text, anchors = self.text, sorted(_usual_spellings(self.text) - {"PASS"})  # which is a test's result
        if text.isascii():
            start = "(?<![a-z0-9])" if len(text) <= 5 or text in lists.FREQUENT else ""
            start += "(?<!['-])" if self.sort is Sort.SHORT else ""
            # What code puts after a name, and the end of a mark.
            end = "" if self.takes_ending else r"(?![\w(\[\]|@;]|\.\w)"
            end += rf"(?! ?[:=] ?{_QUOTE})" if text == "password" else ""  # assigned values have a rule of their own
            anchors = [spelling + mark for spelling in anchors for mark in self._next_marks()]
            return anchors, f"(?i:{start}{re.escape(text)}){end}"
        sources = [re.escape(spelling) for spelling in anchors]
        # Where JSON escapes the letters, the first escape is the anchor: the backslashes before the next vary.
        for rest in sorted({spelling.lstrip(string.printable) for spelling in anchors} - {""}):
            escapes = (re.escape(letter) if letter.isascii() else rf"\\++u{ord(letter):04x}" for letter in rest)
            anchors += f"u{ord(rest[0]):04x}", f"u{ord(rest[0]):04X}"
            sources.append("".join(escapes).removeprefix(r"\\++"))
        return anchors, f"(?i:{'|'.join(sources)})"

    def _next_marks(self) -> list[str]:
        """A frequent noun's anchors take in what follows it, so that `tokens` and `key=` cost nothing."""
        if self.text not in lists.FREQUENT:
            return [""]
        marks = [*(_AFTER_KEY if self.text == "key" else " "), "\\u", "\\\\u", *"：是为為はが는은码碼コ"]
        if self.sort in (Sort.TOKEN, Sort.KEY):
            return [*marks, ":\n", ":\r", ":\\"]  # on its own line, a value after a colon is an assigned one
        return [*marks, ":", "="] if self.sort is Sort.SHORT else [*marks, ":"]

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
