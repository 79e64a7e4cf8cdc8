"""Reading a model from TOML. An error is reported with its key and its cause."""

import re
import tomllib
from collections import Counter
from collections.abc import Sequence
from math import fsum
from pathlib import Path
from typing import Any

from foafrec.errors import Refused, Unreadable
from foafrec.logic import VACUOUS, Opinion
from foafrec.logic.hypotheses import Bearing
from foafrec.weigh.analysis import FUSIONS
from foafrec.weigh.model import FALSE, TRUE, Hypothesis, Item, LiveValue, Model
from foafrec.weigh.values import OPINION_KEYS, ModelError, checked_sum, judgement, probability, table, text

MAX_BYTES = 1024 * 1024
MAX_HYPOTHESES = 30
MAX_ITEMS = 200

_ITEM_KEYS = ("name", "value", "given", "given_not", "if_true", "if_false", "base_rate")
_PLAIN_VALUES = {"true": TRUE, "yes": TRUE, "false": FALSE, "no": FALSE, "unknown": VACUOUS, "?": VACUOUS}


def read_model(path: str | Path) -> Model:
    """The model in a TOML file. Its live values are unknown until `look_up` fills them."""
    with Path(path).expanduser().open("rb") as file:
        body = file.read(MAX_BYTES + 1)
    if len(body) > MAX_BYTES:
        raise Refused(f"{path} is over {MAX_BYTES:,} bytes, the limit for a model.")
    try:
        document = tomllib.loads(body.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise Unreadable(f"{path} is not in UTF-8, as TOML must be. Save it as UTF-8.") from None
    except ValueError as error:
        raise Unreadable(f"{path} is not valid TOML: {error}.{_quoted(body, error)}") from None
    except RecursionError:
        raise Refused(f"{path} is nested too deeply to be a model.") from None
    try:
        return _model(table(document, "the model", ("question", "fusion", "hypotheses", "evidence")))
    except ModelError as error:
        raise Unreadable(f"{path}: {error}") from None


def _quoted(body: bytes, error: ValueError) -> str:
    """The line of the error, with whatever is invisible in it spelled out."""
    found = re.search(r"at line (\d+), column \d+\)$", str(error))
    return f" It reads: {body.splitlines()[int(found[1]) - 1].decode()[:200]!r}" if found else ""


def _model(document: dict[str, Any]) -> Model:
    hypotheses = _hypotheses(table(document.get("hypotheses", {}), "hypotheses"))
    entries = document.get("evidence", [])
    if not isinstance(entries, list):
        raise ModelError("evidence", "start each item with [[evidence]], in double brackets")
    if len(entries) > MAX_ITEMS:
        raise ModelError("evidence", f"has {len(entries):,} items, and the limit is {MAX_ITEMS}")
    items = tuple(_item(entry, f"evidence[{n}]", hypotheses) for n, entry in enumerate(entries, 1))
    for name, count in Counter(item.name for item in items).items():
        if count > 1:
            raise ModelError(
                "evidence", f'{count} items are named "{name}". Keep one, or it would count again'
            )
    usual = "bayes" if all(item.exact for item in items) else "consensus"
    fusion = text(document.get("fusion", usual), "fusion").lower()
    if fusion not in FUSIONS:
        raise ModelError("fusion", f'must be "consensus" or "bayes", not "{fusion}"')
    question = text(document.get("question", "Which hypothesis is true?"), "question")
    return Model(question, hypotheses, items, fusion)


def _hypotheses(entries: dict[str, Any]) -> tuple[Hypothesis, ...]:
    if not 2 <= len(entries) <= MAX_HYPOTHESES:
        cause = f"list from 2 to {MAX_HYPOTHESES} under [hypotheses], one of which must be true"
        raise ModelError("hypotheses", f"{cause}; there are {len(entries):,}")
    labels, rates = {}, {}
    for name, entry in entries.items():
        key = f"hypotheses.{name}"
        details = (
            table(entry, key, ("label", "base_rate")) if isinstance(entry, dict) else {"base_rate": entry}
        )
        labels[name] = text(details.get("label", name), f"{key}.label")
        if "base_rate" in details:
            rates[name] = _base_rate(details["base_rate"], f"{key}.base_rate")
    if unrated := [name for name in entries if name not in rates]:
        if (left := 1 - fsum(rates.values())) < 1e-9:
            raise ModelError(
                f"hypotheses.{unrated[0]}", "has no base rate, and the others leave nothing for it"
            )
        rates |= dict.fromkeys(unrated, left / len(unrated))
    total = checked_sum(rates.values(), "hypotheses", "exactly one is true, so the base rates")
    return tuple(Hypothesis(name, labels[name], rates[name] / total) for name in entries)


def _base_rate(value: object, key: str) -> float:
    rate = probability(value, key)
    if not 1e-12 <= rate <= 1 - 1e-12:
        raise ModelError(key, f"must be more than 0 and less than 1: no evidence could move {rate:g}")
    return rate


def _item(entry: object, key: str, hypotheses: Sequence[Hypothesis]) -> Item:
    fields = table(entry, key, _ITEM_KEYS)
    if "name" not in fields:
        raise ModelError(key, 'needs a name, such as name = "The lawn is wet"')
    name = text(fields["name"], f"{key}.name")
    rate = _base_rate(fields["base_rate"], f"{key}.base_rate") if "base_rate" in fields else None
    form = fields.keys() - {"name", "value", "base_rate"}
    if form == {"if_true", "if_false"}:
        kind = "causal"
        sides = [_conditionals(fields[side], f"{key}.{side}", hypotheses) for side in ("if_true", "if_false")]
        bearings = [Bearing.causal(t, f, rate) for t, f in zip(*sides, strict=True)]
    elif form in ({"given"}, {"given", "given_not"}):
        kind = "derivative"
        sides = _likelihoods(fields, key, hypotheses, rate or 0.5)
        rows = zip(*sides, hypotheses, strict=True)
        bearings = [Bearing.derivative(t, f, h.base_rate, rate) for t, f, h in rows]
    else:
        raise ModelError(
            key,
            "needs either given (how likely the item is under each hypothesis), "
            "or both if_true and if_false (how likely each hypothesis is with the item and without it)",
        )
    exact = not any(opinion.uncertainty for side in sides for opinion in side)
    value, source = _value(fields.get("value", "unknown"), f"{key}.value")
    if kind == "derivative" and value in (TRUE, FALSE) and all(x[:3] == (~value)[:3] for x in sides[0]):
        raise ModelError(f"{key}.value", "is impossible under every hypothesis. Add one that allows it")
    return Item(name, kind, tuple(bearings), exact, value, source)


def _conditionals(entry: object, key: str, hypotheses: Sequence[Hypothesis]) -> list[Opinion]:
    """The opinion of each hypothesis, given the item or its absence. One left out takes what remains."""
    fields = table(entry, key, [h.key for h in hypotheses])
    judged = {
        h.key: judgement(fields[h.key], f"{key}.{h.key}", h.base_rate) for h in hypotheses if h.key in fields
    }
    missing = [h for h in hypotheses if h.key not in judged]
    if len(missing) > 1:
        raise ModelError(
            key, f"lacks {', '.join(h.key for h in missing)}; only one hypothesis may be left out"
        )
    exact = not any(x.uncertainty for x in judged.values())
    for h in missing:
        rest = max(0, round(1 - fsum(x.expectation for x in judged.values()), 12))
        if not rest and not exact:
            raise ModelError(key, f"the others leave nothing for {h.key}. Give it a judgement of its own")
        judged[h.key] = Opinion(rest, 1 - rest, 0, h.base_rate)
    if exact:
        checked_sum([x.belief for x in judged.values()], key, "exactly one hypothesis is true, so these")
    return [judged[h.key] for h in hypotheses]


def _likelihoods(
    fields: dict[str, Any], key: str, hypotheses: Sequence[Hypothesis], base_rate: float
) -> list[list[Opinion]]:
    """The opinions of the item given each hypothesis, and given its negation."""
    names = [h.key for h in hypotheses]
    given, given_not = (
        {
            name: judgement(value, f"{key}.{side}.{name}", base_rate)
            for name, value in table(fields.get(side, {}), f"{key}.{side}", names).items()
        }
        for side in ("given", "given_not")
    )
    if missing := [name for name in names if name not in given]:
        raise ModelError(f"{key}.given", f"lacks {', '.join(missing)}; judge the item under every hypothesis")
    for name in set(names) - given_not.keys():  # if it is false, one of the others is true
        others = [h for h in hypotheses if h.key != name]
        weight = fsum(h.base_rate for h in others)
        b, d, u = (fsum(h.base_rate * given[h.key][mass] for h in others) / weight for mass in range(3))
        given_not[name] = Opinion.clamped(b, d, u, base_rate)
    return [[side[name] for name in names] for side in (given, given_not)]


def _value(entry: object, key: str) -> tuple[Opinion, LiveValue | None]:
    if isinstance(entry, dict):
        if not table(entry, key, LiveValue._fields + OPINION_KEYS).keys() & LiveValue._fields:
            return judgement(entry, key), None
        if entry.keys() not in ({"person", "subject"}, {"about", "subject"}):
            raise ModelError(key, "a live value takes a subject and either person or about, and nothing else")
        return VACUOUS, LiveValue(**{name: text(value, f"{key}.{name}") for name, value in entry.items()})
    if isinstance(entry, bool | str) and (plain := _PLAIN_VALUES.get(str(entry).strip().lower())):
        return plain, None
    p = probability(entry, key)
    return Opinion(p, 1 - p, 0), None
