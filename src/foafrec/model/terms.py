"""The RDF terms that are read and written, and the other spellings that mean the same."""

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
REC = "https://w3id.org/foafrec/ns#"
FOAF = "http://xmlns.com/foaf/0.1/"
WOT = "http://xmlns.com/wot/0.1/"
DC = "http://purl.org/dc/elements/1.1/"
DCT = "http://purl.org/dc/terms/"
REV = "http://purl.org/stuff/rev#"
KONFIDI = "http://www.konfidi.org/ns/trust/1.4#"
GOLBECK = "http://trust.mindswap.org/ont/trust.owl#"

PREFIXES = {"rec": REC, "foaf": FOAF, "wot": WOT, "rdf": RDF, "rdfs": RDFS, "dct": DCT, "skos": SKOS}
"""Those of the documents that foafrec writes."""

TYPE = RDF + "type"
SEE_ALSO = RDFS + "seeAlso"
SAME_AS = OWL + "sameAs"
MAKER = FOAF + "maker"
HAS_KEY = WOT + "hasKey"
EXPERT = REC + "expert"
JUDGE = REC + "judge"
ABOUT = REC + "about"

VCARD = "http://www.w3.org/2006/vcard/ns#"
ACTIVITY = "https://www.w3.org/ns/activitystreams#"
_SCHEMA_ORG = {
    "Person": FOAF + "Person",
    "ProfilePage": FOAF + "PersonalProfileDocument",
    "name": FOAF + "name",
    "givenName": FOAF + "givenName",
    "familyName": FOAF + "familyName",
    "email": FOAF + "mbox",
    "knows": FOAF + "knows",
    "mainEntity": FOAF + "primaryTopic",
    "author": DCT + "creator",
}
_OLDER_KONFIDI = (
    "http://www.konfidi.org/ns/trust/1.2#",
    "http://www.konfidi.org/ns/trust/1.3#",
    "http://svn.berlios.de/viewcvs/*checkout*/konfidi/schema/trunk/trust.owl#",
    "http://brondsema.gotdns.com/svn/dmail/schema/trunk/trust.owl#",
)

SYNONYMS = {
    **{
        f"{scheme}://schema.org/{name}": term
        for scheme in ("http", "https")
        for name, term in _SCHEMA_ORG.items()
    },
    **{
        older + name: KONFIDI + name
        for older in _OLDER_KONFIDI
        for name in ("Relationship", "truster", "trusted", "about", "topic", "rating")
    },
    **dict.fromkeys((FOAF + "givenname", FOAF + "firstName"), FOAF + "givenName"),
    **dict.fromkeys((FOAF + "family_name", FOAF + "surname", FOAF + "lastName"), FOAF + "familyName"),
    **dict.fromkeys((VCARD + "fn", ACTIVITY + "name"), FOAF + "name"),
    **dict.fromkeys((VCARD + "hasEmail", VCARD + "email", FOAF + "email"), FOAF + "mbox"),
    **dict.fromkeys((VCARD + "value", VCARD + "hasValue"), RDF + "value"),
    **dict.fromkeys((VCARD + "Individual", ACTIVITY + "Person", WOT + "User"), FOAF + "Person"),
    **dict.fromkeys((DC + "date", DCT + "created", DCT + "modified", REV + "createdOn"), DCT + "date"),
    DC + "creator": DCT + "creator",
    DC + "subject": DCT + "subject",
    ACTIVITY + "preferredUsername": FOAF + "nick",
    WOT + "pubKeyAddress": WOT + "pubkeyAddress",
    GOLBECK + "trustedAgent": GOLBECK + "trustedPerson",
    REV + "text": RDFS + "comment",
}
"""Properties and classes, each with the one that it is read as."""

INVERSES = {
    FOAF + "made": MAKER,
    FOAF + "isPrimaryTopicOf": FOAF + "primaryTopic",
    WOT + "identity": HAS_KEY,
}
"""Properties that are read backwards, as another."""
