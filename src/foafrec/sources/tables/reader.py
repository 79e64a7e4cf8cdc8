"""Tables as people save them from a spreadsheet."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice
from math import isfinite
from typing import NamedTuple
from unicodedata import normalize

from foafrec.errors import InvalidValue, Unreadable
from foafrec.model.documents import Problem
from foafrec.sources.decoding import other_kind

_DELIMITERS = "\t;,"
_SPACE = " "
_HEAD_ROWS = 200
"""How far down the headings may be, not counting comments and empty rows."""
_COMMENT = re.compile(r'"?#(?:[\s#]|[^\t;,]*[\s;,]*$)|%[^\t;,]*$|"?sep=."?\s*$')
_EDGE_ATTRIBUTES = re.compile(r" \{(?:(?:[^{}]*, )?'weight': ([^,{}]*))?[^{}]*\}$")  # as networkx writes them
_NUMBER = re.compile(r"([-+]?(?:\d++[.,]?\d*+|[.,]\d++)(?:[eE][-+]?\d+)?)\s*(%?)")
_ACCOUNTING = re.compile(r"\((.+)\)|(.+)-")
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


class Row(NamedTuple):
    line: int
    cells: dict[str, str]
    """The trimmed text under every column that was asked for; "" where the table or the row has none."""


class ParsedTable(NamedTuple):
    columns: dict[str, str]
    """The columns that were found, each with its heading as written ("" in a table without headings)."""
    rows: Iterator[Row]
    comments: list[str]
    """The `#` lines above the first row, without the `#`, and with their indentation."""
    problems: list[Problem]
    """Rows that could not be split into the columns. It fills as `rows` is read."""


class _Record(NamedTuple):
    line: int
    cells: list[str]
    fault: str = ""


def read_table(
    body: bytes | list[list[str]],
    columns: Mapping[str, Sequence[str]],
    *,
    required: Collection[str],
    order: Sequence[str] = (),
    headings: Mapping[str, str] | None = None,
    encoding: str = "utf-8-sig",
) -> ParsedTable:
    """Read a table whose cells are separated by commas, semicolons, tabs or, failing those, spaces.

    `body` may also be the cells themselves, each row of which then counts as a line.
    `columns` gives the other headings that each column may have, the preferred first; case, spaces and
    punctuation do not matter. The headings are the first row that has every `required` column. If there is
    none, the columns are taken to be in `order`, or without one the table is `Unreadable`.
    `headings` are the user's own for some columns: those must be there, and no other heading will do.
    """
    if unknown := sorted((headings or {}).keys() - columns.keys()):
        raise InvalidValue(f'There is no column "{unknown[0]}". The columns are: {", ".join(columns)}.')
    if isinstance(body, bytes):
        lines = _lines(body, encoding)
        split: Callable[..., Iterator[_Record]] = partial(_records, lines)
    else:
        lines, split = [""] * len(body), partial(_given_records, body)
    names = {column: [heading] for column, heading in (headings or {}).items()}
    required = list(dict.fromkeys((*required, *names)))
    names |= {column: [column, *others] for column, others in columns.items() if column not in names}
    heads = {d: list(islice(split(d), _HEAD_ROWS)) for d in (*_DELIMITERS, _SPACE)}
    full = {d: [r for r in head if sum(map(bool, r.cells)) >= len(required)] for d, head in heads.items()}
    delimiter = _likely_delimiter(heads, full)
    candidates = {d: head for d, head in heads.items() if d != _SPACE or d == delimiter}
    records: Iterator[_Record]
    if headed := _find_headings(candidates, names, required):
        delimiter, first, places = headed
        _refuse_repeated(first, places)
        found = {column: first.cells[place] for column, place in places.items()}
        width = len(first.cells)
        records = split(delimiter, first.line, lines[first.line - 1])
        records = (record for record in records if record.cells != first.cells)
    elif order and not headings and full[delimiter]:
        first = full[delimiter][0]
        margin = min(next(i for i, cell in enumerate(r.cells) if cell) for r in full[delimiter])
        places = {column: margin + place for place, column in enumerate(order) if column in columns}
        found = dict.fromkeys(places, "")
        # A row with one filled cell above the first full one is a title; any other is a faulty row.
        above = [r for r in heads[delimiter] if r.line < first.line and sum(map(bool, r.cells)) != 1]
        records = chain(above, split(delimiter, first.line - 1, lines[first.line - 1]))
        widths = [len(record.cells) for record in full[delimiter]]
        width = max(margin + len(order), max(set(widths), key=widths.count))
    else:
        raise Unreadable(_no_headings(names, required) if any(heads.values()) else "it has no rows")
    problems: list[Problem] = []
    rows = _rows(records, places, dict.fromkeys(columns, ""), width, problems)
    return ParsedTable(found, rows, _comments(lines[: first.line - 1], delimiter), problems)


def _likely_delimiter(heads: Mapping[str, list[_Record]], full: Mapping[str, list[_Record]]) -> str:
    """`heads` has the first rows as each delimiter splits them, and `full` those with enough cells."""
    # Titles and names hold spaces too, so those separate the cells only if nothing else makes half the rows.
    delimiter = max(full, key=lambda d: len(full[d]) / (2 if d == _SPACE else 1))
    spaced = any(_SPACE in cell for record in heads[delimiter] for cell in record.cells)
    if spaced and delimiter == "\t" and all(_NUMBER.fullmatch(x) for r in heads[_SPACE] for x in r.cells):
        return _SPACE  # an edge list of numbers may mix tabs and spaces
    return delimiter


def number(text: str) -> float:
    """A cell's number, with a decimal point or a decimal comma. 80% is 0.8, and (3) and 3- are -3."""
    plain = normalize("NFKC", text).strip().replace("−", "-")
    if negative := _ACCOUNTING.fullmatch(plain):
        plain = f"-{negative[1] or negative[2]}"
    found = _NUMBER.fullmatch(plain)
    if not found or not isfinite(value := float(found[1].replace(",", "."))):
        raise InvalidValue(f'"{text}" is not a number' if text.strip() else "a number is missing")
    if _MAYBE_THOUSANDS.fullmatch(found[1]):
        whole, part = found[1].split(",")
        raise InvalidValue(f'"{text}" could be {whole}.{part} or {whole}{part}; write one of those')
    return value / 100 if found[2] else value


