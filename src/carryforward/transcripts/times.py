"""Times as logs write them, and as people do."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime

from carryforward.errors import CarryError

# Earlier or later than this, a value is a placeholder or a count, not a time.
YEARS = range(1971, 2200)
# No epoch time in seconds is larger; milliseconds and finer units are scaled down to it.
MOST_SECONDS = 1e10
EPOCH = re.compile(r"\d{9,19}(?:\.\d+)?")
CLOCK_IN_A_NAME = re.compile(r"_(\d\d)-(\d\d)(?:-(\d\d))?")  # 2026-03-01_14-05
# Left out: dateutil reads GMT+2 as two hours behind, takes no zone after a bare date, and knows no "(Central Time)".
ZONE_WORDS = re.compile(r"(?:GMT|UTC)(?=[+-]|$)|[Zz]$|\([A-Za-z ]+\)$")
MAIL_ZONES = {"EDT": -4, "EST": -5, "CDT": -5, "CST": -6, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8}  # RFC 2822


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
    except (ValueError, ArithmeticError, OSError):
        return None


def _from_epoch(number: float) -> datetime:
    for _ in range(3):
        if number > MOST_SECONDS:
            number /= 1000
    return datetime.fromtimestamp(number, UTC)


def _from_text(text: str) -> datetime | None:
    if not 8 <= len(text) <= 80:
        return None
    if text[4] != "-" and EPOCH.fullmatch(text):
        return _from_epoch(float(text))
    if "_" not in text:  # in 2026-01-02_10-30, ISO 8601 would see ten o'clock in a zone 30 hours behind
        with suppress(ValueError):
            return datetime.fromisoformat(text)
    return _spelt_out(ZONE_WORDS.sub("", CLOCK_IN_A_NAME.sub(lambda at: " " + ":".join(at.groups("00")), text)))


def _spelt_out(text: str) -> datetime | None:
    """dateutil guesses what is missing or ambiguous, so it reads twice, with other guesses. 01/02/2026 gives None."""
    from dateutil.parser import parse

    def zone(name: str | None, offset: int | None) -> int:
        return offset or 3600 * MAIL_ZONES.get(name or "", 0)

    year_first, dotted = text[:4].isdigit(), bool(re.match(r"\d\d?\.", text))
    one = parse(text, default=datetime(4, 1, 1), dayfirst=dotted, tzinfos=zone)
    other = parse(text, default=datetime(8, 3, 2), dayfirst=not year_first, tzinfos=zone)
    return one if one == other and str(one.year) in text else None


def typed_day(text: str) -> date:
    """The day that a person gave to a flag, such as 2026-06-21 or 21 June 2026."""
    with suppress(ValueError):
        return date.fromisoformat(text.strip())
    if (time := parse_time(text)) and time.time() == datetime.min.time():
        return time.date()
    raise CarryError(f"{text!r} is not a date, or could be more than one. Write it as 2026-06-21.")
