"""Checking a query before it runs: that it is SPARQL, is within the limits, and reads only the store."""

import re
import secrets
from itertools import accumulate

import pyoxigraph as ox

from foafrec.errors import InvalidValue, Refused
from foafrec.exchange.properties import STRING
from foafrec.model import terms
from foafrec.model.text import tidy

RANK = "https://w3id.org/foafrec/ranking#"
RESULT, PERSON = RANK + "Result", RANK + "person"
PREFIXES = terms.PREFIXES | {
    "rank": RANK,
    "owl": terms.OWL,
    "xsd": terms.XSD,
    "dcterms": terms.DCT,
    "dc": terms.DC,
    "rev": terms.REV,
    "schema": "http://schema.org/",
}
LONGEST_QUERY = 100_000

_NOT_CODE = re.compile(STRING + r"|<[^<>\s]*+>|#.*")  # a string, an IRI or a comment
_UPDATE = re.compile(
    r"(?<![\w?$:])(insert|delete|load|clear|drop|create|copy|move|add)(?![\w:])", re.IGNORECASE
)
_PREFIXED = re.compile(r"(\bprefix\s+)?(?<![\w?$:.-])([a-z][\w.-]*+):", re.IGNORECASE)
_ESCAPED_LETTER = re.compile(r"\\\\|\\(?:u00|U000000)([4-7][0-9a-fA-F])")


def checked_query(text: str, max_nesting: int) -> str:
    """The query as it should be run, if it is one and calls no service."""
    if len(text) > LONGEST_QUERY:
        raise Refused(f"The query is over {LONGEST_QUERY:,} characters long. Split it into several.")
    text = _ESCAPED_LETTER.sub(_unescaped, text.encode(errors="replace").decode())
    code = _NOT_CODE.sub(" ", text)
    depths = accumulate(1 if bracket in "([{" else -1 for bracket in re.findall(r"[][(){}]", code))
    if max(depths, default=0) > max_nesting:
        raise Refused(f"The query nests brackets over {max_nesting} deep. Flatten it, or raise max_nesting.")
    # The engine cannot be told to stay offline, so its own parser is asked: misspelling "service" breaks
    # a query just where that is the keyword, and not where it is part of a string, a name or a comment.
    misspelt = f"x{secrets.token_hex(8)}"
    if fault := _syntax_error(re.sub("(servic)(e)", rf"\1{misspelt}\2", text, flags=re.IGNORECASE)):
        if not _syntax_error(re.sub(r"service(\s+silent)?", "graph", text, flags=re.IGNORECASE)):
            raise InvalidValue("SERVICE is not allowed: a query reads the store alone. Crawl what it needs.")
        raise InvalidValue(_explanation(text, code, fault))
    return text


def _unescaped(escape: re.Match[str]) -> str:
    return letter if escape[1] and (letter := chr(int(escape[1], 16))).isalpha() else escape[0]


def _syntax_error(text: str) -> str | None:
    try:
        ox.Store().query(text, prefixes=PREFIXES)
    except SyntaxError as error:
        return str(error)
    return None


def _explanation(text: str, code: str, fault: str) -> str:
    if not code.strip():
        return "The query is empty. Try: SELECT ?name { ?person foaf:name ?name }"
    if update := _UPDATE.search(code):
        return (
            f"{update[1].upper()} is not allowed: a query only reads. Use SELECT, ASK, CONSTRUCT or DESCRIBE."
        )
    if stray := re.search(r"[“”‘’]|[^\S \t\r\n]", code):
        what = "an unusual space" if stray[0].isspace() else "a curly quotation mark"
        return f"The query holds {what} (U+{ord(stray[0]):04X}). Type a plain one in its place."
    used = _PREFIXED.findall(code)
    if (
        unknown := {name for _, name in used}
        - {name for declared, name in used if declared}
        - PREFIXES.keys()
    ):
        return f"The query uses the unknown prefix {min(unknown)}:. Declare it with a PREFIX line."
    place = re.match(r"error at (\d+):(\d+)", fault)
    if not place:
        return f"The query is not SPARQL: {fault}"
    lines = text.split("\n")
    number = min(int(place[1]), len(lines))
    hint = "\nA shell expands $ and ? outside single quotes." if "?" not in code and "$" not in code else ""
    return (
        f"The query is not SPARQL. The fault is at or shortly before line {number}, column {place[2]}:\n"
        f"  {tidy(lines[number - 1], 200) or '(the end of the query)'}{hint}"
    )
