"""What a document says of its author: starting one, and changing their name, home page or key."""

from itertools import count
from pathlib import Path

from foafrec.model.people import Mention, as_fingerprint
from foafrec.model.terms import FOAF, HAS_KEY, MAKER, RDF, RDFS, SEE_ALSO, TYPE, WOT
from foafrec.model.triples import Literal, Triple
from foafrec.publish.document import GROUP, OwnDocument, syntax_of
from foafrec.publish.folder import url_of
from foafrec.publish.statements import FINGERPRINT, person_properties
from foafrec.publish.trees import ResourceTree, as_trees
from foafrec.publish.turtle import TurtleFile
from foafrec.settings import Settings

HOMEPAGE = FOAF + "homepage"


def new_document(path: Path, me: Mention, settings: Settings, *, group: bool) -> OwnDocument:
    url, key = url_of(path.name), "_:key"
    key_names = (f"{path.stem}{f'-{number}' if number > 1 else ''}.key" for number in count(1))
    key_name = next(name for name in key_names if not path.with_name(name).exists())
    author = f"{url}#me"
    triples: list[Triple] = [
        (url, TYPE, FOAF + ("Document" if group else "PersonalProfileDocument")),
        (url, MAKER, author),
        (url, FOAF + "primaryTopic", author),
        (url, WOT + "assurance", f"{url}.asc"),
        (author, TYPE, GROUP if group else FOAF + "Person"),
        *((author, predicate, value) for predicate, value in person_properties(me._replace(fingerprints=()))),
        (author, HAS_KEY, key),
        (key, TYPE, WOT + "PubKey"),
        (key, FINGERPRINT, Literal(me.fingerprints[0])),
        (key, WOT + "pubkeyAddress", url_of(key_name)),
    ]
    syntax = syntax_of(path)
    return OwnDocument(path, syntax(syntax.EMPTY, url).rewritten({}, as_trees(triples)), settings)


def with_property(document: OwnDocument, predicate: str, value: str | Literal | None) -> OwnDocument:
    """The document with this as the author's only value of a property, or with none."""
    node = document.author_node
    said = [triple for triple in document.triples if triple[0] == node]
    old = [triple for triple in said if triple[1] == predicate]
    new = [] if value is None else [(node, predicate, value)]
    if old == new:
        return document
    if old and new:
        return document.edited(old[1:], (), {old[0]: new[0]})
    # Writing the author's first triple again puts the new one in the same statement.
    return document.edited(old, (), {}) if old else document.edited(said[:1], said[:1] + new, {})


def with_key(document: OwnDocument, fingerprint: str) -> OwnDocument:
    """The document with this fingerprint in place of its author's others."""
    old = document.author.fingerprints
    if not old or fingerprint in old:
        return document
    swapped: dict[Triple, Triple] = {
        (node, predicate, value): (node, predicate, Literal(fingerprint))
        for node, predicate, value in document.triples
        if predicate == FINGERPRINT and isinstance(value, Literal) and as_fingerprint(value.text) in old
    }
    return document.edited((), (), swapped)


def link_from_profile(profile: OwnDocument, path: Path) -> str:
    """The line that links an older FOAF file to the document at `path`, in that file's own syntax."""
    name = url_of(path.name).rpartition("/")[2]
    if profile.body.lstrip().startswith((b"{", b"[")):
        return f'"{SEE_ALSO}": {{"@id": "{name}"}},'
    if profile.path.suffix.lower() in (".html", ".htm", ".xhtml"):
        return f'<a rel="{SEE_ALSO}" href="{name}">My recommendations</a>'
    if profile.path.suffix.lower() in (".ttl", ".n3", ".nt") or b"@prefix" in profile.body:
        author = profile.author.webid or profile.url
        return TurtleFile(profile.body, profile.url).line(
            ResourceTree(author, [(SEE_ALSO, url_of(path.name))])
        )
    text = profile.body.decode("latin-1")
    needed = (f' xmlns:{x}="{iri}"' for x, iri in (("rdfs", RDFS), ("rdf", RDF)) if f"xmlns:{x}=" not in text)
    return f'<rdfs:seeAlso{"".join(needed)} rdf:resource="{name}"/>'
