"""Find the credential that a sentence hands over, given the noun that names it.

The less a word looks like a password, the more its place must say so. `W4lrus&co` goes wherever it stands near the
noun, `walrus7` where a link such as "is" leads to it, and `walrus` only if it also ends the clause.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from carryforward.gate import credential_words as lists
from carryforward.gate import secret_values, sentences
from carryforward.gate.credential_words import Sort
from carryforward.gate.nouns import Noun
from carryforward.gate.sentences import Kind, Word
from carryforward.gate.word_shapes import Shape, any_of, is_in, is_small, is_state, shape_of
from carryforward.text import WIDE

Span = tuple[int, int]

_REACH = 14  # words from the noun
_VALUES = (Kind.LATIN, Kind.QUOTED, Kind.FOREIGN, Kind.MARK)
_ENDS = (Kind.STOP, Kind.BREAK, Kind.END)
_ENGLISH_LINKS = "is are was were be s becomes remains to as with using"
_UNSPACED = f"[{WIDE}\u0e00-\u0e7f]"
# What people make up: short, and with a number or a symbol that no name in code would have there.
_TYPED = r"(?=.{5,24}\Z)(?=.*[A-Za-z]{2})(?:[\w!@#$%^&*+-]*(?:\d[!@#$%^&*]*|\d[a-z]*|[@$#&][\w!]*\d\w*))"
_OFFERS = (
    r"(?:\b(?:use|try|enter|with|(?:user|usuario|login|as)\w*:? \S+(?: and)?)(?: the)? \w+|(?:[sş]ifre|parola)(?:s|m))$"
)
_CODE = r"[(){}\[\]<>|;=\\,/]|^\*.*\*$"
_LETTERS = r"[^\x00-@\[-`{-¿،।\u2000-\u200b\u200e-\uffff]+"


def find(noun: Noun, match: re.Match[bytes]) -> list[Span]:
    """`match` ends where the noun does."""
    data, at = match.string, match.end()
    spans = _read(noun, sentences.before(data, at), sentences.after(data, at), noun.may_follow_value(match))
    return [(at + start, at + end) for start, end in spans]


@lru_cache(512)  # agents log most lines more than once
def _read(noun: Noun, before: bytes, after: bytes, may_follow_value: bool) -> list[Span]:
    """Places count from the end of the noun."""
    ahead, behind = sentences.Side(after), sentences.Side(before)
    ending = _ending(noun, ahead.text)
    if ending is None:
        return []
    sentence = _Sentence(noun, behind.text[: -len(noun.text)], ahead, ending)
    spans = [(ahead.place(word.start), ahead.place(word.end)) for word in sentence.values_after()]
    if may_follow_value and noun.sort is not Sort.SHORT and (word := sentence.value_before(behind)):
        spans.append((behind.place(word.start) - len(before), behind.place(word.end) - len(before)))
    return spans


def _ending(noun: Noun, rest: str) -> int | None:
    """How many letters the noun's ending has. None if the noun is only the start of another word."""
    found = re.match(_LETTERS, rest)
    if not found or re.match(_UNSPACED, noun.text[-1]):
        return 0
    if noun.takes_ending:
        return found.end() if found.end() <= 6 else None
    return None if (rest[0] < "\u0370") == (noun.text[-1] < "\u0370") else 0


