"""The values of an opinion's properties: numbers, subjects, dates and comments."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from functools import lru_cache

from foafrec.model.terms import DCT, RDFS
from foafrec.model.text import tidy
from foafrec.model.triples import Literal
from foafrec.sources.rdf.extract.index import Value, as_iri, best_text

Properties = Mapping[str, Sequence[Value]]

_MOST_SUBJECTS = 100
_LONGEST_COMMENT = 2000
_NUMBER = re.compile(r"(?!.{400})\s*+[+-]?(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?\s*+", re.ASCII | re.DOTALL)
_DATE, _COMMENT = DCT + "date", RDFS + "comment"
_YEAR_OR_MONTH = re.compile(r"\d{4}(-\d\d)?")


class InvalidOpinion(Exception):
    """Why one recommendation is dropped: the kind of problem, and the end of a sentence about it."""

    def __init__(self, kind: str, reason: str) -> None:
        super().__init__(reason)
        self.kind = kind


def shown(value: Value) -> str:
    """`value` for a message, which never depends on a blank node's label."""
    if isinstance(value, Literal):
        return f'"{tidy(value.text[:400], 60)}"'
    return "a blank node" if value.startswith("_:") else f"<{tidy(value[:800], 200)}>"


def local_name(term: str) -> str:
    return term.rpartition("#")[2]


def only(values: Sequence[Value] | None, name: str) -> Value | None:
    """The one value, if there is any."""
    if not values:
        return None
    if len(values) > 1:
        raise InvalidOpinion(
            "ambiguous", f"it has {len(values)} values for {local_name(name)}, where one is allowed"
        )
    return values[0]


def number(said: Properties, predicate: str) -> float | None:
    if predicate not in said:
        return None
    value = only(said[predicate], predicate)
    if isinstance(value, Literal) and _NUMBER.fullmatch(value.text):
        return float(value.text)
    raise InvalidOpinion(
        "bad-number", f"its {local_name(predicate)} is {shown(value or '')}, not a number such as 0.8"
    )


def subjects(said: Properties, predicate: str) -> Sequence[str]:
    values = said.get(predicate, ())
    found = list(filter(None, map(as_iri, values[:_MOST_SUBJECTS])))
    if 0 < len(found) == len(values):
        return found
    name = local_name(predicate)
    if not values:
        raise InvalidOpinion(
            "no-subject", f"it has no {name}; give a subject's IRI, or rec:AnySubject for all"
        )
    if len(values) > _MOST_SUBJECTS:
        raise InvalidOpinion("too-many", f"it has more than {_MOST_SUBJECTS} values for {name}")
    wrong = min(shown(value) for value in values if not as_iri(value))
    raise InvalidOpinion("no-subject", f"its {name} is {wrong}, not a subject's IRI")


def date_and_comment(said: Properties) -> tuple[float | None, str]:
    """The latest date, and the comment. Neither is worth dropping an opinion for."""
    if _DATE not in said and _COMMENT not in said:
        return None, ""
    moments = [
        _moment(value.text.strip()[:40]) for value in said.get(_DATE, ()) if isinstance(value, Literal)
    ]
    return max(filter(None, moments), default=None), best_text(said.get(_COMMENT, ()), _LONGEST_COMMENT)


@lru_cache(maxsize=4096)
def _moment(text: str) -> float | None:
    try:
        moment = datetime.fromisoformat((text + "-01-01")[:10] if _YEAR_OR_MONTH.fullmatch(text) else text)
        return (moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    except (ValueError, OverflowError):
        return None
