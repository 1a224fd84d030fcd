"""Times as transcripts spell them."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

# Earlier or later than this, a value is a placeholder or a count, not a time.
YEARS = range(1971, 2200)
# No epoch time in seconds is larger; milliseconds and finer units are scaled down to it.
MOST_SECONDS = 1e10
EPOCH = re.compile(r"\d{9,19}(?:\.\d+)?")
UTC_NAME = re.compile(r" ?(?:UTC|GMT|z)$")
YEAR_FIRST = re.compile(r"^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)")
# Dates that can be read in one way only. 01/02/2026 is not among them.
DATES = ("%Y-%m-%d", "%B %d %Y", "%b %d %Y", "%d %B %Y", "%d %b %Y", "%d-%b-%Y", "%d.%m.%Y")
CLOCKS = (" %H:%M:%S", " %H:%M", " %I:%M:%S %p", " %I:%M %p", "_%H-%M-%S", "_%H-%M", "")


def parse_time(value: object) -> datetime | None:
    """An aware time in UTC, or None. One without a zone is taken as UTC, so that every machine reads it alike."""
    try:
        if isinstance(value, str):
            time = _from_text(value.strip())
        elif isinstance(value, int | float):
            time = _from_epoch(value)
        else:
            return None
        if time is None or time.year not in YEARS:
            return None
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError, OSError):
        return None


def _from_epoch(number: float) -> datetime:
    for _ in range(3):
        if number > MOST_SECONDS:
            number /= 1000
    return datetime.fromtimestamp(number, UTC)


def _from_text(text: str) -> datetime | None:
    if not 8 <= len(text) <= 64:
        return None
    if text[4] != "-" and EPOCH.fullmatch(text):
        return _from_epoch(float(text))
    if "_" not in text:  # in 2026-01-02_10-30, ISO 8601 would see ten o'clock in a zone 30 hours behind
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            pass
    plain = YEAR_FIRST.sub(lambda day: f"{day[1]}-{day[2]:0>2}-{day[3]:0>2}", UTC_NAME.sub("", text).removesuffix("Z"))
    if "_" not in plain:
        with suppress(ValueError):
            return datetime.fromisoformat(plain)
    plain = " ".join(word for word in plain.replace(",", " ").split() if word not in ("at", "on"))
    for date in DATES:
        for clock in CLOCKS:
            with suppress(ValueError):
                return datetime.strptime(plain, date + clock)
    return parsedate_to_datetime(text)
