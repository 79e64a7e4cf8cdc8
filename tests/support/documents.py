"""Small documents for the tests of reading and extraction."""

from foafrec.model.keys import Key
from foafrec.settings import Settings
from foafrec.sources.rdf.extract import RdfDocument
from foafrec.sources.rdf.read import parse

URL = "https://example.org/alice/foaf"
FINGERPRINT = "A1B2" * 10
KEY = Key(FINGERPRINT, b"", (FINGERPRINT[-16:], "5" * 16), "Alice", ("Alice@example.org",))
NAMESPACES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "dct": "http://purl.org/dc/terms/",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "wot": "http://xmlns.com/wot/0.1/",
    "vcard": "http://www.w3.org/2006/vcard/ns#",
    "rec": "https://w3id.org/foafrec/ns#",
    "rev": "http://purl.org/stuff/rev#",
    "trust": "http://trust.mindswap.org/ont/trust.owl#",
}
PREFIXES = "".join(f"@prefix {name}: <{iri}> . " for name, iri in NAMESPACES.items())
XMLNS = " ".join(f'xmlns:{name}="{iri}"' for name, iri in NAMESPACES.items())
ALICE = '<> foaf:maker <#me> . <#me> foaf:name "Alice" ; foaf:mbox <mailto:alice@example.org> . '
BOB = '[ foaf:name "Bob" ; foaf:mbox <mailto:bob@example.org> ]'


def rdf_xml(body):
    return f"<rdf:RDF {XMLNS}>{body}</rdf:RDF>"


def read(document, media_type="", url=URL, **settings):
    body = document.encode() if isinstance(document, str) else document
    return parse(body, url, media_type, Settings(**settings))


def describe(turtle, url=URL):
    return RdfDocument(read(PREFIXES + turtle, url=url).triples, url)


def signed(turtle, key=KEY):
    """What Alice's document says with this added, as signed by `key`."""
    return describe(ALICE + turtle).content(key)
