"""The answers, each of which can be shown as text, JSON or HTML."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Annotated, NamedTuple, NotRequired, TypedDict

from foafrec.identity.unheard import Cause
from foafrec.logic import Opinion
from foafrec.model.derivations import Explanation, Ranked
from foafrec.model.json_types import (
    Constraint,
    MappingJson,
    OpinionJson,
    PersonJson,
    ResultJson,
    Share,
    SubjectJson,
    json_of,
    opinion_json,
    person_json,
    result_json,
    subject_json,
)
from foafrec.model.people import Person
from foafrec.model.subjects import Route, Subject
from foafrec.settings import METHODS

People = str | Iterable[str]
"""One person or several, as a user would type them."""

Rank = Annotated[int, Constraint(minimum=1)]


class SubjectResultJson(ResultJson):
    subject: SubjectJson
    rank: Rank


class ExpertJson(PersonJson, ResultJson):
    rank: Rank
    subjects: NotRequired[list[SubjectResultJson]]
    """With several subjects: the result in each that has one. The row's `word` is then that of the weakest,
    or with --match any that of the strongest."""
    ties: NotRequired[list[str]]
    """With --conflicts-with: any ties that the person has not declared themselves."""


class ComparedJson(PersonJson):
    methods: Annotated[dict[str, ExpertJson], Constraint(propertyNames={"enum": list(METHODS)})]


class SourceJson(TypedDict):
    url: str
    stated: OpinionJson
    subject: SubjectJson
    overlap: Share
    mappings: list[MappingJson]
    date: float | None
    comment: str
    stale: bool
    works: list[str]
    referral: NotRequired[bool]
    """Whether it judges the person's recommendations, and not their expertise."""


class VoiceJson(PersonJson):
    said: OpinionJson
    worth: OpinionJson
    source: SourceJson | None


class Expert(NamedTuple):
    rank: int
    person: Person
    result: Ranked

    @property
    def opinion(self) -> Opinion:
        return self.result.opinion

    @property
    def id(self) -> str:
        return self.person.id

    @property
    def name(self) -> str:
        return self.person.name

    @property
    def belief(self) -> float:
        return self.opinion.belief

    @property
    def disbelief(self) -> float:
        return self.opinion.disbelief

    @property
    def uncertainty(self) -> float:
        return self.opinion.uncertainty

    @property
    def expectation(self) -> float:
        return self.opinion.expectation


class Unheard(NamedTuple):
    """Someone who is recommended, but whose own opinions do not count in full."""

    person: Person
    cause: Cause
    detail: str
    remedies: tuple[str, ...] = ()
    """The command that would put it right, for each key that might be theirs."""
    old_copy_counts: bool = False
    """Whether they are still heard, through the last document that their old key signed."""


class Rival(NamedTuple):
    key: Person
    voucher: Person


class Rivalry(NamedTuple):
    """One mailbox or WebID, vouched for with several keys. The most trusted voucher's comes first."""

    identifier: str
    rivals: tuple[Rival, ...]


class Tie(NamedTuple):
    """Why someone was left out of a list, or a tie that is only marked."""

    person: Person
    reason: str
    excludes: bool


class Experts(NamedTuple):
    viewer: Person
    subjects: tuple[Subject, ...]
    method: str
    experts: tuple[Expert, ...]
    more: bool = False
    """Whether `top` cut the list short."""
    match: str = "all"
    why_empty: str = ""
    unheard: tuple[Unheard, ...] = ()
    rivalries: tuple[Rivalry, ...] = ()
    by_subject: Mapping[str, Mapping[Subject, Expert]] = {}
    """With several subjects: for each listed person's ID, their row in each subject that ranks them."""
    left_out: tuple[Tie, ...] = ()
    """Those who would have been listed, but for `exclude` and `conflicts_with`."""
    ties: tuple[Tie, ...] = ()
    """Those of listed people."""
    offline_since: float | None = None
    """If no host answered the latest crawl: when the web's documents were last refreshed."""

    def records(self) -> list[ExpertJson]:
        """The `experts` of `--json`."""
        return [_row_json(self, expert) for expert in self.experts]


