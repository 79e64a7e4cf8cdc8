"""What every reader refuses, and in which words."""

from foafrec.errors import Refused, Unreadable
from foafrec.settings import Settings

SMALL = 16_384
"""Up to this many bytes, not even a document built to blow up can take much memory."""

_CHARACTERS_PER_TRIPLE = 256
_LONGEST_CAUSE = 200


class NotRdf(Unreadable):
    """A feed, an ordinary web page or the like: not a broken document, but another kind of thing."""


class NoStatements(Unreadable):
    """Nothing, or only comments and prefixes. As a document it is cut short; as a query's answer, empty."""


def unreadable(syntax: str, line: int | None, cause: str) -> Unreadable:
    """The parser's `cause` may quote the document, so it is cut short and made printable."""
    cause = "".join(c if c.isprintable() else " " for c in cause[:_LONGEST_CAUSE]).strip(" .")
    return Unreadable(f"Not valid {syntax}{f' at line {line}' if line else ''}: {cause}.")


def most_text(settings: Settings) -> int:
    """How many characters a document's triples may take, with every abbreviation written out."""
    return max(settings.max_triples * _CHARACTERS_PER_TRIPLE, 2 * settings.max_document_bytes)


def text_size(text: str) -> int:
    """The most bytes that the text can take in memory."""
    return len(text) if text.isascii() else 4 * len(text)


def too_deep(settings: Settings) -> Refused:
    return Refused(f"The document is nested more than {settings.max_nesting} deep (max_nesting).")


def too_many(settings: Settings, things: str = "triples") -> Refused:
    return Refused(f"The document has more {things} than max_triples ({settings.max_triples:,}) allows.")


def blows_up(what: str) -> Refused:
    return Refused(f"The document's {what} expand to far more text than any real document's do.")
