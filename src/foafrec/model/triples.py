"""RDF as plain strings, which is all that the extractors need."""

from typing import NamedTuple

from foafrec.model.documents import Problem


class Literal(NamedTuple):
    text: str
    language: str = ""
    """In lower case."""
    datatype: str = ""
    """Empty for a string, with or without a language."""


Triple = tuple[str, str, str | Literal]
"""A node is its absolute IRI, or `_:label` if it is blank."""


class Parsed(NamedTuple):
    """What a file holds."""

    triples: list[Triple]
    pointers: tuple[str, ...] = ()
    """The RDF documents that an HTML page names as its own, with `<link rel="meta">` or `rel="alternate"`."""
    problems: tuple[Problem, ...] = ()
    """The parts of an HTML page that could not be read."""


_ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n", "\r": r"\r"})


def statement_line(subject: str, predicate: str, value: str | Literal) -> str:
    """The name by which a triple without blank nodes is rated: its N-Triples line, less the final dot."""
    if not isinstance(value, Literal):
        return f"<{subject}> <{predicate}> <{value}>"
    suffix = f"@{value.language}" if value.language else f"^^<{value.datatype}>" if value.datatype else ""
    return f'<{subject}> <{predicate}> "{value.text.translate(_ESCAPES)}"{suffix}'
