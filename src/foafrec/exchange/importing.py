"""Tables of who rates whom, kept as the user's own unsigned sources."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import chain
from math import inf
from operator import itemgetter
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import quote, unquote, urlsplit

from foafrec.errors import InvalidValue, NotFound, Unreadable
from foafrec.model.documents import Content, Copy, Problem, Recommendation, SourceKind
from foafrec.model.people import Mention, identifier_of
from foafrec.model.subjects import Subject, label_key
from foafrec.model.text import tidy
from foafrec.sources.tables.cells import COUNTS, MASSES, Scale, date_in, opinion_in, person_in
from foafrec.sources.tables.reader import Row, Table, read_table
from foafrec.store import Store
from foafrec.store.copies import CopyWriter, drop_copies
from foafrec.store.tables import TABLE, Kept
from foafrec.store.tables import imported_tables as imported_tables
from foafrec.subjects.naming import SubjectFinder

COLUMNS = {
    "rater": ("recommender", "truster", "trustor", "reviewer", "from", "source", "src", "who", "author"),
    "rated": (
        "expert",
        "trustee",
        "trusted",
        "ratee",
        "recommended",
        "to",
        "target",
        "dst",
        "whom",
        "person",
    ),
    "rating": ("score", "stars", "trust", "weight", "value", "level", "grade", "word"),
    "belief": (),
    "disbelief": (),
    "uncertainty": (),
    "positive": ("positive evidence",),
    "negative": ("negative evidence",),
    "subject": ("field", "topic"),
    "date": ("time", "timestamp", "when"),
    "comment": ("comments", "note", "notes", "reason"),
}
"""Each column, with the other headings that it may have."""

_WITHOUT_HEADINGS = ("rater", "rated", "rating", "date")
_OPINION = ("rating", *MASSES, *COUNTS)
_NEW_SUBJECT = "urn:foafrec:subject:"
_LONGEST_LABEL = 200
_LONGEST_COMMENT = 2000
_NAME_COLUMNS = "Name the columns, as in --column rater=Judge --column rated=Entrant --column rating=Mark"


class Imported(NamedTuple):
    table: Kept
    people: int
    busiest_rater: str
    columns: Mapping[str, str]
    """The columns that were read, each with its heading, or "" if the table has no headings."""
    subjects: Mapping[Subject, int]
    """With the number of ratings in each, the most first."""
    superseded: int
    """Rows that a later rating of the same person, by the same rater and in the same subject, replaced."""
    of_self: int
    replaced: bool
    problems: tuple[Problem, ...]


def import_table(
    store: Store,
    source: str | Path,
    *,
    name: str | None = None,
    subject: str | None = None,
    scale: tuple[float, float] | None = None,
    columns: Mapping[str, str] | None = None,
    date_format: str | None = None,
    encoding: str = "utf-8-sig",
) -> Imported:
    """Load the table at a path or URL, in place of any of the same name. If it fails, nothing changes.

    `scale` is the worst rating and the best. `columns` gives unusual headings, such as `{"rater": "Judge"}`.
    `subject` is for the rows that name none; it defaults, like `name`, to the file's name.
    """
    from foafrec.web import as_url, fetch

    name = tidy(name or PurePosixPath(unquote(urlsplit(as_url(str(source))).path)).stem, _LONGEST_LABEL)
    if not name:
        raise InvalidValue(f"{source} gives the table no name. Choose one with --name.")
    body = fetch(str(source), store.settings, max_bytes=store.settings.max_table_bytes).body
    try:
        table = _read(body, columns or {}, encoding)
        fallback = subject or ("" if "subject" in table.columns else name)
        ratings = _Ratings(store, scale and Scale(*scale), fallback, date_format)
        ratings.read(table)
    except Unreadable as error:
        raise Unreadable(f"Nothing was imported from {source}: {error}.") from None
    with store.transaction():
        replaced = drop_copies(store, TABLE + name) > 0
        writer = CopyWriter(store)
        for copy in ratings.copies(TABLE + name):
            writer.save(copy)
    by_subject = Counter(uri for said in ratings.by_rater.values() for _, uri in said)
    subjects = {known.uri: known for known in ratings.subjects.values()}
    busiest = max(ratings.by_rater, key=lambda rater: len(ratings.by_rater[rater]))
    return Imported(
        _kept(store, name),
        len({*ratings.by_rater, *(rated for said in ratings.by_rater.values() for rated, _ in said)}),
        next(iter(ratings.people[busiest].mailboxes), busiest),
        table.columns,
        {subjects[uri]: count for uri, count in by_subject.most_common()},
        ratings.superseded,
        ratings.of_self,
        replaced,
        tuple(table.problems),
    )


def remove_table(store: Store, name: str) -> Kept:
    """Forget a table's ratings, and return what it held."""
    with store.transaction():
        table = _kept(store, name)
        drop_copies(store, TABLE + table.name)
    return table


