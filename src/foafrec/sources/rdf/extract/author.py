"""Which node is the document itself, which is whoever signed it, and what they say of themselves."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from foafrec.model.documents import Details
from foafrec.model.keys import Key
from foafrec.model.people import Mention, mailbox_spellings
from foafrec.model.terms import ABOUT, DCT, FOAF, MAKER, SEE_ALSO
from foafrec.model.text import tidy
from foafrec.model.triples import Triple
from foafrec.model.urls import LONGEST_IRI
from foafrec.sources.rdf.extract.index import Index, Value, as_iri
from foafrec.sources.rdf.extract.people import SPOKEN_OF, DescribedPeople

_NAMING_THE_AUTHOR = (MAKER, FOAF + "primaryTopic", DCT + "creator")


class Authorship:
    """Finds the author among a document's people: by what it declares, and by the key that signed it."""

    def __init__(self, index: Index, people: DescribedPeople) -> None:
        self._index, self._people = index, people

    @cached_property
    def document_nodes(self) -> set[str]:
        """Its URL, or else the one profile that it describes: a file may go by another name."""
        index = self._index
        if not index.about(index.url):
            profiles = index.instances(FOAF + "PersonalProfileDocument") - index.objects(SEE_ALSO, ABOUT)
            if len(profiles) == 1:
                return {index.url, *profiles}
        return {index.url}

    @cached_property
    def declared(self) -> set[str]:
        """Whom the document names as its maker or, failing that, as its topic or creator."""
        for predicate in _NAMING_THE_AUTHOR:
            named = {
                node for document in self.document_nodes for node in self._index.nodes(document, predicate)
            }
            if named:
                return named
        return set()

    @cached_property
    def likely(self) -> set[str]:
        """Who may be the author, going by the document alone."""
        return self.declared or next(filter(None, self._guesses()), set())

    def _guesses(self) -> Iterator[set[str]]:
        index, everyone = self._index, self._people.nodes
        yield everyone & {f"{index.url}#{name}" for name in ("me", "i")}
        speakers = everyone - index.objects(*SPOKEN_OF, MAKER)
        yield speakers & index.having(FOAF + "knows").keys()
        yield speakers

    def signer(self, key: Key | None) -> list[str]:
        """The nodes that stand for the holder of `key`, with the one that best describes them first."""
        people = self._people
        nodes = self.likely if key is None else self._matching(key)
        return sorted(nodes, key=lambda node: (node in self.declared, _fullness(people[node])), reverse=True)

    def _matching(self, key: Key) -> set[str]:
        people = self._people
        mailboxes = {mailbox.lower() for mailbox in key.mailboxes}
        hashes = {spelling for mailbox in key.mailboxes for spelling in mailbox_spellings(mailbox)}
        by_key, by_mailbox = set(), set()
        for node in people.nodes | self.declared:
            person = people[node]
            if person.fingerprints and any(
                found == key.fingerprint or found[-16:] in key.key_ids for found in person.fingerprints
            ):
                by_key.add(node)
            elif not (
                hashes.isdisjoint(person.hashes) and mailboxes.isdisjoint(map(str.lower, person.mailboxes))
            ):
                by_mailbox.add(node)
        matched = by_key | {node for node in by_mailbox if not people[node].fingerprints} or by_mailbox
        if len(self.likely) != 1 or self.likely <= matched:
            return matched
        (likely,) = self.likely
        person = people[likely]
        if person.fingerprints:
            return matched | (by_mailbox & self.likely)
        if self.declared and not matched:
            return self.likely  # people often sign with a key made for another of their mailboxes
        unclaimed = not (person.mailboxes or person.hashes) and self._index.is_here(likely)
        return matched | self.likely if unclaimed and (self.declared or not matched) else matched


def _fullness(person: Mention) -> tuple[bool, bool, int, Mention]:
    details = len(person.mailboxes) + len(person.hashes) + len(person.fingerprints) + len(person.links)
    return bool(person.webid), bool(person.name), details, person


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
