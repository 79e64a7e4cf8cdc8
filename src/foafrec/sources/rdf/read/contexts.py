"""The JSON-LD contexts that profiles name, cut down to the terms that matter here. None is ever fetched."""

import re

from foafrec.model.terms import ACTIVITY, DCT, FOAF, OWL, RDF, RDFS, SKOS, VCARD, XSD

Context = dict[str, object]

_KEYWORDS = {"id": "@id", "type": "@type"}
_PREFIXES = {"foaf": FOAF, "rdf": RDF, "rdfs": RDFS, "owl": OWL, "skos": SKOS, "xsd": XSD}
_PREFIXES |= {"dct": DCT, "dcterms": DCT, "vcard": VCARD}


def _context(vocabulary: str, link_terms: str, **more: object) -> Context:
    """Every term is in `vocabulary`. Those among `link_terms` take IRIs."""
    links = {term: {"@id": vocabulary + term, "@type": "@id"} for term in link_terms.split()}
    return {"@vocab": vocabulary, **_KEYWORDS, **_PREFIXES, **links, **more}


_SCHEMA_ORG = _context("http://schema.org/", "url sameAs image mainEntityOfPage", schema="http://schema.org/")
_FRIENDS = _context(
    FOAF,
    "knows maker made primaryTopic isPrimaryTopicOf mbox homepage weblog page depiction img interest account",
    seeAlso={"@id": "rdfs:seeAlso", "@type": "@id"},
)
_ACTIVITY_STREAMS = _context(
    ACTIVITY, "url attributedTo followers following alsoKnownAs outbox", **{"as": ACTIVITY}
)
# Nearly every ActivityStreams profile names this one too, for keys that are not OpenPGP keys.
_SECURITY = "https://w3id.org/security#"
_SECURITY_KEYS: Context = {
    **_KEYWORDS,
    **{term: {"@id": _SECURITY + term, "@type": "@id"} for term in ("publicKey", "owner")},
    "publicKeyPem": _SECURITY + "publicKeyPem",
}

_BUNDLED = {
    "schema.org": _SCHEMA_ORG,
    "schema.org/docs/jsonldcontext": _SCHEMA_ORG,
    "xmlns.com/foaf/0.1": _FRIENDS,
    "xmlns.com/foaf/context": _FRIENDS,
    "xmlns.com/foaf/spec": _FRIENDS,
    "w3.org/ns/activitystreams": _ACTIVITY_STREAMS,
    "w3id.org/security/v1": _SECURITY_KEYS,
}
_INCIDENTAL = re.compile(r"^https?://(?:www\.)?|(?:\.jsonld|\.json|[/#])$")


def bundled_context(url: str) -> Context | None:
    return _BUNDLED.get(_INCIDENTAL.sub("", url.strip()))
