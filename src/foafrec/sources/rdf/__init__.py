"""RDF documents: `read` turns bytes into triples, and `extract` turns triples into opinions."""
