"""The ways in which a time is written and read. A time is seconds since 1970, and is written in UTC."""

import re
from datetime import UTC, date, datetime
from typing import overload

from foafrec.errors import InvalidValue

When = str | date | float
"""A time as a user gives it: see `parse_time`."""

_HOURS = {"h": 1, "hour": 1, "d": 24, "day": 24, "w": 168, "week": 168, "month": 730, "y": 8760, "year": 8760}
_DAYS_AGO = {"today": 0, "yesterday": 1}
_SPAN = re.compile(r"(\d{1,6}(?:\.\d+)?) ?([a-z]+?)s?(?: ago)?")
_LOOSE_DATE = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?")


def day(time: float) -> str:
    """Such as "2026-03-01"."""
    return datetime.fromtimestamp(time, UTC).date().isoformat()


def moment(time: float, *, seconds: bool = False) -> str:
    """Such as "2026-03-01 14:05 UTC"."""
    clock = datetime.fromtimestamp(time, UTC).time().isoformat("seconds" if seconds else "minutes")
    return f"{day(time)} {clock} UTC"


@overload
def timestamp(time: float) -> str: ...
@overload
def timestamp(time: None) -> None: ...
def timestamp(time: float | None) -> str | None:
    """In ISO 8601, for JSON: "2026-03-01T14:05:00Z"."""
    if time is None:
        return None
    return datetime.fromtimestamp(time, UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def parse_time(when: When, now: float) -> float:
    """A Unix time, a date, or text such as "2026-03-01", "3d" or "yesterday". The default zone is UTC."""
    if isinstance(when, int | float):
        return when
    text = " ".join(str(when).lower().split())
    if text in _DAYS_AGO:
        return (now // 86_400 - _DAYS_AGO[text]) * 86_400
    if (span := _SPAN.fullmatch(text)) and span[2] in _HOURS:
        return max(now - float(span[1]) * _HOURS[span[2]] * 3600, 0.0)
    try:
        if loose := _LOOSE_DATE.fullmatch(text):
            found = datetime(int(loose[1]), int(loose[2] or 1), int(loose[3] or 1))
        else:
            found = datetime.fromisoformat(text.removesuffix(" utc").upper())
    except ValueError:
        raise InvalidValue(
            f'"{when}" is not a date or a span of time.{_near_times(text)} '
            "Give a date such as 2026-03-01, or a span such as 12h, 3d, 2w, 6months or 1y."
        ) from None
    return found.replace(tzinfo=found.tzinfo or UTC).timestamp()


def _near_times(text: str) -> str:
    from difflib import get_close_matches

    if numbers := re.fullmatch(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})", text):
        one, other, year = map(int, numbers.groups())
        near = sorted({f"{year}-{m:02}-{d:02}" for m, d in ((one, other), (other, one)) if m <= 12})
    elif span := re.fullmatch(r"(?:last |-?(\d+) ?)([a-z]*)", text):
        units = get_close_matches(span[2] or "d", _HOURS, 1, 0.3)
        near = [f"{span[1] or 1}{unit}" for unit in units]
    else:
        near = get_close_matches(text, _DAYS_AGO, 1)
    return f" Did you mean {' or '.join(near)}?" if near else ""
