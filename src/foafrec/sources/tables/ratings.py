"""A table of who rates whom, as each rater's opinions."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property
from itertools import chain, islice
from math import inf
from operator import itemgetter
from typing import NamedTuple
from unicodedata import normalize

from foafrec.errors import InvalidValue, Unreadable
from foafrec.logic.words import EXPERTISE
from foafrec.model.documents import Content, Problem, Recommendation, SourceKind
from foafrec.model.people import Mention, identifier_of
from foafrec.model.subjects import ANY_SUBJECT, PLAIN_SUBJECT, Label, Subject, Vocabulary, label_key
from foafrec.model.text import tidy
from foafrec.sources import OpinionSource
from foafrec.sources.tables.cells import (
    COUNTS,
    NO_SUBJECT,
    OPINION_COLUMNS,
    RatingScale,
    date_in,
    is_referral,
    opinion_in,
    person_in,
    subjects_in,
)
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
    "referral": (),
}
"""Each column, with the other headings that it may have."""

_WITHOUT_HEADINGS = ("rater", "rated", "rating", "date")
_LONGEST_COMMENT = 2000
_NAME_COLUMNS = "Name the columns, as in --column rater=Judge --column rated=Entrant --column rating=Mark"
_NO_RATINGS = "If it has no ratings, give every row one with --word good"


class TableOptions(NamedTuple):
    """What the user says about how to read a table."""

    name: str = ""
    """The subject of every row, if neither the table nor `subject` gives one."""
    subject: str = ""
    """The subject of the rows that name none."""
    scale: RatingScale | None = None
    word: str = ""
    """The rating of every row."""
    headings: Mapping[str, str] = {}
    date_format: str | None = None
    encoding: str = "utf-8-sig"


class RatingTable(OpinionSource[str]):
    """The opinion that stands for each rater, rated person and subject. People go by their identifiers.

    `find_subject` says what the text of a subject means. A table that is in doubt raises `Unreadable`.
    """

    kind = SourceKind.TABLE

    def __init__(
        self, body: bytes | list[list[str]], options: TableOptions, find_subject: Callable[[str], Subject]
    ) -> None:
        table = _read(body, options)
        self.columns, self.problems = table.columns, table.problems
        self.people: dict[str, Mention] = {}
        self.by_rater: dict[str, dict[tuple[str, str, bool], Recommendation]] = defaultdict(dict)
        self.superseded = self.of_self = 0
        default = options.subject or ("" if "subject" in table.columns else options.name)
        self._default_subjects = {x.uri: x for x in map(find_subject, filter(None, [default]))}
        self._options = options
        self._find_subjects = cache(lambda cell: {x.uri: x for x in map(find_subject, subjects_in(cell))})
        same = EXPERTISE.opinion(options.word) if options.word else None
        self._opinion = cache(
            lambda said: same or opinion_in(dict(zip(OPINION_COLUMNS, said, strict=True)), options.scale)
        )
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
        rated = tuple(sorted({self.people[person] for person, *_ in ratings}))
        opinions = tuple(said._replace(expert=self.people[person]) for (person, *_), said in ratings.items())
        # A plain subject's URI has lost the label's spelling, so the first rater in it keeps that.
        labels = tuple(
            Label(uri, self._subjects[uri].label)
            for uri in sorted({uri for _, uri, _ in ratings})
            if uri.startswith(PLAIN_SUBJECT) and self._first_raters[uri] == rater
        )
        return Content(self.people[rater], rated, opinions, vocabulary=Vocabulary(labels))

    def subject_counts(self) -> dict[Subject, int]:
        """The number of ratings in each subject, the most first."""
        counts = Counter(uri for ratings in self.by_rater.values() for _, uri, _ in ratings)
        return {self._subjects[uri]: count for uri, count in counts.most_common()}

    def headcount(self) -> int:
        return len({*self.by_rater, *(rated for ratings in self.by_rater.values() for rated, *_ in ratings)})

    @cached_property
    def against(self) -> int:
        """How many ratings have more disbelief than belief."""
        opinions = (said.opinion for ratings in self.by_rater.values() for said in ratings.values())
        return sum(opinion.is_negative for opinion in opinions)

    def notes(self) -> Iterator[str]:
        """What was read as written, but may have been meant otherwise."""
        scale = self._options.scale
        if self.against and scale and not scale.is_signed:
            yield "The lower half of the scale counts against people. If it is praise too, add --all-praise."
        spellings: dict[str, str] = {}
        for person in self.people.values():
            name = person.mailboxes[0] if person.mailboxes else person.webid
            key = "".join(filter(str.isalnum, label_key(name)))
            if key.strip("0123456789") and (other := spellings.setdefault(key, name)) != name:
                yield f'"{other}" and "{name}" count as two people. If they are one, spell them alike.'
        for uri, label, _ in self._subjects.values():
            if "," in label and uri.startswith(PLAIN_SUBJECT) and uri not in self._default_subjects:
                yield f'"{label}" counts as one subject. If it is several, put semicolons between them.'

    def _add(self, row: Row) -> None:
        cells = row.cells
        rater, rated = self._identify(cells["rater"]), self._identify(cells["rated"])
        opinion, date = self._opinion(itemgetter(*OPINION_COLUMNS)(cells)), self._date(cells["date"])
        subjects = self._find_subjects(cells["subject"]) or self._default_subjects
        referral = is_referral(cells["referral"])
        if referral and not subjects:
            subjects = self._find_subjects(ANY_SUBJECT)
        if not subjects:
            raise InvalidValue(NO_SUBJECT)
        if rater == rated:
            self.of_self += 1
            return
        ratings, comment = self.by_rater[rater], cells["comment"] and tidy(cells["comment"], _LONGEST_COMMENT)
        for uri in subjects:
            if uri not in self._subjects:
                self._subjects[uri], self._first_raters[uri] = subjects[uri], rater
            if earlier := ratings.get((rated, uri, referral)):
                self.superseded += 1
                if (earlier.date or -inf) > (date or inf):
                    continue
            ratings[rated, uri, referral] = Recommendation(
                uri, opinion, date=date, comment=comment, referral=referral
            )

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


def _read(body: bytes | list[list[str]], options: TableOptions) -> ParsedTable:
    table = read_table(
        body,
        COLUMNS,
        required=("rater", "rated"),
        order=_WITHOUT_HEADINGS,
        headings=options.headings,
        encoding=options.encoding,
    )
    if options.word:
        return table if any(table.columns.values()) else _refuse_unknown_headings(table)
    if table.columns.keys().isdisjoint(("rating", "belief", "disbelief", *COUNTS)):
        raise Unreadable(f"no column is headed rating, belief or positive. {_NAME_COLUMNS}. {_NO_RATINGS}")
    if any(table.columns.values()) or not (first := next(table.rows, None)):
        return table
    if not _is_rating(first.cells, options.scale):
        # Reading on would be a guess at who rates whom.
        other_way = _NO_RATINGS if not first.cells["rating"] else "If the ratings are names, give --levels"
        raise Unreadable(
            f"line {first.line} is neither a rating nor the headings rater and rated. "
            f"{_NAME_COLUMNS}. {other_way}"
        )
    return table._replace(rows=chain([first], table.rows))


def _refuse_unknown_headings(table: ParsedTable) -> ParsedTable:
    """With no ratings to go by, a heading is a known one, or plain words above codes or mailboxes."""
    rows = list(islice(table.rows, 3))
    known = {name for column in ("rater", "rated") for name in (column, *COLUMNS[column])}
    for column in ("rater", "rated") if rows else ():
        first, *others = (row.cells[column] for row in rows)
        coded = [any(x.isdigit() or x in "@:" for x in cell) for cell in (first, *others)]
        if first.casefold() in known or (others and not coded[0] and all(coded[1:])):
            raise Unreadable(
                f"line {rows[0].line} looks like headings, but not rater and rated. {_NAME_COLUMNS}. "
                "If it is a rating, put the headings rater and rated above it"
            )
    return table._replace(rows=chain(rows, table.rows))


def _is_rating(cells: Mapping[str, str], scale: RatingScale | None) -> bool:
    """A number is one, even if it is off the scale."""
    if not (scale and scale.levels):
        scale = None if "%" in cells["rating"] else RatingScale(-1e100, 1e100)
    try:
        opinion_in(cells, scale)
    except InvalidValue:
        return False
    return True
