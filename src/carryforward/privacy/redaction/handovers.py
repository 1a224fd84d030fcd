"""Find the credential that a sentence hands over, given the noun that names it.

The less a word looks like a password, the more its place must say so. `W4lrus&co` goes wherever it stands near the
noun, `walrus7` where a link such as "is" leads to it, and `walrus` only if it also ends the clause.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from carryforward.privacy.redaction import credential_words as lists
from carryforward.privacy.redaction import secret_values, sentences
from carryforward.privacy.redaction.credential_words import Sort
from carryforward.privacy.redaction.nouns import Noun
from carryforward.privacy.redaction.sentences import Word, WordKind
from carryforward.privacy.redaction.word_shapes import ENGLISH, Shape, any_of, is_in, is_small, is_state, shape_of
from carryforward.text import WIDE

Span = tuple[int, int]

# What can lead to a word.
_IS, _COLON, _TO, _EQUALS, _PAUSE, _NOTHING = "is", ":", "to", "=", ",", ""
_GIVING = (_IS, _COLON)

_REACH = 14  # words from the noun
_WORDS = (WordKind.LATIN, WordKind.QUOTED, WordKind.FOREIGN)
_ENDS = (WordKind.STOP, WordKind.BREAK, WordKind.END)
_MACHINE_MADE = (Sort.TOKEN, Sort.KEY)
_ENGLISH_LINKS = "is are was were be s becomes remains to as"
_WITH = "with using con com avec mit"
_UNSPACED = f"[{WIDE}\u0e00-\u0e7f]"
_LETTERS = r"[^\x00-@\[-`{-¿،।\u2000-\u200b\u200e-\uffff]+"
_CODE = r"[(){}\[\]<>|;=\\,/]|^\*.*\*$"
# What people make up: short, and with a number or a symbol where no name in code would have it.
_TYPED = r"(?=.{5,24}\Z)(?=.*[A-Za-z]{2})[\w!@#$%^&*+-]*(?:\d[!@#$%^&*]*|\d[a-z]*|[@$#&][\w!]*\d\w*)"
# "User bob and the", before a noun.
_AFTER_NAME = r"(?i)\b(?:user|usuario|login|as)\w*(?::| is)? \S+(?: and)?(?: the)? $"
_OFFERED = r"(?i)\b(?:use|try|enter|with)(?: the)? $"
_TURKISH_POSSESSIVE = r"(?:[sş]ifre|parola)[sm]"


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
    return None if _is_latin(rest[0]) == _is_latin(noun.text[-1]) else 0


class _Sentence:
    """The words after a noun, and the text that leads up to it."""

    def __init__(self, noun: Noun, lead: str, ahead: sentences.Side, ending: int) -> None:
        self.noun, self.sort, self.lead, self.text = noun.text, noun.sort, lead, ahead.text
        self.is_english = noun.is_english and lead[-2:].isascii()
        # The noun may be a quoted name, as in JSON. A bare value there is a number, which must stay one.
        quote = sentences.DOUBLE_QUOTE
        name_end = re.match(rf"[{quote}](?=: ?[{quote}])|['`](?!s )", ahead.text)
        self.is_field = bool(name_end) and ahead.text[1:2] == ":"
        self.words = ahead.first_words(name_end.end() if name_end else ending)
        self.links = self._links()

    def values_after(self) -> Iterator[Word]:
        end = next(at for at, word in enumerate(self.words) if word.kind in _ENDS)
        reach = min(end, 2 if self.is_field else _REACH)
        found = [(at, value) for at in range(reach) if (value := self._value_at(at))]
        # In "the password for db01 is ...", only what follows the link is the value.
        first = next((at for at, _ in found if self.links[at] not in (_NOTHING, _PAUSE)), 0)
        for at, value in found:
            is_old = self.words[at - 1].text == "from"
            if value.kind is not WordKind.MARK and (at >= first or is_old or self._shape(value) is Shape.CERTAIN):
                yield value
        if not found and (below := self._value_below(end)):
            yield below

    def value_before(self, behind: sentences.Side) -> Word | None:
        """As in "X is the admin password", "use X as the password" and "X がパスワードです"."""
        words = list(behind.words(max(0, self.lead.rfind(" ", 0, -100)), len(self.lead)))[-7:]
        # Many languages put their "is" last.
        is_linked_last = len(self.words) > 1 and self.links[1] == _IS and self.words[1].kind in _ENDS
        for at in reversed(range(len(words) - 1)):
            word, link = words[at], words[at + 1]
            if link.kind not in (WordKind.LATIN, WordKind.FOREIGN, WordKind.LINK, WordKind.COMMA):
                break
            links = any_of(lists.COPULAS, lists.AS)
            is_linked = bool(links.match(link.text) if re.match(_UNSPACED, link.text) else links.fullmatch(link.text))
            is_linked = is_linked or link.text in ("—", "–") or (is_linked_last and link.kind is WordKind.FOREIGN)
            is_offered = at > 0 and is_in(words[at - 1].text, lists.OFFERS)
            if (is_linked or is_offered) and self._fits_before(word, is_linked=is_linked, is_offered=is_offered):
                return word
            if self.sort is Sort.LOGIN and (value := self._second_of_pair(words, at, is_linked=False)):
                return value
        return None

    def _fits_before(self, word: Word, *, is_linked: bool, is_offered: bool) -> bool:
        following = self.words[0]
        is_about_more = self.is_english and following.kind is WordKind.LATIN and not is_small(following.text)
        if word.kind not in (WordKind.LATIN, WordKind.QUOTED) or (is_about_more and not is_offered):
            return False  # "... is the password field"
        if self.sort in _MACHINE_MADE:
            return self._is_token(word, is_linked=False)
        shape = self._shape(word)
        if self.sort is Sort.LOGIN or shape is Shape.CERTAIN:
            return shape is Shape.CERTAIN and not re.search(_CODE, word.text)
        if shape is Shape.PLAIN:
            is_shown = is_offered or (word.kind is WordKind.QUOTED and "_" not in word.text)
            return is_linked and is_shown and not is_about_more and self.sort is not Sort.PIN
        return shape is Shape.DIGITS or (shape is Shape.LIKELY and not _is_hash(word))

    def _value_at(self, at: int) -> Word | None:
        word, link = self.words[at], self.links[at]
        if word.kind not in _WORDS:
            # A mark counts as the value that it was, so that a second pass looks no further than the first.
            return word if word.kind is WordKind.MARK else None
        if self.sort is Sort.LOGIN:
            return self._login_at(at)
        is_plain = word.kind is WordKind.LATIN and word.text.isalpha() and word.text.islower()
        if is_plain and at and not link and self.is_english and self.words[at - 1].kind is not WordKind.SLASH:
            return None
        if self.sort in _MACHINE_MADE:
            is_linked = (link in _GIVING or (bool(link) and at == 1)) and self._is_about_noun(at)
            is_near = is_linked or not self.is_english or at == 0 or link in _GIVING
            return word if is_near and self._is_token(word, is_linked=is_linked) else None
        names_pair = bool(re.search(r"\w ?/ ?$", self.lead[-4:]))  # "user/password: ..."
        if (link or names_pair) and (pair := self._second_of_pair(self.words, at, is_linked=names_pair)):
            return pair
        return self._phrase_at(at) or (word if self._is_password_at(at) else None)

    def _is_password_at(self, at: int) -> bool:
        word, link = self.words[at], self.links[at]
        shape = self._shape(word, at)
        if shape is Shape.NONE:
            return False
        if shape is Shape.DIGITS:
            return self._is_number_given(at)
        if self.sort in (Sort.SHORT, Sort.PIN):
            if at > 5 or not (at == 0 or link in (*_GIVING, _EQUALS)) or not self._is_about_noun(at):
                return False
            if shape is Shape.PLAIN:
                return at <= 1 and self._ends_clause(at) and bool(re.search(_AFTER_NAME, self.lead))
            return bool(re.fullmatch(_TYPED, word.text)) and not _is_hash(word)
        if shape is Shape.PLAIN:
            return self._is_word_given(at)
        is_given = link in (_IS, _TO) or (link == _COLON and self._ends_clause(at))
        if not is_given and re.search(_CODE, word.text):
            return False
        if shape is Shape.CERTAIN or (is_given and self._is_about_noun(at)):
            return True
        previous = self.words[at - 1]
        is_led = is_in(previous.text, lists.OFFERS, "from or") or previous.kind is WordKind.FOREIGN
        is_name = _is_hash(word) or word.text.count("_") > 1
        return at == 0 or (not is_name and (bool(link) or is_led or not self.is_english))

    def _is_number_given(self, at: int) -> bool:
        link, number = self.links[at], self.words[at].text
        if is_in(self.words[at + 1].text, lists.UNITS) or not self._is_about_noun(at):
            return False
        if self.sort is Sort.SHORT:
            return link in _GIVING and at <= 5
        if self.noun.endswith("pin") and link not in _GIVING and re.fullmatch(r"20[0-3]\d", number):
            return False  # a version that is pinned
        is_long = self.sort is Sort.PIN or len(number) >= 6
        return bool(link) or at == 0 or (not self.is_english and is_long and self._ends_clause(at))

    def _is_word_given(self, at: int) -> bool:
        word, link, passed = self.words[at], self.links[at], self.words[:at]
        if self.is_field or self.noun == "passwords" or not self._is_about_noun(at):
            return False
        verb = any_of(lists.SETTING_VERBS).search(self.lead[-40:] + self.text[: word.start])
        if link == _TO and (not verb or any(earlier.kind in (WordKind.LINK, WordKind.COMMA) for earlier in passed)):
            return False
        # Once the sentence has said what the password is, the rest is about other things.
        said = next((place for place, earlier in enumerate(self.links[:at]) if earlier == _IS), at)
        is_said = link in _GIVING and not all(self.links[said:at])
        if is_said or any(earlier.text in (".", "?") for earlier in passed):
            return False
        may_be_code = self.is_english and link in (_COLON, _EQUALS, _NOTHING) and at <= 1
        if word.kind is WordKind.QUOTED:
            in_backticks = self.text[word.end] == "`"
            if (in_backticks and re.search(r"_|[a-z][A-Z]", word.text)) or (may_be_code and " " in word.text):
                return False
            is_last = not self.is_english and not in_backticks and at <= 4 and self._ends_clause(at)
            return link in (*_GIVING, _TO) or at == 0 or is_last
        if "_" in word.text or not self._ends_clause(at, loosely=link == _IS):
            return False
        if word.kind is WordKind.FOREIGN:
            return link in _GIVING and bool(re.fullmatch("[а-яёіїє]{5,}", word.text))
        if not link:
            return self._is_set_off(at)
        if may_be_code:
            is_last = self.words[at + 1].kind in _ENDS and self.words[at + 1].text != ";"
            is_setting = self.text[1] != " " and not re.search(r"[(.]|^\s+$", self.lead)
            is_message = re.search(r"(?i)(?:wrong|invalid|incorrect|bad|forgot) $", self.lead)
            return (link == _COLON or is_setting) and is_last and word.text[1:].islower() and not is_message
        return link in (_IS, _TO) or (link == _COLON and at <= 6)

    def _is_set_off(self, at: int) -> bool:
        """Whether a plain word is the value though no link leads to it."""
        if _is_latin(self.noun[-1]):
            is_led = re.search(_OFFERED, self.lead) or re.search(_AFTER_NAME, self.lead)
            return at == 0 and bool(is_led or re.fullmatch(_TURKISH_POSSESSIVE, self.noun))
        # The script changes. A short word before it is "in" or "by", and a verb says what becomes of the password.
        passed = self.words[:at]
        if at > 3 or any(word.kind is not WordKind.FOREIGN or is_state(word.text, "?") for word in passed):
            return False
        is_owned = at > 0 and bool(re.fullmatch("[а-я]{4,}[аыиу]", passed[-1].text)) and self.words[at].text.islower()
        return at == 0 or is_owned or _link_in(passed[-1].text) is None or _link_in(self.words[at + 1].text) == _IS

    def _phrase_at(self, at: int) -> Word | None:
        """Several bare words, or groups of digits."""
        if self.words[at].kind is not WordKind.LATIN or at > 6 or self.links[at] not in _GIVING:
            return None
        end = next(place for place in range(at, len(self.words)) if self.words[place].kind is not WordKind.LATIN)
        texts = [word.text for word in self.words[at:end]]
        if len(texts) < 2 or not self._is_about_noun(at) or not self._ends_clause(end - 1):
            return None
        if all(text.isdigit() for text in texts) or self._is_passphrase(texts, at):
            return self.words[at]._replace(text=" ".join(texts), end=self.words[end - 1].end)
        return None

    def _is_passphrase(self, texts: list[str], at: int) -> bool:
        words = texts[:-1] if texts[-1].isdigit() else texts
        if any(len(text) < 3 or not (text.isalpha() and text.islower()) or is_small(text) for text in words):
            return False
        copula = self._copula(at)
        states = [text for text in words if is_state(text, copula)]
        if len(states) > len(words) // 2 or words[0].endswith(("ed", "ing", "ly")):
            return False
        if self.sort is Sort.PHRASE:
            return len(texts) >= 3 + (words[0] in states)
        stands_out = (copula == ENGLISH and self.links[at] == _IS) or not _is_latin(self.noun[-1])
        return self.sort is Sort.PASSWORD and stands_out and len(texts) >= (4 if words is texts or states else 3)

    def _login_at(self, at: int) -> Word | None:
        words, word = self.words, self.words[at]
        name_at = at - 2 if at >= 2 and words[at - 1].kind is WordKind.SLASH else at
        is_linked = self.links[name_at] in (*_GIVING, _TO) or is_in(words[name_at - 1].text, _WITH)
        is_linked = is_linked and self._is_about_noun(name_at) and self._ends_clause(at, loosely=True)
        if pair := self._second_of_pair(words, at, is_linked=is_linked):
            return pair
        shape = self._shape(word)
        if shape is Shape.CERTAIN and re.search("[!@#$%^&*]", word.text) and not re.search(_CODE, word.text):
            return word
        if shape is Shape.NONE or not at or not is_in(words[at - 1].text, lists.JOINERS, "[,，、]"):
            return None
        is_with = is_in(words[at - 1].text, _WITH)
        if shape >= Shape.LIKELY:
            is_led = at >= 3 and (self.links[at - 2] in (*_GIVING, _TO) or is_in(words[at - 3].text, lists.JOINERS))
            has_name = is_led or (at >= 2 and _is_account(words[at - 2].text))
            return word if (has_name or (is_with and at == 1)) and re.fullmatch(_TYPED, word.text) else None
        has_name = at >= 3 and is_with and is_in(words[at - 3].text, lists.AS)
        return word if has_name and self._ends_clause(at) and "_" not in word.text else None

    def _second_of_pair(self, words: list[Word], at: int, *, is_linked: bool) -> Word | None:
        """The password of `name / password`, `name/password` or `name:password`."""
        word = words[at]
        if at >= 2 and words[at - 1].kind is WordKind.SLASH and words[at - 2].kind in (*_WORDS, WordKind.MARK):
            name, is_spaced = words[at - 2].text, True
        elif word.kind in (WordKind.LATIN, WordKind.QUOTED) and (
            pair := re.match(r"([\w.@+-]{2,})( / |[:/])", word.text)
        ):
            name, is_spaced = pair[1], pair[2] == " / "
            word = word._replace(text=word.text[pair.end() :], start=word.start + pair.end())
            if self.sort is not Sort.LOGIN and not (is_linked or _is_account(name)):
                return None
        else:
            return None
        shape = self._shape(word)
        if shape >= Shape.LIKELY:
            return word if shape is Shape.CERTAIN or is_spaced or is_linked or _is_account(name) else None
        is_name = _is_account(name) or (is_spaced and name.islower() and not is_in(name, lists.TECHNOLOGY))
        is_chosen = shape is not Shape.NONE and word.kind is not WordKind.FOREIGN and "_" not in word.text
        is_same = word.text == name and word.kind is not WordKind.MARK
        return word if is_linked and is_name and (is_chosen or is_same) else None

    def _value_below(self, end: int) -> Word | None:
        """A value that has the next line to itself."""
        at = end + (self.words[end].kind is WordKind.STOP)
        if self.words[at].kind is not WordKind.BREAK or at > _REACH or self.sort is Sort.SHORT:
            return None
        is_given = self.links[end] in _GIVING
        line = self.words[at + 1 :]
        line = line[line[0].text in ("-", "*", ">") :]
        line = line[: next(place for place, word in enumerate(line) if word.kind in _ENDS)]
        if self.sort is Sort.LOGIN:
            is_pair = is_given and len(line) in (1, 3)
            return self._second_of_pair(line, len(line) - 1, is_linked=len(line) == 3) if is_pair else None
        if len(line) != 1 or line[0].kind not in (WordKind.LATIN, WordKind.QUOTED):
            return None
        word = line[0]
        if self.sort in _MACHINE_MADE:
            return word if is_given and self._is_token(word, is_linked=False) else None
        shape = self._shape(word)
        if shape is Shape.PLAIN:
            is_prose = self.sort is not Sort.PIN and self.words[at].text[-1] == "\n"  # code is indented
            is_word = "_" not in word.text and word.text.islower()
            return word if is_given and is_prose and is_word and self._is_about_noun(end) else None
        is_sure = shape is Shape.CERTAIN and not re.search(_CODE, word.text)
        return word if is_sure or (is_given and shape is not Shape.NONE) else None

    def _is_token(self, word: Word, *, is_linked: bool) -> bool:
        text = word.text
        if len(text) < 8 or not re.fullmatch(r"(?=.*\d|[A-Za-z]{20})[\w+/=.~!#$%^&*-]+", text, re.ASCII):
            return False
        if self._shape(word) < Shape.LIKELY and not (len(text) >= 20 and text.isalnum()):
            return False
        lead = self.lead[-16:]
        is_qualified = self.sort is Sort.TOKEN or "api" in (lead + self.text[:12]).lower()
        is_qualified = is_qualified or secret_values.names_a_credential(lead.encode("utf-8", "replace"))
        if _is_hash(word):
            return is_qualified and (is_linked or len(text) > 12)
        if not is_qualified:
            return (
                text.isalnum() and len(text) >= (8 if is_linked else 20) and secret_values.looks_random(text.encode())
            )
        if secret_values.looks_random(text.encode()):
            return is_linked or len(text) >= 12
        return is_linked and (text.isalnum() or bool(re.fullmatch(r"[A-Z\d]{4,}(?:-[A-Z\d]{4,}){2,}", text)))

    def _links(self) -> list[str]:
        """What leads to each word."""
        links = [_NOTHING]
        for word in self.words:
            link = _link_in(word.text) if word.kind is not WordKind.QUOTED else _NOTHING
            if link is None or (links[-1] == _IS and (link == _COLON or word.text == "、")):
                link = links[-1]
            elif word.text == "to" and self.noun.startswith("has"):
                link = _IS  # Polish
            elif self.is_english and word.text in ("a", "in"):
                link = _NOTHING
            elif self.is_english and word.text == "=" and len(links) == 1:
                link = _EQUALS
            links.append(link)
        return links

    def _is_about_noun(self, at: int) -> bool:
        """Whether the noun is what the link speaks of, unlike in "the password field is" or "密码长度是"."""
        first = self.words[0]
        if not at or first.kind not in (WordKind.LATIN, WordKind.FOREIGN):
            return True
        if re.match(f"[{WIDE}]", first.text):
            return bool(any_of(lists.COPULAS, lists.TOWARDS, lists.FILLERS, around="{}{{1,6}}").fullmatch(first.text))
        if self._copula(at) != ENGLISH or not self.is_english or first.kind is WordKind.FOREIGN:
            return True
        is_set = self.links[at] == _TO and any_of(lists.SETTING_VERBS, around="{}e?d?").fullmatch(first.text)
        return is_small(first.text) or bool(is_set)

    def _ends_clause(self, at: int, *, loosely: bool = False) -> bool:
        following = self.words[at + 1]
        if following.kind in (*_ENDS, WordKind.COMMA) or following.text in ("-", "—", "–", "|"):
            return True
        closings = any_of(lists.CLOSINGS)
        if (
            closings.match(following.text)
            if re.match(_UNSPACED, following.text)
            else closings.fullmatch(following.text)
        ):
            return True
        is_in_case = following.text == "in" and self.words[at + 2].text == "case"
        return loosely and (is_in_case or following.text in ("for", "and", "but", "if", "so", "on", "now"))

    def _copula(self, at: int) -> str:
        """The word for "is" before a word, which tells the language. Many borrow "password", so the noun cannot."""
        copulas = [word.text.lower() for word in self.words[:at] if is_in(word.text, lists.COPULAS)]
        if self.is_english and all(is_in(copula, _ENGLISH_LINKS) for copula in copulas):
            return ENGLISH
        return copulas[-1] if copulas else "?"

    def _shape(self, word: Word, at: int = 0) -> Shape:
        if word.kind not in _WORDS or (word.kind is WordKind.FOREIGN and re.match(_UNSPACED, word.text)):
            return Shape.NONE
        changes_script = not _is_latin(self.noun[-1]) and word.text.isascii()
        return shape_of(word.text, ENGLISH if changes_script else self._copula(at))


@lru_cache(8192)
def _link_in(text: str) -> str | None:
    """None for a word that lets the link before it stand."""
    if text in ("|", "->", "=>", "→", "\t", *",，、،()（）"):
        return _PAUSE
    if text in (":", "=", "：", "＝", "—", "–", "-", "--"):
        return _COLON
    around = ".*{}了?" if re.match(_UNSPACED, text) else "{}"
    if any_of(lists.COPULAS, around=around).fullmatch(text):
        return _IS
    if any_of(lists.TOWARDS, around=around).fullmatch(text):
        return _TO
    return None if is_in(text, lists.FILLERS) else _NOTHING


def _is_latin(letter: str) -> bool:
    return letter < "\u0370" or "\u1e00" <= letter <= "\u1eff"


def _is_hash(word: Word) -> bool:
    return secret_values.is_identifier(word.text.lower().encode("utf-8", "replace"))


def _is_account(name: str) -> bool:
    return is_in(name, lists.ACCOUNTS, r"[\w.+-]+@[\w-]+\.[\w.]+")
