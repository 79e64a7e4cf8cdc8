"""A document's opinions, in whatever vocabulary, as `Recommendation` records."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import Self

from foafrec.logic import Opinion
from foafrec.model.documents import Problem, Recommendation
from foafrec.model.people import Mention
from foafrec.model.triples import Literal
from foafrec.sources.rdf.extract.index import Index, Value, as_iri
from foafrec.sources.rdf.extract.people import DescribedPeople
from foafrec.sources.rdf.extract.things import RatedThing, RatedThings, expert_of
from foafrec.sources.rdf.extract.values import InvalidOpinion, only, shown

_MOST_OPINIONS = 100_000
_NOBODY = Mention()
_NO_THING = RatedThing()


class _TooManyOpinions(Exception):
    pass


class StatedOpinions:
    """Every opinion in a document, by speaker. Who signed decides only which of them count.

    Each of the `readers` finds the opinions of one vocabulary, and records them through `of` and `add`.
    """

    def __init__(
        self,
        index: Index,
        people: DescribedPeople,
        readers: Iterable[Callable[[Index, "StatedOpinions"], None]],
    ) -> None:
        self._index, self._people, self._things = index, people, RatedThings(index, people)
        self._by_speaker: dict[Value | None, list[Recommendation]] = defaultdict(list)
        self._problems: list[Problem] = []
        self._count = 0
        try:
            for read in readers:
                read(index, self)
        except _TooManyOpinions:
            self._by_speaker.clear()
            self._problems = [
                Problem("too-many", f"Dropped every opinion: there are over {_MOST_OPINIONS:,}.")
            ]

    def __bool__(self) -> bool:
        """Whether anything is meant as an opinion, valid or not."""
        return bool(self._by_speaker or self._problems)

    def of(self, experts: Sequence[Value], things: Sequence[Value], node: str = "") -> Self:
        """Start on one opinion of a person or a thing: `with opinions.of(...): opinions.add(...)`.

        `InvalidOpinion` in the block drops it, with a problem. Others may rate it by its `node`.
        """
        self._current = experts, things, node
        return self

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> bool:
        if isinstance(error, InvalidOpinion):
            experts, things, node = self._current
            names = [*map(self._name, experts)] if len(experts) == 1 else [*map(shown, things[:2])]
            self._problems.append(_dropped(error.kind, node, names[0] if len(names) == 1 else "", str(error)))
        if self._count + len(self._problems) > _MOST_OPINIONS:
            raise _TooManyOpinions
        return isinstance(error, InvalidOpinion)

    def add(
        self,
        speaker: Value | None,
        subjects: Sequence[str],
        opinion: Opinion,
        date: float | None = None,
        comment: str = "",
        referral: bool = False,
    ) -> None:
        """Record the opinion in each of these subjects. With no `speaker`, it is the signer's."""
        experts, things, node = self._current
        expert, thing = self._target(experts, things)
        iri = (as_iri(node) or "") if self._index.is_here(node) else ""
        self._by_speaker[speaker] += [
            Recommendation(subject, opinion, expert, *thing, iri, date, comment, referral)
            for subject in subjects
        ]
        self._count += len(subjects)

    def links(self) -> set[str]:
        """The documents that valid opinions point at."""
        experts = {said.expert for said in chain.from_iterable(self._by_speaker.values())}
        return self._things.links().union(*[expert.links for expert in experts if expert])

    def by(self, signer: Iterable[str] | None) -> tuple[tuple[Recommendation, ...], list[Problem]]:
        """What counts if these nodes are the signer (None: whoever speaks), and what is dropped."""
        speakers = None if signer is None else {None, *signer}
        kept: set[Recommendation] = set()
        problems = list(self._problems)
        for speaker, recommendations in self._by_speaker.items():
            if speakers is None or speaker in speakers:
                kept.update(recommendations)
            elif speaker is not None:
                reason = f"it is by {self._name(speaker)}, who is not the signer"
                for said in {said._replace(subject="") for said in recommendations}:
                    target = _name_of(said.expert) if said.expert else shown(said.about)
                    problems.append(_dropped("not-the-signer", said.iri, target, reason))
        return tuple(sorted(kept, key=_order)), problems

    def _target(self, experts: Sequence[Value], things: Sequence[Value]) -> tuple[Mention | None, RatedThing]:
        person, thing = only(experts, "expert"), only(things, "about")
        if person is not None and thing is not None:
            raise InvalidOpinion("ambiguous", "it has both rec:expert and rec:about; keep one or the other")
        if person is not None:
            return expert_of(self._people, person), _NO_THING
        if thing is not None:
            return None, self._things.describe(thing)
        raise InvalidOpinion("no-target", "it does not say whom or what it is about")

    def _name(self, node: Value) -> str:
        return shown(node) if isinstance(node, Literal) else _name_of(self._people[node])


def _name_of(person: Mention) -> str:
    names = (person.name, *person.mailboxes, person.webid, *person.fingerprints, *person.hashes)
    return next(filter(None, (*names, *person.links)), "someone unnamed")[:200]


def _dropped(kind: str, node: str, target: str, reason: str) -> Problem:
    which = (f" {shown(node)}" if as_iri(node) else "") + (f" of {target}" if target else "")
    return Problem(kind, f"Dropped {'the' if which else 'a'} recommendation{which}: {reason}.")


def _order(said: Recommendation) -> tuple[object, ...]:
    whom = (said.about, said.expert or _NOBODY, said.endorsed_expert or _NOBODY, said.makers)
    return (
        *whom,
        said.subject,
        said.date is None,
        said.date,
        said.iri,
        tuple(said.opinion),
        said.comment,
        said.referral,
    )