def _kept(store: Store, name: str) -> Kept:
    tables = {table.name: table for table in imported_tables(store)}
    if table := tables.get(name) or tables.get(Path(name).stem):
        return table
    known = f"The tables are: {', '.join(tables)}." if tables else "No table has been imported."
    raise NotFound(f'There is no table "{name}". {known}')


def _read(body: bytes, chosen: Mapping[str, str], encoding: str) -> Table:
    if unknown := sorted(chosen.keys() - COLUMNS.keys()):
        raise InvalidValue(f'There is no column "{unknown[0]}". The columns are: {", ".join(COLUMNS)}.')
    table = read_table(
        body,
        COLUMNS,
        required=("rater", "rated"),
        order=() if chosen else _WITHOUT_HEADINGS,
        headings=chosen,
        encoding=encoding,
    )
    if table.columns.keys().isdisjoint(("rating", "belief", "disbelief", *COUNTS)):
        raise Unreadable(f"no column is headed rating, belief or positive. {_NAME_COLUMNS}")
    if any(table.columns.values()) or not (first := next(table.rows, None)):
        return table
    try:
        opinion_in(first.cells, Scale(-1e100, 1e100) if "%" not in first.cells["rating"] else None)
    except InvalidValue:
        # Reading on would be a guess at who rates whom.
        raise Unreadable(
            f"line {first.line} is neither a rating nor the headings rater and rated. {_NAME_COLUMNS}"
        ) from None
    return table._replace(rows=chain([first], table.rows))


class _Ratings:
    """The opinion that stands for each rater, person and subject."""

    def __init__(self, store: Store, scale: Scale | None, subject: str, date_format: str | None) -> None:
        self._namer, self._subject = SubjectFinder(store), subject
        self._opinion = cache(lambda said: opinion_in(dict(zip(_OPINION, said, strict=True)), scale))
        self._date = cache(lambda cell: date_in(cell, date_format) if cell else None)
        self._identified: dict[str, str] = {}
        self._spellings: dict[str, str] = {}
        self.people: dict[str, Mention] = {}
        self.subjects: dict[str, Subject] = {}
        self.by_rater: dict[str, dict[tuple[str, str], Recommendation]] = defaultdict(dict)
        self.superseded = self.of_self = 0

    def read(self, table: Table) -> None:
        for row in table.rows:
            try:
                self._add(row)
            except InvalidValue as fault:
                message = f"line {row.line}: {tidy(str(fault), 300).removesuffix('.')}"
                table.problems.append(Problem("row", message))
            except Unreadable as doubt:
                raise Unreadable(f"on line {row.line}, {doubt}") from None
        if not self.by_rater:
            first = f"; {table.problems[0].message}" if table.problems else ""
            raise Unreadable(f"no row rates anyone else{first}")

    def _add(self, row: Row) -> None:
        cells = row.cells
        rater, rated = self._identify(cells["rater"]), self._identify(cells["rated"])
        opinion, date = self._opinion(itemgetter(*_OPINION)(cells)), self._date(cells["date"])
        subject = self._find(cells["subject"] or self._subject).uri
        if rater == rated:
            self.of_self += 1
            return
        said = self.by_rater[rater]
        if earlier := said.get((rated, subject)):
            self.superseded += 1
            if (earlier.date or -inf) > (date or inf):
                return
        comment = cells["comment"] and tidy(cells["comment"], _LONGEST_COMMENT)
        said[rated, subject] = Recommendation(subject, opinion, date=date, comment=comment)

    def _identify(self, cell: str) -> str:
        if cell not in self._identified:
            person = person_in(cell)
            identifier = identifier_of(person)
            if person.webid and not any(letter.isdigit() or letter == ":" for letter in identifier):
                # People type a name in either case, but a code or an IRI means just what it says.
                identifier = self._spellings.setdefault(normalize("NFKC", identifier).casefold(), identifier)
            known = self.people.setdefault(identifier, person)
            if "<" in cell and known.name in ("", *known.mailboxes):
                self.people[identifier] = known._replace(name=person.name)
            self._identified[cell] = identifier
        return self._identified[cell]

    def _find(self, text: str) -> Subject:
        """A label that the store does not know starts a subject of its own."""
        key = text if ":" in text else label_key(text)
        if not key:
            raise InvalidValue("the subject is missing; --subject gives one to such rows")
        if key not in self.subjects:
            label = tidy(normalize("NFKC", text), _LONGEST_LABEL)
            known = self._namer.find(text.strip(), allow_new=True)
            self.subjects[key] = known or Subject(_NEW_SUBJECT + quote(label, safe=""), label)
        return self.subjects[key]

    def copies(self, url: str) -> Iterator[Copy]:
        now = time.time()
        for rater, said in self.by_rater.items():
            rated = tuple(sorted({self.people[person] for person, _ in said}))
            opinions = tuple(x._replace(expert=self.people[person]) for (person, _), x in said.items())
            yield Copy(url, rater, now, Content(self.people[rater], rated, opinions), kind=SourceKind.TABLE)
