import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foafrec.errors import InvalidValue, Unreadable
from foafrec.sources.tables.reader import number, read_table

COLUMNS = {"rater": ("from",), "rated": ("to",), "rating": ("score",)}


def read(text, **options):
    body = text.encode() if isinstance(text, str) else text
    return read_table(body, COLUMNS, required=("rater", "rated"), **options)


def rows(text, **options):
    return [(row.line, *row.cells.values()) for row in read(text, **options).rows]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("rater,rated,rating\nZoë,Bob,5\n", 2),
        ("\ufeffrater;rated;rating\r\nZoë;Bob;5\r\n", 2),
        ("rater\trated\trating\rZoë\tBob\t5", 2),
        ("sep=;\nFrom;To;Score\nZoë;Bob;5\n", 3),
        ("Ratings, spring;;\n;;\n\nRATER;Rated;Rating:\n;;\nZoë;Bob;5\n;;\n", 6),
        ('# a comment,"with a quote\nscore, to, note, from\n5, "Bob", x, Zoë \n# more, and, more\n', 3),
        (",rater,rated,rating,\n,Zoë,Bob,5,\n,rater,rated,rating,\n", 2),
    ],
)
def test_each_way_of_saving_gives_the_same_row(text, line):
    assert rows(text) == [(line, "Zoë", "Bob", "5")]


def test_a_missing_column_is_empty_and_is_not_listed():
    assert read("From,To\na,b\n").columns == {"rater": "From", "rated": "To"}
    assert rows("From,To\na,b\n") == [(2, "a", "b", "")]


def test_a_row_is_numbered_by_the_line_it_starts_on():
    assert rows('from,to\n"a\n# b",c\n#1 fan,e\n') == [(2, "a\n# b", "c", ""), (4, "#1 fan", "e", "")]


def test_faulty_rows_are_reported_and_cost_no_others():
    table = read('from,to,score\n"a,b,1\nc,d,0,8\ne,f,2\n')
    assert [row.cells["rater"] for row in table.rows] == ["e"]
    assert [problem.message[:22] for problem in table.problems] == [
        "line 2: a quotation ma",
        "line 3: it has 4 cells",
    ]


@pytest.mark.parametrize("delimiter", ["\t", ",", ", ", ";"])
@pytest.mark.parametrize(
    "lines",
    [
        ['a|b|1|"best', "c|d|2|fine", 'e|f|3|my 8"'],
        ['a|"b|1|x', "c|d|2", 'e|f"|3'],
        ['"a|b|1', "c|d|2", 'e"|f|3'],
    ],
)
def test_two_stray_quotation_marks_hide_no_rows(lines, delimiter):
    table = read("\n".join(["from|to|score|note|more", *lines]).replace("|", delimiter))
    assert [row.line for row in table.rows] == [3, 4]
    assert [problem.message[:24] for problem in table.problems] == ["line 2: a quotation mark"]


def test_prose_over_several_lines_is_one_cell():
    table = read('from,to,note\na,b,"Calm, quick, fair.\nKind, too, and funny."\n')
    assert (len(list(table.rows)), table.problems) == (1, [])


@pytest.mark.parametrize(
    "text",
    [
        "% asym posweighted\n% 1 2 2\n1 2 .8\n",
        "%asym\n\n1\t2\t.8\n",
        "# edges\n\n  1   2 .8 \n",
        "\n\n1 2 {'weight': .8}\n",
        "\nfrom to score\n1 2 .8\n",
    ],
)
def test_edge_lists(text):
    assert rows(text, order=list(COLUMNS)) == [(3, "1", "2", ".8")]


def test_spaces_separate_nothing_where_commas_do():
    text = "Ratings from members to members\nAnn Lee,Bob Ray\nCy Young,Ann Lee\n"
    assert [row[1:3] for row in rows(text, order=list(COLUMNS))] == [
        ("Ann Lee", "Bob Ray"),
        ("Cy Young", "Ann Lee"),
    ]


def test_without_headings_the_order_is_the_callers():
    assert rows("Title;;\n6;2;0,5\n6;5;1,5\n", order=list(COLUMNS)) == [
        (2, "6", "2", "0,5"),
        (3, "6", "5", "1,5"),
    ]


def test_comments_above_the_table_are_kept():
    text = '#curie_map:\t\t\n"#  a: ""urn:a,b"""\t\t\nfrom\tto\tscore\na\tb\t1\n'
    assert read(text).comments == ["curie_map:", '  a: "urn:a,b"']


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "no rows"),
        (b"a,b\n1,2\n", r"headings rater \(or from\) and rated"),
        ("from,to\nZoë,b\n".encode("cp1252"), "line 2 is not UTF-8"),
        (b"PK\x03\x04", "workbook"),
        (b"%PDF-1.7", "it is a PDF"),
        (b"from,to,to\n", 'two columns headed "to"'),
    ],
)
def test_what_is_no_table_is_refused_with_the_cause(body, cause):
    with pytest.raises(Unreadable, match=cause):
        read(body)


def test_another_encoding_can_be_named():
    assert rows("from\tto\nZoë\tb\n".encode("utf-16"), encoding="utf-16") == [(2, "Zoë", "b", "")]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0,125", 0.125),
        ("−3", -3),
        ("(3)", -3),
        ("3-", -3),
        ("４．５", 4.5),
        ("+1.5", 1.5),
        ("80 %", 0.8),
        (".5", 0.5),
        ("1E-2", 0.01),
    ],
)
def test_numbers(text, value):
    assert number(text) == value


@pytest.mark.parametrize("text", ["", "nan", "1e999", "1_0", "1,234", "1.2.3"])
def test_doubtful_numbers_are_refused(text):
    with pytest.raises(InvalidValue):
        number(text)


# A cell with both line breaks and separators may be rows between stray quotation marks.
CELL = (st.text('ab ,;\t"é') | st.text('ab "\né')).map(str.strip).filter(bool)


@given(st.lists(st.tuples(CELL, CELL, CELL)), st.sampled_from(",;\t"))
def test_what_a_spreadsheet_writes_is_read_back(written, delimiter):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows([list(COLUMNS), *written])
    assert [row[1:] for row in rows(out.getvalue())] == written


@given(st.text('ab1,;\t"\n\r#\0'))
def test_any_text_gives_rows_or_a_message(text):
    try:
        lines = [row[0] for row in rows(text, order=list(COLUMNS))]
    except Unreadable as error:
        assert "row" in str(error)
    else:
        assert lines == sorted(set(lines))
