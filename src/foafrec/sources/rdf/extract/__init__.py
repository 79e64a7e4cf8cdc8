"""Triples to people, links, recommendations and mappings. Nothing here does I/O."""

from foafrec.sources.rdf.extract.document import RdfDocument

__all__ = ["RdfDocument"]
