"""Whom to leave out of a list: those whom the user names, and those with a conflict of interest.

Only a candidate's own word can exclude them. Otherwise an author could pick their reviewers, by claiming
a tie to all the others.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property

import networkx as nx

from foafrec.ask.authors import handles, is_favourable, meant, own_details, own_documents, own_opinions
from foafrec.ask.network import SubjectNetwork, find_in
from foafrec.ask.results import Experts, People, Tie
from foafrec.identity import lookup
from foafrec.identity.key_bindings import USER
from foafrec.model.derivations import Ranked
from foafrec.model.documents import Details
from foafrec.model.people import HASHED


class _Someone:
    """One person, in each subject's network, with what their own documents say."""

    def __init__(
        self, places: Sequence[tuple[SubjectNetwork, str]], meant: Callable[[SubjectNetwork, int], str]
    ) -> None:
        self._meant = meant
        self.network, self.node = next((x for x in places if own_documents(*x)), places[0])
        self.person = places[0][0].person(places[0][1])
        self.handles = {handle for place in places for handle in handles(*place)}

    @cached_property
    def _details(self) -> Details:
        return own_details(self.network, self.node)

    @cached_property
    def workplaces(self) -> dict[str, str]:
        """As written, by a spelling that ignores case, the scheme, `www.` and a final slash."""
        return {re.sub(r"^https?://(www\.)?|/$", "", x.lower()): x for x in self._details.workplaces}

    @cached_property
    def recommended(self) -> set[str]:
        return {x for x, stored in own_opinions(self.network, self.node) if is_favourable(stored.opinion)}

    @cached_property
    def known(self) -> set[str]:
        return {meant(self.network, self.network.walk.directory.as_stored(x)) for x in self._details.knows}

    def tie_to(self, other: "_Someone") -> str:
        """What this person says of the other, as a verb. Most never mention them, which is quick to see."""
        contents = self.network.walk.directory.facts.contents
        mentions = (
            x for document in own_documents(self.network, self.node) for x in contents[document.id].people
        )
        if other.handles.isdisjoint(self._meant(self.network, number) for number in mentions):
            return ""
        if not other.handles.isdisjoint(self.recommended):
            return "recommends"
        return "" if other.handles.isdisjoint(self.known) else "knows"


class Screen:
    """Judges each candidate when a list comes to them, and remembers why."""

    def __init__(
        self, networks: Sequence[SubjectNetwork], exclude: People = (), conflicts_with: People = ()
    ) -> None:
        self._networks = networks
        self._meant = cache(lambda x, number: meant(x, x.walk.directory.facts.mentions[number]))
        self._excluded = {handle for text in _texts(exclude) for handle in self._find(text).handles}
        self._parties = list(map(self._find, _texts(conflicts_with)))
        self._ties: dict[str, list[Tie]] = {}

    def kept(self, ranking: Iterable[Ranked]) -> Iterator[Ranked]:
        if not (self._excluded or self._parties):
            return iter(ranking)
        return (result for result in ranking if not any(tie.excludes for tie in self._of(str(result.person))))

    def annotated(self, answer: Experts, also_listed: Iterable[str] = ()) -> Experts:
        """The answer, with why anyone was left out, and with the ties of those who are listed."""
        listed = {expert.person.id for expert in answer.experts}.union(also_listed)
        ties = [tie for found in self._ties.values() for tie in found]
        left_out = tuple(tie for tie in ties if tie.excludes)
        if left_out and not listed:
            answer = answer._replace(why_empty="Everyone who would be listed was left out.")
        return answer._replace(left_out=left_out, ties=tuple(tie for tie in ties if tie.person.id in listed))

    def _find(self, text: str) -> _Someone:
        found = _Someone(find_in(self._networks, text), self._meant)
        directory = found.network.walk.directory
        found.handles.update(filter(None, [lookup.identifier_typed(directory, text)]))
        # A stranger's key has no voucher to say whose it is. It may go by one mailbox, but not by many.
        claims = set() if found.node in found.network.walk.bindings.by_key else directory.claims(found.node)
        if sum(claim.startswith(HASHED) for claim in claims) == 1:
            found.handles |= {x for x in claims if found.network.people.find(x) not in found.network.graph}
        return found

    def _of(self, node: str) -> list[Tie]:
        if node not in self._ties:
            nodes = ((x, x.people.find(node)) for x in self._networks)
            candidate = _Someone([(x, its) for x, its in nodes if its and its in x.graph], self._meant)
            person = candidate.person._replace(id=node)
            if node in self._excluded or any(node in party.handles for party in self._parties):
                found = [("you named them", True)]
            else:
                found = list(filter(None, (_tie(candidate, party) for party in self._parties)))
            self._ties[node] = [Tie(person, *tie) for tie in dict.fromkeys(found)]
        return self._ties[node]


def _tie(candidate: _Someone, party: _Someone) -> tuple[str, bool] | None:
    """In words, and whether it excludes the candidate."""
    name = party.person.name
    if verb := candidate.tie_to(party):
        reason = f"their own document says that they {verb.removesuffix('s')} {name}"
    elif party.workplaces and (shared := sorted(party.workplaces.keys() & candidate.workplaces.keys())):
        reason = f"they give the same workplace as {name}, {candidate.workplaces[shared[0]]}"
    elif verb := party.tie_to(candidate):
        return f"{name} {verb} them, on {name}'s word alone", False
    else:
        return None
    if _may_be_forged(candidate, party):
        return f"{reason}, but only {name}'s word makes that document theirs", False
    return reason, True


def _may_be_forged(candidate: _Someone, party: _Someone) -> bool:
    """Whether others name the candidate without a key, and all who give one are heard through the party."""
    network, walk, key = (
        candidate.network,
        candidate.network.walk,
        candidate.network.people.key(candidate.node),
    )
    graph, facts, bindings = network.graph, walk.directory.facts, walk.bindings.by_key.get(key)
    if (
        not bindings
        or walk.unvouched.keys().isdisjoint(candidate.handles)
        or network.viewer.id in party.handles
    ):
        return False

    def passes_voice(author: str, node: str) -> bool:
        edge = graph[author][node]
        said = edge.get("referral") or edge["opinion"]
        return node not in party.handles and node != candidate.node and said.belief > 0

    others = nx.descendants(nx.subgraph_view(graph, filter_edge=passes_voice), network.viewer.id)
    vouchers = {USER, walk.viewer, *map(network.people.key, others)}
    # The walk keeps one voucher for each wording, so look for the others in the documents.
    named = (number for handle in candidate.handles for number in facts.mentions_with[handle])
    vouching = {number for number in named if walk.directory.key_of(facts.mentions[number]) == key}
    documents = (document for author in vouchers for document in walk.documents.get(author, ()))
    return vouchers.isdisjoint(binding.voucher for binding in bindings) and all(
        vouching.isdisjoint(facts.contents[document.id].people) for document in documents
    )


def _texts(people: People) -> list[str]:
    return [people] if isinstance(people, str) else list(people)
