"""Triples to people, links, recommendations and mappings. Nothing here does I/O."""

from foafrec.sources.rdf.extract.description import Description

__all__ = ["Description"]
