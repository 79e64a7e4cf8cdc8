"""Names for local files that do not give away where they are."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain

from foafrec.ask.results import Experts
from foafrec.model.people import Person
from foafrec.model.triples import Literal, Triple

_FOLDER = re.compile(r"\bfile:/(?:[^\s<>?#]*/)?", re.IGNORECASE)


class FolderNumbers:
    """Turns `file:///home/ann/foaf.ttl` into `urn:foafrec:folder:1/foaf.ttl`.

    Folders are numbered as they are met, so files of one name stay apart, and links between them hold.
    """

    def __init__(self, *, keep_paths: bool) -> None:
        self._keep_paths = keep_paths
        self._numbers: dict[str, int] = {}

    def text(self, text: str) -> str:
        return text if self._keep_paths or "ile:/" not in text.lower() else _FOLDER.sub(self._number, text)

    def _number(self, folder: re.Match[str]) -> str:
        return f"urn:foafrec:folder:{self._numbers.setdefault(folder[0], len(self._numbers) + 1)}/"

    def triples(self, triples: Sequence[Triple]) -> Iterable[Triple]:
        """Few documents name a local file, and one search shows that sooner than one for each term."""
        terms = [x if isinstance(x, str) else x.datatype for x in chain.from_iterable(triples)]
        return map(self._triple, triples) if "ile:/" in "".join(terms).lower() else triples

    def _triple(self, triple: Triple) -> Triple:
        subject, predicate, value = triple
        if not isinstance(value, Literal):
            value = self.text(value)
        elif value.datatype:
            value = value._replace(datatype=self.text(value.datatype))
        return self.text(subject), self.text(predicate), value

    def ranking(self, ranking: Experts) -> Experts:
        return ranking._replace(
            viewer=self._person(ranking.viewer),
            subjects=tuple(subject._replace(uri=self.text(subject.uri)) for subject in ranking.subjects),
            experts=tuple(expert._replace(person=self._person(expert.person)) for expert in ranking.experts),
        )

    def _person(self, person: Person) -> Person:
        return person._replace(
            id=self.text(person.id), name=self.text(person.name), url=self.text(person.url)
        )
