"""Parsing vocabularies and corpora, which may be far larger than anyone's own document."""

from dataclasses import replace

from foafrec.model.triples import Parsed
from foafrec.settings import Settings

_BYTES_A_TRIPLE = 16


def parse_large(
    body: bytes, url: str, media_type: str, settings: Settings, max_bytes: int, links: tuple[str, ...] = ()
) -> Parsed:
    from foafrec.sources.rdf.read import parse

    triples = max(settings.max_triples, max_bytes // _BYTES_A_TRIPLE)
    limits = replace(settings, max_document_bytes=max_bytes, max_triples=triples)
    return parse(body, url, media_type, limits, links)
