"""The tables of ratings that the user has imported. Each rater's rows are one copy."""

from typing import NamedTuple

from foafrec.store.database import Store

TABLE = "table:"
"""With a table's name after it, the address of its copies."""


class Kept(NamedTuple):
    """A table in the store."""

    name: str
    raters: int
    ratings: int
    imported_at: float


def imported_tables(store: Store) -> list[Kept]:
    rows = store.db.execute(
        "SELECT substr(url, length(:prefix) + 1), count(DISTINCT id), count(*), max(signed_at)"
        " FROM copies JOIN recommendations ON copy = id WHERE url GLOB :prefix || '*' GROUP BY url",
        {"prefix": TABLE},
    )
    return list(map(Kept._make, rows))
