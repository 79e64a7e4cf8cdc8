"""What the cells of a table of ratings mean: people, opinions and dates."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from math import isfinite
from typing import Self

from foafrec.errors import InvalidValue, Unreadable
from foafrec.logic import Opinion
from foafrec.logic.masses import completed
from foafrec.logic.words import EXPERTISE
from foafrec.model.people import Mention, mention_of
from foafrec.model.subjects import is_uri
from foafrec.model.text import tidy
from foafrec.model.urls import LONGEST_IRI
from foafrec.settings import DAY
from foafrec.sources.tables.reader import number

OBSERVATIONS = 10
"""The evidence that a rating at the end of its scale stands for."""

_MASSES = ("belief", "disbelief", "uncertainty")
COUNTS = ("positive", "negative")
OPINION_COLUMNS = ("rating", *_MASSES, *COUNTS)
NO_SUBJECT = "the subject is missing; --subject gives one to such rows"

_YES = {"yes", "y", "true", "1", "1.0", "x", "referral"}
_NO = {"", "no", "n", "false", "0", "0.0", "-"}
_LONGEST_LEVEL = 200
_BETWEEN_SUBJECTS = re.compile(r"[;|\n]")
_NAME_AND_IDENTIFIER = re.compile(r"([^<>]*)<([^<>]+)>")
_NOBODY = re.compile(r"[-–—?]*|#?n/a|#[a-z]+[!?]|null", re.IGNORECASE)
_UNIX_TIME = re.compile(r"\d{9,10}([.,]\d+)?|(\d{12,13})")
_DAY_NUMBER = re.compile(r"\d{5}([.,]\d+)?")
_DAY_NUMBER_OF_1970 = 25_569  # a spreadsheet counts days from the end of 1899
_DAYS = (
    *("%Y", "%Y-%m", "%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d.%m.%y"),
    *("%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y", "%d-%m-%Y", "%m-%d-%Y"),
    *("%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y", "%d-%b-%Y", "%d-%b-%y"),
)
_TIMES = {(1, False): " %H:%M", (2, False): " %H:%M:%S", (1, True): " %I:%M %p", (2, True): " %I:%M:%S %p"}
"""By the number of colons, and whether the clock has twelve hours."""


@dataclass(frozen=True)
class RatingScale:
    """The two ends of a numeric rating. The best may be the lower number."""

    worst: float
    best: float
    all_praise: bool = False
    """Whether even the worst rating speaks for the person."""
    levels: tuple[str, ...] = ()
    """The names of the ratings 0, 1, 2 and so on, if they go by names."""

    def __post_init__(self) -> None:
        if self.worst == self.best or not isfinite(self.best - self.worst):
            raise InvalidValue("A scale is the worst rating and the best, such as --scale 1 5.")

    @classmethod
    def of_levels(cls, names: Sequence[str], all_praise: bool) -> Self:
        levels = tuple(tidy(name, _LONGEST_LEVEL) for name in names)
        if len(levels) < 2 or len(set(map(_level_key, levels)) - {""}) < len(levels):
            raise InvalidValue("Give different levels, the worst first: --levels Fair,Good,Expert.")
        return cls(0, len(levels) - 1, all_praise, levels)

    @property
    def is_signed(self) -> bool:
        return self.worst * self.best < 0

    def opinion(self, rating: float) -> Opinion:
        low, high = sorted((self.worst, self.best))
        if not low <= rating <= high:
            raise InvalidValue(f"the rating {rating:g} is off the scale, which is {low:g} to {high:g}")
        share = (rating - self.worst) / (self.best - self.worst)
        if self.all_praise:
            return Opinion.from_evidence(1 + (OBSERVATIONS - 1) * share, 0)
        if self.is_signed:  # 0 says nothing, and the further from it, the more evidence
            return Opinion.from_evidence(
                OBSERVATIONS * max(rating / self.best, 0), OBSERVATIONS * max(rating / self.worst, 0)
            )
        return Opinion.from_evidence(OBSERVATIONS * share, OBSERVATIONS * (1 - share))

    def opinion_of_level(self, name: str) -> Opinion:
        for rating, level in enumerate(self.levels):
            if _level_key(level) == _level_key(name):
                return self.opinion(rating)
        raise InvalidValue(f'"{name}" is not one of the levels {", ".join(self.levels)}')


def _level_key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def person_in(cell: str) -> Mention:
    """A mailbox, hash, fingerprint, IRI or name, or `Name <mailbox>`."""
    if len(cell) > LONGEST_IRI:
        raise InvalidValue(f"a person's name is over {LONGEST_IRI:,} characters long")
    text = tidy(unicodedata.normalize("NFC", cell), LONGEST_IRI)
    found = _NAME_AND_IDENTIFIER.fullmatch(text)
    name, identifier = (found[1].strip(' "'), found[2].strip()) if found else ("", text)
    if _NOBODY.fullmatch(identifier) or identifier.startswith("<"):
        raise InvalidValue(f'"{text}" names nobody' if text else "the rater or the rated is missing")
    person = mention_of(identifier)
    return person._replace(name=name) if name else person


def subjects_in(cell: str) -> list[str]:
    """A form puts the ticked boxes in one cell, with semicolons between them. A URI may hold one too."""
    parts = [part for part in map(str.strip, _BETWEEN_SUBJECTS.split(cell)) if part]
    return [cell] if is_uri(cell.rstrip(";")) and not all(map(is_uri, parts)) else parts


def opinion_in(cells: Mapping[str, str], scale: RatingScale | None) -> Opinion:
    """From the belief columns, else the evidence columns, else the rating. A scale puts the rating first."""
    rating = cells["rating"]
    if not (rating and scale):
        if cells["belief"] or cells["disbelief"]:
            return _from_masses(cells)
        if any(cells[name] for name in COUNTS):
            return Opinion.from_evidence(*(number(cells[name] or "0") for name in COUNTS))
    if not rating:
        raise InvalidValue("the rating is missing")
    if scale and scale.levels:
        return scale.opinion_of_level(rating)
    if rating[0].isalpha():
        try:
            return EXPERTISE.opinion(rating)
        except InvalidValue as error:
            raise InvalidValue(f"{error} For other words, give --levels, the worst first") from None
    value = number(rating)
    if rating.endswith("%"):
        if scale and (scale.worst, scale.best) not in ((0, 1), (0, 100)):
            raise InvalidValue(f"the rating {rating} is a percentage, and the scale is not 0 to 100")
        return RatingScale(0, 1, bool(scale and scale.all_praise)).opinion(value)
    if scale is None:
        raise Unreadable(
            f"the rating {rating} needs a scale. Give the worst rating and the best, "
            "such as --scale 1 5 or --scale -10 10"
        )
    return scale.opinion(value)


def _from_masses(cells: Mapping[str, str]) -> Opinion:
    given = {name: number(cells[name]) for name in _MASSES if cells[name]}
    for name, mass in given.items():
        if not 0 <= mass <= 1:
            raise InvalidValue(f"{name} must be from 0 to 1, not {mass:g}")
    return completed(**given)


def date_in(cell: str, date_format: str | None) -> float:
    """Unix time. A date without a zone is in UTC."""
    if date_format:
        try:
            return _timestamp(datetime.strptime(cell, date_format))
        except (ValueError, re.error):
            raise InvalidValue(f'the date "{cell}" does not fit {date_format}') from None
    if found := _UNIX_TIME.fullmatch(cell):
        return int(cell) / 1000 if found[2] else number(cell)
    if _DAY_NUMBER.fullmatch(cell):
        return (number(cell) - _DAY_NUMBER_OF_1970) * DAY
    with suppress(ValueError):
        return _timestamp(datetime.fromisoformat(cell))
    time = _TIMES.get((cell.count(":"), cell[-2:].lower() in ("am", "pm")), "")
    readings: dict[float, str] = {}
    for layout in _DAYS:
        # strptime remembers only five layouts, so spare it those that cannot fit.
        if _marks(layout + time) == _marks(cell):
            with suppress(ValueError):
                readings[_timestamp(datetime.strptime(cell, layout + time))] = layout + time
    if len(readings) > 1:
        choices = " or ".join(f"--date-format '{layout}'" for layout in readings.values())
        raise Unreadable(f'the date "{cell}" may have the day or the month first. Give {choices}')
    if not readings:
        raise InvalidValue(f'"{cell}" is not a date such as 2025-03-14; --date-format reads other forms')
    return next(iter(readings))


def _timestamp(moment: datetime) -> float:
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def _marks(text: str) -> list[str]:
    return re.findall(r"[-/.,: ]", text)


def is_referral(cell: str) -> bool:
    """Whether a cell of the `referral` column marks its row as one."""
    text = cell.casefold()
    if text not in _YES and text not in _NO:
        raise InvalidValue(f'the referral cell is "{cell}"; write yes or no, and the strength as the rating')
    return text in _YES
