"""What yields opinions: `rdf` reads signed documents, and `tables` reads tables of ratings.

A new kind of source implements `OpinionSource`, and adds a member to `SourceKind`.
Nothing here knows the store.
"""

from typing import ClassVar, Protocol, TypeVar

from foafrec.model.documents import Content, SourceKind

Author = TypeVar("Author", contravariant=True)


class OpinionSource(Protocol[Author]):
    """Something that has been read, and can tell what one author says in it.

    The author of a signed document is the key that signed it. An imported source has many authors, who go by
    their identifiers.
    """

    kind: ClassVar[SourceKind]

    def content(self, author: Author, /) -> Content:
        """The author's opinions, with the people in them."""
