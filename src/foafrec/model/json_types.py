"""The parts that several JSON results share.

Every JSON result is a TypedDict. `json_of` fills one from a record, and `scripts/write_schemas.py`
writes its JSON Schema, with the docstrings as descriptions. A field that is added after a release is
`NotRequired`, so that the release's output still validates.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Annotated, Any, TypedDict, TypeVar, cast, get_args, get_origin, is_typeddict

from foafrec.dates import timestamp
from foafrec.logic import Opinion
from foafrec.logic.words import EXPERTISE
from foafrec.model.derivations import Ranked
from foafrec.model.documents import Problem
from foafrec.model.people import Person
from foafrec.model.subjects import Relation, Subject
from foafrec.settings import METHODS


class Constraint:
    """JSON Schema keywords for an `Annotated` type."""

    def __init__(self, **keywords: object) -> None:
        self._keywords = keywords

    def __get_pydantic_json_schema__(self, core: object, generate: Callable[[object], Any]) -> Any:
        return generate(core) | self._keywords


Count = Annotated[int, Constraint(minimum=0)]
Share = Annotated[float, Constraint(minimum=0, maximum=1)]
Timestamp = Annotated[str, Constraint(format="date-time")]
Fingerprint = Annotated[str, Constraint(pattern="^([0-9A-F]{40}|[0-9A-F]{64})$")]
Method = Annotated[str, Constraint(enum=list(METHODS))]


_Json = TypeVar("_Json")


def json_of(kind: type[_Json], record: object, **given: object) -> _Json:
    """The TypedDict `kind`. A field that is not `given` is made from the record's attribute of that name."""
    fields = _converters(cast(Any, kind)).items()
    return cast(_Json, {x: given[x] if x in given else convert(getattr(record, x)) for x, convert in fields})


@cache
def _converters(kind: Any) -> dict[str, Callable[[Any], object]]:
    return {name: _converter(field) for name, field in kind.__annotations__.items()}


def _converter(kind: Any) -> Callable[[Any], object]:
    """What turns a record's value into JSON of this type. An optional type must be written `X | None`."""
    origin, parts = get_origin(kind), get_args(kind)
    if kind == Timestamp:
        return timestamp
    if is_typeddict(kind):
        return partial(json_of, kind)
    if origin is None:
        return lambda value: value
    inner = _converter(parts[0])
    if origin is list:
        return lambda values: list(map(inner, values))
    return dict if origin is dict else lambda value: None if value is None else inner(value)


class PersonJson(TypedDict):
    id: str
    name: str
    url: str


def person_json(person: Person) -> PersonJson:
    return {"id": person.id, "name": person.name, "url": person.url}


class SubjectJson(TypedDict):
    uri: str
    label: str


def subject_json(subject: Subject) -> SubjectJson:
    return {"uri": subject.uri, "label": subject.label}


class MappingJson(TypedDict):
    source: str
    target: str
    relation: Relation
    """How the target stands to the source."""
    proportion: Share
    origin: str


class ProblemJson(TypedDict):
    kind: str
    message: str


class DocumentProblemJson(ProblemJson):
    url: str


def document_problem_json(url: str, problem: Problem) -> DocumentProblemJson:
    return {"url": url, "kind": problem.kind, "message": problem.message}


CONTESTED = 0.05
"""The contradiction from which a result is marked."""


def is_contested(result: Ranked) -> bool:
    return result.contradiction >= CONTESTED


class MassesJson(TypedDict):
    belief: Share
    disbelief: Share
    uncertainty: Share


def masses_json(opinion: Opinion) -> MassesJson:
    return {"belief": opinion.belief, "disbelief": opinion.disbelief, "uncertainty": opinion.uncertainty}


class OpinionJson(MassesJson):
    base_rate: Share
    expectation: Share


def opinion_json(opinion: Opinion) -> OpinionJson:
    return {**masses_json(opinion), "base_rate": opinion.base_rate, "expectation": opinion.expectation}


class ResultJson(OpinionJson):
    word: str
    contradiction: Share
    contested: bool
    total_conflict: bool
    estimated: bool


def result_json(result: Ranked) -> ResultJson:
    return {
        **opinion_json(result.opinion),
        "word": EXPERTISE.word(result.opinion.expectation),
        "contradiction": result.contradiction,
        "contested": is_contested(result),
        "total_conflict": result.total_conflict,
        "estimated": result.estimated,
    }
