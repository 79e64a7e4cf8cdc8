"""The ways in which a time is written. Each takes seconds since 1970, and gives UTC."""

from datetime import UTC, datetime
from typing import overload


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
