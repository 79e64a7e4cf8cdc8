from datetime import UTC, date, datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foafrec.dates import moment, parse_time, timestamp
from foafrec.errors import InvalidValue

MARCH = datetime(2026, 3, 1, tzinfo=UTC).timestamp()
NOW = MARCH + 3.5 * 86_400


@pytest.mark.parametrize(
    "when",
    [
        *("2026-03-01", " 2026/3/1 ", "2026-03", "2026-03-01t01:00+01:00", moment(MARCH), timestamp(MARCH)),
        *("84h", "3.5d", "3.5 Days ago", "0.5w"),
        *(MARCH, date(2026, 3, 1), datetime(2026, 3, 1, 2, tzinfo=timezone(timedelta(hours=2)))),
    ],
)
def test_the_ways_of_giving_a_time(when):
    assert parse_time(when, NOW) == MARCH


def test_yesterday_starts_at_midnight():
    assert parse_time("yesterday", MARCH + 1.5 * 86_400) == MARCH


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("01/03/2026", "2026-01-03 or 2026-03-01?"),
        ("25.12.2026", "mean 2026-12-25?"),
        ("3m", "mean 3month?"),
        ("3", "mean 3d?"),
        ("2 weks", "mean 2week?"),
        ("last week", "mean 1week?"),
        ("yesturday", "mean yesterday?"),
        ("2026-02-30", "such as 2026-03-01"),
    ],
)
def test_a_doubtful_time_is_refused_with_what_it_may_mean(text, hint):
    with pytest.raises(InvalidValue) as error:
        parse_time(text, NOW)
    assert hint in str(error.value)


@given(st.text("0123456789-/.:+ dwyTZ", max_size=20))
def test_any_text_is_a_time_or_is_refused(text):
    try:
        assert isinstance(parse_time(text, NOW), float)
    except InvalidValue as error:
        assert "is not a date" in str(error)
