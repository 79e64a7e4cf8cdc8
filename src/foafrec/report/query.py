"""A query's answer, as a table, CSV or JSON."""

from typing import Annotated, Literal, NotRequired, TypedDict

import click
import pyoxigraph as ox

from foafrec.exchange.formats import as_csv, as_rdf
from foafrec.exchange.querying import QueryResult, Term
from foafrec.exchange.ranking import XSD
from foafrec.report.json_types import (
    Constraint,
    PersonJson,
    person_json,
)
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
    report: AnswerJson
    if answer.boolean is not None:
        report = {"head": {}, "boolean": answer.boolean}
    else:
        rows = (zip(answer.variables, row, strict=True) for row in answer.rows)
        bindings = [{name: _term_json(term) for name, term in row if term is not None} for row in rows]
        report = {"head": {"vars": list(answer.variables)}, "results": {"bindings": bindings}}
    if answer.ranking:
        report["viewer"] = person_json(answer.ranking.viewer)
    return report


def _term_json(term: Term) -> TermJson:
    if isinstance(term, ox.Triple):
        parts = ("subject", "predicate", "object")
        return {"type": "triple", "value": {part: _term_json(getattr(term, part)) for part in parts}}
    if not isinstance(term, ox.Literal):
        return {"type": "uri" if isinstance(term, ox.NamedNode) else "bnode", "value": term.value}
    literal: TermJson = {"type": "literal", "value": term.value}
    if term.language:
        literal["xml:lang"] = term.language
    elif term.datatype.value != XSD + "string":
        literal["datatype"] = term.datatype.value
    return literal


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
