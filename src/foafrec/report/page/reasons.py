"""Why someone has their result, as a page shows it: who is for, who is against, and how it adds up."""

from collections.abc import Callable
from typing import NamedTuple

from markupsafe import Markup

from foafrec.ask.results import Explained
from foafrec.model.derivations import Voice
from foafrec.model.people import Person
from foafrec.report.opinions import masses
from foafrec.report.page.redaction import Redactor, import_kind
from foafrec.report.reasoning import Reasoning, TreeNode

_EDGES_IN_A_WHOLE_TREE = 150


class Testimony(NamedTuple):
    """One recommender's opinion of the person."""

    author: str
    said: str
    counts_as: str
    """What it is worth to the viewer, or empty if that is what was said."""
    comment: str
    notes: list[str]


class Side(NamedTuple):
    shown: list[Testimony]
    total: int


class Reasons(NamedTuple):
    """In its sentences, each name is a place in `people` between two NULs, so that it can become a link."""

    people: list[Person]
    in_favour: Side
    against: Side
    conclusions: list[str]
    tree: TreeNode | None
    set_aside: list[TreeNode]
    complete: bool


def reasons(explained: Explained, redactor: Redactor, most: int | None = None) -> Reasons:
    """With up to `most` opinions on each side, and a tree in proportion. None sets no limit."""
    explained = redactor.explained(explained)
    everyone = (explained.viewer, explained.person, *explained.people.values())
    names = redactor.names([*everyone, *(x.author for x in explained.omitted)])
    marked = {node: Person(node, f"\0{number}\0") for number, node in enumerate(names)}
    reasoning = Reasoning(
        explained._replace(
            viewer=marked[explained.viewer.id],
            person=marked[explained.person.id],
            people={
                node: marked[x.id]._replace(url=redactor.person(x).url)
                for node, x in explained.people.items()
            },
            omitted=tuple(x._replace(author=marked[x.author.id]) for x in explained.omitted),
        )
    )

    def testimony(voice: Voice) -> Testimony:
        source = explained.sources.get((voice.recommender, explained.person.id))
        said, worth = masses(voice.said), masses(voice.worth)
        return Testimony(
            reasoning.name(voice.recommender),
            said,
            worth if worth != said else "",
            source.comment if source else "",
            reasoning.provenance(source, comment=False) if source else [],
        )

    def side(*, against: bool) -> Side:
        voices = [x for x in explained.explanation.voices if x.said.is_negative == against]
        return Side(list(map(testimony, voices[:most])), len(voices))

    return Reasons(
        [Person(*named) for named in names.items()],
        side(against=False),
        side(against=True),
        reasoning.conclusions(),
        reasoning.tree(most),
        reasoning.set_aside(most),
        complete=most is None,
    )


def is_unsigned(explained: Explained) -> bool:
    """Whether any opinion that counts comes from an import."""
    return any(import_kind(source.url) for source in explained.sources.values())


def fitted(
    explained: Explained, redactor: Redactor, room: int, render: Callable[[Reasons], Markup]
) -> Markup:
    """The reasons in as much detail as fits in `room` bytes, or else in the least."""
    for most in (None, 30, 10, 3, 1)[len(explained.sources) > _EDGES_IN_A_WHOLE_TREE :]:
        html = render(reasons(explained, redactor, most))
        if len(html.encode()) <= room:
            break
    return html
