from datetime import UTC, datetime

import pytest

from carryforward.errors import CarryError
from carryforward.transcripts.times import parse_time, typed_day

TIME = datetime(2026, 3, 1, 14, 5, tzinfo=UTC)
SECONDS = int(TIME.timestamp())


@pytest.mark.parametrize(
    "value",
    [
        *("2026-03-01T14:05:00.000Z", "2026-03-01T16:05:00+02:00", "2026-03-01 14:05", "2026-03-01 14:05:00 UTC"),
        *("2026/3/1 14:05", "2026-03-01_14-05Z", "March 1, 2026 at 2:05 PM", "Sun, 01 Mar 2026 09:05:00 -0500"),
        *("01.03.2026 14:05", "1-Mar-2026 14:05", "Sun, 01 Mar 2026 09:05:00 EST", "Mar 1 2026 16:05 GMT+2"),
        "Sun Mar 01 2026 15:05:00 GMT+0100 (Central European Standard Time)",
        *(SECONDS, float(SECONDS), SECONDS * 1000, SECONDS * 10**9, str(SECONDS)),
    ],
)
def test_spellings_of_one_time(value):
    time = parse_time(value)
    assert (time, time.tzinfo) == (TIME, UTC)


@pytest.mark.parametrize(
    "value", [None, "", "yesterday noon", "01/02/2026", 0, True, 10**400, float("nan"), [], "9999-12-31"]
)
def test_what_is_no_certain_time_gives_none(value):
    assert parse_time(value) is None


@pytest.mark.parametrize("text", ["2026-03-01", " 1 March 2026", "March 1st, 2026", "2026/3/1", "1.3.2026"])
def test_spellings_of_one_day(text):
    assert typed_day(text) == TIME.date()


@pytest.mark.parametrize("text", ["01/03/2026", "13/03/26", "March 2026", "March 1st", "14:05:00", "1 March 2026 3pm"])
def test_a_day_is_never_guessed(text):
    with pytest.raises(CarryError, match="Write it as 2026-06-21"):
        typed_day(text)
