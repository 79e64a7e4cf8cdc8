"""A query's answer, as a table, CSV or JSON."""

import click
import pyoxigraph as ox

from foafrec.exchange.formats import as_csv, as_rdf
from foafrec.exchange.querying import Answer, Term
from foafrec.exchange.ranking import XSD
from foafrec.report.terminal import print_note, print_table, print_text

_FRACTIONS = (XSD + "double", XSD + "float", XSD + "decimal")
_NUMBERS = (*_FRACTIONS, XSD + "integer")


def answer_json(answer: Answer) -> dict[str, object]:
    """In the SPARQL Query Results JSON Format."""
    about = {"viewer": answer.ranking.viewer._asdict()} if answer.ranking else {}
    if answer.boolean is not None:
        return {**about, "head": {}, "boolean": answer.boolean}
    bindings = [
        {name: _term_json(term) for name, term in zip(answer.variables, row, strict=True) if term is not None}
        for row in answer.rows
    ]
    return {**about, "head": {"vars": answer.variables}, "results": {"bindings": bindings}}


def _term_json(term: Term) -> dict[str, object]:
    if isinstance(term, ox.Triple):
        parts = {part: _term_json(getattr(term, part)) for part in ("subject", "predicate", "object")}
        return {"type": "triple", "value": parts}
    if not isinstance(term, ox.Literal):
        return {"type": "uri" if isinstance(term, ox.NamedNode) else "bnode", "value": term.value}
    literal: dict[str, object] = {"type": "literal", "value": term.value}
    if term.language:
        return literal | {"xml:lang": term.language}
    return literal if term.datatype.value == XSD + "string" else literal | {"datatype": term.datatype.value}


def answer_csv(answer: Answer) -> str:
    if answer.boolean is not None:
        return as_csv([["boolean"], [str(answer.boolean).lower()]])
    return as_csv([answer.variables, *(list(map(_text, row)) for row in answer.rows)])


def print_answer(answer: Answer) -> None:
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
