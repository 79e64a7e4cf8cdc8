"""Tables that a program holds, as the text of their cells."""

from collections.abc import Iterable, Mapping
from typing import Any

from foafrec.errors import InvalidValue

_MISSING = ("nan", "NaT", "<NA>", "None")
"""How Python, numpy and pandas print a value that is missing."""


def cells_of(table: Any) -> list[list[str]]:
    """From a DataFrame, a mapping of columns, or rows that are mappings, named tuples or sequences."""
    if hasattr(table, "itertuples"):
        # After `groupby` or `set_index`, the people are in the index.
        named = [name for name in table.index.names if name is not None and name not in table.columns]
        table = table.reset_index(named) if named else table
        headed = any(isinstance(name, str) for name in table.columns)
        rows = [table.columns] * headed + list(table.itertuples(index=False, name=None))
    elif isinstance(table, Mapping) and all(map(_is_sequence, table.values())):
        if len(set(map(len, table.values()))) > 1:
            raise InvalidValue("The table's columns differ in length. Give None where a value is missing.")
        rows = [list(table), *zip(*table.values(), strict=True)]
    else:
        given = table if _is_sequence(table) else [table]
        rows = [row._asdict() if hasattr(row, "_asdict") else row for row in given]
        if rows and all(hasattr(row, "keys") for row in rows):
            rows = list(map(dict, rows))
            headings = list({heading: None for row in rows for heading in row})
            rows = [headings, *(list(map(row.get, headings)) for row in rows)]
    if not all(map(_is_sequence, rows)):
        raise InvalidValue("Give the table as a path, a DataFrame, or rows that are all dicts or all tuples.")
    return [list(map(_text, row)) for row in rows]


def _is_sequence(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value.strip()
    if _is_sequence(value):
        return ";".join(map(_text, value))
    # One missing value turns a column of whole numbers into floats, and person 7 must not become "7.0".
    return "" if (text := str(value)) in _MISSING else text.removesuffix(".0")
