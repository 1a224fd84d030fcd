"""The day, month or year that a query names."""

import re
from datetime import UTC, datetime, timedelta

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_MONTH = f"(?P<month>{'|'.join(_MONTHS)})"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
# Most exact first.
_DATES = [
    re.compile(rf"\b{pattern}\b", re.IGNORECASE)
    for pattern in (
        rf"{_YEAR}-(?P<month>\d\d)-(?P<day>\d\d)",
        rf"{_DAY} (?:of )?{_MONTH},? ?{_YEAR}",
        rf"{_MONTH} {_DAY},? ?{_YEAR}",
        rf"{_MONTH},? (?:of )?{_YEAR}",
        rf"(?:in|during) {_YEAR}",
    )
]
# How many days back each starts and ends.
_RELATIVE = {"today": (1, 0), "yesterday": (2, 0), "this week": (7, 0), "last week": (14, 1), "last month": (62, 7)}
_QUESTION_LENGTH = 300  # a date in anything longer is more likely from a pasted log


def named_period(text: str, now: datetime) -> tuple[datetime, datetime] | None:
    if len(text) > _QUESTION_LENGTH:
        return None
    for pattern in _DATES:
        if found := pattern.search(text):
            return _period(**found.groupdict())
    for words, (start, end) in _RELATIVE.items():
        if words in text.casefold():
            return now - timedelta(days=start), now - timedelta(days=end)
    return None


def _period(year: str, month: str = "", day: str = "") -> tuple[datetime, datetime] | None:
    try:
        number = int(month or 1) if not month.isalpha() else _MONTHS.index(month.casefold()) + 1
        start = datetime(int(year), number, int(day or 1), tzinfo=UTC)
    except ValueError:
        return None
    return start, start + timedelta(days=1 if day else 31 if month else 366)
