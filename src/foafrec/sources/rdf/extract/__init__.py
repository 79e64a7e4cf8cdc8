"""Triples to people, links, recommendations and mappings. Nothing here does I/O."""

from typing import TYPE_CHECKING

from foafrec.lazy import lazy_exports

if TYPE_CHECKING:
    from foafrec.sources.rdf.extract.document import RdfDocument as RdfDocument
else:
    __getattr__, __all__ = lazy_exports(__name__)
