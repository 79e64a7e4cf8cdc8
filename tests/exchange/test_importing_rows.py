"""`import_table` from what a program holds."""

import io
from collections import namedtuple
from datetime import UTC, date, datetime

import numpy as np
import pandas as pd
import pytest

from foafrec import FoafrecError, Store
from foafrec.ask import experts, explain
from foafrec.exchange import import_table, imported_tables

CSV = "rater,rated,rating,date\nann,bob,5,2026-03-01\nbob,cy,4,\nann,dee,1,2026-03-01\n"
ROWS = [
    ("ann", "bob", 5, date(2026, 3, 1)),
    ("bob", "cy", 4.0, None),
    ("ann", "dee", np.int8(1), "2026-03-01"),
]
HEADINGS = ["rater", "rated", "rating", "date"]


def frame(**options):
    return pd.read_csv(io.StringIO(CSV), **options)


def ranked(source, viewer="ann", **options):
    with Store(":memory:") as store:
        assert import_table(store, source, name="club", scale=(1, 5), **options).problems == ()
        rows = experts(store, "club", viewer=viewer, include_distrusted=True).experts
        dates = [
            x.date for row in rows for x in explain(store, row.id, "club", viewer=viewer).sources.values()
        ]
        return [(row.name, row.opinion) for row in rows], set(dates)


@pytest.mark.parametrize(
    "source",
    [
        frame(),
        frame(parse_dates=["date"]),
        frame(parse_dates=["date"]).convert_dtypes(),
        frame().astype({"rater": "category", "rating": "float32"}),
        frame().assign(date=lambda x: pd.to_datetime(x.date, utc=True).dt.tz_convert("Asia/Tokyo")),
        frame().set_index(["rater", "rated"]),
        frame().set_index("rater", drop=False),
        frame(header=None, skiprows=1),
        frame().to_dict("records"),
        frame().to_dict("list"),
        frame().itertuples(),
        frame().to_numpy(),
        ROWS,
        iter([HEADINGS, *ROWS]),
        map(namedtuple("Row", HEADINGS)._make, ROWS),
        [{k: v for k, v in zip(HEADINGS, row, strict=True) if v} for row in ROWS[1:] + ROWS[:1]],
    ],
)
def test_rows_give_what_the_same_file_gives(source, tmp_path):
    (tmp_path / "club.csv").write_text(CSV)
    people, dates = ranked(tmp_path / "club.csv")
    assert [name for name, _ in people] == ["bob", "cy", "dee"]
    assert dates == {datetime(2026, 3, 1, tzinfo=UTC).timestamp(), None}
    assert ranked(source) == (people, dates)


def test_a_missing_value_drops_its_row_and_does_not_rename_the_people_in_its_column():
    table = pd.DataFrame({"from": [1, 2, 1, 1], "to": [2, 3, np.nan, 4], "stars": [5, 5, 5, pd.NA]})
    with Store() as store:
        imported = import_table(store, table, name="club", scale=(1, 5))
        assert [row.name for row in experts(store, "club", viewer="1").experts] == ["2", "3"]
    assert [x.message for x in imported.problems] == [
        "line 4: the rater or the rated is missing",
        "line 5: the rating is missing",
    ]


def test_cells_are_never_split_or_taken_for_comments():
    row = {"Judge": "# 1", "rated": 'Lee, "Bo"', "word": "good", "topic": ["a", "b"], "note": "x,y,z\n,1,2,3"}
    with Store() as store:
        import_table(store, [row], name="club", columns={"rater": "Judge"})
        for subject in "ab":
            assert [x.name for x in experts(store, subject, viewer="# 1").experts] == ['Lee, "Bo"']


@pytest.mark.parametrize(
    ("source", "name", "message"),
    [
        (ROWS, None, "needs a name"),
        ([], "club", "has no rows"),
        (frame()[:0], "club", "no row rates anyone"),
        (None, "club", "a path, a DataFrame, or rows"),
        (["ann,bob,5"], "club", "a path, a DataFrame, or rows"),
        ({"rater": ["ann"], "rated": []}, "club", "differ in length"),
        ([{"a": "ann", "b": "bob", "c": 5}], "club", "Name the columns"),
    ],
)
def test_what_is_no_table_is_refused_with_the_cause(source, name, message):
    with Store() as store:
        with pytest.raises(FoafrecError, match=message):
            import_table(store, source, name=name, scale=(1, 5))
        assert imported_tables(store) == []
