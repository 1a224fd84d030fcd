"""The end that a statement sets for itself: "until Friday", "on this branch", "until schema.sql changes"."""

import calendar
import re
from datetime import date, timedelta

from carryforward.claims import wording
from carryforward.claims.claim import Expiry, On
from carryforward.text.patterns import lazy

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_DAYS = "monday tuesday wednesday thursday friday saturday sunday".split()  # noqa: SIM905
_NUMBERS = {"a": 1, "one": 1, "two": 2, "couple of": 2, "three": 3, "few": 3, "four": 4, "five": 5, "six": 6, "ten": 10}
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b\.?"
_NTH = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_YEAR = r"(?:,? (?P<year>20\d\d))?"
_PATH = r"`?(?P<path>[\w./-]{1,200}\.[A-Za-z]\w{0,7}|[\w./-]{0,200}(?:Makefile|Dockerfile))`?"

_BOUND = lazy(r"\b(?:until|till|through|as long as|for the next|for the rest|this|today|while)\b", re.IGNORECASE)
_UNTIL = r"\b(?:until|till|through) (?:after |the end of |end of )?(?:the |this )?"
_OF_NO_THING = r"(?!'s\b| after session)"  # "for this week's release" names a thing, and no time
_DATES = [
    lazy(shape, re.IGNORECASE)
    for shape in (
        rf"{_UNTIL}(?P<year>20\d\d)-(?P<month>\d\d)-(?P<day>\d\d)",
        rf"{_UNTIL}{_NTH} (?:of )?{_MONTH}{_YEAR}",
        rf"{_UNTIL}{_MONTH}(?: {_NTH}\b)?{_YEAR}",
        rf"{_UNTIL}(?:next )?(?P<weekday>{'|'.join(_DAYS)})",
        rf"{_UNTIL}(?P<unit>tomorrow|day|week|month)\b",
        rf"\b(?:for the rest of (?:the|this)|for this|just this|only this) (?P<unit>day|week|month)\b{_OF_NO_THING}",
        rf"\b(?:for|just|only) to(?P<unit>day)\b{_OF_NO_THING}",
        r"^(?:don't|do not|no|avoid|i'm|we're|[\w ]{1,40} (?:is|are))\b"
        r".{0,120}\bthis (?P<unit>week|month)(?: only)?\W?$",
    )
]
_SPAN = lazy(
    rf"\bfor (?:the next|this(?= session)) (?:(?P<count>\d{{1,3}}|{'|'.join(_NUMBERS)}) )?"
    rf"(?P<unit>day|week|month|session){_OF_NO_THING}",
    re.IGNORECASE,
)
# After what is to be done, this is whom it is done for: "leave a summary for the next session".
_FOR_A_READER = lazy(r"(?<=\w)(?<!\bjust)(?<!\bonly) for the next session\b(?! only)", re.IGNORECASE)
_DAYS_IN = {"day": 1, "week": 7, "month": 31}
_BRANCH = lazy(
    r"\b(?:on|in|for) this branch\b|\b(?:until|till) (?:we merge )?(?:the )?(?:branch )?"
    r"(?:this (?:branch|pr)|`?(?P<name>[\w.-]{1,60}/[\w./-]{0,60}\w|[\w.-]{1,60}(?=`? branch))`?(?: branch)?)"
    r"(?: (?:is |gets |has been )?(?:merge[ds]|lands)|[.,]|$)",
    re.IGNORECASE,
)
_FILES = {
    On.FILE_GONE: lazy(
        rf"\b(?:until|till|as long as|while) {_PATH} (?:is (?:gone|removed|deleted)|goes away|exists)", re.IGNORECASE
    ),
    On.FILE_CHANGED: lazy(
        rf"\b(?:until|till) {_PATH} (?:changes|(?:is|gets) (?:changed|updated|fixed|regenerated|rewritten))",
        re.IGNORECASE,
    ),
}
_PLAIN_WORDS = lazy(r"\b(?:until|till) (?P<words>[^,;!?()—]{4,120}?)(?:[,;!?()—]|\.(?: |$)|$)", re.IGNORECASE)


def ends(text: str, today: date | None, branch: str = "") -> Expiry | None:
    """`today` and `branch` are those of the statement. Without them, such an end is kept as plain words."""
    if not _BOUND.search(text):
        return None
    text = _FOR_A_READER.sub("", wording.plain(text))
    if found := _SPAN.search(text):
        words = (found["count"] or "1").lower()
        number = _NUMBERS.get(words) or int(words)
        if found["unit"].lower() == "session":
            return Expiry(On.SESSIONS, str(1 if "this" in found[0].lower() else number))
        return _on(today and today + timedelta(days=number * _DAYS_IN[found["unit"].lower()]), found[0])
    for pattern in _DATES:
        if found := pattern.search(text):
            return _on(
                today and _last_day({name: part.lower() for name, part in found.groupdict("").items()}, today), found[0]
            )
    for on, pattern in _FILES.items():
        if found := pattern.search(text):
            return Expiry(on, found["path"])
    if found := _BRANCH.search(text):
        name = found["name"] or branch
        return Expiry(On.BRANCH, name) if name else Expiry(On.WORDS, "that branch is merged or gone")
    found = _PLAIN_WORDS.search(text)
    return Expiry(On.WORDS, found["words"]) if found else None


def is_bounded(text: str) -> bool:
    """Whether it sets an end that can be checked."""
    end = ends(text, date.min, "a branch")
    return end is not None and end.on is not On.WORDS


def _on(day: date | None, words: str) -> Expiry:
    return Expiry(On.DATE, day.isoformat()) if day else Expiry(On.WORDS, f'"{words}" has run out')


def _last_day(parts: dict[str, str], today: date) -> date | None:
    if weekday := parts.get("weekday"):
        return today + timedelta(days=(_DAYS.index(weekday) - today.weekday() - 1) % 7 + 1)
    if name := parts.get("month"):
        month = int(name) if name.isdigit() else _MONTHS.index(name) + 1
        day = int(parts["day"] or 31)
        year = int(parts["year"] or today.year + ((month, day) < (today.month, today.day)))
        return date(year, month, min(day, calendar.monthrange(year, month)[1])) if day and 1 <= month <= 12 else None
    left = {
        "day": 0,
        "tomorrow": 1,
        "week": 6 - today.weekday(),
        "month": calendar.monthrange(today.year, today.month)[1] - today.day,
    }
    return today + timedelta(days=left[parts["unit"]])
