"""The values in a model file: tables, text, probabilities, words and opinions."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from typing import Any

from foafrec.errors import InvalidValue
from foafrec.logic import Opinion
from foafrec.logic.masses import SUM_TOLERANCE, completed
from foafrec.weigh.model import LIKELIHOOD

_MASSES = ("belief", "disbelief", "uncertainty")
_COUNTS = ("positive", "negative")
OPINION_KEYS = _MASSES + _COUNTS
_NUMBER = re.compile(r"\s*(\d+\.?\d*|\.\d+)\s*(%?)\s*")


class ModelError(Exception):
    """An invalid value in a model, with its key."""

    def __init__(self, key: str, cause: str) -> None:
        super().__init__(f"{key}: {cause.removesuffix('.')}.")


def table(value: object, key: str, known: Collection[str] | None = None) -> dict[str, Any]:
    """`value`, which must be a table, with no keys but the `known` ones."""
    if not isinstance(value, dict):
        raise ModelError(key, f"must be a table such as {{ name = value }}, not {_shown(value)}")
    for name in value:
        if known is not None and name not in known:
            near = get_close_matches(name.lower(), known, n=1)
            hint = f'did you mean "{near[0]}"? It takes' if near else "it takes"
            raise ModelError(key, f'has an unknown key, "{name}"; {hint} {", ".join(known)}')
    return value


def text(value: object, key: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ModelError(key, f"must be some text in quotes, not {_shown(value)}")
    return " ".join(value.split())


def probability(value: object, key: str) -> float:
    """A number from 0 to 1, a percentage or a word."""
    if _is_word(value):
        return judgement(value, key).expectation
    if isinstance(value, str) and (found := _NUMBER.fullmatch(value)):
        value = float(found[1]) / (100 if found[2] else 1)
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise ModelError(key, f'must be a probability such as 0.7, "70%" or "likely", not {_shown(value)}')
    if not 0 <= value <= 1:
        hint = f'. For a percentage, write "{value:g}%"' if 1 < value <= 100 else ""
        raise ModelError(key, f"must be from 0 to 1, not {_shown(value)}{hint}")
    return float(value)


def judgement(value: object, key: str, base_rate: float = 0.5) -> Opinion:
    """An opinion, from a probability (no uncertainty), a word (the most uncertainty) or a table."""
    try:
        if isinstance(value, dict):
            return _opinion(table(value, key, OPINION_KEYS), key, base_rate)
        if _is_word(value):
            return LIKELIHOOD.opinion(str(value), base_rate)
    except InvalidValue as error:
        raise ModelError(key, str(error)) from None
    p = probability(value, key)
    return Opinion(p, 1 - p, 0, base_rate)


def _opinion(parts: dict[str, Any], key: str, base_rate: float) -> Opinion:
    if parts.keys() & _COUNTS:
        if parts.keys() & _MASSES:
            raise ModelError(key, "gives both counts and belief; keep one or the other")
        for name, count in parts.items():
            if isinstance(count, bool) or not isinstance(count, int | float) or abs(count) > 1e15:
                raise ModelError(f"{key}.{name}", f"must be a count of observations, not {_shown(count)}")
        return Opinion.from_evidence(parts.get("positive", 0), parts.get("negative", 0), base_rate)
    masses = {name: probability(value, f"{key}.{name}") for name, value in parts.items()}
    return completed(**masses, base_rate=base_rate)


def checked_sum(values: Collection[float], key: str, what: str) -> float:
    """The sum of `values`, which must be 1 but for rounding."""
    total = sum(values)
    if abs(total - 1) > SUM_TOLERANCE:
        raise ModelError(key, f"{what} must sum to 1, not {total:g}")
    return total


def _is_word(value: object) -> bool:
    return isinstance(value, str) and not any(character.isdigit() for character in value)


def _shown(value: object) -> str:
    if isinstance(value, dict | list):
        return "a table" if isinstance(value, dict) else "a list"
    return f'"{value:.40}"' if isinstance(value, str) else f"{value!s:.40}".lower()
