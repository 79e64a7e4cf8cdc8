"""A table of who rates whom, as each rater's opinions."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from functools import cache
from itertools import chain
from math import inf
from operator import itemgetter
from typing import NamedTuple
from unicodedata import normalize

from foafrec.errors import InvalidValue, Unreadable
from foafrec.model.documents import Content, Problem, Recommendation, SourceKind
from foafrec.model.people import Mention, identifier_of
from foafrec.model.subjects import PLAIN_SUBJECT, Label, Subject, Vocabulary
from foafrec.model.text import tidy
from foafrec.sources import OpinionSource
from foafrec.sources.tables.cells import COUNTS, MASSES, RatingScale, date_in, opinion_in, person_in
from foafrec.sources.tables.reader import ParsedTable, Row, read_table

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
_LONGEST_COMMENT = 2000
_NAME_COLUMNS = "Name the columns, as in --column rater=Judge --column rated=Entrant --column rating=Mark"


class TableOptions(NamedTuple):
    """What the user says about how to read a table."""

    name: str = ""
    """The subject of every row, if neither the table nor `subject` gives one."""
    subject: str = ""
    """The subject of the rows that name none."""
    scale: RatingScale | None = None
    headings: Mapping[str, str] = {}
    date_format: str | None = None
    encoding: str = "utf-8-sig"


class RatingTable(OpinionSource[str]):
    """The opinion that stands for each rater, rated person and subject. People go by their identifiers.

    `find_subject` says what the text of a subject means. A table that is in doubt raises `Unreadable`.
    """

    kind = SourceKind.TABLE

    def __init__(self, body: bytes, options: TableOptions, find_subject: Callable[[str], Subject]) -> None:
        table = _read(body, options)
        self.columns, self.problems = table.columns, table.problems
        self.people: dict[str, Mention] = {}
        self.by_rater: dict[str, dict[tuple[str, str], Recommendation]] = defaultdict(dict)
        self.superseded = self.of_self = 0
        self._default_subject = options.subject or ("" if "subject" in table.columns else options.name)
        self._find_subject = cache(find_subject)
        self._opinion = cache(lambda said: opinion_in(dict(zip(_OPINION, said, strict=True)), options.scale))
        self._date = cache(lambda cell: date_in(cell, options.date_format) if cell else None)
        self._identifiers: dict[str, str] = {}
        self._spellings: dict[str, str] = {}
        self._subjects: dict[str, Subject] = {}
        self._first_raters: dict[str, str] = {}
        for row in table.rows:
            try:
                self._add(row)
            except InvalidValue as error:
                message = f"line {row.line}: {tidy(str(error), 300).removesuffix('.')}"
                self.problems.append(Problem("row", message))
            except Unreadable as doubt:
                raise Unreadable(f"on line {row.line}, {doubt}") from None
        if not self.by_rater:
            first = f"; {self.problems[0].message}" if self.problems else ""
            raise Unreadable(f"no row rates anyone else{first}")

    def content(self, rater: str) -> Content:
        ratings = self.by_rater[rater]
        rated = tuple(sorted({self.people[person] for person, _ in ratings}))
        opinions = tuple(said._replace(expert=self.people[person]) for (person, _), said in ratings.items())
        # A plain subject's URI has lost the label's spelling, so the first rater in it keeps that.
        labels = tuple(
            Label(uri, self._subjects[uri].label)
            for uri in sorted({uri for _, uri in ratings})
            if uri.startswith(PLAIN_SUBJECT) and self._first_raters[uri] == rater
        )
        return Content(self.people[rater], rated, opinions, vocabulary=Vocabulary(labels))

    def subject_counts(self) -> dict[Subject, int]:
        """The number of ratings in each subject, the most first."""
        counts = Counter(uri for ratings in self.by_rater.values() for _, uri in ratings)
        return {self._subjects[uri]: count for uri, count in counts.most_common()}

    def headcount(self) -> int:
        return len({*self.by_rater, *(rated for ratings in self.by_rater.values() for rated, _ in ratings)})

    def _add(self, row: Row) -> None:
        cells = row.cells
        rater, rated = self._identify(cells["rater"]), self._identify(cells["rated"])
        opinion, date = self._opinion(itemgetter(*_OPINION)(cells)), self._date(cells["date"])
        if not (text := cells["subject"] or self._default_subject):
            raise InvalidValue("the subject is missing; --subject gives one to such rows")
        subject = self._find_subject(text)
        if rater == rated:
            self.of_self += 1
            return
        if subject.uri not in self._subjects:
            self._subjects[subject.uri], self._first_raters[subject.uri] = subject, rater
        ratings = self.by_rater[rater]
        if earlier := ratings.get((rated, subject.uri)):
            self.superseded += 1
            if (earlier.date or -inf) > (date or inf):
                return
        comment = cells["comment"] and tidy(cells["comment"], _LONGEST_COMMENT)
        ratings[rated, subject.uri] = Recommendation(subject.uri, opinion, date=date, comment=comment)

    def _identify(self, cell: str) -> str:
        if cell not in self._identifiers:
            person = person_in(cell)
            identifier = identifier_of(person)
            if person.webid and not any(letter.isdigit() or letter == ":" for letter in identifier):
                # People type a name in either case, but a code or an IRI means just what it says.
                identifier = self._spellings.setdefault(normalize("NFKC", identifier).casefold(), identifier)
            known = self.people.setdefault(identifier, person)
            if "<" in cell and known.name in ("", *known.mailboxes):
                self.people[identifier] = known._replace(name=person.name)
            self._identifiers[cell] = identifier
        return self._identifiers[cell]


def _read(body: bytes, options: TableOptions) -> ParsedTable:
    if unknown := sorted(options.headings.keys() - COLUMNS.keys()):
        raise InvalidValue(f'There is no column "{unknown[0]}". The columns are: {", ".join(COLUMNS)}.')
    table = read_table(
        body,
        COLUMNS,
        required=("rater", "rated"),
        order=() if options.headings else _WITHOUT_HEADINGS,
        headings=options.headings,
        encoding=options.encoding,
    )
    if table.columns.keys().isdisjoint(("rating", "belief", "disbelief", *COUNTS)):
        raise Unreadable(f"no column is headed rating, belief or positive. {_NAME_COLUMNS}")
    if any(table.columns.values()) or not (first := next(table.rows, None)):
        return table
    try:
        opinion_in(first.cells, RatingScale(-1e100, 1e100) if "%" not in first.cells["rating"] else None)
    except InvalidValue:
        # Reading on would be a guess at who rates whom.
        raise Unreadable(
            f"line {first.line} is neither a rating nor the headings rater and rated. {_NAME_COLUMNS}"
        ) from None
    return table._replace(rows=chain([first], table.rows))
