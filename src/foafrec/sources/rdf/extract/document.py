"""One document, and all that the crawl and the store want to know of it."""

from collections.abc import Iterable, Sequence
from itertools import chain

from foafrec.model.documents import Content, Problem, Recommendation, SourceKind
from foafrec.model.keys import Key
from foafrec.model.people import Mention
from foafrec.model.terms import ABOUT, FOAF, HAS_KEY, REC, SAME_AS, SEE_ALSO, WOT
from foafrec.model.triples import Triple
from foafrec.sources import OpinionSource
from foafrec.sources.rdf.extract.author import Authorship
from foafrec.sources.rdf.extract.index import Index
from foafrec.sources.rdf.extract.namespaces import wrong_namespaces
from foafrec.sources.rdf.extract.native import read_native
from foafrec.sources.rdf.extract.opinions import StatedOpinions
from foafrec.sources.rdf.extract.people import SPOKEN_OF, DescribedPeople
from foafrec.sources.rdf.extract.ratings import read_golbeck, read_konfidi, read_reviews
from foafrec.sources.rdf.extract.vocabulary import extract_vocabulary

_MOST_LOOK_UPS = 4  # of signatures, keys or mailboxes: each costs the crawl a request
_MOST_PROBLEMS = 100
_MOST_CHARACTERS = 20_000_000
_VOCABULARIES = (read_native, read_konfidi, read_golbeck, read_reviews)
_ASSURANCE, _KEY_URL = WOT + "assurance", WOT + "pubkeyAddress"


class RdfDocument(OpinionSource[Key | None]):
    """What the document at `url` says. No result depends on the order of triples or on blank node labels."""

    kind = SourceKind.SIGNED

    def __init__(self, triples: Sequence[Triple], url: str) -> None:
        self._triples = triples
        self._index = Index(triples, url)
        self._people = DescribedPeople(self._index)
        self._authorship = Authorship(self._index, self._people)
        self._opinions = StatedOpinions(self._index, self._people, _VOCABULARIES)
        self._wrong_namespaces = wrong_namespaces(self._index.properties())

    @property
    def holds_opinions(self) -> bool:
        """Whether a signature would make a difference, so that it is worth looking for one."""
        return bool(self._opinions or REC in self._wrong_namespaces or self._index.having(REC + "proportion"))

    @property
    def headcount(self) -> int:
        """How many people it describes, even with nothing to tell who they are."""
        people, persons = self._people, self._index.instances(FOAF + "Person")
        return len(
            {people.identified(node) or (node if node in persons else None) for node in people.nodes} - {None}
        )

    @property
    def signatures(self) -> tuple[str, ...]:
        """Where it says that its signature is: on itself, or else on a node that is no other document."""
        index = self._index
        return self._urls(self._authorship.document_nodes, _ASSURANCE) or self._urls(
            index.having(_ASSURANCE).keys() - index.objects(SEE_ALSO), _ASSURANCE
        )

    @property
    def keys(self) -> tuple[str, ...]:
        """Where it says that its author's key is or, failing that, any key that is not a friend's."""
        index = self._index
        holders = self._authorship.likely | self._authorship.document_nodes
        own = self._with_keys(holders)
        if found := self._urls(own, _KEY_URL) or self._urls(holders, HAS_KEY):
            return found
        friends = self._with_keys(index.objects(*SPOKEN_OF))
        anyone = index.having(_KEY_URL).keys()
        # Friends who know each other may leave no telling who the author is.
        return self._urls(anyone - friends if self._authorship.likely else anyone, _KEY_URL)

    @property
    def mailboxes(self) -> tuple[str, ...]:
        """Its author's mailboxes, for Web Key Directory."""
        found = {mailbox for node in self._authorship.likely for mailbox in self._people[node].mailboxes}
        return tuple(sorted(found)[:_MOST_LOOK_UPS])

    @property
    def links(self) -> list[str]:
        """The documents to follow. Those that a recommendation points at come first."""
        index, authors = self._index, self._authorship.likely
        values = [*chain.from_iterable(index.having(SEE_ALSO).values())]
        values += [node for node in self._people.nodes if not node.startswith("_:")]
        values += [value for node in authors for value in index.values(node, SAME_AS)]
        # A rated thing with a fragment may be someone's recommendation.
        values += [thing for thing in index.objects(ABOUT) if "#" in thing]
        others = sorted(filter(None, map(index.link, values)))
        return list(dict.fromkeys((*sorted(self._opinions.links()), *self._own_links(authors), *others)))

    def content(self, key: Key | None) -> Content:
        """What it says as signed by `key`. With None, what it would say if its apparent author had signed."""
        people, signer = self._people, self._authorship.signer(key)
        recommendations, problems = self._opinions.by(None if key is None and not signer else signer)
        vocabulary, more_problems = extract_vocabulary(self._triples)
        author = people[signer[0]] if signer and (key or len(signer) == 1) else Mention()
        others = {people.identified(node) for node in people.nodes.difference(signer if key else ())} - {
            author
        }
        everyone = tuple(sorted(filter(None, others)))
        if _characters(everyone, recommendations) > _MOST_CHARACTERS:
            reason = (
                "Dropped every person and opinion: written out, they take far more text than real ones do."
            )
            return Content(author, problems=(Problem("too-many", reason),))
        listed = _abridged(sorted([*problems, *more_problems, *self._wrong_namespaces.values()]))
        return Content(author, everyone, recommendations, self._own_links(set(signer)), vocabulary, listed)

    def _own_links(self, authors: set[str]) -> tuple[str, ...]:
        """`rdfs:seeAlso` on the document or its author, the author's WebID, and their other profiles."""
        index = self._index
        values = [
            value
            for node in authors | self._authorship.document_nodes
            for value in index.values(node, SEE_ALSO)
        ]
        values += authors
        values += [
            page
            for page, topics in index.having(FOAF + "primaryTopic").items()
            if authors.intersection(topics)
        ]
        return tuple(sorted(set(filter(None, map(index.link, values)))))

    def _with_keys(self, people: set[str]) -> set[str]:
        return people.union(*(self._index.nodes(node, HAS_KEY) for node in people))

    def _urls(self, nodes: Iterable[str], predicate: str) -> tuple[str, ...]:
        index = self._index
        found = {index.url_in(value) for node in nodes for value in index.values(node, predicate)}
        return tuple(sorted(filter(None, found))[:_MOST_LOOK_UPS])


def _characters(people: Iterable[Mention], recommendations: Iterable[Recommendation]) -> int:
    """About what storing them takes. Nodes that share a long text each get a copy of it."""
    size = 0
    for person in people:
        size += len("".join(person.mailboxes + person.fingerprints + person.links)) + len(person.name)
    for said in recommendations:
        size += len(said.about) + len(said.comment) + len(said.iri) + 8 * len(said.makers)
    return size


def _abridged(problems: list[Problem]) -> tuple[Problem, ...]:
    if (more := len(problems) - _MOST_PROBLEMS) > 0:
        return (*problems[:_MOST_PROBLEMS], Problem("more", f"{more:,} more problems are not listed."))
    return tuple(problems)
