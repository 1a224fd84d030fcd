"""Gives one key to a subject that the person keeps coming back to, in whatever words.

One sentence seldom shows that "the thumbnail format" holds one value at a time. Several sessions that each give it a
value do. From then on, any short sentence with that subject and one value restates it or replaces it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from carryforward.distill.claims import conditions, wording
from carryforward.records.claim import Claim, Scope
from carryforward.records.digest import Digest, Form, Statement, Turn
from carryforward.records.history import History
from carryforward.records.kinds import Authority, Kind
from carryforward.terms import STOP_WORDS, terms
from carryforward.text import fingerprint

SESSIONS = 3  # that must have given it a value
_LONGEST = 140  # characters
_MOST_OTHER_TERMS = 2  # with more, the sentence is about something else as well
_UNIT = r"[a-z]{1,9}(?<!as)(?<!is)s|[kmgt]b|[kmr]p[ms]|minute|hour|day|week|month|year"
_AMOUNT = rf"\d[\d.,:]{{0,40}}(?<![.,]) ?(?:%|(?:{_UNIT})\b)"
_TWO_NAMES = r"(?<=[a-z,] )(?-i:[A-Z]\w+ [A-Z]\w+)"
_VALUE = rf"(?:{_AMOUNT}|{_TWO_NAMES}|[#/]?\w(?:[\w@./:+-]*[\w+])?)"
_SUBJECT = r"\b(?:the|our) (?P<subject>[a-z][\w-]*(?: [a-z][\w-]*){0,2}?)"
_END = r"(?= ?(?:[.,;!]\s|[.!]?$)| (?:now|from|going)\b)"
# The plainest ways to give a subject a value. The second calls it a role, which a passing state never is.
_IS = re.compile(
    rf"{_SUBJECT} (?:is|(?:will|should|must|has to) be|remains)(?: now| still)? (?P<value>{_VALUE}){_END}", re.I
)
_AS = re.compile(rf"(?P<value>{_VALUE}) (?:as|is) {_SUBJECT}{_END}", re.I)
_GIVING = re.compile(r" (?:is|as|be|remains) ", re.I)  # both need this, and it is many times quicker
_BY_PLACE = re.compile(
    rf"(?:\b(?:is|be|to|now|it's|use|with|on)|[:=]) (?=(?P<value>{_VALUE})(?:{_END}| (?:instead|for|as)\b))", re.I
)
_GIVEN_UP = re.compile(
    r"\b(?:from|not|no longer|instead of|rather than|used to be|was"
    r"|replac\w+|drop\w*|scrap\w*|ditch\w*|forget about) $",
    re.I,
)
_TOKEN = re.compile(rf"(?<![\w']){_VALUE}", re.I)
_LITERAL = re.compile(r".*[\dA-Z_./@#-]")
# Words that only say that something is being settled, recalled or changed.
_FRAMING = frozenset(
    terms("""remember remind reminder forget mind note know fyi btw heads quick last time today forward plan project
    change switch move update replace drop scrap ditch instead longer new actually settle decide pick choose stick keep
    remain stay always""")
)


@dataclass
class _Subject:
    sessions: set[str] = field(default_factory=set)
    values: set[str] = field(default_factory=set)
    keys: Counter[str] = field(default_factory=Counter)  # that the rules gave to single sentences
    spelling: dict[str, str] = field(default_factory=dict)  # the rules' own, for each value
    role: bool = False  # its values are names or amounts, or it is called a role
    firm: bool = False  # the rules took some sentence about it for lasting

    def learn(self, claim: Claim, quote: str) -> None:
        self.firm |= claim.marked or claim.standing or bool(claim.key)
        if claim.key and not claim.negated and not claim.many:
            self.keys[claim.key] += 1
            if len(named := [value for value in self.values if value in quote]) == 1 and not claim.replaces:
                self.spelling.setdefault(named[0], claim.value)


def keyed(history: History) -> History:
    if not (known := _recurring(history)):
        return history
    reader = _Reader(known)
    return History(replace(digest, statements=reader.statements(digest)) for digest in history.sessions)


def _recurring(history: History) -> dict[str, _Subject]:
    found: dict[str, _Subject] = defaultdict(_Subject)
    plain = [one for one in history.statements if _is_theirs(one) and len(one.span.quote) <= _LONGEST]
    said = [(one.session, one.span.quote) for one in plain]
    said += [(digest.name, turn.span.quote) for digest in history.sessions if digest.worked for turn in digest.turns]
    for session, text in dict.fromkeys(said):
        match = _given_a_value(text)
        if match and not STOP_WORDS & {match["value"].lower(), *match["subject"].lower().split()} and _is_meant(text):
            subject = found[match["subject"].lower()]
            subject.sessions.add(session)
            subject.values.add(match["value"].lower())
            subject.role |= " as " in match[0] or bool(_LITERAL.match(match["value"][match.start("value") == 0 :]))
    known = {name: one for name, one in found.items() if len(one.sessions) >= SESSIONS and one.role}
    for one in plain:
        for name, subject in known.items():
            if one.claim and name in (quote := one.span.quote.lower()):
                subject.learn(one.claim, quote)
    return {name: one for name, one in known.items() if one.firm}


def _given_a_value(text: str) -> re.Match[str] | None:
    if len(text) > _LONGEST or not _GIVING.search(text):
        return None
    return _AS.search(text) or _IS.search(text)


class _Reader:
    def __init__(self, known: dict[str, _Subject]) -> None:
        self._known = known
        names = "|".join(map(re.escape, sorted(known, key=len, reverse=True)))
        self._named = re.compile(rf"(?:\b(?:the|our|new|current) |^|: )({names})\b", re.IGNORECASE)
        # The rules' own key where only this subject has it, so that "use pnpm" still replaces the package manager.
        usual = {
            name: min(one.keys, key=lambda k: (not k.startswith("project."), -one.keys[k], k), default="")
            for name, one in known.items()
        }
        shared = Counter(usual.values())
        self._keys = {
            name: key if key and shared[key] == 1 else f"project.{wording.slug(name)}" for name, key in usual.items()
        }

    def statements(self, digest: Digest) -> list[Statement]:
        """A short turn is read whole, as its value may stand in a second sentence, or in one that seemed passing."""
        found = [self._rekeyed(one, one.span.quote) or one if _is_theirs(one) else one for one in digest.statements]
        for number, turn in enumerate(digest.turns if digest.worked else ()):
            if not self._named.search(turn.span.quote):
                continue
            parts = [one for one in found if one.event == turn.event]
            whole = replace(parts[0], span=turn.span) if parts else _statement(digest, turn, number, found)
            if all(map(_is_theirs, parts)) and (read := self._rekeyed(whole, turn.span.quote)):
                found = [*(one for one in found if one.event != turn.event), read]
        return found

    def _rekeyed(self, statement: Statement, text: str) -> Statement | None:
        named = self._named.findall(text) if len(text) <= _LONGEST else []
        if len(named) != 1 or not _is_meant(text):
            return None
        subject = self._known[name := named[0].lower()]
        plain = wording.plain(text).replace(named[0], "the", 1).replace("`", "")
        values = dict(_values(plain, subject))
        new, old = ([value for value, given_up in values.items() if given_up is wanted] for wanted in (False, True))
        others = set(terms(plain)) - _FRAMING - set(terms(" ".join(values)))
        if len(new) != 1 or len(others) > (_MOST_OTHER_TERMS if new[0] in subject.values else 0) or _denies(plain, old):
            return None
        value, *replaced = (subject.spelling.get(one, one) for one in (*new, *old))
        marked = bool(statement.claim and statement.claim.marked)
        claim = Claim(key=self._keys[name], value=value, replaces=tuple(replaced), marked=marked, standing=True)
        return replace(statement, text=text, terms=tuple(sorted(set(terms(text)))), stands_alone=True, claim=claim)


def _values(text: str, subject: _Subject) -> Iterator[tuple[str, bool]]:
    """Each with whether it is given up. A value is one that the subject has had, or stands where a value would."""
    placed = {found.start("value") for found in _BY_PLACE.finditer(text)}
    end = 0
    for found in _TOKEN.finditer(text):
        value, given_up = found[0].lower(), bool(_GIVEN_UP.search(text, end, found.start()))
        telling = value not in STOP_WORDS and (not terms(value) or not _FRAMING.issuperset(terms(value)))
        if value in subject.values or (telling and (given_up or found.start() in placed or value[0].isdigit())):
            end = found.end()
            yield value, given_up


def _denies(text: str, old: list[str]) -> bool:
    """With a negation that no old value accounts for."""
    return len(re.findall(r"\b(?:not|never|no)\b|n't (?!forget)", text, re.IGNORECASE)) > len(old)


def _is_theirs(statement: Statement) -> bool:
    personal = statement.claim and (statement.claim.scope is Scope.USER or statement.claim.forget)
    return statement.form is Form.SAID and statement.authority is Authority.PERSON and not personal


def _is_meant(text: str) -> bool:
    doubtful = wording.is_hedged(text) or wording.is_hearsay(text) or wording.is_one_off(text)
    return not (
        doubtful or wording.says(wording.FOR_NOW, text) or conditions.is_bounded(text) or set(text) & set("?\n>")
    )


def _statement(digest: Digest, turn: Turn, number: int, others: list[Statement]) -> Statement:
    return Statement(
        id=fingerprint(turn.event, turn.span.quote, ""),
        event=turn.event,
        session=digest.name,
        position=max((one.position for one in others if one.turn <= number), default=0),
        turn=number,
        span=turn.span,
        text=turn.span.quote,
        form=Form.SAID,
        kind=Kind.FACT,
        authority=Authority.PERSON,
        lasting=0.5,
    )
