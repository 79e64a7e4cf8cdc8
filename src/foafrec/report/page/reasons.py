"""Why someone has their result, as a page shows it: who is for, who is against, and how it adds up."""

from typing import NamedTuple

from foafrec.ask.results import Explained
from foafrec.model.derivations import Voice
from foafrec.report.opinions import masses
from foafrec.report.page.redaction import Redactor, import_kind
from foafrec.report.reasoning import Reasoning, TreeNode

_EDGES_IN_A_WHOLE_TREE = 150


class Testimony(NamedTuple):
    """One recommender's opinion of the person."""

    author: str
    name: str
    said: str
    counts_as: str
    """What it is worth to the viewer, or empty if that is what was said."""
    comment: str
    notes: list[str]


class Side(NamedTuple):
    shown: list[Testimony]
    total: int


class Reasons(NamedTuple):
    in_favour: Side
    against: Side
    conclusions: list[str]
    tree: TreeNode | None
    set_aside: list[TreeNode]
    complete: bool
    unsigned: bool
    """Whether any opinion that counts comes from an import."""


def reasons(explained: Explained, redactor: Redactor, most: int | None = None) -> Reasons:
    """With up to `most` opinions on each side, and a tree in proportion. None sets no limit."""
    unsigned = any(import_kind(source.url) for source in explained.sources.values())
    explained = redactor.explained(explained)
    reasoning = Reasoning(explained)

    def testimony(voice: Voice) -> Testimony:
        source = explained.sources.get((voice.recommender, explained.person.id))
        said, worth = masses(voice.said), masses(voice.worth)
        return Testimony(
            str(voice.recommender),
            reasoning.name(voice.recommender),
            said,
            worth if worth != said else "",
            source.comment if source else "",
            reasoning.provenance(source, comment=False) if source else [],
        )

    def side(*, against: bool) -> Side:
        voices = [x for x in explained.explanation.voices if (x.said.disbelief > x.said.belief) == against]
        return Side(list(map(testimony, voices[:most])), len(voices))

    return Reasons(
        side(against=False),
        side(against=True),
        reasoning.conclusions(),
        reasoning.tree(most),
        reasoning.set_aside(most),
        complete=most is None,
        unsigned=unsigned,
    )


def levels_of_detail(explained: Explained) -> tuple[int | None, ...]:
    """The values of `most` to try, from the fullest down, until the reasons fit their room."""
    return (None, 30, 10, 3, 1) if len(explained.sources) <= _EDGES_IN_A_WHOLE_TREE else (30, 10, 3, 1)