class Comparison(NamedTuple):
    """The top people of any calculus, each with their place under every one."""

    default: Experts
    people: tuple[tuple[Person, Mapping[str, Expert]], ...]

    def records(self) -> list[ComparedJson]:
        """The `comparison` of `--json`."""
        return [
            {**person_json(person), "methods": {method: _expert_json(row) for method, row in rows.items()}}
            for person, rows in self.people
        ]


class Provenance(NamedTuple):
    """Where an opinion was stated, and in which words."""

    url: str
    opinion: Opinion
    subject: Subject
    route: Route
    date: float | None = None
    comment: str = ""
    stale: bool = False
    works: tuple[str, ...] = ()
    """If the opinion is the sum of ratings of the person's work: those works."""
    referral: bool = False
    """Whether it judges the person's recommendations, and not their expertise."""


class Omitted(NamedTuple):
    author: Person
    reason: str
    source: Provenance | None


class Explained(NamedTuple):
    viewer: Person
    subject: Subject
    method: str
    person: Person
    """For `assess`, the thing."""
    explanation: Explanation
    people: Mapping[Hashable, Person]
    """Every node that the explanation names. A named recommendation is called after its author."""
    sources: Mapping[tuple[Hashable, Hashable], Provenance]
    """For each edge that the explanation uses, unless it is a vouch or leads to a recommendation."""
    referrals: frozenset[tuple[Hashable, Hashable]]
    """The edges that pass on another voice than their opinion, because somebody else vouches for the key."""
    labels: Mapping[str, str]
    """Of the subjects in the sources' routes."""
    omitted: tuple[Omitted, ...] = ()
    why_none: str = ""
    unheard: tuple[Unheard, ...] = ()
    parts: tuple["Explained", ...] = ()
    """With several subjects: the explanation in each. The rest is then of the combined result."""
    match: str = "all"
    rank: int | None = None
    """In a part."""

    @property
    def opinion(self) -> Opinion | None:
        return self.explanation.result.opinion if self.explanation.result else None

    def records(self) -> list[VoiceJson]:
        """The `voices` of `--json`."""
        return [
            {
                **person_json(self.people[voice.recommender]),
                "said": opinion_json(voice.said),
                "worth": opinion_json(voice.worth),
                "source": source_json(self.sources.get((voice.recommender, self.person.id))),
            }
            for voice in self.explanation.voices
        ]


def _expert_json(expert: Expert) -> ExpertJson:
    person, result = person_json(expert.person), result_json(expert.result)
    return {"rank": expert.rank, **person, **result}  # type: ignore[typeddict-item]  # mypy wants `subjects`


def subject_result_json(subject: Subject, expert: Expert) -> SubjectResultJson:
    return {"subject": subject_json(subject), "rank": expert.rank, **result_json(expert.result)}


def _row_json(answer: Experts, expert: Expert) -> ExpertJson:
    row = _expert_json(expert)
    if parts := answer.by_subject.get(expert.person.id):
        row["subjects"] = [subject_result_json(subject, part) for subject, part in parts.items()]
        row["word"] = combined_word(row["subjects"], answer.match)
    if ties := [tie.reason for tie in answer.ties if tie.person.id == expert.person.id]:
        row["ties"] = ties
    return row


def combined_word(parts: list[SubjectResultJson], match: str) -> str:
    """The words grade one subject. On a product of two good results, they would say "unproven"."""
    deciding = min if match == "all" else max
    return deciding(parts, key=lambda part: part["expectation"])["word"]


def source_json(source: Provenance | None) -> SourceJson | None:
    if source is None:
        return None
    mappings = [json_of(MappingJson, step) for step in source.route.steps]
    return json_of(
        SourceJson,
        source,
        stated=opinion_json(source.opinion),
        overlap=source.route.proportion,
        mappings=mappings,
    )
