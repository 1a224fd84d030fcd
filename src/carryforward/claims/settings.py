"""Settings with a plain value: "the request timeout is 30 seconds", "change the default branch to trunk"."""

import re
from collections.abc import Iterator

from carryforward.claims import wording
from carryforward.claims.claim import Claim
from carryforward.kinds import Kind
from carryforward.text.patterns import Pattern
from carryforward.text.terms import STOP_WORDS, stem

_NUMBER = (
    r"[$€£]?v?\d[\d,]{0,12}(?:[.:]\d{1,4}){0,3}"
    r"(?: ?(?:%|[ap]m\b|(?:ms|s|sec|second|min|minute|h|hour|day|week|month|year|[kmgt]i?b|px|k)s?\b))?"
)
_LITERAL = r"""[`'"][^`'"]{1,60}[`'"]|https?://[^\s,;]{3,80}[\w/]|[\w-]{1,40}(?:[./:-][\w-]{1,40}){1,6}"""
_NAME = r"(?-i:[A-Z][\w-]{1,30}(?: [A-Z][\w-]{1,30}){0,2})"
_DAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)days?"
_WHEN = rf"{_DAY}(?: at {_NUMBER})?|{_NUMBER}(?: on {_DAY})?"
# Attributes, by what their value looks like.
_ATTRIBUTES = (
    (
        """port timeout limit length width size version interval ttl threshold budget quota retention coverage target
        count rate cap delay expiry price maximum minimum""",
        _NUMBER,
    ),
    ("url domain host hostname endpoint region bucket path folder directory channel prefix address", _LITERAL),
    ("branch", rf"{_LITERAL}|main|master|trunk|develop|dev|staging|production|release|next"),
    ("owner maintainer lead manager reviewer contact font codename licence license", _NAME),
    ("standup stand-up meeting retro demo sync review deadline launch release freeze day window", _WHEN),
)
_VERB = (
    r"(?:(?:is|are|(?:should|must|will) (?:be|stay)|stays|=)(?: now)?"
    r"(?: set to| at| on| above| below| under| at least)?"
    r"|(?:(?:has|have|was|is|got) (?:been )?)?(?:mov|chang|rais|lower|increas|reduc|bump|push)(?:ed|es)"
    r"(?: from [\w.:]{1,20}(?: \w{1,9})?)? to)(?: now)?"
)
_ORDER = r"\b(?:set|renam|chang|mov|rais|lower|increas|reduc|bump|updat|switch|keep|kept|cap)\w{0,4}"
_OF = r"(?: (?:for|of|on) (?:the |our )?(?P<of>[\w-]{1,30}(?: [\w-]{1,30})??))?"
_PART = r"(?P<part>(?:[\w'-]{1,30} ){0,3}?)"


def _shapes(attributes: str, value: str) -> Iterator[str]:
    named = rf"{_PART}(?P<attribute>{'|'.join(attributes.split())}){_OF}"
    yield rf"(?:^|\b(?:the|our|my) |[,;:] ){named} {_VERB} (?P<value>{value})"
    yield rf"{_ORDER} (?:the |our |my )?{named}(?: from [\w.:]{{1,20}}(?: \w{{1,9}})?)? (?:to|at) (?P<value>{value})"
    yield rf"^make (?:the|our) {named} (?P<value>{value})"


_RUNTIMES = "python|node|java|ruby|go|rust|php|typescript|dotnet|kotlin|swift|elixir"
_SETTINGS = [
    Pattern(shape, re.IGNORECASE)
    for shape in (
        *(shape for attributes, value in _ATTRIBUTES for shape in _shapes(attributes, value)),
        rf"(?:^|\b(?:the|our) ){_PART}(?:now )?(?:runs|listens|is|moved)(?: now)? (?:on|to) "
        r"(?P<attribute>port) (?P<value>\d+)",
    )
]
_RUNTIME = Pattern(
    r"\b(?:we(?:'re| are)(?: now)? on|we (?:now )?(?:use|target|require)|(?:upgraded|moved|switched|migrated) to)"
    rf" (?P<runtime>{_RUNTIMES}) v?(?P<value>\d{{1,2}}(?:\.\d{{1,2}}){{0,2}})",
    re.IGNORECASE,
)
_WEEKLY = Pattern(
    r"^(?:(?:we|i)(?: now| always| only)? (?!will|have|are|am)(?P<verb>[a-z]{3,15})"
    r"|(?:our |the )?(?P<noun>[a-z]{3,15}) (?:now )?(?:happen|go out|are|run)(?: now)?) "
    rf"(?:on(?= \w+days)|every) (?P<day>{_DAY})(?!,| and| or)\b",
    re.IGNORECASE,
)
_LINE_LENGTH = Pattern(
    r"\b(?:lines? (?:\w+ ){0,4}?(?:under|below|within|to|at|most|exceed|than)|wrap (?:\w+ ){0,2}at) "
    r"(?P<value>\d{2,3})(?= ?(?:char|col))",
    re.IGNORECASE,
)
_ANY = Pattern(rf"\b(?:{'|'.join(word for words, _ in _ATTRIBUTES for word in words.split())})\b", re.IGNORECASE)
_UNITS = {"sec": "s", "second": "s", "minute": "min", "hour": "h"}
_NO_PART = STOP_WORDS | {
    "new",
    "current",
    "max",
    "maximum",
    "team",
    "team's",
    "project",
    "project's",
    "daily",
    "weekly",
}
# Without a part, any other attribute could be of a hundred things.
_ONE_A_PROJECT = {
    "standup",
    "stand-up",
    "retro",
    "deadline",
    "launch",
    "licence",
    "license",
    "region",
    "domain",
    "coverage",
}
_HOLDS = re.compile(r"(?:our|my) |.*\b(?:is now|are now|moved to|always|must be|must stay)\b", re.IGNORECASE)


def find(text: str) -> list[Claim]:
    text = wording.core(text)
    found: dict[str, str] = {}
    if runtime := _RUNTIME.search(text):
        found[f"{runtime['runtime'].lower()}.version"] = runtime["value"]
    if length := _LINE_LENGTH.search(text):
        found["line.length"] = length["value"]
    if weekly := _WEEKLY.search(text):
        found[f"{stem((weekly['verb'] or weekly['noun']).lower())}.day"] = _value(weekly["day"])
    standing = bool(found)
    for pattern in _SETTINGS if _ANY.search(text) else ():
        for match in pattern.finditer(text):
            words = f"{match.groupdict().get('of') or ''} {match['part']}".lower().split()
            part = " ".join(word.removesuffix("'s") for word in words if word not in _NO_PART)
            attribute = match["attribute"].lower()
            if part or attribute in _ONE_A_PROJECT:
                key = f"{wording.slug(part) or 'project'}.{attribute.replace('-', '')}"
                found.setdefault(key.replace("line_length.limit", "line.length"), _value(match["value"]))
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


def _value(text: str) -> str:
    """One spelling for 30s and 30 seconds, Friday and Fridays."""
    value = text.strip("`'\",").lower()
    if amount := re.fullmatch(r"([\d.,]+) ?([a-z]+)", value):
        unit = amount[2] if amount[2] in ("s", "ms") else amount[2].removesuffix("s")
        return amount[1] + _UNITS.get(unit, unit)
    return value.replace("days", "day")
