"""A query's answer, as a table, CSV or JSON."""

import json
from typing import Annotated, Literal, NotRequired, TypedDict

import click
import pyoxigraph as ox

from foafrec.ask.results import Experts
from foafrec.exchange.formats import as_csv, as_rdf
from foafrec.exchange.querying import QueryResult, Term
from foafrec.model.json_types import (
    Constraint,
    PersonJson,
    person_json,
)
from foafrec.model.terms import XSD
from foafrec.report.experts import print_left_out
from foafrec.report.terminal import print_note, print_table, print_text

_FRACTIONS = (XSD + "double", XSD + "float", XSD + "decimal")
_NUMBERS = (*_FRACTIONS, XSD + "integer")


_LanguageJson = TypedDict("_LanguageJson", {"xml:lang": NotRequired[str]})


class TermJson(_LanguageJson):
    type: Literal["uri", "bnode", "literal", "triple"]
    value: str | dict[str, object]
    datatype: NotRequired[str]


class HeadJson(TypedDict):
    vars: NotRequired[list[str]]


class BindingsJson(TypedDict):
    bindings: list[dict[str, TermJson]]


class AnswerJson(TypedDict):
    """The SPARQL Query Results JSON Format. CONSTRUCT and DESCRIBE bind subject, predicate and object."""

    viewer: NotRequired[PersonJson]
    """With --subject."""
    head: HeadJson
    boolean: NotRequired[bool]
    results: NotRequired[BindingsJson]


AnswerWithOneResultJson = Annotated[
    AnswerJson, Constraint(oneOf=[{"required": ["boolean"]}, {"required": ["results"]}])
]


def answer_json(answer: QueryResult) -> AnswerJson:
    report: AnswerJson = json.loads(answer.as_json())
    if answer.ranking:
        report["viewer"] = person_json(answer.ranking.viewer)
    return report


def answer_csv(answer: QueryResult) -> str:
    if answer.boolean is not None:
        return as_csv([["boolean"], [str(answer.boolean).lower()]])
    return as_csv([answer.variables, *(list(map(_text, row)) for row in answer.rows)])


def print_answer(answer: QueryResult) -> None:
    if answer.ranking:
        print_note(
            f"The ranking is in {answer.ranking.subjects[0].label}, as {answer.ranking.viewer.name} sees it."
        )
    if answer.boolean is not None:
        print_text(str(answer.boolean).lower())
    elif not answer.rows:
        print_note("Nothing matches.")
    elif answer.is_graph:
        triples = [ox.Triple(*row) for row in answer.rows]  # type: ignore[arg-type]
        click.echo(as_rdf(triples, ox.RdfFormat.N_TRIPLES), nl=False)
    else:
        columns = zip(answer.variables, zip(*answer.rows, strict=True), strict=True)
        headings = [
            ">" * all(x is None or _is(x, _NUMBERS) for x in column) + name for name, column in columns
        ]
        print_table(headings, (list(map(_rounded, row)) for row in answer.rows))


def print_ranking_notes(ranking: Experts) -> None:
    for note in filter(None, (ranking.subjects[0].note, ranking.why_empty)):
        print_note(note)
    print_left_out(ranking)


def _text(term: Term | None) -> str:
    return term.value if isinstance(term, ox.Literal | ox.NamedNode) else "" if term is None else str(term)


def _is(term: Term | None, datatypes: tuple[str, ...]) -> bool:
    return isinstance(term, ox.Literal) and term.datatype.value in datatypes


def _rounded(term: Term | None) -> str:
    text = _text(term)
    try:
        return str(round(float(text), 4)) if _is(term, _FRACTIONS) and "." in text[:-5] else text
    except ValueError:
        return text
