"""Addresses and times, as people and scripts like to read them."""

import os
from datetime import UTC, datetime
from urllib.parse import unquote


def place(url: str) -> str:
    """A web address as it is; a local file by its path, relative if it lies under the working folder."""
    if not url.startswith("file:///"):
        return url
    return unquote(url.removeprefix("file://")).removeprefix(f"{os.path.realpath(os.curdir)}/")


def timestamp(time: float | None) -> str | None:
    """In ISO 8601, in UTC."""
    return None if time is None else f"{datetime.fromtimestamp(time, UTC):%Y-%m-%dT%H:%M:%SZ}"


def day(time: float) -> str:
    return f"{datetime.fromtimestamp(time, UTC):%Y-%m-%d}"
