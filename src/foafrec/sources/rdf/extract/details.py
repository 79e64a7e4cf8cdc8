"""What a document's signer says of themselves, besides their opinions."""

from collections.abc import Sequence

from foafrec.model.documents import Details
from foafrec.model.keys import Key
from foafrec.model.terms import FOAF
from foafrec.model.text import tidy
from foafrec.model.triples import Triple
from foafrec.model.urls import LONGEST_IRI
from foafrec.sources.rdf.extract.author import Authorship
from foafrec.sources.rdf.extract.index import Index, Value, as_iri
from foafrec.sources.rdf.extract.people import DescribedPeople


def extract_details(triples: Sequence[Triple], url: str, key: Key) -> Details:
    """What the document says of anyone but the holder of `key` is ignored."""
    index = Index(triples, url)
    people = DescribedPeople(index)
    signer = Authorship(index, people).signer(key)

    def values(name: str) -> list[Value]:
        return [value for node in signer for value in index.values(node, FOAF + name)]

    def texts(name: str) -> list[str]:
        found = (tidy(value if isinstance(value, str) else value.text, LONGEST_IRI) for value in values(name))
        return sorted({text for text in found if text and not text.startswith("_:")})

    return Details(
        tuple(x for x in texts("homepage") if as_iri(x) and x.lower().startswith(("http://", "https://"))),
        tuple(texts("workplaceHomepage")),
        tuple(filter(None, map(people.identified, values("knows")))),
    )
