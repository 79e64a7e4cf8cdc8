"""Other people's text, made fit to keep and to show."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

_Item = TypeVar("_Item")

# Control characters, and those that turn the direction of the text around them.
_UNFIT = r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"


def tidy(text: str, longest: int) -> str:
    """The text as one printable line, of at most `longest` characters."""
    text = text.lstrip()[: 4 * longest]
    line = " ".join((text if text.isprintable() else re.sub(_UNFIT, " ", text)).split())
    return line if len(line) <= longest else line[: longest - 1] + "…"


def first_few(
    items: Sequence[_Item], most: int | None, rest: str, show: Callable[[_Item], str] = str
) -> list[str]:
    """The text of the first `most` items and then, if there are others, `rest` with their count for `{}`."""
    shown = list(map(show, items[:most]))
    others = len(items) - len(shown)
    return [*shown, rest.format(f"{others:,}")] if others else shown
