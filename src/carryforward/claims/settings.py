"""Settings with a plain value: "the request timeout is 30 seconds", "change the default branch to trunk"."""

import re
from functools import cache

from carryforward.claims import wording
from carryforward.claims.claim import Claim
from carryforward.kinds import Kind
from carryforward.text.phrases import Phrases
from carryforward.text.terms import STOP_WORDS

_NUMBER = (
    r"[$€£]?v?\d[\d,]{0,12}(?:[.:]\d{1,4}){0,3}"
    r"(?: ?(?:%|[ap]m\b|(?:ms|s|sec|second|min|minute|h|hour|day|week|month|year|[kmgt]i?b|px|k)s?\b))?"
)
_LITERAL = r"""[`'"][^`'"]{1,60}[`'"]|https?://[^\s,;]{3,80}[\w/]|[\w-]{1,40}(?:[./:-][\w-]{1,40}){1,6}"""
# Attributes, by what their value looks like.
_ATTRIBUTES = {
    """port timeout limit length width size version interval ttl threshold budget quota retention coverage target
    count rate cap delay expiry price maximum minimum""": _NUMBER,
    "url domain host hostname endpoint region bucket path folder directory channel prefix address": _LITERAL,
    "branch": rf"{_LITERAL}|main|master|trunk|develop|dev|staging|production|release|next",
}
_ANY_ATTRIBUTE = Phrases(", ".join(word for words in _ATTRIBUTES for word in words.split()))
_FROM = r"(?: from [\w.:]{1,20}(?: \w{1,9})?)?"
_CHANGE = "mov|chang|rais|lower|increas|reduc|bump"
_IS = (
    r"(?:(?:is|are|(?:should|must|will) (?:be|stay)|stays|=)(?: now)?"
    r"(?: set to| at| on| above| below| under| at least)?"
    rf"|(?:(?:has|have|was|is) (?:been )?)?(?:{_CHANGE})ed{_FROM} to)(?: now)?"
)
_SET = rf"\b(?:set|renam|updat|switch|keep|{_CHANGE})\w{{0,4}}"
_OF = r"(?: (?:for|of|on) (?:the |our )?(?P<of>[\w-]{1,30}(?: [\w-]{1,30})??))?"
_PART = r"(?P<part>(?:[\w'-]{1,30} ){0,3}?)"
_PORT = (
    rf"(?:^|\b(?:the|our) ){_PART}(?:now )?(?:runs|listens|is|moved)(?: now)? (?:on|to) "
    r"(?P<attribute>port) (?P<value>\d+)"
)
_RUNTIME = re.compile(
    r"\b(?:we(?:'re| are)(?: now)? on|we (?:now )?(?:use|target|require)|(?:upgraded|moved|switched|migrated) to)"
    r" (?P<runtime>python|node|java|ruby|go|rust|php|typescript|dotnet|kotlin|swift|elixir)"
    r" v?(?P<value>\d{1,2}(?:\.\d{1,2}){0,2})",
    re.IGNORECASE,
)
_LINE_LENGTH = re.compile(
    r"(?P<part>(?:[\w-]{1,30} ){0,2})\blines? (?:\w+ ){0,4}?"
    r"(?:under|below|within|to|at|most|exceed|than) (?P<value>\d{2,3}) ?(?:char|col)",
    re.IGNORECASE,
)
_UNITS = {"sec": "s", "second": "s", "minute": "min", "hour": "h"}
_NO_PART = STOP_WORDS | {"new", "current", "max", "maximum", "team", "team's", "project", "project's"}
_ANY_LINES = {"keep", "wrap", "limit", "code", "source", "always", "never", "write", "please", "break", "make", "sure"}
_ALL_OF_IT = {"repo", "repository", "codebase", "future", "reference", "good", "today", "general", "total", "code"}
_SCOPE = r"(?:for|in|on) (?:the |our |all )?(?P<scope>[\w-]{1,30}(?: [\w-]{1,30})??)"
_SCOPE_BEFORE = re.compile(rf"(?:^|: ){_SCOPE},? (?:the |our |keep )?$", re.IGNORECASE)
_SCOPE_AFTER = re.compile(rf"\w* {_SCOPE}(?:[.,;!]|$)", re.IGNORECASE)
# Without a part, any other attribute could be of a hundred things.
_ONE_A_PROJECT = {"region", "domain", "coverage"}
_HOLDS = re.compile(r"(?:our|my) |.*\b(?:is now|are now|moved to|always|must be|must stay)\b", re.IGNORECASE)


def find(text: str) -> list[Claim]:
    text = wording.core(text)
    found: dict[str, str] = {}
    if runtime := _RUNTIME.search(text):
        found[f"{runtime['runtime'].lower()}.version"] = runtime["value"]
    if length := _LINE_LENGTH.search(text):
        kind = [word for word in length["part"].lower().split() if word not in _NO_PART | _ANY_LINES]
        found["_".join(filter(None, [*kind, _scope(text, length), "line.length"]))] = length["value"]
    standing = bool(found)
    for pattern in _patterns() if wording.says(_ANY_ATTRIBUTE, text) else ():
        for match in pattern.finditer(text):
            words = f"{match.groupdict().get('of') or _scope(text, match)} {match['part']}".lower().split()
            part = " ".join(word.removesuffix("'s") for word in words if word not in _NO_PART)
            attribute = match["attribute"].lower()
            if part or attribute in _ONE_A_PROJECT:
                key = f"{wording.slug(part) or 'project'}.{attribute}"
                found.setdefault(
                    "line.length" if key in ("line_length.limit", "line.limit") else key, _value(match["value"])
                )
    return [
        Claim(
            text=f"The {key.removeprefix('project.').replace('.', ' ').replace('_', ' ')} is {value}.",
            kind=Kind.FACT,
            key=key,
            value=value,
            standing=standing or bool(_HOLDS.match(text)),
        )
        for key, value in found.items()
    ]


def _scope(text: str, setting: re.Match[str]) -> str:
    """The part of the project that is named just before the setting, or just after it."""
    named = _SCOPE_BEFORE.search(text[: setting.start("part")]) or _SCOPE_AFTER.match(text, setting.end())
    words = named["scope"].lower().split() if named else []
    return "_".join(word for word in words if word not in _NO_PART | _ALL_OF_IT)


@cache
def _patterns() -> list[re.Pattern[str]]:
    shapes = []
    for attributes, value in _ATTRIBUTES.items():
        named = rf"{_PART}(?P<attribute>{'|'.join(attributes.split())}){_OF}"
        shapes.append(rf"(?:^|\b(?:the|our|my) |[,;:] ){named} {_IS} (?P<value>{value})")
        shapes.append(rf"{_SET} (?:the |our |my )?{named}{_FROM} (?:to|at) (?P<value>{value})")
    return [re.compile(shape, re.IGNORECASE) for shape in (*shapes, _PORT)]


def _value(text: str) -> str:
    """One spelling for 30s and 30 seconds."""
    value = text.strip("`'\",").lower()
    if amount := re.fullmatch(r"([\d.,]+) ?([a-z]+)", value):
        unit = amount[2] if amount[2] in ("s", "ms") else amount[2].removesuffix("s")
        return amount[1] + _UNITS.get(unit, unit)
    return value