def _lines(body: bytes, encoding: str) -> list[str]:
    if kind := other_kind(body):
        raise Unreadable(f'it is {kind}. Unpack it, or save the table as "CSV UTF-8"')
    try:
        return io.StringIO(body.decode(encoding), newline=None).readlines()
    except LookupError:
        raise InvalidValue(f'"{encoding}" is not an encoding. Try utf-8, cp1252 or utf-16.') from None
    except UnicodeError as error:
        line = body.count(b"\n", 0, getattr(error, "start", 0)) + 1
        name = encoding.upper().removesuffix("-SIG")
        raise Unreadable(f'line {line} is not {name} text. Save the table as "CSV UTF-8"') from None


def _given_records(rows: list[list[str]], _: str, skip: int = 0, *__: str) -> Iterator[_Record]:
    """As `_records`, for rows that need no splitting."""
    return (_Record(line, cells) for line, cells in enumerate(rows[skip:], skip + 1) if any(cells))


def _records(lines: list[str], delimiter: str, skip: int = 0, sample: str = "") -> Iterator[_Record]:
    """Every row that holds something. After a stray quotation mark, reading goes on from the next line.

    Two stray marks make valid CSV, in which one cell holds the rows between them. They are told by `sample`,
    a sound line: the cell has a line break, and enough separators for a row, spaced as they are there.
    """
    position = skip
    separator = re.compile(delimiter if delimiter + " " in sample else delimiter + "(?! )")
    whole_row = min(len(separator.findall(sample)), 3)  # a row may leave out its last cells

    def feed() -> Iterator[str]:
        nonlocal position
        while position < len(lines):
            position += 1
            line = lines[position - 1]
            yield _EDGE_ATTRIBUTES.sub(r" \1", " ".join(line.split())) if delimiter == _SPACE else line

    def takes_in_rows(cell: str) -> bool:
        return "\n" in cell and 0 < whole_row <= len(separator.findall(cell))

    reader = csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True)
    while (line := position + 1) <= len(lines):
        if _COMMENT.match(lines[position]):
            position = line
            continue
        try:
            cells = next(reader)
            if position > line and (delimiter == _SPACE or any(map(takes_in_rows, cells))):
                raise csv.Error
        except csv.Error:
            position = line
            reader = csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True)
            yield _Record(line, [], "a quotation mark is out of place, or a cell is far too long")
        else:
            if any(cells := [cell.strip() for cell in cells]):
                yield _Record(line, cells)


def _rows(
    records: Iterator[_Record],
    places: Mapping[str, int],
    blank: dict[str, str],
    width: int,
    problems: list[Problem],
) -> Iterator[Row]:
    for line, cells, fault in records:
        if any(cells[width:]):
            fault = (
                f"it has {len(cells)} cells, not {width}; put quotes round a cell that holds the separator"
            )
        if fault:
            problems.append(Problem("row", f"line {line}: {fault}"))
        else:
            yield Row(line, blank | {column: cells[at] for column, at in places.items() if at < len(cells)})


def _plain(heading: str) -> str:
    return "".join(filter(str.isalnum, heading.casefold()))


def _find_headings(
    heads: Mapping[str, list[_Record]], names: Mapping[str, Sequence[str]], required: Collection[str]
) -> tuple[str, _Record, dict[str, int]] | None:
    """The first row that has the required headings, with its delimiter and the place of each column."""
    plain = {column: list(map(_plain, spellings)) for column, spellings in names.items()}
    found = [
        (delimiter, record, places)
        for delimiter, head in heads.items()
        for record in head
        if (places := _places(record.cells, plain)).keys() >= set(required)
    ]
    return min(found, key=lambda one: (one[1].line, -len(one[2]), one[0]), default=None)


def _places(cells: Sequence[str], names: Mapping[str, Sequence[str]]) -> dict[str, int]:
    headings = [_plain(cell) for cell in cells]
    places: dict[str, int] = {}
    for column, spellings in names.items():
        matches = (headings.index(name) for name in spellings if name in headings)
        if (place := next((at for at in matches if at not in places.values()), None)) is not None:
            places[column] = place
    return places


def _refuse_repeated(headings: _Record, places: Mapping[str, int]) -> None:
    plain = [_plain(cell) for cell in headings.cells]
    for place in places.values():
        if plain.count(plain[place]) > 1:
            raise Unreadable(
                f'line {headings.line} has two columns headed "{headings.cells[place]}". Rename one'
            )


def _no_headings(names: Mapping[str, Sequence[str]], required: Collection[str]) -> str:
    spellings = (names[column][:4] for column in required)
    wanted = [first + (f" (or {', '.join(others)})" if others else "") for first, *others in spellings]
    return f"no row has the headings {' and '.join(wanted)}"


def _comments(lines: Sequence[str], delimiter: str) -> list[str]:
    """A spreadsheet pads a comment with separators, and may put quotes round it."""
    texts = (line.rstrip().rstrip(delimiter) for line in lines if line.startswith(("#", '"#')))
    return [text[2:].removesuffix('"').replace('""', '"') if text[0] == '"' else text[1:] for text in texts]