class _Sentence:
    def __init__(self, noun: Noun, lead: str, ahead: sentences.Side, skip: int) -> None:
        self.noun, self.sort, self.lead, self.text = noun.text, noun.sort, lead, ahead.text
        self.is_english = noun.is_english and lead[-2:].isascii()
        # The noun may be a quoted name, as in JSON. A bare value there is a number, which must stay one.
        quote = sentences.DOUBLE_QUOTE
        name_end = re.match(rf"[{quote}](?=: ?[{quote}])|['`](?!s )", ahead.text)
        self.is_field = bool(name_end) and ahead.text[1:2] == ":"
        self.words = ahead.first_words(name_end.end() if name_end else skip)
        self._links = self._all_links()

    def values_after(self) -> Iterator[Word]:
        words = self.words
        end = next(at for at, word in enumerate(words) if word.kind in _ENDS)
        found = [
            (at, value)
            for at in range(min(end, 2 if self.is_field else _REACH))
            if words[at].kind in _VALUES and (value := self._value_at(at))
        ]
        # In "the password for db01 is ...", only what follows the link is the value.
        first = next((at for at, _ in found if self._link_to(at) not in ("", ",")), 0)
        for at, value in found:
            is_old = self.words[at - 1].text == "from"
            if value.kind is not Kind.MARK and (at >= first or is_old or self._shape(value) is Shape.CERTAIN):
                yield value
        if not found and (below := self._value_below(end)):
            yield below

    def value_before(self, behind: sentences.Side) -> Word | None:
        """As in "X is the admin password", "use X as the password" and "X がパスワードです"."""
        words = list(behind.words(max(0, self.lead.rfind(" ", 0, -100)), len(self.lead)))[-7:]
        for at in reversed(range(len(words) - 1)):
            word, link = words[at], words[at + 1]
            if link.kind not in (Kind.LATIN, Kind.FOREIGN, Kind.LINK, Kind.COMMA):
                break
            is_linked = (
                is_in(link.text, lists.COPULAS, lists.AS, "for" * (word.kind is Kind.QUOTED)) or link.text in "—–-"
            )
            if link.kind is Kind.FOREIGN and re.match(_UNSPACED, link.text):
                is_linked = bool(any_of(lists.COPULAS, lists.AS).match(link.text))
            if is_linked and word.kind in (Kind.LATIN, Kind.QUOTED) and self._fits_before(words, at):
                return word
            if self.sort is Sort.LOGIN and (value := self._second_of_pair(words, at, is_linked=False)):
                return value if value.kind is not Kind.MARK else None
        return None

    def _fits_before(self, words: list[Word], at: int) -> bool:
        word, following = words[at], self.words[0]
        if self.is_english and following.kind is Kind.LATIN and not is_small(following.text):
            return False  # "... is the password field"
        if self.sort in (Sort.TOKEN, Sort.KEY):
            return self._is_token(word, is_linked=False)
        shape = self._shape(word)
        if self.sort is Sort.LOGIN:
            return shape is Shape.CERTAIN
        is_offered = word.kind is Kind.QUOTED or (at > 0 and is_in(words[at - 1].text, "use try enter type"))
        return shape >= Shape.DIGITS or (shape is Shape.PLAIN and is_offered and self.sort is not Sort.PIN)

    def _value_at(self, at: int) -> Word | None:
        word, link = self.words[at], self._link_to(at)
        if word.kind is Kind.MARK:
            return word
        is_plain = word.text.isalpha() and word.text.islower() and word.kind is Kind.LATIN
        if is_plain and at and not link and self.sort is not Sort.LOGIN and self.words[at - 1].kind is not Kind.SLASH:
            return None
        if self.sort in (Sort.TOKEN, Sort.KEY):
            is_linked = link not in ("", ",") and self._is_about_noun(at)
            is_near = is_linked or not self.is_english or at == 0 or link in (":", "is")
            return word if is_near and self._is_token(word, is_linked=is_linked) else None
        if self.sort is Sort.LOGIN:
            return self._login_at(at)
        is_named_as_pair = bool(re.search(r"\w ?/ ?$", self.lead))  # "user/password: ..."
        if (link or is_named_as_pair) and (pair := self._second_of_pair(self.words, at, is_linked=is_named_as_pair)):
            return pair
        if phrase := self._phrase_at(at):
            return phrase
        shape = self._shape(word, link)
        if self.sort is Sort.SHORT or (self.sort is Sort.PIN and shape is not Shape.DIGITS):
            is_given = (at == 0 or link in (":", "is")) and self._is_about_noun(at) and at <= 5
            has_name = (
                shape is Shape.PLAIN and at <= 1 and bool(re.search(r"(?i)\b(?:user|login)\w*:? \S+\W+$", self.lead))
            )
            is_chosen = shape >= Shape.LIKELY and bool(re.fullmatch(_TYPED, word.text))
            is_chosen = is_chosen or (shape is Shape.DIGITS and bool(link) and self._is_number_given(at, link))
            return word if is_given and (is_chosen or (has_name and self._ends_clause(at))) else None
        if link not in ("is", "to") and re.search(_CODE, word.text) and not (link == ":" and self._ends_clause(at)):
            return None
        if shape is Shape.CERTAIN:
            return word
        if shape is Shape.LIKELY:
            is_placed = bool(link) or at == 0 or not self.is_english or self.words[at - 1].kind is Kind.FOREIGN
            return word if is_placed or self.words[at - 1].text in ("from", "or", "use", "try") else None
        if shape is Shape.DIGITS:
            return word if self._is_number_given(at, link) else None
        return word if shape is Shape.PLAIN and self._is_word_given(at, link) else None

    def _is_number_given(self, at: int, link: str) -> bool:
        if is_in(self.words[at + 1].text, lists.UNITS) or not self._is_about_noun(at):
            return False
        if self.noun.endswith("pin") and link not in (":", "is") and re.fullmatch(r"20[0-3]\d", self.words[at].text):
            return False  # a version that is pinned
        is_long = self.sort is Sort.PIN or len(self.words[at].text) >= 6
        return bool(link) or at == 0 or (not self.is_english and is_long and self._ends_clause(at))

    def _is_word_given(self, at: int, link: str) -> bool:
        word = self.words[at]
        if self.is_field or not self._is_about_noun(at) or self.noun in word.text.lower():
            return False
        if link == "to" and not any_of(lists.SETTING_VERBS).search(self.lead[-40:] + self.text[: word.start]):
            return False
        if any(before.text in "(（" for before in self.words[:at]) and self.words[at + 1].text in ")）" and at > 2:
            return False  # an aside
        is_code = self.is_english and link in (":", "=", "") and at <= 1
        if word.kind is Kind.QUOTED:
            is_name = self.text[word.end] == "`" and bool(re.search(r"_|[a-z][A-Z]", word.text))
            return (link in (":", "is", "to") or at == 0) and not is_name and not (is_code and " " in word.text)
        if "_" in word.text or not self._ends_clause(at, loosely=link == "is"):
            return False
        if word.kind is Kind.FOREIGN:
            return link in (":", "is") and bool(re.fullmatch("[а-яёіїє]{5,}", word.text))
        if at == 0:
            # Without a link, a change of script, a Turkish possessive or a name before it sets the value off.
            return self.noun[-1] > "\u036f" or bool(re.search(_OFFERS, self.lead + self.noun, re.IGNORECASE))
        if is_code:
            is_last = self.words[at + 1].kind in _ENDS and self.words[at + 1].text != ";"
            is_assigned = link == ":" or (self.text[1] != " " and not re.search(r"[(.]|^\s+$", self.lead))
            return is_assigned and is_last and word.text[1:].islower()
        return link in (":", "is", "to") and (link != ":" or at <= 6)

    def _phrase_at(self, at: int) -> Word | None:
        """Several bare words, or groups of digits."""
        if self.words[at].kind is not Kind.LATIN or self._link_to(at) not in ((":", "is") if at <= 6 else ()):
            return None
        end = next(place for place in range(at, len(self.words)) if self.words[place].kind is not Kind.LATIN)
        texts = [word.text for word in self.words[at:end]]
        if len(texts) < 2 or not self._is_about_noun(at) or not self._ends_clause(end - 1):
            return None
        if not all(text.isdigit() for text in texts):
            english = self._is_english_at(at)
            states = [text for text in texts if is_state(text, english=english)]
            if (
                self.sort not in (Sort.PASSWORD, Sort.PHRASE)
                or len(texts) < (3 if self.sort is Sort.PHRASE else 4) + (texts[0] in states)
                or len(states) > len(texts) // 2
                or (self.sort is Sort.PASSWORD and (not english or self._link_to(at) == ":") and self.noun < "\u036f")
                or (texts[0] in states and texts[0].endswith(("ed", "ing", "ly")))
                or any(len(text) < 3 or not (text.isalpha() and text.islower()) or is_small(text) for text in texts)
            ):
                return None
        return self.words[at]._replace(text=" ".join(texts), end=self.words[end - 1].end)

    def _login_at(self, at: int) -> Word | None:
        words, word = self.words, self.words[at]
        name_at = at - 2 if at >= 2 and words[at - 1].kind is Kind.SLASH else at
        is_linked = self._link_to(name_at) not in ("", ",", "=") or words[name_at - 1].text in ("with", "using")
        is_linked = is_linked and self._is_about_noun(name_at) and self._ends_clause(at, loosely=True)
        if pair := self._second_of_pair(words, at, is_linked=is_linked):
            return pair
        shape = self._shape(word)
        if shape is Shape.CERTAIN and re.search("[!@#$%^&*]", word.text) and not re.search(_CODE, word.text):
            return word
        if not at or not (is_in(words[at - 1].text, lists.JOINERS) or words[at - 1].kind is Kind.COMMA):
            return None
        is_with = is_in(words[at - 1].text, "with using con com avec mit")
        has_name = at >= 3 and (self._link_to(at - 2) not in ("", ",") or is_in(words[at - 3].text, lists.JOINERS))
        if shape >= Shape.LIKELY and re.fullmatch(_TYPED, word.text):
            return word if has_name or (is_with and at == 1) or (at >= 2 and _is_account(words[at - 2].text)) else None
        is_named = at >= 3 and is_with and is_in(words[at - 3].text, lists.AS) and self._ends_clause(at)
        return word if Shape.NONE < shape < Shape.LIKELY and is_named and "_" not in word.text else None

    def _second_of_pair(self, words: list[Word], at: int, *, is_linked: bool) -> Word | None:
        """The password of `name / password`, `name/password` or `name:password`."""
        word = words[at]
        if at >= 2 and words[at - 1].kind is Kind.SLASH and words[at - 2].kind in _VALUES:
            name, is_spaced = words[at - 2].text, True
        elif word.kind in (Kind.LATIN, Kind.QUOTED) and (pair := re.match(r"([\w.@+-]{2,})( / |[:/])", word.text)):
            name, is_spaced = pair[1], pair[2] == " / "
            word = word._replace(text=word.text[pair.end() :], start=word.start + pair.end())
            if self.sort is not Sort.LOGIN and not (is_linked or _is_account(name)):
                return None
        else:
            return None
        shape = self._shape(word)
        if shape is Shape.CERTAIN or (shape is Shape.LIKELY and (is_spaced or is_linked or _is_account(name))):
            return word
        is_name = _is_account(name) or (is_spaced and name.islower() and not is_in(name, lists.TECHNOLOGY))
        is_chosen = shape is not Shape.NONE and word.kind is not Kind.FOREIGN and "_" not in word.text
        return word if is_linked and is_name and (is_chosen or word.text == name) else None

    def _value_below(self, end: int) -> Word | None:
        """A value that has the next line to itself."""
        at = end + (self.words[end].kind is Kind.STOP)
        if self.words[at].kind is not Kind.BREAK or at > _REACH or self.sort is Sort.SHORT:
            return None
        link = self._link_to(end)
        line = self.words[at + 1 :]
        line = line[line[0].text in ("-", "*", ">") :]
        line = line[: next(place for place, word in enumerate(line) if word.kind in _ENDS)]
        if self.sort is Sort.LOGIN:
            is_pair = link and len(line) in (1, 3)
            value = self._second_of_pair(line, len(line) - 1, is_linked=len(line) == 3) if is_pair else None
            return value if value and value.kind is not Kind.MARK else None
        if len(line) != 1 or line[0].kind not in (Kind.LATIN, Kind.QUOTED):
            return None
        if self.sort in (Sort.TOKEN, Sort.KEY):
            return line[0] if link in (":", "is") and self._is_token(line[0], is_linked=False) else None
        shape = self._shape(line[0])
        if shape is Shape.CERTAIN or (shape >= Shape.DIGITS and link in (":", "is", "to")):
            return line[0]
        is_prose = self.sort is not Sort.PIN and link in (":", "is") and self.words[at].text[-1] == "\n"
        is_word = shape is Shape.PLAIN and "_" not in line[0].text and line[0].text.islower()
        return line[0] if is_prose and is_word and self._is_about_noun(end) else None

    def _is_token(self, word: Word, *, is_linked: bool) -> bool:
        value = word.text.encode("utf-8", "replace")
        if len(value) < 8 or self._shape(word) < Shape.LIKELY and not (len(value) >= 20 and value.isalnum()):  # noqa: RUF021
            return False
        is_qualified = self.sort is Sort.TOKEN or "api" in (self.lead[-12:] + self.text[:12]).lower()
        is_qualified = is_qualified or secret_values.names_a_credential(self.lead[-16:].encode("utf-8", "replace"))
        if not re.fullmatch(
            r"(?=.*\d|[^-_]{20})[\w+/=.~!#$%^&*-]+" if is_qualified else r"(?=.*\d)\w+|[^\W_]{20,}", word.text
        ):
            return False
        if secret_values.is_identifier(value.lower()):
            return is_qualified and (is_linked or len(value) > 12)
        if secret_values.looks_random(value):
            return is_linked or len(value) >= (12 if is_qualified else 20)
        return is_linked and is_qualified and self._shape(word) >= Shape.LIKELY and value.isalnum()

    def _link_to(self, at: int) -> str:
        """What leads to a word: "is", "to", ":", "=", "," or nothing."""
        return self._links[at]

    def _all_links(self) -> list[str]:
        links = [""]
        for word in self.words:
            link = _link_in(word.text) if word.kind is not Kind.QUOTED else ""
            if link is None or (link == ":" and links[-1] == "is"):
                link = links[-1]
            elif word.text == "to" and self.noun.startswith("has"):
                link = "is"  # Polish
            elif word.text == "=" and self.is_english and len(links) == 1:
                link = "="
            links.append(link)
        return links

    def _is_about_noun(self, at: int) -> bool:
        """Whether the noun is what the link speaks of, unlike in "the password field is" or "密码长度是"."""
        first = self.words[0]
        if not at or first.kind not in (Kind.LATIN, Kind.FOREIGN):
            return True
        if re.match(f"[{WIDE}]", first.text):
            return bool(any_of(lists.COPULAS, lists.TOWARDS, lists.FILLERS, around="{}{{1,6}}").fullmatch(first.text))
        if not self.is_english or not self._is_english_at(at) or first.kind is Kind.FOREIGN:
            return True
        return is_small(first.text) or bool(any_of(lists.SETTING_VERBS, around="{}e?d").fullmatch(first.text))

    def _ends_clause(self, at: int, *, loosely: bool = False) -> bool:
        following = self.words[at + 1]
        if following.kind in (*_ENDS, Kind.COMMA) or following.text in ("-", "—", "–", "|"):
            return True
        if any_of(lists.CLOSINGS, around="{}.*" if re.match(_UNSPACED, following.text) else "{}").fullmatch(
            following.text
        ):
            return True
        return loosely and following.text in ("for", "and", "but", "if", "so", "on", "now")

    def _is_english_at(self, at: int) -> bool:
        """Other languages borrow "password", so the words that lead to the value count too."""
        links = [word.text for word in self.words[:at] if is_in(word.text, lists.COPULAS)]
        return self.is_english and all(is_in(link, _ENGLISH_LINKS) for link in links)

    def _shape(self, word: Word, link: str = "") -> Shape:
        if word.kind not in (Kind.LATIN, Kind.QUOTED, Kind.FOREIGN):
            return Shape.NONE
        if word.kind is Kind.FOREIGN and re.match(_UNSPACED, word.text):
            return Shape.NONE
        english = self.is_english and (not link or self._is_english_at(self.words.index(word)))
        return shape_of(word.text, english=english or (self.noun[-1] > "\u1fff" and word.text.isascii()))


@lru_cache(8192)
def _link_in(text: str) -> str | None:
    """None for a word that lets the link before it stand."""
    if text in ("|", "->", "=>", "→", "\t", *",，、،()（）"):
        return ","
    if text in (":", "=", "：", "＝", "—", "–", "-", "--"):
        return ":"
    around = ".*{}了?" if re.match(_UNSPACED, text) else "{}"
    if any_of(lists.COPULAS, around=around).fullmatch(text):
        return "is"
    if any_of(lists.TOWARDS, around=around).fullmatch(text):
        return "to"
    return None if is_in(text, lists.FILLERS) else ""


def _is_account(name: str) -> bool:
    return is_in(name, lists.ACCOUNTS, r"[\w.+-]+@[\w-]+\.[\w.]+")
