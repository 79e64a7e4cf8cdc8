"""A contributor across the folders of the imported repositories."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache

from foafrec.ask.context import Context
from foafrec.ask.contributors import RepositoryPeople
from foafrec.ask.inquiry import Inquiry
from foafrec.ask.profiles import Contact, Place, Profile, Statement, best_first, introduction
from foafrec.ask.ranks import ranks_in
from foafrec.ask.results import Expert
from foafrec.model.documents import SourceKind
from foafrec.model.repositories import Contributor, folder_uri, weight_for
from foafrec.store.repositories import busiest_folders, evidence_by_folder, imported_repositories
from foafrec.store.statements import comment_on

# Each folder takes an evaluation, and a repository may have thousands.
MOST_LISTED = 200
"""A directory has each repository's busiest folders."""
MOST_SHOWN = 30
"""A profile has those in which the person has the most evidence."""


class FolderProfiles:
    """Each repository is asked as itself or, if the `viewer` is one of its contributors, as them."""

    def __init__(self, context: Context, viewer: str | None) -> None:
        self._context, self._viewer = context, viewer
        self.repositories = [
            known
            for known in (
                RepositoryPeople(context.store, x.name) for x in imported_repositories(context.store)
            )
            if not viewer or viewer == SourceKind.GIT.url(known.repository) or known.candidates(viewer)
        ]
        self._listed: list[Inquiry] | None = None
        self.inquiry = cache(self._ask)
        self._results = cache(ranks_in)

    def _ask(self, repository: str, path: str) -> Inquiry:
        viewer = self._viewer or SourceKind.GIT.url(repository)
        return Inquiry(self._context.store, folder_uri(repository, path), viewer, context=self._context)

    def inquiries(self) -> list[Inquiry]:
        """Once this is called, profiles keep to the same folders."""
        self._listed = [
            self.inquiry(known.repository, path)
            for known in self.repositories
            for path in busiest_folders(known.store, known.repository, MOST_LISTED)
        ]
        return self._listed

    def contributor(self, identifier: str) -> Contributor | None:
        """Whose mailbox this is, else whom a `.mailmap` gives it to."""
        found = [x.people[x.numbers[identifier]] for x in self.repositories if identifier in x.numbers]
        return min(found, key=lambda person: person.identifier != identifier, default=None)

    def added_to(self, profile: Profile, identifiers: Collection[str]) -> Profile:
        """With the results of the contributors who have these as their own mailbox, not by a `.mailmap`."""
        networks = self._likeliest(identifiers) if self._listed is None else self._listed
        places = [(network, node) for network in networks for node in identifiers if node in network.graph]
        ranked = [(x.subject, row) for x, node in places if (row := self._results(x).get(node))]
        person, rows = profile.person, [(subject, (x.rank, x.result)) for subject, x in profile.subjects]
        return profile._replace(
            subjects=tuple(
                (x, Expert(rank, person, result))
                for x, (rank, result) in sorted(rows + ranked, key=best_first)
            ),
            recommended_by=_with(profile.recommended_by, _contacts(places, received=True)),
            recommends=_with(profile.recommends, _contacts(places, received=False)),
            introduction=profile.introduction or introduction(places, person, self._results),
        )

    def _likeliest(self, identifiers: Collection[str]) -> Iterator[Inquiry]:
        for known in self.repositories:
            numbers = {n for n, person in known.people.items() if person.identifier in identifiers}
            folders = evidence_by_folder(known.store, known.repository) if numbers else ()
            weights = {path: weight_for(numbers, packed) for path, packed in folders}
            for path in sorted(weights, key=lambda path: -weights[path])[:MOST_SHOWN]:
                yield self.inquiry(known.repository, path)


def _contacts(places: Sequence[Place], *, received: bool) -> Iterator[Contact]:
    """Each other contributor once, with their strongest opinion: the same commits count in many folders."""
    edges = [
        (edge["opinion"].belief, other, network, (other, node) if received else (node, other))
        for network, node in places
        for other, edge in (network.graph.pred if received else network.graph.succ)[node].items()
        if edge["opinion"] and not other.startswith(SourceKind.GIT.url(""))
    ]
    listed = set()
    for _, other, network, ends in sorted(edges, key=lambda x: (-x[0], x[1])):
        if other not in listed and (held := network.opinions.held(*ends)) and (said := held.expertise):
            listed.add(other)
            counts = comment_on(network.store, said.stored).partition("\n")[0]
            statement = Statement(
                network.subject, said.opinion, said.stored.date, counts, False, False, "", True
            )
            yield Contact(network.person(other), (statement,))


def _with(contacts: Sequence[Contact], more: Iterator[Contact]) -> tuple[Contact, ...]:
    by_id = {contact.person.id: contact for contact in contacts}
    for person, opinions in more:
        known = by_id.get(person.id, Contact(person, ()))
        by_id[person.id] = known._replace(opinions=known.opinions + opinions)
    return tuple(by_id.values())
